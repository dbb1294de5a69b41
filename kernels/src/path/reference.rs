//! Textbook A*: a binary heap and flat arrays.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Arena, Edit, Map, MapError, Planner, Query, Repair, Route, Space, Trip};

/// The definition of the right answer.
#[derive(Clone, Debug)]
pub struct Reference {
    map: Map,
}

impl Reference {
    /// A planner for `map`. There is no set-up.
    pub fn new(map: &Map) -> Self {
        Self { map: map.clone() }
    }
}

pub struct Scratch {
    cost: Vec<u64>,
    parent: Vec<u32>,
    reached: Vec<u32>,
    /// Lowest estimated total first, and among equals the one that has come farthest.
    open: BinaryHeap<(Reverse<u64>, u64, u32)>,
}

impl Planner for Reference {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        let nodes = self.map.node_count();
        Scratch {
            cost: vec![u64::MAX; nodes],
            parent: vec![0; nodes],
            reached: Vec::new(),
            open: BinaryHeap::new(),
        }
    }

    fn plan(&self, query: Query, scratch: &mut Scratch, arena: &Arena, route: &mut Route) -> Option<f64> {
        let Scratch { cost, parent, reached, open } = scratch;
        reached.drain(..).for_each(|node| cost[node as usize] = u64::MAX);
        open.clear();
        cost.resize(self.map.node_count(), u64::MAX);
        parent.resize(self.map.node_count(), 0);

        let trip = Trip::new(&self.map, query)?;
        cost[trip.start() as usize] = 0;
        reached.push(trip.start());
        open.push((Reverse(0), 0, trip.start()));
        while let Some((_, so_far, node)) = open.pop() {
            if so_far > cost[node as usize] {
                continue;
            }
            if trip.is_goal(node) {
                let back = std::iter::successors(Some(node), |&at| {
                    (at != trip.start()).then(|| parent[at as usize])
                });
                route.follow_backwards(back.map(|node| self.map.tile(node)), arena);
                return Some(trip.length(so_far));
            }
            route.count_expanded(1);
            trip.for_each_step(node, |next, step| {
                let through = so_far + step;
                if through < cost[next as usize] {
                    cost[next as usize] = through;
                    parent[next as usize] = node;
                    reached.push(next);
                    open.push((Reverse(through + trip.estimate(next)), through, next));
                }
            });
        }
        None
    }
}

impl Repair for Reference {
    fn edit(&mut self, edits: &[Edit]) -> Result<(), MapError> {
        self.map.apply(edits)
    }
}
