//! Serves the log to members who lack it. A request is a few bytes and its answer may be many
//! thousand, so each join or repair gets about one log, and no more.

use std::time::Duration;

use kickback_protocol::{Game, GameExt, Log, MAX_CHUNK_TICKS, MemberId, Refusal, Refused, Tick};

use crate::members::Members;

/// How many ticks a connection may fetch twice. Requests that cross on their way repeat a few.
const MAX_REPEATED: u32 = 2 * MAX_CHUNK_TICKS;
/// Over all their connections and repairs, a member may fetch the longest log once in this many
/// seconds...
const SECONDS_PER_LOG: u32 = 30;
/// ...and four times in one go.
const BURST: Duration = Duration::from_secs(4 * SECONDS_PER_LOG as u64);

/// What one connection has fetched since it joined the match, or was last told to repair.
#[derive(Default)]
pub(crate) struct Fetched {
    furthest: Tick,
    repeated: u32,
}

pub(crate) fn serve<G: Game>(
    log: &Log<G>,
    id: MemberId,
    from: Tick,
    members: &mut Members<G>,
    now: Duration,
) -> Result<(), Refused> {
    let Some(member) = members.get(id) else { return Ok(()) };
    let Some(link) = &mut member.link else { return Ok(()) };
    let from = from.min(log.end());
    let to = log.end().min(from + MAX_CHUNK_TICKS);
    let ticks = to.since(from);
    link.fetched.repeated += link.fetched.furthest.min(to).since(from);
    link.fetched.furthest = link.fetched.furthest.max(to);
    if link.fetched.repeated > MAX_REPEATED
        || !member.fetch_rate.spend(ticks, G::MAX_TICK.0 / SECONDS_PER_LOG, BURST, now)
    {
        return Err(Refused::because(Refusal::TooFast, "the log was fetched too often"));
    }
    link.following = ticks < MAX_CHUNK_TICKS;
    members.send(id, log.chunk(from, to));
    Ok(())
}
