//! Every limit, with its flag, its environment variable and its default.

use std::{num::NonZeroU32, thread, time::Duration};

use clap::{Args, Command, builder::RangedU64ValueParser};
use kickback_protocol::{Game, MAX_CLIENT_MESSAGE, Rendezvous};
use kickback_relay::RoomConfig;

/// By default a draining server waits for the longest match, and this much more.
const DRAIN_MARGIN: Duration = Duration::from_secs(10);

/// What a server allows. `docs/hosting.md` gives the real use behind each default.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// The largest message from a client
    #[arg(long, env = "KICKBACK_MAX_MESSAGE_BYTES", value_name = "N")]
    #[arg(default_value_t = MAX_CLIENT_MESSAGE, value_parser = at_least(1024))]
    pub max_message_bytes: usize,

    /// A client's average message rate; each full KiB counts as one more message
    #[arg(long, env = "KICKBACK_MAX_MESSAGES_PER_SECOND", value_name = "N")]
    #[arg(default_value = "1000")]
    pub max_messages_per_second: NonZeroU32,

    /// The same on a signaling connection
    #[arg(long, env = "KICKBACK_MAX_SIGNALS_PER_SECOND", value_name = "N", default_value = "50")]
    pub max_signals_per_second: NonZeroU32,

    /// Open connections in all
    #[arg(long, env = "KICKBACK_MAX_CONNECTIONS", value_name = "N")]
    #[arg(default_value_t = 20_000, value_parser = at_least(1))]
    pub max_connections: usize,

    /// Open connections from one IPv4 address or IPv6 /64
    #[arg(long, env = "KICKBACK_MAX_CONNECTIONS_PER_ADDRESS", value_name = "N")]
    #[arg(default_value_t = 256, value_parser = at_least(1))]
    pub max_connections_per_address: usize,

    /// Rooms at once, in the relay and in signaling each
    #[arg(long, env = "KICKBACK_MAX_ROOMS", value_name = "N")]
    #[arg(default_value_t = 5000, value_parser = at_least(1))]
    pub max_rooms: usize,

    /// Open rooms that one address has created
    #[arg(long, env = "KICKBACK_MAX_ROOMS_PER_ADDRESS", value_name = "N")]
    #[arg(default_value_t = 128, value_parser = at_least(1))]
    pub max_rooms_per_address: usize,

    /// Spectators in a room
    #[arg(long, env = "KICKBACK_MAX_SPECTATORS", value_name = "N")]
    pub max_spectators: usize,

    /// What a rollback player may send to peers through the room
    #[arg(long, env = "KICKBACK_MAX_FORWARD_BYTES_PER_SECOND", value_name = "N")]
    pub max_forward_bytes_per_second: u32,

    /// Changes of input, and events, in one match's log
    #[arg(long, env = "KICKBACK_MAX_LOG_CHANGES", value_name = "N")]
    #[arg(value_parser = at_least(1))]
    pub max_log_changes: usize,

    /// Codes of rooms that do not exist that one address may name, to create them or not
    #[arg(long, env = "KICKBACK_MAX_GUESSES_PER_MINUTE", value_name = "N", default_value = "240")]
    pub max_guesses_per_minute: NonZeroU32,

    /// Times that one address may enter a room, each of which may fetch a log
    #[arg(long, env = "KICKBACK_MAX_JOINS_PER_MINUTE", value_name = "N", default_value = "600")]
    pub max_joins_per_minute: NonZeroU32,

    /// Threads that simulate disputed matches [default: half of the cores]
    #[arg(long, env = "KICKBACK_REFEREE_THREADS", value_name = "N", value_parser = at_least(1))]
    referee_threads: Option<usize>,

    /// What may wait for a client that does not read
    #[arg(long, env = "KICKBACK_MAX_SEND_QUEUE_BYTES", value_name = "N")]
    #[arg(default_value_t = 256 * 1024, value_parser = at_least(1024))]
    pub max_send_queue_bytes: usize,

    /// STUN requests answered for one address
    #[arg(long, env = "KICKBACK_MAX_STUN_PER_SECOND", value_name = "N", default_value = "200")]
    pub max_stun_per_second: NonZeroU32,

    /// The time to send an HTTP request, and then again to send the first message
    #[arg(long = "handshake-seconds", env = "KICKBACK_HANDSHAKE_SECONDS", value_name = "S")]
    #[arg(default_value = "10", value_parser = seconds)]
    pub handshake: Duration,

    /// The time between pings; a connection is closed before it has been silent for four times as long
    #[arg(long = "keep-alive-seconds", env = "KICKBACK_KEEP_ALIVE_SECONDS", value_name = "S")]
    #[arg(default_value = "15", value_parser = seconds)]
    pub keep_alive: Duration,

    /// How long a disconnected player's seat is kept
    #[arg(long = "seat-kept-seconds", env = "KICKBACK_SEAT_KEPT_SECONDS", value_name = "S")]
    #[arg(default_value = "30", value_parser = seconds)]
    pub seat_kept: Duration,

    /// How long running matches get to finish after SIGTERM
    #[arg(long = "drain-seconds", env = "KICKBACK_DRAIN_SECONDS", value_name = "S")]
    #[arg(value_parser = seconds)]
    pub drain: Duration,
}

impl Limits {
    /// Gives the flags whose defaults depend on the game those defaults.
    pub(crate) fn with_defaults<G: Game>(command: Command) -> Command {
        let room = RoomConfig::of::<G>();
        let defaults = [
            ("max_spectators", room.max_spectators.to_string()),
            ("max_forward_bytes_per_second", room.forward_bytes_per_second.to_string()),
            ("max_log_changes", room.max_log_changes.to_string()),
            ("drain", (G::LONGEST_MATCH + DRAIN_MARGIN).as_secs().to_string()),
        ];
        defaults.into_iter().fold(command, |command, (id, value)| {
            command.mut_arg(id, |arg| arg.default_value(&*value.leak()).required(false))
        })
    }

    pub(crate) fn room(&self, rendezvous: Rendezvous) -> RoomConfig {
        RoomConfig {
            rendezvous,
            max_spectators: self.max_spectators,
            forward_bytes_per_second: self.max_forward_bytes_per_second,
            max_log_changes: self.max_log_changes,
            seat_kept: self.seat_kept,
        }
    }

    pub(crate) fn referee_threads(&self) -> usize {
        let half_the_cores = || thread::available_parallelism().map_or(1, |n| n.get().div_ceil(2));
        self.referee_threads.unwrap_or_else(half_the_cores)
    }

    pub(crate) fn signaling(&self) -> kickback_signaling::Limits {
        kickback_signaling::Limits {
            rooms: self.max_rooms,
            message_bytes: self.max_message_bytes,
            signals_per_second: self.max_signals_per_second,
            send_queue_bytes: self.max_send_queue_bytes,
            keep_alive: self.keep_alive,
        }
    }
}

fn at_least(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=1 << 30)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    let number = number.filter(|seconds| (0.01..=86_400.0).contains(seconds));
    number.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.01 to 86400")
}
