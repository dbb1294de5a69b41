//! A tree of boxes over the agents, sixteen to a leaf and sixteen boxes to a node, built anew each time.
//!
//! [`cuts`] divides space into bands, [`rows`] groups the agents by band, and a [`sorter`] orders each band
//! along a [`hilbert`] curve. The boxes are those of the agents that end up together, so a poor order costs
//! time and never an answer. The tree depends on the positions alone: not on the radius, the threads or
//! the vector level.

mod cuts;
mod hilbert;
mod node;
mod rows;
mod sorter;

use std::sync::{Mutex, PoisonError};

use arrayvec::ArrayVec;
use cuts::Cuts;
pub(super) use node::{Bounds, Leaf, NO_AGENT, Node};
use rayon::prelude::*;
pub(super) use rows::Rows;
use sorter::{Part, Sorter};
use swarmbench_engine::{Split, job, vectorised};

use super::lanes::LANES;
use crate::spatial::{point::assert_ids_fit, slot_sort::resize_exactly};

/// Enough for 2³² lanes.
pub(super) const MOST_LEVELS: usize = 7;

const NODE_AGENTS: usize = LANES * LANES;

/// A part is at most so many mean bands long, which bounds a sorter's memory. Only piles are longer.
const BANDS_PER_PART: usize = 3;

/// One sorter for each thread that has two bands or more to sort.
const SORT: Split = Split::at_least(1 << 13).per_thread(1);

#[derive(Debug, Default)]
pub(super) struct Tree<const D: usize> {
    pub(super) rows: Rows,
    /// Lane `l` of leaf `i` has the place `16i + l`. One empty leaf follows those of the nodes.
    leaves: Vec<Leaf<D>>,
    /// Level by level, from the leaves' parents to the root. Node `i` has the children from `16i` on.
    nodes: Vec<Node<D>>,
    level_starts: ArrayVec<usize, MOST_LEVELS>,
    leaf_count: usize,
    cuts: Cuts<D>,
    parts: Vec<Part>,
    sorters: Vec<Sorter<D>>,
}

impl<const D: usize> Tree<D> {
    pub(super) fn rebuild(&mut self, position: &[[f32; D]]) {
        assert_ids_fit(position.len());
        self.cuts.choose(position);
        self.rows.fill(position, &self.cuts);
        let longest_part = (BANDS_PER_PART * position.len().div_ceil(self.cuts.bands())).min(position.len());
        self.find_parts(longest_part);
        self.sort_parts(longest_part);
        vectorised(
            #[inline(always)]
            || self.build_levels(),
        );
    }

    /// The leaves, of which some are empty.
    #[inline(always)]
    pub(super) fn leaves(&self) -> &[Leaf<D>] {
        &self.leaves[..self.leaves.len().min(self.leaf_count + 1)]
    }

    /// A length that [`Self::leaves`] stays under for as many agents as now.
    pub(super) fn most_leaves(&self) -> usize {
        self.leaves.len()
    }

    /// The place of an empty lane.
    #[inline(always)]
    pub(super) fn nowhere(&self) -> u32 {
        (self.leaf_count * LANES) as u32
    }

    #[inline(always)]
    pub(super) fn levels(&self) -> usize {
        self.level_starts.len()
    }

    /// The nodes from the first of `level` on.
    #[inline(always)]
    pub(super) fn level(&self, level: usize) -> &[Node<D>] {
        &self.nodes[self.level_starts[level]..]
    }

    #[inline(always)]
    pub(super) fn bounds_of(&self, leaf: usize) -> Bounds<D> {
        self.nodes[leaf / LANES].child(leaf % LANES)
    }

    /// Each part gets whole nodes. Room is made for the most that so many agents can need, wherever they move.
    fn find_parts(&mut self, longest: usize) {
        let most_parts = 2 * self.cuts.bands();
        self.parts.clear();
        self.parts.reserve(most_parts);
        for (band, &agents) in self.rows.band_lengths()[..self.cuts.bands()].iter().enumerate() {
            let agents = agents as usize;
            let part = |skipped: usize| Part { band, skipped, agents: longest.min(agents - skipped) };
            self.parts.extend((0..agents).step_by(longest.max(1)).map(part));
        }
        self.leaf_count = self.parts.iter().map(|part| part.agents.div_ceil(NODE_AGENTS) * LANES).sum();
        let most_parents = self.rows.agents() / NODE_AGENTS + most_parts;
        grown(&mut self.leaves, most_parents * LANES + 1)[self.leaf_count] = Leaf::default();
        grown(&mut self.nodes, most_parents + most_parents / (LANES - 1) + MOST_LEVELS);
    }

    /// Parts are uneven, so each sorter takes the next one when it is free.
    fn sort_parts(&mut self, longest: usize) {
        let mut leaves = &mut self.leaves[..];
        let mut nodes = &mut self.nodes[..];
        let queue = Mutex::new(self.parts.iter().map_while(|&part| {
            let parents = part.agents.div_ceil(NODE_AGENTS);
            Some((part, leaves.split_off_mut(..parents * LANES)?, nodes.split_off_mut(..parents)?))
        }));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let sorters = grown(&mut self.sorters, SORT.count(self.rows.agents()));
        sorters.par_iter_mut().with_max_len(1).for_each(|sorter| {
            sorter.reserve(longest);
            while let Some((part, leaves, nodes)) = next() {
                job(|| sorter.sort(&self.rows, part, leaves, nodes));
            }
        });
    }

    #[inline(always)]
    fn build_levels(&mut self) {
        self.level_starts.clear();
        self.level_starts.push(0);
        let mut level = 0..self.leaf_count / LANES;
        while level.len() > 1 {
            let above = level.end..level.end + level.len().div_ceil(LANES);
            self.nodes[above.end - 1] = Node::default();
            for (index, child) in level.enumerate() {
                let bounds = self.nodes[child].bounds();
                self.nodes[above.start + index / LANES].set_child(index % LANES, bounds);
            }
            self.level_starts.push(above.start);
            level = above;
        }
    }
}

/// The first `length` items of a buffer that never shrinks. One that must grow again gets room to spare, so
/// that agents who keep arriving seldom make it allocate.
pub(super) fn grown<T: Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        resize_exactly(buffer, length.max(buffer.len() + buffer.len() / 4));
    }
    &mut buffer[..length]
}
