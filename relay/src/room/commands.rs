//! What members may ask of a room. A command that does not apply is ignored, since the host or the
//! phase may have changed while it was on its way.

use std::time::Duration;

use kickback_protocol::{Command, Declined, Elimination, Game, GameExt, MemberId, Refusal, Seat};

use super::{Room, running};

/// The room remembers this many removed members, and then forgets the oldest.
const MAX_REMOVED: usize = 64;
/// Everyone is told when a seat is given up, so a member may sit down only once in this time.
const SIT_INTERVAL: Duration = Duration::from_secs(1);

impl<G: Game> Room<G> {
    pub(super) fn command(
        &mut self,
        id: MemberId,
        seat: Option<Seat>,
        command: Command<G>,
        now: Duration,
    ) {
        match (command, seat) {
            (Command::Rename(name), _) => {
                if let Some(member) = self.people.members.get(id) {
                    member.name = name;
                    self.people.roster.changed = true;
                }
            }
            (Command::Sit, None) => self.sit(id, now),
            (Command::Leave, Some(seat)) => {
                self.eliminate(seat, Elimination::Left, now);
                if self.people.members.spectators().count() > self.people.config.max_spectators {
                    self.expel(id, Refusal::TooManySpectators);
                }
            }
            (command, Some(seat)) => self.player_command(id, seat, command, now),
            (_, None) => {}
        }
    }

    fn player_command(&mut self, id: MemberId, seat: Seat, command: Command<G>, now: Duration) {
        let (playing, host) = (self.is_playing(), self.host() == Some(seat));
        let roster = &mut self.people.roster;
        match command {
            Command::Ready(ready) if !playing => {
                roster.update(seat, |occupant| occupant.ready = ready);
            }
            Command::Peer(peer) if roster.iter().all(|(_, other)| other.peer != Some(peer)) => {
                roster.update(seat, |occupant| occupant.peer = Some(peer));
            }
            // A return that comes too early is ignored, and the player asks again.
            Command::Away(away) => {
                let allowed = away
                    || running(&mut self.current)
                        .is_none_or(|current| current.may_enter(seat, now));
                if allowed {
                    roster.set_away(seat, away);
                }
            }
            Command::Team(team) if !playing && !self.code.is_quick() => {
                self.change_team(id, seat, &team);
            }
            Command::Configure(options) if host && !playing => {
                match Self::accept(options, roster.len()) {
                    Ok(options) => (self.options, roster.changed) = (options, true),
                    Err(message) => self.people.members.send(id, Declined { message }),
                }
            }
            Command::Start if host && !playing && !self.draining => self.start(now),
            Command::Remove(other) if host && other != seat => {
                if let Some(member) = self.people.members.in_seat(other).map(|member| member.id) {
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
        let Some(member) = self.people.members.get(id) else { return };
        if member.out_of_sync || now < member.next_sit {
            return;
        }
        member.next_sit = now + SIT_INTERVAL;
        let simulates = member.simulates;
        let Some(seat) = self.find_seat(simulates, false, now) else { return };
        self.people.welcome(id, Some(seat));
        if let Some(current) = running(&mut self.current) {
            current.announce_seat(id, &mut self.people);
        }
    }

    fn change_team(&mut self, id: MemberId, seat: Seat, name: &str) {
        let Some(team) = G::TEAMS.iter().position(|&team| team == name) else { return };
        let roster = &mut self.people.roster;
        let free = roster.free_seats().find(|&free| G::team_of(free) == team);
        if let Some(free) = free.filter(|_| team != G::team_of(seat)) {
            let occupant = roster.replace(seat, None);
            roster.replace(free, occupant);
            self.people.welcome(id, Some(free));
        }
    }

    /// Keeps the member out by their secret, so that others behind their address can still come in.
    fn remove(&mut self, id: MemberId, now: Duration) {
        let Some(member) = self.people.members.get(id) else { return };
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
