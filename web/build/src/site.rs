//! The games that have a page, and where the parts of each are.

use clap::ValueEnum;

/// An example that has a page.
#[derive(Clone, Copy, ValueEnum)]
pub enum Example {
    Sumo,
}

/// One game's page and server. Folders are relative to the repository.
pub struct Site {
    /// The page's HTML and scripts.
    pub sources: &'static str,
    /// Where the built page goes.
    pub dist: &'static str,
    pub client: Program,
    pub server: Program,
}

/// One of the workspace's programs.
pub struct Program {
    pub package: &'static str,
    pub name: &'static str,
}

impl Site {
    /// The example's, or else the ball game's.
    pub fn of(example: Option<Example>) -> Site {
        match example {
            None => Site {
                sources: "web/src",
                dist: "web/dist",
                client: Program { package: "kickback", name: "kickback" },
                server: Program { package: "kickback-server", name: "kickback-server" },
            },
            Some(Example::Sumo) => Site {
                sources: "examples/sumo/web",
                dist: "examples/sumo/dist",
                client: Program { package: "kickback-sumo", name: "sumo" },
                server: Program { package: "kickback-sumo", name: "sumo-server" },
            },
        }
    }
}

impl Program {
    /// Cargo's flags for it.
    pub fn selection(&self) -> [&str; 4] {
        ["--package", self.package, "--bin", self.name]
    }
}
