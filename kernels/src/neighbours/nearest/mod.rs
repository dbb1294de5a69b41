//! Finds the `k` nearest of each agent of a leaf.
//!
//! The search starts at the leaf, climbs to the root, and opens the nearest node first. It skips a node that
//! cannot improve any list, by distance or by id, so neither a pile nor a huge radius makes it visit many.
//! The leaves of a node are taken together: deciding on each in turn was bound by latency.

mod key;
mod lists;

use key::Key;
pub(super) use lists::Lists;
use swarmbench_engine::{ones, vectorised};

use super::{
    lanes::{LANES, Lanes, array_of, mask, write_lanes},
    pairs::Limit,
    tree::{Bounds, MOST_LEVELS, Node, Tree},
};

/// Fills the `lists` of `leaf` with agents whose squared distance is at most `limit`. It gives up, and
/// returns false, at a tie that the keys cannot settle.
#[inline(never)]
pub(super) fn search<const D: usize, K: Key>(
    tree: &Tree<D>,
    leaf: usize,
    limit: f32,
    lists: &mut Lists<K>,
) -> bool {
    vectorised(
        #[inline(always)]
        || {
            lists.start(tree.leaves(), leaf, limit);
            let mut search = Search { tree, leaf, own: tree.bounds_of(leaf), lists, places: [0; _] };
            // The leaf and its twin on the curve give the first bounds.
            let twins = 0b11 << ((leaf % LANES) & !1);
            search.visit(leaf / LANES, twins) && search.visit(leaf / LANES, !twins) && search.climb()
        },
    )
}

struct Search<'a, const D: usize, K> {
    tree: &'a Tree<D>,
    leaf: usize,
    own: Bounds<D>,
    lists: &'a mut Lists<K>,
    places: [u32; LANES * LANES],
}

/// Each step says whether the search can go on.
impl<const D: usize, K: Key> Search<'_, D, K> {
    #[inline(always)]
    fn climb(&mut self) -> bool {
        let tree = self.tree;
        let mut open = [Children::default(); MOST_LEVELS];
        let mut searched = self.leaf / LANES;
        for top in 1..tree.levels() {
            let mut level = top;
            let parent = searched / LANES;
            open[top].list(tree.level(top), parent, &self.own, self.lists.furthest, 1 << (searched % LANES));
            while level <= top {
                let Some(child) = open[level].next(self.lists.furthest) else {
                    level += 1;
                    continue;
                };
                if !self.wants(&tree.level(level)[child / LANES].child(child % LANES)) {
                    continue;
                }
                if level > 1 {
                    level -= 1;
                    open[level].list(tree.level(level), child, &self.own, self.lists.furthest, 0);
                } else if !self.visit(child, u16::MAX) {
                    return false;
                }
            }
            searched = parent;
        }
        true
    }

    /// Whether an agent within `bounds` could enter a list.
    #[inline(always)]
    fn wants(&self, bounds: &Bounds<D>) -> bool {
        let own = &self.tree.leaves()[self.leaf];
        0 != mask(
            #[inline(always)]
            |lane| self.lists.last.admits(lane, bounds.gap_to_point(own.position(lane)), bounds.lowest_id),
        )
    }

    /// Offers those agents in some `lanes` of a parent of leaves who are near the own leaf's box.
    #[inline(always)]
    fn visit(&mut self, parent: usize, lanes: u16) -> bool {
        let leaves = self.tree.leaves();
        let furthest = self.lists.furthest;
        let near = self.tree.level(0)[parent].near(&self.own, furthest) & lanes;
        let mut length = 0;
        for lane in ones(near.into()) {
            let leaf = parent * LANES + lane;
            let agents = leaves[leaf].near(&self.own, furthest);
            length += write_lanes(&mut self.places[length..], (leaf * LANES) as u32, agents);
        }
        self.lists.offer(leaves, &self.places[..length]);
        !self.lists.is_tied()
    }
}

/// The children of a node that are yet to be opened, by distance and then by lowest id.
#[derive(Clone, Copy, Default)]
struct Children {
    /// The bits of a squared distance, and then an id whose last four bits are replaced by the child's lane.
    turns: Lanes<i64>,
    taken: usize,
    length: usize,
    first: usize,
}

impl Children {
    /// Lists those of `nodes[node]` within `furthest` of the box `own`, but for the `skipped` lanes.
    #[inline(always)]
    fn list<const D: usize>(
        &mut self,
        nodes: &[Node<D>],
        node: usize,
        own: &Bounds<D>,
        furthest: f32,
        skipped: u16,
    ) {
        self.first = node * LANES;
        let node = &nodes[node];
        let gaps: Lanes<f32> = array_of(
            #[inline(always)]
            |lane| own.gap(&node.child(lane)),
        );
        let turns: Lanes<i64> = array_of(
            #[inline(always)]
            |lane| {
                i64::from(gaps[lane].to_bits()) << 32
                    | i64::from(node.child(lane).lowest_id & !0xf | lane as u32)
            },
        );
        let near = mask(|lane| gaps[lane] <= furthest) & !skipped;
        for lane in ones(near.into()) {
            let turn = turns[lane];
            let earlier = near & mask(|other| turns[other] < turn);
            self.turns[earlier.count_ones() as usize] = turn;
        }
        self.taken = 0;
        self.length = near.count_ones() as usize;
    }

    /// The index of the next child, unless it is beyond `furthest`.
    #[inline(always)]
    fn next(&mut self, furthest: f32) -> Option<usize> {
        let turn = *self.turns[..self.length].get(self.taken)?;
        self.taken += 1;
        (turn >> 32 <= furthest.to_bits().into()).then_some(self.first + turn as usize % LANES)
    }
}
