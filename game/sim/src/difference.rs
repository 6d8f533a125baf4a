//! Naming the first thing in which two worlds differ, for SyncTest and desync reports.

use std::fmt::{self, Debug};

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{Body, Role, View};

/// The names of [`Body::numbers`].
const FIELDS: [&str; 13] = [
    "position.x",
    "position.y",
    "position.z",
    "rotation.x",
    "rotation.y",
    "rotation.z",
    "rotation.w",
    "velocity.x",
    "velocity.y",
    "velocity.z",
    "spin.x",
    "spin.y",
    "spin.z",
];

/// One field that has two values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// Whose field it is, such as `body 0 (ball)` or `match`.
    pub body: String,
    /// The field, such as `velocity.z`.
    pub field: String,
    /// Its value on each side, with enough digits to tell any two numbers apart.
    pub values: [String; 2],
}

impl Difference {
    /// The difference between two values, if there is one.
    pub fn of<T: Debug + PartialEq>(body: &str, field: &str, values: [T; 2]) -> Option<Difference> {
        (values[0] != values[1]).then(|| Difference {
            body: body.to_owned(),
            field: field.to_owned(),
            values: values.map(|value| format!("{value:?}")),
        })
    }

    /// The first number that differs between two states of the body at `index`.
    pub fn of_body(index: usize, role: Role, states: [&Body; 2]) -> Option<Difference> {
        let [ours, theirs] = states.map(Body::numbers);
        let same = |a: f32, b: f32| a == b || (a.is_nan() && b.is_nan());
        let at = (0..FIELDS.len()).find(|&at| !same(ours[at], theirs[at]))?;
        Difference::of(&body_name(index, role), FIELDS[at], [ours[at], theirs[at]])
    }
}

/// Such as `body 0 (ball)`.
pub(crate) fn body_name(index: usize, role: Role) -> String {
    let name = match role {
        Role::Player(seat) => format!("seat {seat}"),
        Role::TableBall(number) => format!("ball {number}"),
        other => format!("{other:?}").to_lowercase(),
    };
    format!("body {index} ({name})")
}

/// A world as SyncTest compares it: a map of its bodies by name, and then the rules' state.
pub(crate) struct NamedFields<R> {
    pub bodies: Vec<(String, Body)>,
    pub rules: R,
}

impl<R: Serialize> Serialize for NamedFields<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.bodies.len() + 1))?;
        for (name, body) in &self.bodies {
            map.serialize_entry(name, body)?;
        }
        map.serialize_entry("rules", &self.rules)?;
        map.end()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { body, field, values: [ours, theirs] } = self;
        write!(f, "{body} {field}: {ours} against {theirs}")
    }
}

impl View {
    /// The first body and field that differ, or else a character or the scoreboard. Worlds whose
    /// hashes differ can have equal views for a while: timers and random numbers are not in one.
    pub fn difference(&self, other: &View) -> Option<Difference> {
        let both = [self, other];
        let bodies = self.bodies.iter().zip(&other.bodies).zip(&self.scene.moving);
        let mut characters = self.characters.iter().zip(&other.characters);
        Difference::of("match", "tick", both.map(|view| view.tick.0))
            .or_else(|| Difference::of("match", "bodies", both.map(|view| view.bodies.len())))
            .or_else(|| {
                let mut bodies = bodies.enumerate();
                bodies.find_map(|(index, ((a, b), part))| {
                    Difference::of_body(index, part.role, [a, b])
                })
            })
            .or_else(|| Difference::of("match", "players", both.map(|view| view.characters.len())))
            .or_else(|| {
                characters.find_map(|(a, b)| {
                    (a != b)
                        .then(|| Difference::of(&format!("seat {}", a.seat), "state", [a, b]))?
                })
            })
            .or_else(|| Difference::of("match", "status", both.map(|view| &view.status)))
    }
}

impl Body {
    /// Its position, rotation, velocity and spin, in that order.
    pub fn numbers(&self) -> [f32; 13] {
        let ([x, y, z], [i, j, k, w]) = (self.pose.position, self.pose.rotation);
        let ([vx, vy, vz], [sx, sy, sz]) = (self.velocity, self.spin);
        [x, y, z, i, j, k, w, vx, vy, vz, sx, sy, sz]
    }
}
