//! What a state's hash covers.
//!
//! bevy_ggrs's own checksum goes through `Hash`, which differs where `usize` does, and it cannot say
//! what changed. Here the state is serialised instead: a field for each registered type, in which
//! entities go by their place in `RollbackOrdered`. Unlike an `Entity` or the order of a query, that
//! is the same after a rollback, and in any other `World`.

use std::{any::type_name, collections::BTreeMap};

use bevy::{prelude::*, reflect::erased_serde};
use bevy_ggrs::{RollbackId, RollbackOrdered};
use serde::{Serialize, Serializer, ser::SerializeStruct};

use crate::slot::Slot;

/// Puts a game's types into its hash. Call these in [`BevyGame::rules`](crate::BevyGame::rules), for
/// all that the rules change. A hashed value must not hold an `Entity`, or iterate a `HashMap`.
pub trait HashApp {
    /// Hashes this component on every `Rollback` entity.
    fn hash_component<C: Component + Serialize>(&mut self) -> &mut Self;

    /// Hashes this resource, and puts it back as `rules` left it before each match.
    fn hash_resource<R: Resource + Serialize>(&mut self) -> &mut Self;
}

impl HashApp for App {
    fn hash_component<C: Component + Serialize>(&mut self) -> &mut Self {
        let read: Read = |world, entities| {
            let component = |(&order, &entity)| Some((order, world.get::<C>(entity)?));
            Box::new(entities.iter().filter_map(component).collect::<BTreeMap<u64, &C>>())
        };
        self.world_mut().get_resource_or_init::<Hashed>().fields.push((short_name::<C>(), read));
        self
    }

    fn hash_resource<R: Resource + Serialize>(&mut self) -> &mut Self {
        let mut hashed = self.world_mut().get_resource_or_init::<Hashed>();
        hashed.fields.push((short_name::<R>(), |world, _| Box::new(world.get_resource::<R>())));
        hashed.moves.push(|from, to| {
            to.remove_resource::<R>();
            if let Some(resource) = from.remove_resource::<R>() {
                to.insert_resource(resource);
            }
        });
        self
    }
}

/// The `Rollback` entities, by their place in `RollbackOrdered`.
type Entities = BTreeMap<u64, Entity>;
/// Reads one field of the state.
type Read = for<'w> fn(&'w World, &Entities) -> Box<dyn erased_serde::Serialize + 'w>;

/// The registered types.
#[derive(Resource, Default)]
pub(crate) struct Hashed {
    fields: Vec<(&'static str, Read)>,
    /// For each resource, moves it from the first world to the second.
    moves: Vec<fn(&mut World, &mut World)>,
}

/// Replaces the hashed resources of `to` with those of `from`.
pub(crate) fn move_resources(from: &mut World, to: &mut World) {
    for move_resource in from.resource::<Hashed>().moves.clone() {
        move_resource(from, to);
    }
}

/// The state in a slot, as a struct. The names of its fields reach SyncTest, but not the hash.
pub(crate) struct Fields<'a>(pub &'a Slot);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.with(|world| serialize_world(world, serializer))
    }
}

fn serialize_world<S: Serializer>(world: &mut World, serializer: S) -> Result<S::Ok, S::Error> {
    let mut query = world.query::<(&RollbackId, Entity)>();
    let ordered = world.resource::<RollbackOrdered>();
    let entities: Entities =
        query.iter(world).map(|(&id, entity)| (ordered.order(id), entity)).collect();

    let fields = &world.resource::<Hashed>().fields;
    let mut state = serializer.serialize_struct("World", fields.len() + 1)?;
    for (name, read) in fields {
        state.serialize_field(name, &read(world, &entities))?;
    }
    state.serialize_field("Rollback", &Vec::from_iter(entities.keys()))?;
    state.end()
}

/// `Health` for `game::units::Health`.
fn short_name<T>() -> &'static str {
    let name = type_name::<T>();
    let path = name.split_once('<').map_or(name, |(path, _)| path);
    &name[path.rfind("::").map_or(0, |colons| colons + 2)..]
}
