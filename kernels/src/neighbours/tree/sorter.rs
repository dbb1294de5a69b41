//! Sorts the agents of one band along a Hilbert curve, and packs them into leaves.

use std::{array, ops::Range, sync::atomic::Ordering::Relaxed};

use swarmbench_engine::vectorised;

use super::{
    Leaf, Node, Rows, grown,
    hilbert::{MOST_CELLS, find_cells},
};
use crate::neighbours::lanes::LANES;

/// A cell with more agents is sorted again, within the box around them.
const FULLEST_CELL: u32 = 24;

/// How many pieces ahead the rows are prefetched.
const PIECES_AHEAD: usize = 3;

/// How many leaves ahead of the one being packed are prefetched.
const LEAVES_AHEAD: usize = 6;

/// Some of the agents of `band`: all, unless they are too many for one sorter, as in a pile.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub(super) band: usize,
    pub(super) skipped: usize,
    pub(super) agents: usize,
}

/// One thread's working memory.
#[derive(Debug)]
pub(super) struct Sorter<const D: usize> {
    position: [Vec<f32>; D],
    id: Vec<u32>,
    row: Vec<u32>,
    cells: Vec<u16>,
    starts: Vec<u32>,
    /// Indices of the columns above, along the curve.
    order: Vec<u32>,
    earlier_order: Vec<u32>,
    /// The runs of `order` that share a cell and are yet to be sorted.
    crowded: Vec<Range<usize>>,
}

impl<const D: usize> Default for Sorter<D> {
    fn default() -> Self {
        Self {
            position: array::from_fn(|_| Vec::new()),
            id: Vec::new(),
            row: Vec::new(),
            cells: Vec::new(),
            starts: Vec::new(),
            order: Vec::new(),
            earlier_order: Vec::new(),
            crowded: Vec::new(),
        }
    }
}

impl<const D: usize> Sorter<D> {
    /// Makes room for any part of so many `agents`.
    pub(super) fn reserve(&mut self, agents: usize) {
        for column in &mut self.position {
            grown(column, agents);
        }
        for column in [&mut self.id, &mut self.row, &mut self.order, &mut self.earlier_order] {
            grown(column, agents);
        }
        grown(&mut self.cells, agents);
        grown(&mut self.starts, agents.next_power_of_two().min(MOST_CELLS));
        self.crowded.reserve(agents / FULLEST_CELL as usize);
    }

    /// Fills `leaves` with `part`, and `nodes` with their boxes. Agents on one spot keep the order of their ids.
    pub(super) fn sort(&mut self, rows: &Rows, part: Part, leaves: &mut [Leaf<D>], nodes: &mut [Node<D>]) {
        self.collect(rows, part);
        vectorised(
            #[inline(always)]
            || self.find_order(part.agents),
        );
        vectorised(
            #[inline(always)]
            || self.pack(part.agents, leaves, nodes),
        );
    }

    #[inline(never)]
    fn collect(&mut self, rows: &Rows, part: Part) {
        let mut to_skip = part.skipped;
        let mut collected = 0;
        let mut ahead = rows.pieces(part.band).skip(PIECES_AHEAD);
        for piece in rows.pieces(part.band) {
            let skipped = to_skip.min(piece.len());
            to_skip -= skipped;
            let length = (piece.len() - skipped).min(part.agents - collected);
            let first = piece.start + skipped;
            let later = ahead.next().unwrap_or_default();
            // Four rows or more share a cache line.
            (0..later.len().min(2 * length).div_ceil(4))
                .for_each(|line| rows.prefetch(later.start + 4 * line));
            let mut position = self.position.each_mut().map(|column| &mut column[collected..][..length]);
            let id = &mut self.id[collected..][..length];
            let row = &mut self.row[collected..][..length];
            for (index, words) in (0..length).zip(rows.words(first..first + length).chunks_exact(D + 1)) {
                for (column, word) in position.iter_mut().zip(words) {
                    column[index] = f32::from_bits(word.load(Relaxed));
                }
                id[index] = words[D].load(Relaxed);
                row[index] = (first + index) as u32;
            }
            collected += length;
        }
    }

    #[inline(always)]
    fn find_order(&mut self, agents: usize) {
        self.order[..agents].iter_mut().zip(0..).for_each(|(place, index)| *place = index);
        let coordinates = |axis: usize| self.position[axis][..agents].iter().copied();
        if let Some(cells) = find_cells::<D, _>(coordinates, &mut self.cells[..agents]) {
            self.order_by_cell(0..agents, cells);
        }
        while let Some(run) = self.crowded.pop() {
            let coordinates = |axis: usize| {
                let column = &self.position[axis];
                self.order[run.clone()].iter().map(|&index| column[index as usize])
            };
            if let Some(cells) = find_cells::<D, _>(coordinates, &mut self.cells[..run.len()]) {
                self.order_by_cell(run, cells);
            }
        }
    }

    /// A counting sort of a `run` of the order, whose agents lie in so many `cells`.
    #[inline(never)]
    fn order_by_cell(&mut self, run: Range<usize>, cells: usize) {
        let starts = &mut self.starts[..cells];
        let cells = &self.cells[..run.len()];
        starts.fill(0);
        cells.iter().for_each(|&cell| starts[usize::from(cell)] += 1);
        let mut end = run.start;
        for start in &mut *starts {
            let agents = std::mem::replace(start, end as u32);
            // A cell that holds the whole run could be sorted for ever.
            if agents > FULLEST_CELL && (agents as usize) < run.len() {
                self.crowded.push(end..end + agents as usize);
            }
            end += agents as usize;
        }
        let earlier_order = &mut self.earlier_order[..run.len()];
        earlier_order.copy_from_slice(&self.order[run]);
        let order = &mut self.order[..];
        for (&index, &cell) in earlier_order.iter().zip(cells) {
            let next = &mut starts[usize::from(cell)];
            order[*next as usize] = index;
            *next += 1;
        }
    }

    #[inline(always)]
    fn pack(&self, agents: usize, leaves: &mut [Leaf<D>], nodes: &mut [Node<D>]) {
        let position = self.position.each_ref().map(|column| &column[..agents]);
        let id = &self.id[..agents];
        let row = &self.row[..agents];
        leaves[agents / LANES..].fill(Leaf::default());
        for (index, order) in self.order[..agents].chunks(LANES).enumerate() {
            leaves.get(index + LEAVES_AHEAD).into_iter().for_each(Leaf::prefetch);
            let leaf = &mut leaves[index];
            for (lane, &index) in (0..LANES).zip(order) {
                for (lanes, column) in leaf.position.iter_mut().zip(position) {
                    lanes[lane] = column[index as usize];
                }
                leaf.id[lane] = id[index as usize];
                leaf.row[lane] = row[index as usize];
            }
        }
        for (index, leaf) in leaves.iter().enumerate() {
            nodes[index / LANES].set_child(index % LANES, leaf.bounds());
        }
    }
}
