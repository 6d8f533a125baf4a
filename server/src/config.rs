//! The command line, and the environment variables that mirror it.

use std::{
    env,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    path::PathBuf,
};

use clap::{
    Arg, Command, CommandFactory, FromArgMatches, Parser, ValueEnum,
    error::{ContextKind, ContextValue, ErrorKind},
};
use ipnet::IpNet;
use kickback_protocol::{Game, Rendezvous};
use url::Url;

use crate::{Limits, ice_server::IceServer};

/// A game's relay, signaling, STUN and web page on one port
#[derive(Parser, Clone, Debug)]
#[command(version)]
pub struct Config {
    /// Run only this service
    #[arg(env = "KICKBACK_SERVICE")]
    pub service: Option<Service>,

    /// Where to listen; 0.0.0.0:7100 lets other machines in, and port 0 picks a port
    #[arg(long, env = "KICKBACK_LISTEN", value_name = "ADDR")]
    #[arg(default_value = "127.0.0.1:7100", value_parser = address)]
    pub listen: SocketAddr,

    /// The web page's files [default: `web` beside this program, or ./web/dist]
    #[arg(long, env = "KICKBACK_WEB", value_name = "DIR", value_parser = page_folder)]
    pub web: Option<PathBuf>,

    /// Send clients to this signaling service, such as a stock matchbox_server
    #[arg(long, env = "KICKBACK_SIGNALING", value_name = "URL", value_parser = signaling_url)]
    pub signaling: Option<String>,

    /// An outside server for clients: stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT; repeatable
    #[arg(long, env = "KICKBACK_ICE_SERVER", value_name = "URL")]
    #[arg(value_delimiter = ',', hide_env_values = true)]
    ice_server: Vec<IceServer>,

    /// Where to answer STUN, over UDP [default: the same as --listen]
    #[arg(long, env = "KICKBACK_STUN_LISTEN", value_name = "ADDR", value_parser = address)]
    pub stun_listen: Option<SocketAddr>,

    /// Do not answer STUN
    #[arg(long, env = "KICKBACK_NO_STUN", value_parser = clap::builder::BoolishValueParser::new())]
    pub no_stun: bool,

    /// Believe X-Forwarded-For from this address or network; repeatable
    #[arg(long, env = "KICKBACK_TRUSTED_PROXY", value_name = "NET")]
    #[arg(value_delimiter = ',', value_parser = network)]
    pub trusted_proxy: Vec<IpNet>,

    /// How to write the logs, on standard error; RUST_LOG sets their level
    #[arg(long, env = "KICKBACK_LOG_FORMAT", value_name = "FORMAT")]
    #[arg(default_value = "text", ignore_case = true)]
    pub log_format: LogFormat,

    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would take a comment here for the program's own")]
    pub limits: Limits,
}

/// A half of the server that can run alone.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// Rooms, quick match and the web page
    Relay,
    /// WebRTC signaling in the matchbox protocol
    Signaling,
}

/// How logs are written.
#[derive(ValueEnum, Clone, Copy, Debug)]
pub enum LogFormat {
    /// Lines for people
    Text,
    /// One JSON object a line
    Json,
}

impl Config {
    /// What this process's flags and environment ask for.
    pub fn read<G: Game>() -> Result<Config, clap::Error> {
        let mut command = Config::command_for::<G>().mut_args(with_tidy_variable);
        let matches = command.try_get_matches_from_mut(env::args_os());
        let config = Config::from_arg_matches(&matches.map_err(without_passwords)?)?;
        config.check().map_err(|conflict| command.error(ErrorKind::ArgumentConflict, conflict))?;
        Ok(config)
    }

    /// Every default, whatever the environment holds.
    pub fn listening_on<G: Game>(listen: SocketAddr) -> Config {
        let defaults =
            Config::command_for::<G>().mut_args(|arg| arg.env(None)).get_matches_from([""]);
        Config { listen, ..Config::from_arg_matches(&defaults).expect("the defaults are valid") }
    }

    fn command_for<G: Game>() -> Command {
        Limits::with_defaults::<G>(Config::command().name(&*format!("{}-server", G::NAME).leak()))
    }

    /// Finds flags that are each right but do not go together.
    fn check(&self) -> Result<(), &'static str> {
        let first = self.ice_logins().next();
        if self.ice_logins().any(|login| Some(login) != first) {
            return Err("all TURN servers must share one user name and password");
        }
        let for_relay = self.web.is_some() || self.signaling.is_some();
        if !self.runs(Service::Relay) && (for_relay || !self.ice_server.is_empty()) {
            return Err("--web, --signaling and --ice-server are for the relay, not for signaling");
        }
        Ok(())
    }

    pub(crate) fn runs(&self, service: Service) -> bool {
        self.service.is_none_or(|only| only == service)
    }

    pub(crate) fn rendezvous(&self, stun_port: Option<u16>) -> Rendezvous {
        Rendezvous {
            signaling: self.signaling.clone(),
            stun_port,
            ice_servers: self.ice_server.iter().map(|server| server.url.clone()).collect(),
            ice_login: self.ice_logins().next().cloned(),
        }
    }

    fn ice_logins(&self) -> impl Iterator<Item = &(String, String)> {
        self.ice_server.iter().filter_map(|server| server.login.as_ref())
    }
}

/// Lets an environment file have blanks and Windows line ends: an empty variable is not set, and
/// the space around a value does not count.
fn with_tidy_variable(arg: Arg) -> Arg {
    let Some(value) = arg.get_env().and_then(|name| env::var(name).ok()) else { return arg };
    match value.trim() {
        "" => arg.env(None),
        tidy if tidy == value => arg,
        // clap cannot be told another value for a variable, but a default also yields to a flag.
        tidy => arg.env(None).default_value(&*tidy.to_owned().leak()).hide_default_value(true),
    }
}

/// clap quotes what it refuses, and errors end up in logs. A TURN URL may be in any place by
/// mistake, and one that is mistyped may have its password anywhere.
fn without_passwords(mut error: clap::Error) -> clap::Error {
    let text = |error: &clap::Error, kind| error.get(kind).map(ContextValue::to_string);
    let flag = text(&error, ContextKind::InvalidArg).unwrap_or_default();
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue] {
        let Some(quoted) = text(&error, kind).filter(|quoted| !quoted.is_empty()) else { continue };
        let is_ice_server = kind == ContextKind::InvalidValue && flag.starts_with("--ice-server");
        if is_ice_server || quoted.contains('@') || quoted.to_lowercase().starts_with("turn") {
            error.insert(kind, ContextValue::String("(hidden)".into()));
        }
    }
    error
}

/// Takes `HOST:PORT`, the URL that the server prints, or a bare port on loopback.
fn address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim().trim_start_matches("http://").trim_end_matches('/');
    if let Ok(port) = text.parse() {
        return Ok(SocketAddr::from(([127, 0, 0, 1], port)));
    }
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected an address and a port, such as 0.0.0.0:7100".into())
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let single = || text.trim().parse::<IpAddr>().map(IpNet::from);
    let network = text.trim().parse().or_else(|_| single());
    network.map_err(|_| "expected an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}

fn page_folder(text: &str) -> Result<PathBuf, &'static str> {
    let folder = PathBuf::from(text);
    crate::page::has_page(&folder).then_some(folder).ok_or("there is no index.html in that folder")
}

/// Takes a WebSocket URL, the HTTP URL that a server prints, or `HOST:PORT`.
fn signaling_url(text: &str) -> Result<String, &'static str> {
    const FORM: &str = "expected a URL such as wss://example.org/signal";
    let (scheme, rest) = text.trim().split_once("://").unwrap_or(("ws", text.trim()));
    let scheme = match scheme.to_ascii_lowercase().as_str() {
        "ws" | "http" => "ws",
        "wss" | "https" => "wss",
        _ => return Err(FORM),
    };
    let url = Url::parse(&format!("{scheme}://{rest}")).map_err(|_| FORM)?;
    let plain = url.query().is_none() && url.fragment().is_none();
    plain.then(|| url.as_str().trim_end_matches('/').to_owned()).ok_or(FORM)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_has_a_variable_of_the_same_name() {
        for arg in Config::command().get_arguments().filter(|arg| !arg.is_positional()) {
            let name = arg.get_long().unwrap().to_uppercase().replace('-', "_");
            assert_eq!(arg.get_env().unwrap().to_str().unwrap(), format!("KICKBACK_{name}"));
        }
    }

    #[test]
    fn what_a_server_prints_can_be_pasted() {
        assert_eq!(address("http://127.0.0.1:7100/"), address(" 7100"));
        assert_eq!(signaling_url("http://127.0.0.1:7101/").unwrap(), "ws://127.0.0.1:7101");
        assert_eq!(signaling_url("HTTPS://s.test/signal/").unwrap(), "wss://s.test/signal");
        assert_eq!(signaling_url("s.test:3536").unwrap(), "ws://s.test:3536");
        assert!(signaling_url("ws://s.test/?next=2").is_err());
    }
}
