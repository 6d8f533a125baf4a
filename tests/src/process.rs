//! A child process that ends with its test.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
};

use tempfile::NamedTempFile;

use crate::wait_until;

/// Where one of the workspace's programs or examples is.
pub fn program(name: &str) -> PathBuf {
    let test = std::env::current_exe().expect("the test has a path");
    let build = test.ancestors().find(|folder| folder.ends_with("build"));
    let profile = build.and_then(Path::parent).expect("Cargo puts tests under PROFILE/build");
    let path = profile.join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(
        path.exists(),
        "{} is not built; run `cargo test` for the whole workspace",
        path.display()
    );
    path
}

/// A running program, killed when dropped. If its test has failed, its output is printed then.
pub struct Process {
    command_line: String,
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    /// Starts it, and keeps its output.
    pub fn start(command: &mut Command) -> Process {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().expect("a temporary file"));
        let [out, err] = [&stdout, &stderr].map(|file| file.reopen().expect("it was just made"));
        let child = command.stdin(Stdio::null()).stdout(out).stderr(err).spawn();
        Process {
            command_line: format!("{command:?}"),
            child: child.unwrap_or_else(|error| panic!("{command:?}: {error}")),
            stdout,
            stderr,
        }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Its standard output so far.
    pub fn stdout(&self) -> String {
        fs::read_to_string(&self.stdout).expect("output is text")
    }

    /// Its standard error so far.
    pub fn stderr(&self) -> String {
        fs::read_to_string(&self.stderr).expect("output is text")
    }

    /// Waits for a whole line of either output that has `text`, and returns what follows that.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        let mut rest = None;
        wait_until(text, || {
            let ended = self.has_ended();
            let output = self.stdout() + &self.stderr();
            let line = output.split_once(text).and_then(|(_, after)| after.split_once('\n'));
            rest = line.map(|(rest, _)| rest.trim().to_owned());
            rest.is_some() || ended
        });
        let Some(rest) = rest else { panic!("it ended without printing {text:?}") };
        rest
    }

    /// Whether it has exited, or was killed.
    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().expect("it is our child").is_some()
    }

    /// Waits for it to end, and returns its exit status.
    #[track_caller]
    pub fn wait(&mut self) -> Option<i32> {
        wait_until("a program to end", || self.has_ended());
        self.child.wait().expect("it is our child").code()
    }

    /// Ends it without warning, as `kill -9` does.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Sends it a signal, such as `STOP`.
    pub fn signal(&self, name: &str) {
        let sent = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status();
        assert!(sent.is_ok_and(|status| status.success()));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            eprintln!("--- {}\n{}{}", self.command_line, self.stdout(), self.stderr());
        }
    }
}
