//! What players are told about their room, in plain words.

use std::fmt;

use kickback_netcode::Notice;
use kickback_protocol::Elimination;
use kickback_sim::Arena;

/// Something worth a line on screen. Its `Display` is that line.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    /// From the netcode.
    Room(Notice),
    /// A quick match is played in another arena than this player asked for.
    RivalsArena(Arena),
}

impl fmt::Display for News {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let notice = match self {
            News::Room(notice) => notice,
            News::RivalsArena(arena) => {
                return write!(f, "Your rival was in the room first, and chose the {arena} arena.");
            }
        };
        match notice {
            Notice::Joined(name) => write!(f, "{name} joined."),
            Notice::Away(name) => write!(f, "{name} is away. A bot plays for them."),
            Notice::Gone(name) => write!(f, "{name} lost their connection. A bot plays for them."),
            Notice::Back(name) => write!(f, "{name} is playing."),
            Notice::Disconnected(name) => {
                write!(f, "{name} lost their connection. Their place is kept for a while.")
            }
            Notice::Returned(name) => write!(f, "{name} is back."),
            Notice::NewHost(name) => write!(f, "{name} is the host now."),
            Notice::YouAreHost => f.write_str("You are the host now."),
            Notice::FellBehind => {
                f.write_str("Your game fell behind. A bot plays for you until it keeps up again.")
            }
            Notice::Unseated => f.write_str("Your game kept going out of sync, so you now watch."),
            Notice::Repairing => {
                f.write_str("Your game went out of sync. Repairing from the match log.")
            }
            Notice::Restarting => f.write_str(
                "The games stayed out of sync. Play restarts from the last agreed score.",
            ),
            Notice::ServerLost => f.write_str("Lost the server. Reconnecting."),
            Notice::Orphaned => {
                f.write_str("The server no longer has this match. It goes on over direct links.")
            }
            Notice::Reconnected => f.write_str("Connected again."),
            Notice::Declined(why) => write!(f, "The room cannot have those options: {why}."),
            Notice::Eliminated(name, reason) => match reason {
                Elimination::Left => write!(f, "{name} left."),
                Elimination::TimedOut => write!(f, "{name} did not come back."),
                Elimination::Removed => write!(f, "{name} was removed by the host."),
                Elimination::OutOfSync => {
                    write!(f, "{name} kept going out of sync, and now watches.")
                }
            },
        }
    }
}
