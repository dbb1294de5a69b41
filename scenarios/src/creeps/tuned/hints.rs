//! Prefetches what the processes of woken creeps will read. A wrong guess here changes no result.
//!
//! A hauler that plans reads its struct, then the labels of a cache, then a path, and each read misses the
//! processor's cache. Taking all haulers through one read before the next lets the misses overlap.

use std::slice;

use swarmbench_engine::prefetch;

use super::columns::Columns;
use crate::creeps::{
    creep::{Creep, Goal, Role, State},
    land::Land,
    tile::Tile,
    zone::{Id, Zone},
};

/// A look-up that a hauler is expected to make in its player's cache.
#[derive(Clone, Copy, Debug)]
struct Lookup {
    player: u8,
    from: Tile,
    goal: Goal,
}

#[derive(Debug)]
pub(super) struct Hints {
    lookups: Vec<Lookup>,
}

impl Hints {
    pub(super) fn new(creep_slots: usize) -> Self {
        Self { lookups: Vec::with_capacity(creep_slots) }
    }

    /// Wakes the creeps `called`, of which none may be awake, and prefetches for their processes.
    pub(super) fn prepare(&mut self, zone: &mut Zone<Columns>, called: &[Id]) {
        called.iter().for_each(|&id| prefetch_struct(zone.creep(id)));
        for &id in called {
            zone.creeps.wake(id);
            let creep = zone.creep(id);
            if let Some(goal) = next_goal(&zone.land, creep) {
                zone.players[usize::from(creep.player)].cache.prefetch_labels(creep.tile, goal);
                prefetch(zone.roster(creep.source_room), 0);
                self.lookups.push(Lookup { player: creep.player, from: creep.tile, goal });
            }
        }
        for Lookup { player, from, goal } in self.lookups.drain(..) {
            zone.players[usize::from(player)].cache.prefetch_path(from, goal);
        }
    }
}

/// No two of these fields are more than a cache line apart, and they span the struct.
fn prefetch_struct(creep: &Creep) {
    prefetch(slice::from_ref(&creep.tile), 0);
    prefetch(slice::from_ref(&creep.path), 0);
    prefetch(slice::from_ref(&creep.is_loaded), 0);
    prefetch(slice::from_ref(&creep.thinks_at), 0);
}

/// The goal that a hauler with no path will most likely plan for.
fn next_goal(land: &Land, creep: &Creep) -> Option<Goal> {
    if creep.role != Role::Hauler || !creep.path.is_spent() {
        return None;
    }
    match creep.state {
        State::OnTrip => Some(creep.goal).filter(|goal| !goal.holds(creep.tile)),
        State::Idle if creep.is_loaded => Some(Goal::beside(land.sites(creep.base?).spawn)),
        State::Idle => Some(Goal::beside(land.sites(creep.source_room).source)),
        State::Vacant | State::Chasing => None,
    }
}
