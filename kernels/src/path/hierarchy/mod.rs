//! A contraction hierarchy (after Geisberger and others) whose top is a table.
//!
//! Vertices are numbered by importance, and shortcuts ensure that some shortest path between any
//! two only climbs and then only descends. A query climbs from both ends. The top of a hierarchy is
//! dense, and is where both set-up and queries would spend most of their time, so contraction stops
//! early and the remaining *core* gets a table of all costs.

mod climb;
mod contract;
mod core;
mod witness;

use glam::IVec2;

pub(super) use self::climb::Climb;
use self::core::Core;
use super::Route;

/// A vertex with more links than this is left for the core: contracting it costs their cube.
pub(super) const DENSE_LINKS: usize = 256;

/// One direction of a link between two vertices. Both directions cost the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    cost: u64,
    to: u32,
    /// The vertex that this shortcut passes, or `DIRECT`.
    via: u32,
}

impl Link {
    const DIRECT: u32 = u32::MAX;

    /// A link whose path is [`Route::advance`] from one vertex's tile to the other's.
    pub(super) fn direct(to: u32, cost: u64) -> Self {
        Self { cost, to, via: Self::DIRECT }
    }
}

#[derive(Debug)]
pub(super) struct Hierarchy {
    tiles: Vec<IVec2>,
    /// Where the upward links of each vertex below the core begin, and one more for the end.
    first_links: Vec<u32>,
    links: Vec<Link>,
    core: Core,
}

impl Hierarchy {
    /// Builds the hierarchy of `graph`, and gives the number that each of its vertices has in it.
    pub(super) fn new(
        mut graph: Vec<Vec<Link>>,
        tile: impl Fn(u32) -> IVec2,
        core_limit: usize,
    ) -> (Self, Vec<u32>) {
        let mut order = contract::contract(&mut graph, core_limit);
        let below = order.len();
        let mut numbers = vec![u32::MAX; graph.len()];
        order.iter().zip(0..).for_each(|(&vertex, number)| numbers[vertex as usize] = number);
        order.extend((0..graph.len() as u32).filter(|&vertex| numbers[vertex as usize] == u32::MAX));
        // Where one query enters the core, it reads few cache lines of each row of the table.
        order[below..].sort_by_cached_key(|&vertex| z_order(tile(vertex)));
        order.iter().zip(0..).for_each(|(&vertex, number)| numbers[vertex as usize] = number);

        let mut links =
            Vec::with_capacity(order[..below].iter().map(|&vertex| graph[vertex as usize].len()).sum());
        let mut renumbered = |vertex: u32, base: usize| {
            let number = |vertex: u32| numbers.get(vertex as usize).copied().unwrap_or(Link::DIRECT);
            let links = std::mem::take(&mut graph[vertex as usize]).into_iter();
            links.map(move |link| Link { to: number(link.to) - base as u32, via: number(link.via), ..link })
        };
        let mut first_links = vec![0];
        for &vertex in &order[..below] {
            links.extend(renumbered(vertex, 0));
            first_links.push(links.len() as u32);
        }
        let core_graph: Vec<Vec<Link>> =
            order[below..].iter().map(|&vertex| renumbered(vertex, below).collect()).collect();
        drop(graph);

        let tiles = order.into_iter().map(tile).collect();
        let mut hierarchy = Self { tiles, first_links, links, core: Core::default() };
        let base = below as u32;
        hierarchy.core = Core::new(&core_graph, |from, link, route| {
            hierarchy.write_link(base + from, base + link.to, link.via, route);
        });
        (hierarchy, numbers)
    }

    #[inline]
    pub(super) fn tile(&self, vertex: u32) -> IVec2 {
        self.tiles[vertex as usize]
    }

    /// The first vertex of the core.
    #[inline]
    fn core_base(&self) -> u32 {
        self.first_links.len() as u32 - 1
    }

    #[inline]
    fn upward(&self, vertex: u32) -> &[Link] {
        &self.links
            [self.first_links[vertex as usize] as usize..self.first_links[vertex as usize + 1] as usize]
    }

    /// The vertex that the link from `lower` up to `upper` passes.
    #[inline]
    fn via(&self, lower: u32, upper: u32) -> u32 {
        self.upward(lower).iter().find(|link| link.to == upper).expect("a path uses only stored links").via
    }

    /// Writes the path of a link. The recursion is no deeper than the rounds of contraction.
    fn write_link(&self, from: u32, to: u32, via: u32, route: &mut Route) {
        if via == Link::DIRECT {
            route.advance(self.tile(to) - self.tile(from));
        } else {
            self.write_link(from, via, self.via(via, from), route);
            self.write_link(via, to, self.via(via, to), route);
        }
    }
}

fn z_order(tile: IVec2) -> u64 {
    (0..32).map(|bit| ((tile.x >> bit & 1) | (tile.y >> bit & 1) << 1) as u64 * (1 << (2 * bit))).sum()
}
