//! What members may ask of a room. A command that does not apply is ignored, since the host or the
//! phase may have changed while it was on its way.

use std::time::Duration;

use kickback_protocol::{Command, Elimination, MemberId, Refusal, Seat, Team};

use super::{Room, running};

/// The room remembers this many removed members, and then forgets the oldest.
const MAX_REMOVED: usize = 64;
/// Everyone is told when a seat is given up, so a member may sit down only once in this time.
const SIT_INTERVAL: Duration = Duration::from_secs(1);

impl Room {
    pub(super) fn command(
        &mut self,
        id: MemberId,
        seat: Option<Seat>,
        command: Command,
        now: Duration,
    ) {
        match (command, seat) {
            (Command::Rename(name), _) => {
                if let Some(member) = self.table.members.get(id) {
                    member.name = name;
                    self.table.roster.changed = true;
                }
            }
            (Command::Sit, None) => self.sit(id, now),
            (Command::Leave, Some(seat)) => {
                self.eliminate(seat, Elimination::Left, now);
                if self.table.members.spectators().count() > self.table.config.max_spectators {
                    self.expel(id, Refusal::TooManySpectators);
                }
            }
            (command, Some(seat)) => self.player_command(id, seat, command, now),
            (_, None) => {}
        }
    }

    fn player_command(&mut self, id: MemberId, seat: Seat, command: Command, now: Duration) {
        let (playing, host) = (self.is_playing(), self.host() == Some(seat));
        let roster = &mut self.table.roster;
        match command {
            Command::Ready(ready) if !playing => {
                roster.update(seat, |occupant| occupant.ready = ready);
            }
            Command::Peer(peer) if roster.iter().all(|(_, other)| other.peer != Some(peer)) => {
                roster.update(seat, |occupant| occupant.peer = Some(peer));
            }
            // A return that comes too early is ignored, and the player asks again.
            Command::Away(away) => {
                let allowed =
                    away || running(&mut self.game).is_none_or(|game| game.may_enter(seat, now));
                if allowed {
                    roster.set_away(seat, away);
                }
            }
            Command::Team(team) if !playing && !self.code.is_quick() => {
                self.change_team(id, seat, team);
            }
            Command::Configure(options) if host && !playing => {
                (self.options, roster.changed) = (options.clamped(), true);
            }
            Command::Start if host && !playing && !self.draining => self.start(now),
            Command::Remove(other) if host && other != seat => {
                if let Some(member) = self.table.members.in_seat(other).map(|member| member.id) {
                    self.remove(member, now);
                }
            }
            Command::RemoveSpectator(other) if host && other != id => self.remove(other, now),
            Command::Readmit(other) if host => {
                self.removed.retain(|(_, guest)| guest.id != other);
                roster.changed = true;
            }
            _ => {}
        }
    }

    fn sit(&mut self, id: MemberId, now: Duration) {
        let Some(member) = self.table.members.get(id) else { return };
        if member.out_of_sync || now < member.next_sit {
            return;
        }
        member.next_sit = now + SIT_INTERVAL;
        let simulates = member.simulates;
        let Some(seat) = self.find_seat(simulates, false, now) else { return };
        self.table.welcome(id, Some(seat));
        if let Some(game) = running(&mut self.game) {
            game.announce_seat(id, &mut self.table);
        }
    }

    fn change_team(&mut self, id: MemberId, seat: Seat, team: Team) {
        let roster = &mut self.table.roster;
        let free = roster.free_seats().find(|free| free.team() == team);
        if let Some(free) = free.filter(|_| team != seat.team()) {
            let occupant = roster.replace(seat, None);
            roster.replace(free, occupant);
            self.table.welcome(id, Some(free));
        }
    }

    /// Keeps the member out by their secret, so that others behind their address can still come in.
    fn remove(&mut self, id: MemberId, now: Duration) {
        let Some(member) = self.table.members.get(id) else { return };
        let seat = member.seat;
        if self.removed.len() == MAX_REMOVED {
            self.removed.pop_front();
        }
        self.removed.push_back((member.secret, member.as_guest()));
        if let Some(seat) = seat {
            self.eliminate(seat, Elimination::Removed, now);
        }
        self.expel(id, Refusal::Removed);
    }
}
