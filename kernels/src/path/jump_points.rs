//! Jump point search: A* whose only nodes are the jump points that [`Jumps`] finds.

use bumpalo::Bump;
use glam::IVec2;

use super::{
    Map, Planner, Query, Route,
    cost::{self, STRAIGHT},
    jumps::{Jumps, Scan, Spot},
    leg::STEPS,
    search::{Queue, Records},
};

/// A jump raises the estimated total by up to some dozen tiles, which the ring should span.
const BUCKET_WIDTH: u64 = STRAIGHT / 4;

/// The planner for grids that change: its set-up is a few passes over the map's bits.
#[derive(Clone, Debug)]
pub struct JumpPoints {
    jumps: Jumps,
}

impl JumpPoints {
    /// A planner for `map`, or `None` unless it is a grid on which all tiles cost the same.
    pub fn new(map: &Map) -> Option<Self> {
        Some(Self { jumps: Jumps::new(map)? })
    }
}

pub struct Scratch {
    records: Records,
    open: Queue,
}

impl Planner for JumpPoints {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch { records: Records::new(self.jumps.map.node_count()), open: Queue::new(BUCKET_WIDTH) }
    }

    fn plan(&self, query: Query, scratch: &mut Scratch, arena: &Bump, route: &mut Route) -> Option<f64> {
        let (jumps, map) = (&self.jumps, &self.jumps.map);
        let (start, goal) = (map.node(query.start)?, map.node(query.goal)?);
        if start == goal {
            return Some(0.0);
        }
        scratch.records.forget();
        scratch.records.improve(start, 0, start, 0);
        scratch.open.reset(cost::octile(query.goal - query.start));
        let mut successors = Successors { jumps, scratch, goal: query.goal, parent: start };
        jumps.all_around(Spot { tile: query.start, node: start, cost: 0 }, &mut successors);
        loop {
            let Scratch { records, open } = successors.scratch;
            let (_, node) = open.pop()?;
            let record = records.get_mut(node);
            if !record.close() {
                continue;
            }
            let (from, heading) = (Spot { tile: map.tile(node), node, cost: record.cost }, record.heading());
            if node == goal {
                route.follow_backwards(records.trace(goal).map(|node| map.tile(node)), arena);
                return Some(cost::length(from.cost));
            }
            route.count_expanded(1);
            successors.parent = node;
            match heading {
                0 => jumps.onward(from, 0, &mut successors),
                2 => jumps.onward(from, 2, &mut successors),
                4 => jumps.onward(from, 4, &mut successors),
                _ => jumps.onward(from, 6, &mut successors),
            }
        }
    }
}

/// Queues what the scans from `parent` find. The tiles along a diagonal are never queued.
struct Successors<'a> {
    jumps: &'a Jumps,
    scratch: &'a mut Scratch,
    goal: IVec2,
    parent: u32,
}

impl Scan for Successors<'_> {
    #[inline(always)]
    fn stopped(&mut self, from: Spot, direction: usize, mut steps: u32) {
        let (to_goal, step) = (self.goal - from.tile, STEPS[direction]);
        if to_goal.perp_dot(step) == 0 {
            // A goal behind the scan wraps to a huge number.
            steps = steps.min(to_goal.dot(step) as u32);
        }
        if let Some(spot) = self.jumps.land(from, direction, steps)
            && self.scratch.records.improve(spot.node, spot.cost, self.parent, direction)
        {
            self.scratch.open.push(spot.cost + cost::octile(self.goal - spot.tile), spot.node);
        }
    }
}
