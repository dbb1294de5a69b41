//! Sorts a cycle's bids into neighbourhoods, so far apart that no match in one changes a bid in another.

use std::mem;

use glam::IVec2;

use crate::hunters::{
    assign::{Bid, Bids},
    ground::Ground,
    killer::Killer,
};

/// The least side of the squares by which bidders are gathered, in cells. It bounds their number.
const LEAST_SQUARE_CELLS: usize = 128;

const END: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Neighbourhoods {
    /// The bids, one neighbourhood after another, and where each neighbourhood begins and the last one ends.
    bids: Vec<Bid>,
    starts: Vec<usize>,
    /// For each square, the first of its bids that is in no neighbourhood yet. Empty squares frame the map.
    heads: Vec<u32>,
    /// For each bid, its square and the next bid there.
    links: Vec<(u32, u32)>,
    /// The first bids of the squares whose neighbours are still to be looked at.
    waiting: Vec<u32>,
}

impl Neighbourhoods {
    /// With room for so many `bids`.
    pub(super) fn new(bids: usize, ground: &Ground) -> Self {
        Self {
            bids: Vec::with_capacity(bids),
            starts: Vec::with_capacity(bids + 1),
            heads: vec![END; (ground.enemies.side().div_ceil(LEAST_SQUARE_CELLS) + 2).pow(2)],
            links: Vec::with_capacity(bids),
            waiting: Vec::with_capacity(bids),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn get(&self, number: usize) -> &[Bid] {
        &self.bids[self.starts[number]..self.starts[number + 1]]
    }

    /// Bidders in squares that touch are in one neighbourhood.
    pub(super) fn gather(&mut self, ground: &Ground, bids: &Bids, killers: &[Killer]) {
        // A killer claims a target in its range and those next to it, which may be in another's range.
        let square_cells = (2 * ground.bid_range() as usize + 1).max(LEAST_SQUARE_CELLS);
        let across = (ground.enemies.side().div_ceil(square_cells) + 2) as u32;
        let bids = bids.as_slice();
        self.links.clear();
        self.links.extend(bids.iter().map(|bid| {
            let cell = killers[bid.0.killer as usize].motion.cell();
            let square = (cell.vector() / square_cells as i32 + IVec2::ONE).as_uvec2();
            (square.y * across + square.x, END)
        }));
        for (number, (square, next)) in (0..).zip(&mut self.links) {
            *next = mem::replace(&mut self.heads[*square as usize], number);
        }
        self.bids.clear();
        self.starts.clear();
        for number in 0..bids.len() {
            self.take_square(self.links[number].0);
            if !self.waiting.is_empty() {
                self.starts.push(self.bids.len());
            }
            while let Some(first) = self.waiting.pop() {
                let mut next = first;
                while let Some(bid) = bids.get(next as usize) {
                    self.bids.push(bid.0);
                    next = self.links[next as usize].1;
                }
                let square = self.links[first as usize].0;
                for middle in [square - across, square, square + across] {
                    (middle - 1..middle + 2).for_each(|square| self.take_square(square));
                }
            }
        }
        self.starts.push(self.bids.len());
    }

    #[inline]
    fn take_square(&mut self, square: u32) {
        let first = mem::replace(&mut self.heads[square as usize], END);
        if first != END {
            self.waiting.push(first);
        }
    }
}
