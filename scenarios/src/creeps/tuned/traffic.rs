//! Steps and ageing, as short loops over all slots in their own order.

use swarmbench_engine::{ones, prefetch, vectorised};

use super::{
    block::NOWHERE,
    columns::{Columns, ids, place},
    conflicts::Conflicts,
    lanes::{LANES, Lanes, lanes_where},
};
use crate::creeps::{creep::State, ground::Ground, tile::Tile, turn::Step, zone::Zone};

#[derive(Debug)]
pub(super) struct Traffic {
    from: Vec<Lanes<Tile>>,
    to: Vec<Lanes<Tile>>,
    /// The terrain that each creep steps onto, or 0 once it is known to stand.
    move_costs: Vec<Lanes<u8>>,
    conflicts: Conflicts,
}

impl Traffic {
    pub(super) fn new(creep_slots: usize, rooms: usize) -> Self {
        let blocks = creep_slots.div_ceil(LANES);
        Self {
            from: Vec::with_capacity(blocks),
            to: Vec::with_capacity(blocks),
            move_costs: Vec::with_capacity(blocks),
            conflicts: Conflicts::new(creep_slots, rooms),
        }
    }

    /// Ends the tick of `zone`. `steps` are those of the creeps that were woken.
    pub(super) fn run(&mut self, zone: &mut Zone<Columns>, steps: &[Step]) {
        let blocks = zone.creeps.blocks.len();
        self.from.resize(blocks, [NOWHERE; LANES]);
        self.to.resize(blocks, [NOWHERE; LANES]);
        self.move_costs.resize(blocks, [0; LANES]);
        vectorised(
            #[inline(always)]
            || {
                self.aim(zone, steps);
                self.read_ground(zone);
                self.conflicts.find(&zone.creeps.blocks, &self.from, &self.to);
                self.conflicts.settle(self.move_costs.as_flattened_mut());
                self.advance(zone);
                age(zone);
            },
        );
    }

    #[inline(always)]
    fn aim(&mut self, zone: &Zone<Columns>, steps: &[Step]) {
        for (block, (from, to)) in zone.creeps.blocks.iter().zip(self.from.iter_mut().zip(&mut self.to)) {
            for lane in ones(block.aim(from, to)) {
                to[lane] = zone.land.across(from[lane]).expect("paths leave by exits");
                prefetch(zone.roster(from[lane].room()), 0);
                let entered = zone.roster(to[lane].room());
                prefetch(entered, entered.len());
            }
        }
        for &Step { id, to } in steps {
            let (block, lane) = place(id);
            self.to[block][lane] = if self.from[block][lane] == NOWHERE { NOWHERE } else { to };
        }
    }

    #[inline(always)]
    fn read_ground(&mut self, zone: &Zone<Columns>) {
        // These reads miss the cache. With nothing between them, the misses overlap.
        let ground = zone.ground.0.as_slice();
        for (byte, to) in self.move_costs.as_flattened_mut().iter_mut().zip(self.to.as_flattened()) {
            *byte = ground[to.index()];
        }
        for (block, (bytes, to)) in
            zone.creeps.blocks.iter().zip(self.move_costs.iter_mut().zip(&mut self.to))
        {
            for lane in ones(lanes_where(|lane| !Ground::is_bare(bytes[lane]))) {
                let move_cost = zone.move_cost(to[lane], block.player[lane]);
                bytes[lane] = move_cost.unwrap_or(0);
                to[lane] = move_cost.map_or(NOWHERE, |_| to[lane]);
            }
        }
    }

    #[inline(always)]
    fn advance(&self, zone: &mut Zone<Columns>) {
        for (number, (from, (to, move_costs))) in
            self.from.iter().zip(self.to.iter().zip(&self.move_costs)).enumerate()
        {
            zone.creeps.blocks[number].advance(to, move_costs);
            let crossing =
                lanes_where(|lane| (move_costs[lane] != 0) & (from[lane].room() != to[lane].room()));
            for id in ids(number, crossing) {
                let lane = place(id).1;
                zone.relist(id, from[lane].room(), to[lane].room());
            }
        }
    }
}

#[inline(always)]
fn age(zone: &mut Zone<Columns>) {
    for number in 0..zone.creeps.blocks.len() {
        for id in ids(number, zone.creeps.blocks[number].expiring(zone.now)) {
            zone.expire(id);
        }
    }
    zone.creeps.store_awake();
    zone.on_trip = 0;
    for block in &zone.creeps.blocks {
        zone.on_trip += lanes_where(|lane| block.state[lane] == State::OnTrip).count_ones();
    }
    zone.now += 1;
}
