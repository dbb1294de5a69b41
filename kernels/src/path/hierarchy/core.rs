//! The cost and the way between every two vertices at the top of the hierarchy.

use rayon::prelude::*;
use swarmbench_engine::PerThread;

use super::{Link, THERE};
use crate::path::{
    Route,
    cost::{NEVER, STRAIGHT},
    leg::Leg,
    search::Queue,
};

/// A link of the core with its path written out.
#[derive(Clone, Copy, Debug)]
struct Hop {
    to: u32,
    first_leg: u32,
    end_leg: u32,
}

/// A link as the vertex that it leads to sees it.
#[derive(Clone, Copy)]
struct Arrival {
    cost: u64,
    from: u32,
    /// Which of the links of `from` it is.
    hop: u16,
}

/// Vertices here count from the first of the core.
#[derive(Debug, Default)]
pub(super) struct Core {
    len: usize,
    /// Row `goal`, column `from`.
    costs: Vec<u64>,
    /// Row `goal`, column `from`: which of the hops from `from` leads towards `goal`. A whole path
    /// reads one row.
    next_hops: Vec<u16>,
    first_hops: Vec<u32>,
    hops: Vec<Hop>,
    legs: Vec<Leg>,
}

impl Core {
    /// `write` puts the path of a link from a vertex into a route.
    pub(super) fn new<const WAYS: usize>(
        graph: &[Vec<Link<WAYS>>],
        mut write: impl FnMut(u32, Link<WAYS>, &mut Route),
    ) -> Self {
        let len = graph.len();
        let mut costs = vec![NEVER; len * len];
        let mut next_hops = vec![0_u16; len * len];
        let mut arrivals = vec![Vec::new(); len];
        for (from, links) in (0..).zip(graph) {
            for (hop, link) in (0..).zip(links) {
                arrivals[link.to as usize].push(Arrival { cost: link.cost(THERE), from, hop });
            }
        }
        let queues = PerThread::new(|| Queue::new(STRAIGHT));
        let rows = costs.par_chunks_mut(len.max(1)).zip(next_hops.par_chunks_mut(len.max(1)));
        rows.enumerate().for_each(|(goal, (costs, next_hops))| {
            queues.with(|open, _| {
                costs[goal] = 0;
                open.reset(0);
                open.push(0, goal as u32);
                while let Some((cost, vertex)) = open.pop() {
                    if cost > costs[vertex as usize] {
                        continue;
                    }
                    for arrival in &arrivals[vertex as usize] {
                        let through = cost + arrival.cost;
                        if through < costs[arrival.from as usize] {
                            costs[arrival.from as usize] = through;
                            next_hops[arrival.from as usize] = arrival.hop;
                            open.push(through, arrival.from);
                        }
                    }
                }
            });
        });

        let mut first_hops = Vec::with_capacity(len);
        let mut hops = Vec::new();
        let mut route = Route::default();
        for (from, links) in graph.iter().enumerate() {
            first_hops.push(hops.len() as u32);
            for &link in links {
                route.first = route.legs.len();
                // A link that is longer than the table says is on no shortest path.
                if link.cost(THERE) == costs[link.to as usize * len + from] {
                    write(from as u32, link, &mut route);
                }
                hops.push(Hop {
                    to: link.to,
                    first_leg: route.first as u32,
                    end_leg: route.legs.len() as u32,
                });
            }
        }
        route.legs.shrink_to_fit();
        Self { len, costs, next_hops, first_hops, hops, legs: route.legs }
    }

    /// The costs to `vertex` from every other.
    #[inline]
    pub(super) fn costs_to(&self, vertex: u32) -> &[u64] {
        &self.costs[vertex as usize * self.len..][..self.len]
    }

    #[inline]
    pub(super) fn write_path(&self, mut from: u32, goal: u32, route: &mut Route) {
        let next_hops = &self.next_hops[goal as usize * self.len..][..self.len];
        while from != goal {
            let hop =
                self.hops[self.first_hops[from as usize] as usize + usize::from(next_hops[from as usize])];
            route.legs.extend_from_slice(&self.legs[hop.first_leg as usize..hop.end_leg as usize]);
            from = hop.to;
        }
    }
}
