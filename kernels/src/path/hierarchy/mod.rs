//! A contraction hierarchy (after Geisberger and others) whose top is a table.
//!
//! Vertices are numbered by importance, and shortcuts ensure that some shortest path between any
//! two only climbs and then only descends. A query climbs from both ends. The top of a hierarchy is
//! dense, and is where both set-up and queries would spend most of their time, so contraction stops
//! early and the remaining *core* gets a table of all costs.

mod climb;
mod contract;
mod core;
mod link;
mod of_map;
mod witness;

use std::sync::Arc;

use glam::IVec2;

pub(super) use self::{
    climb::{Climb, GOAL, START},
    link::Costs,
    of_map::MapHierarchy,
};
use self::{
    contract::Contracted,
    core::Core,
    link::{BACK, DIRECT, Link, THERE},
};
use super::{Directions, Route, cost::Metric};

/// A vertex with more links than this is left for the core: contracting it costs their cube.
const DENSE_LINKS: usize = 256;

/// Where the vertices of a graph lie on its map.
struct Ground {
    tiles: Vec<IVec2>,
    directions: Directions,
    /// No link costs less than this says of its offset.
    metric: Metric,
}

impl Ground {
    #[inline]
    fn estimate(&self, from: u32, to: u32) -> u64 {
        self.metric.cost(self.tiles[to as usize] - self.tiles[from as usize])
    }
}

/// `WAYS` is 1 if every link costs the same both ways, or else 2. See [`Costs`].
#[derive(Debug)]
pub(super) struct Hierarchy<const WAYS: usize> {
    tiles: Arc<[IVec2]>,
    directions: Directions,
    /// Where the upward links of each vertex below the core begin, and one more for the end.
    first_links: Vec<u32>,
    links: Vec<Link<WAYS>>,
    core: Core,
}

impl<const WAYS: usize> Hierarchy<WAYS> {
    /// Builds the hierarchy of `graph`, and gives the number that each of its vertices has in it.
    fn new(mut graph: Vec<Vec<Link<WAYS>>>, ground: &Ground, core_limit: usize) -> (Self, Vec<u32>) {
        let tile = |vertex: u32| ground.tiles[vertex as usize];
        let directions = ground.directions;
        let Contracted { mut order, first_links, mut links, mut remaining } =
            contract::contract(&mut graph, ground, core_limit);
        let base = order.len() as u32;
        // Where one query enters the core, it reads few cache lines of each row of the table.
        remaining.sort_by_cached_key(|&vertex| z_order(tile(vertex)));
        order.extend(&remaining);
        let mut numbers = vec![0; graph.len()];
        order.iter().zip(0..).for_each(|(&vertex, number)| numbers[vertex as usize] = number);

        let renumber = |link: &mut Link<WAYS>, base: u32| {
            link.to = numbers[link.to as usize] - base;
            link.vias = link.vias.map(|via| if via == DIRECT { via } else { numbers[via as usize] });
        };
        links.iter_mut().for_each(|link| renumber(link, 0));
        let mut core_graph: Vec<_> =
            remaining.iter().map(|&vertex| std::mem::take(&mut graph[vertex as usize])).collect();
        core_graph.iter_mut().flatten().for_each(|link| renumber(link, base));
        drop(graph);

        let tiles = order.into_iter().map(tile).collect();
        let mut hierarchy = Self { tiles, directions, first_links, links, core: Core::default() };
        hierarchy.core = Core::new(&core_graph, |from, link, route| {
            hierarchy.write_link(base + from, base + link.to, link.via(THERE), route);
        });
        (hierarchy, numbers)
    }

    #[inline]
    fn tile(&self, vertex: u32) -> IVec2 {
        self.tiles[vertex as usize]
    }

    /// The first vertex of the core.
    #[inline]
    fn core_base(&self) -> u32 {
        self.first_links.len() as u32 - 1
    }

    #[inline]
    fn upward(&self, vertex: u32) -> &[Link<WAYS>] {
        &self.links
            [self.first_links[vertex as usize] as usize..self.first_links[vertex as usize + 1] as usize]
    }

    /// The vertex that one `way` of the link from `lower` up to `upper` passes.
    #[inline]
    fn via(&self, lower: u32, upper: u32, way: usize) -> u32 {
        self.upward(lower)
            .iter()
            .find(|link| link.to == upper)
            .expect("a path uses only stored links")
            .via(way)
    }

    /// Writes the path of a link. The recursion is no deeper than the rounds of contraction.
    fn write_link(&self, from: u32, to: u32, via: u32, route: &mut Route) {
        if via == DIRECT {
            self.write_direct(self.tile(to) - self.tile(from), route);
        } else {
            self.write_link(from, via, self.via(via, from, BACK), route);
            self.write_link(via, to, self.via(via, to, THERE), route);
        }
    }

    #[inline]
    fn write_direct(&self, offset: IVec2, route: &mut Route) {
        match self.directions {
            Directions::Eight => route.advance(offset),
            Directions::Four => route.advance_vertical_first(offset),
        }
    }
}

fn z_order(tile: IVec2) -> u64 {
    (0..32).map(|bit| ((tile.x >> bit & 1) | (tile.y >> bit & 1) << 1) as u64 * (1 << (2 * bit))).sum()
}
