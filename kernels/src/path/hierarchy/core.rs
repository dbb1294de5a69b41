//! The cost and the way between every two vertices at the top of the hierarchy.

use rayon::prelude::*;
use swarmbench_engine::PerThread;

use super::Link;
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

/// Vertices here count from the first of the core.
#[derive(Debug, Default)]
pub(super) struct Core {
    len: usize,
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
    pub(super) fn new(graph: &[Vec<Link>], mut write: impl FnMut(u32, Link, &mut Route)) -> Self {
        let len = graph.len();
        let (mut costs, mut next_hops) = (vec![NEVER; len * len], vec![0_u16; len * len]);
        let back = |from: u32, link: &Link| graph[link.to as usize].iter().position(|back| back.to == from);
        let with_back = |(from, links): (u32, &Vec<Link>)| {
            links
                .iter()
                .map(|link| (link.cost, link.to, back(from, link).expect("links come in pairs") as u16))
                .collect()
        };
        let paired: Vec<Vec<(u64, u32, u16)>> = (0..).zip(graph).map(with_back).collect();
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
                    for &(step, to, back) in &paired[vertex as usize] {
                        if cost + step < costs[to as usize] {
                            (costs[to as usize], next_hops[to as usize]) = (cost + step, back);
                            open.push(cost + step, to);
                        }
                    }
                }
            });
        });

        let (mut first_hops, mut hops, mut route) = (Vec::with_capacity(len), Vec::new(), Route::default());
        for (from, links) in graph.iter().enumerate() {
            first_hops.push(hops.len() as u32);
            for &link in links {
                route.first = route.legs.len();
                // A link that is longer than the table says is on no shortest path.
                if link.cost == costs[from * len + link.to as usize] {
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

    /// The costs from `vertex` to every other.
    #[inline]
    pub(super) fn costs(&self, vertex: u32) -> &[u64] {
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
