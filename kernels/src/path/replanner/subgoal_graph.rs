//! The [subgoal graph](Subgoals) of a plain grid, relinked around each edit.
//!
//! An edit changes walls and subgoals only in the 3×3 tiles around it. From each end of a link that it
//! cuts or makes, the first of those tiles on the way is in plain sight. So the scans from those tiles find
//! every vertex whose links change, and the quarter in which they do.

use glam::IVec2;

use super::{
    landmarks::Graph,
    link::{Bearings, Link, LinkScan},
    units::Units,
};
use crate::path::{Directions, Edit, Map, MapError, tuned::Subgoals};

const NO_VERTEX: u32 = u32::MAX;

/// A graph with more links for each node of the map is denser than the map itself, and is not kept.
const LINKS_PER_NODE: usize = 6;

/// One cache line.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(super) struct Vertex {
    /// In order of their bearings.
    pub(super) links: Vec<Link>,
    /// For a free vertex, the last that it had.
    pub(super) tile: IVec2,
    /// The links that come before each bearing.
    starts: [u16; 16],
}

impl Vertex {
    /// The links whose bearings are in the unbroken, partial `fan`: the index of the first, and their number.
    /// They may go on from the last link to the first.
    #[inline(always)]
    pub(super) fn links_within(&self, fan: Bearings) -> (usize, usize) {
        let first = (fan & !fan.rotate_left(1)).trailing_zeros() as usize % 16;
        let past = (!fan & fan.rotate_left(1)).trailing_zeros() as usize % 16;
        let start = usize::from(self.starts[first]);
        (start, usize::from(self.starts[past]) + usize::from(past < first) * self.links.len() - start)
    }

    /// Replaces its links, by a counting sort, and gives their bearings.
    fn set_links(&mut self, links: &[Link]) -> Bearings {
        let bearing_of = |link: &Link| link.bearing.trailing_zeros() as usize % 16;
        self.starts = [0; 16];
        links.iter().for_each(|link| self.starts[bearing_of(link)] += 1);
        (1..16).for_each(|bearing| self.starts[bearing] += self.starts[bearing - 1]);
        self.links.reserve_exact(links.len().saturating_sub(self.links.len()));
        self.links.resize(links.len(), Link::default());
        // Otherwise every vertex would in time keep room for the most links that it ever had.
        if self.links.capacity() > 2 * links.len() + 4 {
            self.links.shrink_to_fit();
        }
        let mut bearings = 0;
        for link in links {
            let start = &mut self.starts[bearing_of(link)];
            *start -= 1;
            self.links[usize::from(*start)] = *link;
            bearings |= link.bearing;
        }
        bearings
    }
}

#[derive(Debug)]
pub(super) struct SubgoalGraph {
    pub(super) subgoals: Subgoals,
    /// The vertex at each node.
    ids: Vec<u32>,
    pub(super) vertices: Vec<Vertex>,
    /// The bearings of each vertex's links.
    pub(super) bearings: Vec<Bearings>,
    link_count: usize,
    free: Vec<u32>,
    /// The nodes around the edits in hand, and for each vertex the bearings that those edits have outdated.
    near: Vec<u32>,
    outdated: Vec<Bearings>,
    scan: LinkScan,
    unsorted: Vec<Link>,
}

impl SubgoalGraph {
    /// `None` if the graph would be too dense, or its links too long.
    pub(super) fn new(map: &Map) -> Option<Self> {
        u16::try_from(map.size().element_sum()).ok()?;
        let mut graph = Self {
            subgoals: Subgoals::new(map),
            ids: vec![NO_VERTEX; map.node_count()],
            vertices: Vec::new(),
            unsorted: Vec::new(),
            bearings: Vec::new(),
            link_count: 0,
            free: Vec::new(),
            near: Vec::new(),
            outdated: Vec::new(),
            scan: LinkScan::default(),
        };
        for node in map.open_nodes() {
            if graph.subgoals.contains(map.tile(node)) {
                graph.add(node);
            }
        }
        // Growing would copy all vertices within one frame.
        graph.vertices.reserve_exact(graph.vertices.len() / 4);
        for vertex in 0..graph.vertices.len() as u32 {
            graph.relink(vertex, Bearings::MAX);
            if graph.is_too_dense() {
                return None;
            }
        }
        Some(graph)
    }

    pub(super) fn is_too_dense(&self) -> bool {
        self.link_count > LINKS_PER_NODE * self.ids.len()
    }

    /// The vertex of the subgoal at `node`.
    #[inline]
    pub(super) fn vertex(&self, node: u32) -> u32 {
        self.ids[node as usize]
    }

    #[inline(always)]
    pub(super) fn tile(&self, vertex: u32) -> IVec2 {
        self.vertices[vertex as usize].tile
    }

    /// The links from the open `tile` that have the `wanted` bearings.
    #[inline]
    pub(super) fn scan<'a>(&self, tile: IVec2, wanted: Bearings, scan: &'a mut LinkScan) -> &'a [Link] {
        let links = scan.run(&self.subgoals, tile, wanted);
        let has_diagonals = self.map().movement().directions == Directions::Eight;
        for link in links.iter_mut() {
            if has_diagonals {
                link.add_turns(self.map());
            }
            link.to = self.vertex(link.to);
        }
        links
    }

    /// Applies `edits`, which can change only the `changed` nodes. It lists the `fresh` vertices, and in
    /// `seeds` all whose links it made anew.
    pub(super) fn edit(
        &mut self,
        edits: &[Edit],
        changed: &[u32],
        fresh: &mut Vec<u32>,
        seeds: &mut Vec<u32>,
    ) -> Result<(), MapError> {
        let map = self.subgoals.map();
        self.near.clear();
        for &node in changed {
            self.near.extend((0..8).map(|direction| map.beside(node, direction)).chain([node]));
        }
        self.near.sort_unstable();
        self.near.dedup();
        let outcome = edits.iter().try_for_each(|&edit| self.subgoals.edit(edit));
        for index in 0..self.near.len() {
            let node = self.near[index];
            let is_subgoal = self.map().is_open(node) && self.subgoals.contains(self.map().tile(node));
            match (self.vertex(node) != NO_VERTEX, is_subgoal) {
                (false, true) => fresh.push(self.add(node)),
                (true, false) => self.remove(node),
                _ => {}
            }
        }
        self.list_outdated(seeds);
        for &vertex in seeds.iter() {
            let outdated = std::mem::take(&mut self.outdated[vertex as usize]);
            if !self.is_too_dense() {
                self.relink(vertex, outdated);
            }
        }
        outcome
    }

    /// Notes which bearings of which vertices the edits have outdated, and lists those vertices.
    fn list_outdated(&mut self, listed: &mut Vec<u32>) {
        let Self { subgoals, ids, outdated, scan, near, .. } = self;
        let mut note = |node: u32, bearings: Bearings| {
            let vertex = ids[node as usize];
            if let Some(noted) = outdated.get_mut(vertex as usize) {
                listed.extend((*noted == 0).then_some(vertex));
                *noted |= bearings;
            }
        };
        for &node in near.iter().filter(|&&node| subgoals.map().is_open(node)) {
            note(node, Bearings::MAX);
            for link in scan.run(subgoals, subgoals.map().tile(node), Bearings::MAX) {
                note(link.to, link.bearings_back());
            }
        }
    }

    fn add(&mut self, node: u32) -> u32 {
        let vertex = self.free.pop().unwrap_or_else(|| {
            self.vertices.push(Vertex::default());
            self.bearings.push(0);
            self.outdated.push(0);
            self.vertices.len() as u32 - 1
        });
        self.vertices[vertex as usize].tile = self.map().tile(node);
        self.ids[node as usize] = vertex;
        vertex
    }

    fn remove(&mut self, node: u32) {
        let vertex = std::mem::replace(&mut self.ids[node as usize], NO_VERTEX);
        self.link_count -= self.vertices[vertex as usize].links.len();
        self.vertices[vertex as usize].links.clear();
        self.free.push(vertex);
    }

    /// Finds anew the links of `vertex` that have the `outdated` bearings.
    fn relink(&mut self, vertex: u32, outdated: Bearings) {
        let mut links = std::mem::take(&mut self.unsorted);
        let mut scan = std::mem::take(&mut self.scan);
        let former = &self.vertices[vertex as usize].links;
        links.clear();
        links.extend(former.iter().filter(|link| link.bearing & outdated == 0));
        links.extend_from_slice(self.scan(self.tile(vertex), outdated, &mut scan));
        self.link_count = self.link_count + links.len() - former.len();
        self.bearings[vertex as usize] = self.vertices[vertex as usize].set_links(&links);
        self.unsorted = links;
        self.scan = scan;
    }
}

impl Graph for SubgoalGraph {
    const IS_DIRECTED: bool = false;

    fn map(&self) -> &Map {
        self.subgoals.map()
    }

    fn vertex_bound(&self) -> usize {
        self.vertices.len()
    }

    fn vertex_count(&self) -> usize {
        self.vertices.len() - self.free.len()
    }

    fn vertices(&self) -> impl Iterator<Item = (u32, IVec2)> {
        (0..)
            .zip(self.vertices.iter().map(|vertex| vertex.tile))
            .filter(|&(vertex, tile)| self.vertex(self.map().grid_node(tile)) == vertex)
    }

    #[inline(always)]
    fn for_each_link(&self, vertex: u32, units: Units, mut visit: impl FnMut(u32, u64, u64)) {
        for link in &self.vertices[vertex as usize].links {
            let cost = link.cost(units);
            visit(link.to, cost, cost);
        }
    }
}
