//! Cuts a batch into jobs, each with its own blocks of the answer.

use super::goals::{Entry, Grouping};
use crate::path::{
    Paths,
    paths::{Block, Place},
};

/// Queries differ a thousandfold in cost, so each worker needs many blocks to finish with the
/// others. With this many, the last block is under 2% of a worker's share.
const BLOCKS_PER_THREAD: usize = 64;

/// Caps the legs that a worker holds twice while it writes a block. A shared goal's blocks are full.
pub(super) const MAX_BLOCK_LEN: usize = 256;

/// The places in the batch of one block's queries.
#[derive(Clone, Copy)]
pub(super) enum Indices<'a> {
    Consecutive { first: usize, len: usize },
    Listed(&'a [Entry]),
}

impl Indices<'_> {
    pub(super) fn len(self) -> usize {
        match self {
            Self::Consecutive { len, .. } => len,
            Self::Listed(entries) => entries.len(),
        }
    }

    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(move |row| match self {
            Self::Consecutive { first, .. } => first + row,
            Self::Listed(entries) => entries[row].index,
        })
    }
}

pub(super) enum Job<'a> {
    Shared { entries: &'a [Entry], blocks: &'a mut [Block] },
    Separate { indices: Indices<'a>, block: &'a mut Block },
}

/// Gives `paths` the blocks for so many `queries`, and returns the number of jobs.
pub(super) fn lay_out(grouping: &Grouping, queries: usize, paths: &mut Paths) -> usize {
    let is_in_order = grouping.shared_count() == 0;
    let separate = if is_in_order { queries } else { grouping.separate.len() };
    paths.len = queries;
    paths.block_len = (separate / (rayon::current_num_threads() * BLOCKS_PER_THREAD)).clamp(1, MAX_BLOCK_LEN);
    paths.places.clear();
    let separate_blocks = separate.div_ceil(paths.block_len);
    let mut blocks = separate_blocks;
    if !is_in_order {
        paths.places.resize(queries, Place::default());
        let shared =
            (0..).map_while(|number| grouping.shared(number)).flat_map(|group| group.chunks(MAX_BLOCK_LEN));
        for (block, entries) in (0..).zip(shared.chain(grouping.separate.chunks(paths.block_len))) {
            (0..).zip(entries).for_each(|(row, entry)| paths.places[entry.index] = Place { block, row });
            blocks = block as usize + 1;
        }
    }
    paths.blocks.resize_with(blocks, Block::default);
    grouping.shared_count() + separate_blocks
}

/// The jobs of a batch that is [laid out](lay_out). Shared goals come first, since they take longest.
pub(super) struct Jobs<'a> {
    grouping: &'a Grouping,
    /// The blocks of the jobs that are left.
    blocks: &'a mut [Block],
    queries: usize,
    block_len: usize,
    shared_taken: usize,
    separate_taken: usize,
}

impl<'a> Jobs<'a> {
    pub(super) fn new(grouping: &'a Grouping, paths: &'a mut Paths) -> Self {
        let Paths { blocks, block_len, len, .. } = paths;
        Self { grouping, blocks, queries: *len, block_len: *block_len, shared_taken: 0, separate_taken: 0 }
    }
}

impl<'a> Iterator for Jobs<'a> {
    type Item = Job<'a>;

    fn next(&mut self) -> Option<Job<'a>> {
        if let Some(entries) = self.grouping.shared(self.shared_taken) {
            self.shared_taken += 1;
            let blocks = self.blocks.split_off_mut(..entries.len().div_ceil(MAX_BLOCK_LEN))?;
            return Some(Job::Shared { entries, blocks });
        }
        let block = self.blocks.split_off_first_mut()?;
        let first = self.separate_taken;
        self.separate_taken += self.block_len;
        let indices = match self.grouping.shared_count() {
            0 => Indices::Consecutive { first, len: self.block_len.min(self.queries - first) },
            _ => Indices::Listed(self.grouping.separate[first..].chunks(self.block_len).next()?),
        };
        Some(Job::Separate { indices, block })
    }
}
