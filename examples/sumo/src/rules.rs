//! The rules. They use integers only, so every machine computes the same state.
//!
//! Lengths are in hundredths of a pixel, from the middle of the ring. Speeds are lengths per tick.

use glam::I64Vec2 as Vector;
use kickback_netcode::{Event, Game, Hex64, Step, fingerprint};
use serde::{Deserialize, Serialize};

/// The first to win this many rounds wins the match.
pub const POINTS_TO_WIN: u8 = 3;
/// The ticks of holding the button that give the strongest dash.
pub const FULL_CHARGE: i64 = 45;
/// A wrestler's radius.
pub const RADIUS: i64 = 2_600;

/// What a player holds. The rules see the release themselves, so there is no one-shot part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Right and down. Only the direction counts, so a changed client gains no speed.
    pub steer: [i8; 2],
    /// Whether the button is down.
    pub charge: bool,
}

/// Who moves a seat's wrestler.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Control {
    /// The seat's player.
    Player,
    /// The rules, because the seat is absent.
    StandIn,
}

/// One seat's wrestler.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Wrestler {
    /// None while the seat is free.
    pub control: Option<Control>,
    /// Whether they are in this round. Whoever joins during one waits for the next.
    pub standing: bool,
    /// Their middle.
    pub position: Vector,
    /// Their speed.
    pub velocity: Vector,
    /// Where a dash would go. It can have any length.
    pub facing: Vector,
    /// For how many ticks they have held the button, up to [`FULL_CHARGE`].
    pub charge: i64,
    /// The rounds that they have won.
    pub points: u8,
}

/// The whole state. `Clone` gives the library its snapshots, and `Serialize` its hashes.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Sumo {
    /// One for each seat.
    pub wrestlers: [Wrestler; 4],
    /// Ticks since the round began. It is negative during the countdown.
    pub clock: i64,
    /// The seat that won the last round.
    pub scorer: Option<usize>,
}

impl Game for Sumo {
    type Settings = ();
    type Input = Input;
    type Score = [u8; 4];
    type StandIn = ();
    const NAME: &str = "sumo";
    const FINGERPRINT: Hex64 = fingerprint(&[include_str!("rules.rs")]);
    const SEATS: usize = 4;

    fn new(_: &(), _seed: u64) -> Sumo {
        Sumo { clock: -180, ..Sumo::default() }
    }

    fn step(&mut self, step: &Step<Sumo>) {
        let seats = &mut self.wrestlers;
        for event in &step.events {
            match *event {
                Event::SeatTaken(seat) => seats[seat.index()].control = Some(Control::Player),
                Event::SeatAbsent(seat, ()) => seats[seat.index()].control = Some(Control::StandIn),
                Event::SeatFreed(seat) => seats[seat.index()] = Wrestler::default(),
                Event::Restart { .. } => unreachable!("only a game with RESTARTS gets one"),
            }
        }
        self.clock += 1;
        if self.clock < 0 { self.line_up() } else { self.fight(&step.inputs) }
    }

    fn score(&self) -> [u8; 4] {
        self.wrestlers.map(|wrestler| wrestler.points)
    }

    fn is_over(&self) -> bool {
        self.score().contains(&POINTS_TO_WIN)
    }
}

impl Sumo {
    /// The ring's radius. It is gone after 25 s, so every round ends.
    pub fn ring(&self) -> i64 {
        24_000 - 16 * self.clock.max(0)
    }

    /// Everyone glides to their mark, and faces the middle.
    fn line_up(&mut self) {
        let marks = [-Vector::X, Vector::X, -Vector::Y, Vector::Y];
        for (me, mark) in self.wrestlers.iter_mut().zip(marks) {
            me.position += (mark * 13_000 - me.position) / 12;
            (me.velocity, me.facing, me.charge) = (Vector::ZERO, -mark, 0);
            me.standing = me.control.is_some();
        }
    }

    fn fight(&mut self, inputs: &[Input]) {
        // All react to the same moment, so the order of the seats favours nobody.
        let before = self.clone();
        for (seat, me) in self.wrestlers.iter_mut().enumerate().filter(|(_, me)| me.standing) {
            before.standing().for_each(|other| me.bounce_off(other));
            let played = me.control == Some(Control::Player);
            me.act(if played { inputs[seat] } else { before.stand_in_input(seat, me.position) });
            me.standing = length(me.position) < before.ring() + RADIUS;
        }
        if self.standing().count() <= 1 {
            self.scorer = self.wrestlers.iter().position(|me| me.standing);
            self.wrestlers.iter_mut().for_each(|me| me.points += u8::from(me.standing));
            self.clock = -120;
        }
    }

    fn standing(&self) -> impl Iterator<Item = &Wrestler> {
        self.wrestlers.iter().filter(|wrestler| wrestler.standing)
    }

    /// A stand-in goes for the nearest rival, or near the edge for the middle, and dashes to a
    /// rhythm of its own. It is part of the rules, so it costs no traffic.
    fn stand_in_input(&self, seat: usize, place: Vector) -> Input {
        let ways = self.standing().map(|other| other.position - place);
        let nearest = ways.filter(|&way| way != Vector::ZERO).min_by_key(|&way| length(way));
        let way = nearest.filter(|_| length(place) < self.ring() * 2 / 3).unwrap_or(-place);
        let charge = self.clock % (97 - 6 * seat as i64) > 50;
        Input { steer: with_length(way, 100).to_array().map(|part| part as i8), charge }
    }
}

impl Wrestler {
    fn act(&mut self, input: Input) {
        let steer = Vector::from(input.steer.map(i64::from));
        self.facing = if steer == Vector::ZERO { self.facing } else { steer };
        let (push, dash) = if input.charge { (7, 0) } else { (20, 30 * self.charge) };
        self.charge = if input.charge { FULL_CHARGE.min(self.charge + 1) } else { 0 };
        self.velocity += with_length(steer, push) + with_length(self.facing, dash);
        self.position += self.velocity;
        self.velocity = self.velocity * 15 / 16;
    }

    /// Equal weights trade the speed with which they close. Nobody touches at a distance of 0,
    /// which is how a wrestler passes over themselves.
    fn bounce_off(&mut self, other: &Wrestler) {
        let away = self.position - other.position;
        let distance = length(away);
        if (1..2 * RADIUS).contains(&distance) {
            let closing = (other.velocity - self.velocity).dot(away) / distance;
            self.velocity += with_length(away, closing.max(0) + (2 * RADIUS - distance) / 8);
        }
    }
}

fn length(vector: Vector) -> i64 {
    vector.length_squared().isqrt()
}

/// The factor keeps a short vector's direction from being rounded away.
fn with_length(vector: Vector, wanted: i64) -> Vector {
    vector * 100 * wanted / length(vector * 100).max(1)
}
