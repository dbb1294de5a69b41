//! Copies what a batch of ants sees out of the grids and into columns, for vectors to decide on.
//!
//! The loads are scalar. Gather instructions were slower, since a prefetch cannot be slipped between their
//! lanes, and NEON has none.

use std::hint::select_unpredictable;

use super::{
    batches::BATCH,
    read_ahead::{ANTS_PER_FETCH, ReadAhead},
};
use crate::ants::table::AntColumnsMut;

/// The grids, as far as one region sees them.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    /// From `first_tile` on.
    pub(super) chemical: &'a [u16],
    /// For all tiles of the world.
    pub(super) food_in_view: &'a [u32],
    pub(super) first_tile: u32,
    pub(super) width: u32,
}

pub(super) struct Views {
    /// For each heading, the chemical on the tile that way.
    pub(super) chemical: [[u16; BATCH]; 4],
    /// 1 where there is food in view.
    pub(super) sees_food: [u16; BATCH],
    /// The index in the region of the tile north of each ant.
    north: [u32; BATCH],
    food_words: [u32; BATCH],
}

impl Views {
    pub(super) const fn new() -> Self {
        Self { chemical: [[0; BATCH]; 4], sees_food: [0; BATCH], north: [0; BATCH], food_words: [0; BATCH] }
    }

    /// Fills in the views of a batch of `ants`. Views past its last ant mean nothing.
    #[inline(always)]
    pub(super) fn look(&mut self, ants: &AntColumnsMut, surface: Surface, read_ahead: &mut ReadAhead) {
        let north_to_own = surface.first_tile + surface.width;
        let places = ants.x.iter().zip(&*ants.y).zip(&*ants.mind);
        for (north, ((&x, &y), mind)) in self.north.iter_mut().zip(places) {
            // An ant that has no use for a view is shown the first tile, which is always in cache.
            let is_searching = !(mind.is_carrying() | mind.is_underground());
            let own = u32::from(y) * surface.width + u32::from(x);
            *north = select_unpredictable(is_searching, own.wrapping_sub(north_to_own), 0);
        }
        let count = ants.mind.len();
        self.load(surface, count, read_ahead);
        for ((sees_food, word), north) in
            self.sees_food[..count].iter_mut().zip(&self.food_words).zip(&self.north)
        {
            *sees_food = (word >> (north.wrapping_add(north_to_own) % 32) & 1) as u16;
        }
    }

    /// Not inlined, so that its pointers stay in registers. It may go a few ants past `count`, whose
    /// tiles are those of an earlier batch of the region.
    #[inline(never)]
    fn load(&mut self, surface: Surface, count: usize, read_ahead: &mut ReadAhead) {
        let Surface { chemical, food_in_view, .. } = surface;
        let width = surface.width as usize;
        let north_to_own = surface.first_tile as usize + width;
        // Slices of one length need one bounds check between them.
        let shifted = |by: usize| &chemical[by..][..chemical.len() - 2 * width];
        let beside = [shifted(0), shifted(width + 1), shifted(2 * width), shifted(width - 1)];
        let mut ahead = *read_ahead;
        for group in 0..count.div_ceil(ANTS_PER_FETCH).min(BATCH / ANTS_PER_FETCH) {
            ahead.fetch(chemical);
            for nth in 0..ANTS_PER_FETCH {
                let ant = group * ANTS_PER_FETCH + nth;
                let index = self.north[ant] as usize;
                for (seen, cells) in self.chemical.iter_mut().zip(beside) {
                    seen[ant] = cells[index];
                }
                self.food_words[ant] = food_in_view[(index + north_to_own) / 32];
            }
        }
        *read_ahead = ahead;
    }
}
