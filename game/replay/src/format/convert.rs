//! Between the stored types and the game's. On the way in, every number that a viewer would index
//! or draw with is checked.

use kickback_protocol::Seat;
use kickback_sim::{
    Arena, Body, BotLevel, Buttons, Character, Effect, EffectKind, Event, Input, Part, Phase, Pose,
    Role, SEATS, Scene, Shape, Step, Team, View,
};

use super::v1::{self, FRACTION_STEPS, POSITION_STEPS, ROTATION_STEPS};
use crate::{Error, error::require};

/// Of either kind, fixed or moving.
const MAX_BODIES: usize = 2048;
/// In metres: the smallest and the largest size, and the furthest that a fixed part may be.
const SIZES: std::ops::RangeInclusive<f32> = 0.001..=500.0;

/// Converts both ways between two enums whose variants have the same names. Each field goes
/// through its own conversion.
macro_rules! mirror {
    ($name:ident as $stored:ident: $($variant:ident $(($($field:ident),+))?),+ $(; $live:pat => $to:expr, $from:pat => $back:expr)*) => {
        impl From<$name> for v1::$stored {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant $(($($field),+))? => Self::$variant $(($($field.into()),+))?,)+
                    $($live => $to,)*
                }
            }
        }

        impl Load<v1::$stored> for $name {
            fn load(value: v1::$stored) -> Result<Self, Error> {
                Ok(match value {
                    $(v1::$stored::$variant $(($($field),+))? => Self::$variant $(($(load($field)?),+))?,)+
                    $($from => $back,)*
                })
            }
        }
    };
}

mirror!(Team as Team: Blue, Orange);
mirror!(BotLevel as Level: Easy, Normal, Hard);
mirror!(Phase as Phase: KickOff(ticks), Play, GoldenGoal, Scored(team), Over);
mirror!(EffectKind as Effect: Jump(seat), Land(seat), Dash(seat), Kick(seat), Impact(body), Goal(team));
mirror!(Role as Role: Floor, Wall, Barrier, Ramp, Goal(team), Ball, TableBall(number), Crate, Player(seat));
mirror!(Shape as Shape: Ball(radius), Cuboid(half);
    Shape::Capsule { half_height, radius } => Self::Capsule(half_height, radius),
    v1::Shape::Capsule(half_height, radius) => Self::Capsule { half_height, radius });
mirror!(Event as Event: SeatTaken(seat), SeatFreed(seat);
    Event::SeatAbsent(seat, level) => Self::SeatToBot(seat.into(), level.into()),
    v1::Event::SeatToBot(seat, level) => Self::SeatAbsent(load(seat)?, load(level)?);
    Event::Restart { score, clock } => Self::Restart(score, clock),
    v1::Event::Restart(score, clock) => Self::Restart { score, clock });

/// A type that has this stored form.
pub trait Load<Stored>: Sized {
    fn load(stored: Stored) -> Result<Self, Error>;
}

impl<T> Load<T> for T {
    fn load(stored: T) -> Result<T, Error> {
        Ok(stored)
    }
}

impl Load<u8> for Seat {
    fn load(stored: u8) -> Result<Seat, Error> {
        SEATS.get(usize::from(stored)).copied().ok_or(Error::Damaged("a seat is not from 0 to 7"))
    }
}

/// The game's form of a stored value. Only a seat can be out of range.
pub fn load<T: Load<Stored>, Stored>(stored: Stored) -> Result<T, Error> {
    T::load(stored)
}

/// Rounds half away from zero by adding and truncating, which needs no call into a library.
fn quantise(value: f32, steps: f32) -> i32 {
    (value * steps + 0.5_f32.copysign(value)) as i32
}

fn store_fraction(value: f32) -> i8 {
    quantise(value.clamp(-1.0, 1.0), FRACTION_STEPS) as i8
}

fn load_share(stored: i8) -> f32 {
    f32::from(stored.max(0)) / FRACTION_STEPS
}

fn unit<const N: usize>(vector: [f32; N]) -> [f32; N] {
    let length = vector.iter().map(|axis| axis * axis).sum::<f32>().sqrt();
    if length.is_normal() {
        vector.map(|axis| axis / length)
    } else {
        std::array::from_fn(|axis| f32::from(axis == N - 1))
    }
}

pub fn store_pose(body: &Body) -> v1::Pose {
    let [x, y, z] = body.pose.position.map(|axis| quantise(axis, POSITION_STEPS));
    let [i, j, k, w] = body.pose.rotation.map(|axis| quantise(axis, ROTATION_STEPS));
    [x, y, z, i, j, k, w]
}

/// A body at rest in this pose.
pub fn load_pose(&[x, y, z, i, j, k, w]: &v1::Pose) -> Body {
    let position = [x, y, z].map(|axis| axis as f32 / POSITION_STEPS);
    let pose = Pose { position, rotation: unit([i, j, k, w].map(|axis| axis as f32)) };
    Body { pose, velocity: [0.0; 3], spin: [0.0; 3] }
}

pub fn store_exact(body: &Body) -> v1::ExactBody {
    let parts = [&body.pose.position[..], &body.pose.rotation, &body.velocity, &body.spin];
    let mut numbers = parts.into_iter().flatten();
    std::array::from_fn(|_| numbers.next().map_or(0, |number| number.to_bits()))
}

pub fn load_exact(stored: &v1::ExactBody) -> Body {
    let [x, y, z, i, j, k, w, vx, vy, vz, sx, sy, sz] = stored.map(f32::from_bits);
    let pose = Pose { position: [x, y, z], rotation: [i, j, k, w] };
    Body { pose, velocity: [vx, vy, vz], spin: [sx, sy, sz] }
}

impl v1::Scene {
    pub fn store(view: &View) -> v1::Scene {
        let Scene { half_size, goal_size, ref fixed, ref moving, .. } = *view.scene;
        let fixed = fixed.iter().map(|(part, pose)| {
            (part.role.into(), part.shape.into(), pose.position, pose.rotation)
        });
        let moving = moving.iter().zip(&view.bodies);
        let moving = moving.map(|(part, at)| (part.role.into(), part.shape.into(), store_pose(at)));
        v1::Scene { half_size, goal_size, fixed: fixed.collect(), moving: moving.collect() }
    }

    pub fn load(&self, arena: Arena) -> Result<Scene, Error> {
        let v1::Scene { half_size, goal_size, ref fixed, ref moving } = *self;
        let counted = fixed.len() <= MAX_BODIES && (1..=MAX_BODIES).contains(&moving.len());
        require(counted, "its scene has no bodies or too many")?;
        check_sizes(&half_size)?;
        check_sizes(goal_size.as_slice().as_flattened())?;
        let fixed = fixed.iter().map(|&(role, shape, position, rotation)| {
            check_sizes(&position.map(|axis| axis.abs() + SIZES.start()))?;
            Ok((load_part(role, shape)?, Pose { position, rotation: unit(rotation) }))
        });
        let fixed = fixed.collect::<Result<_, Error>>()?;
        let moving = moving.iter().map(|&(role, shape, _)| load_part(role, shape));
        Ok(Scene { arena, half_size, goal_size, fixed, moving: moving.collect::<Result<_, _>>()? })
    }
}

fn load_part(role: v1::Role, shape: v1::Shape) -> Result<Part, Error> {
    match shape {
        v1::Shape::Ball(radius) => check_sizes(&[radius]),
        v1::Shape::Cuboid(half) => check_sizes(&half),
        v1::Shape::Capsule(half_height, radius) => check_sizes(&[half_height, radius]),
    }?;
    Ok(Part { role: load(role)?, shape: load(shape)? })
}

fn check_sizes(sizes: &[f32]) -> Result<(), Error> {
    require(sizes.iter().all(|size| SIZES.contains(size)), "its scene has an impossible size")
}

impl v1::Entry {
    /// The step alone, with nothing of what came of it.
    pub fn store(step: &Step) -> v1::Entry {
        let inputs = std::array::from_fn(|seat| {
            let Input { move_x, move_z, aim, buttons } = step.inputs[seat];
            [move_x.cast_unsigned(), move_z.cast_unsigned(), aim, buttons.0]
        });
        let events = step.events.iter().map(|&event| event.into()).collect();
        v1::Entry { inputs, events, hash: None, score: [0; 2], goals: Vec::new() }
    }

    pub fn load(&self) -> Result<Step, Error> {
        let inputs = self.inputs.map(|[x, z, aim, buttons]| {
            let [move_x, move_z] = [x, z].map(u8::cast_signed);
            Input { move_x, move_z, aim, buttons: Buttons(buttons) }
        });
        let events = self.events.iter().map(|&event| load(event));
        Ok(Step { inputs: inputs.into(), events: events.collect::<Result<_, _>>()? })
    }
}

impl v1::Frame {
    pub fn store(view: &View, moves: Vec<(u16, v1::Pose)>) -> v1::Frame {
        let characters = view.characters.iter().map(|character| v1::Character {
            seat: character.seat.into(),
            bot: character.bot.map(Into::into),
            facing: character.facing.map(store_fraction),
            grounded: character.grounded,
            dashing: character.dashing,
            cooldown: store_fraction(character.cooldown),
        });
        let effects = view.effects.iter().map(|effect| {
            let position = effect.position.map(|axis| quantise(axis, POSITION_STEPS));
            (effect.kind.into(), position, store_fraction(effect.strength))
        });
        v1::Frame {
            moves,
            characters: characters.collect(),
            clock: view.status.clock,
            remaining: view.status.remaining,
            phase: view.status.phase.into(),
            effects: effects.collect(),
        }
    }

    pub fn load_characters(&self, scene: &Scene) -> Result<Vec<Character>, Error> {
        let ordered = self.characters.is_sorted_by(|a, b| a.seat < b.seat);
        require(ordered, "its characters are out of order")?;
        let characters = self.characters.iter().map(|stored| {
            let seat: Seat = load(stored.seat)?;
            let body = scene.moving.iter().position(|part| part.role == Role::Player(seat));
            Ok(Character {
                seat,
                body: body.ok_or(Error::Damaged("a character is not in the scene"))?,
                bot: stored.bot.map(load).transpose()?,
                facing: unit(stored.facing.map(f32::from)),
                grounded: stored.grounded,
                dashing: stored.dashing,
                cooldown: load_share(stored.cooldown),
            })
        });
        characters.collect()
    }

    pub fn load_effects(&self, scene: &Scene) -> Result<Vec<Effect>, Error> {
        require(self.effects.len() <= usize::from(u8::MAX), "a tick has too many effects")?;
        let effects = self.effects.iter().map(|&(kind, position, strength)| {
            if let v1::Effect::Impact(body) = kind {
                require(usize::from(body) < scene.moving.len(), "a body is not in the scene")?;
            }
            let position = position.map(|axis| axis as f32 / POSITION_STEPS);
            Ok(Effect { kind: load(kind)?, position, strength: load_share(strength) })
        });
        effects.collect()
    }
}
