//! Where a game's `World` is.
//!
//! The library owns a game's state, and Bevy owns the main `World`. Both are right: the state is a
//! handle to a slot, and the main `World` is moved into that slot while the client runs.

use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bevy::{ecs::message::message_update_system, prelude::*};

/// A shared place for a `World`.
#[derive(Clone)]
pub(crate) struct Slot(Arc<Mutex<Contents>>);

struct Contents {
    world: World,
    holds: Holds,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// A world of the game's own, which no `App` updates.
    Headless,
    /// An `App`'s main world, on loan.
    Main,
    /// An empty world, to leave in the `App` during the next loan.
    Placeholder,
}

impl Slot {
    pub fn headless(world: World) -> Slot {
        Slot(Arc::new(Mutex::new(Contents { world, holds: Holds::Headless })))
    }

    pub fn for_loans() -> Slot {
        Slot(Arc::new(Mutex::new(Contents { world: World::new(), holds: Holds::Placeholder })))
    }

    /// Keeps `main` in the slot while `action` runs.
    pub fn lend(&self, main: &mut World, action: impl FnOnce()) {
        self.swap(main, Holds::Main);
        action();
        self.swap(main, Holds::Placeholder);
    }

    /// Calls `action` with the game's world.
    pub fn with<R>(&self, action: impl FnOnce(&mut World) -> R) -> R {
        let Contents { world, holds } = &mut *self.lock();
        assert!(*holds != Holds::Placeholder, "the main world is lent only while its client runs");
        action(world)
    }

    /// Drops old messages and records of removed components, where no `App` does so every frame.
    pub fn end_tick(&self) {
        let Contents { world, holds } = &mut *self.lock();
        if *holds == Holds::Headless {
            world.run_system_cached(message_update_system).expect("it needs nothing of the world");
            world.clear_trackers();
        }
    }

    fn swap(&self, main: &mut World, holds: Holds) {
        let mut contents = self.lock();
        mem::swap(&mut contents.world, main);
        contents.holds = holds;
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
