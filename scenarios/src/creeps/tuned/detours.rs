//! The searches around other creeps that haulers are about to ask for, made before the turns.
//!
//! No turn moves a creep or changes the ground, so such a search gives the same plan at any moment
//! of the tick. Made together, the searches can have their rooms prefetched.

use std::slice;

use swarmbench_engine::{prefetch, vectorised};

use super::{
    block::Staleness,
    columns::{Columns, ids},
    lanes::lanes_where,
    search::Search,
};
use crate::creeps::{
    cpu::{NODE_COST, PROCESS_COST},
    leg::{Leg, Plan, Request},
    storage::Creeps,
    zone::{Id, Zone},
};

/// There is space for a detour for one slot in so many. Under `move-to`, one in five needs one. A search
/// that finds no space is made in its turn.
const SLOTS_PER_DETOUR: usize = 4;

#[derive(Debug)]
pub(super) struct Detours {
    haulers: Vec<Id>,
    /// A leg for each of the `haulers`, and so player by player.
    legs: Vec<Leg>,
    plans: Vec<Option<Plan>>,
}

impl Detours {
    pub(super) fn new(creep_slots: usize) -> Self {
        let most = creep_slots.div_ceil(SLOTS_PER_DETOUR);
        Self {
            haulers: Vec::with_capacity(most),
            legs: Vec::with_capacity(most),
            plans: Vec::with_capacity(most),
        }
    }

    pub(super) fn plan(&mut self, zone: &Zone<Columns>, search: &mut Search) {
        self.find_haulers(zone);
        self.legs.clear();
        self.legs.extend(self.haulers.iter().map(|&id| {
            let creep = zone.creep(id);
            let request = Request {
                player: creep.player,
                from: zone.creeps.settled_tile(id),
                goal: creep.goal,
                room_routing: zone.parameters.room_routing,
                around_creeps: true,
            };
            Leg::new(&zone.land, request)
        }));
        self.plans.clear();
        for legs in self.legs.chunk_by(|a, b| a.request.player == b.request.player) {
            // A player who may run out of CPU might never ask, so their searches wait for their turn.
            let player = legs[0].request.player;
            let processes = zone.players[usize::from(player)].creep_slots.len() as u64;
            let mut spare = zone.allowance(player).saturating_sub(processes * u64::from(PROCESS_COST));
            for leg in legs {
                if let Some(next) = self.legs.get(self.plans.len() + 1) {
                    Search::prefetch(zone, next);
                }
                let plan = (spare > 0).then(|| search.plan(zone, leg));
                spare = spare.saturating_sub(plan.map_or(0, |plan| NODE_COST * plan.nodes));
                self.plans.push(plan);
            }
        }
    }

    fn find_haulers(&mut self, zone: &Zone<Columns>) {
        let staleness = Staleness::of(zone);
        let haulers = &mut self.haulers;
        haulers.clear();
        vectorised(
            #[inline(always)]
            || {
                for (number, block) in zone.creeps.blocks.iter().enumerate() {
                    let lanes = lanes_where(|lane| block.needs_detour(lane, staleness));
                    for id in ids(number, lanes).take(haulers.capacity() - haulers.len()) {
                        let creep = zone.creeps.get(id);
                        prefetch(slice::from_ref(&creep.player), 0);
                        prefetch(slice::from_ref(&creep.goal), 0);
                        haulers.push(id);
                    }
                }
            },
        );
    }

    /// The plan for `request`, if it was made beforehand.
    pub(super) fn find(&self, request: Request) -> Option<Plan> {
        if !request.around_creeps {
            return None;
        }
        let first = self.legs.partition_point(|leg| leg.request.player < request.player);
        let place = self.legs[first..].iter().position(|leg| leg.request == request)?;
        self.plans[first + place]
    }
}
