//! A crumb's life: it appears in a pile, is picked up, is stored, and is eaten.

use std::{iter::StepBy, ops::Range};

use swarmbench_engine::Random;

use super::{
    ant::{Ant, Mind, Tile},
    ground::{Ground, MIN_WINDOW_TICKS},
    layout::{NEST_SIDE, STORAGE, Walls},
    random::{MEAL_STREAM, PILE_STREAM},
};

/// A pile is the square this far around its middle, without the corners.
const PILE_REACH: u16 = 2;

/// An ant's request for one crumb on a tile, or for one free storage tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim(pub(super) u32);

/// Set in a claim on storage, whose other bits are the colony and the tile of its nest. In a claim
/// on a crumb, the other bits are the index of a tile on the surface.
const IN_NEST: u32 = 1 << 31;

impl Claim {
    /// The index of the tile whose crumb is claimed.
    #[inline]
    pub(super) fn crumb(self) -> Option<usize> {
        (self.0 & IN_NEST == 0).then_some(self.0 as usize)
    }
}

/// A claim, with the id of the ant that made it and the row in which that ant is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct AntClaim {
    pub(super) claim: Claim,
    pub(super) id: u32,
    pub(super) row: u32,
}

impl AntClaim {
    /// Room is kept for one claim from so many ants. A settled world makes one from about a hundred.
    const ANTS_PER_CLAIM: usize = 16;

    /// The room that is kept for the claims of so many `ants`.
    pub(super) fn room(ants: usize) -> usize {
        ants.min(256) + ants / Self::ANTS_PER_CLAIM
    }

    /// Claims are granted in the order of this key. Claims on different tiles never meet, so ids need
    /// to be in order only within each tile. No two claims have one id, so their earlier order cannot show.
    #[inline(always)]
    pub(super) fn rank(&self) -> u64 {
        u64::from(self.claim.0) << 32 | u64::from(self.id)
    }
}

pub(super) fn pile_tiles(middle: Tile) -> impl Iterator<Item = Tile> {
    let span = |centre: u16| centre - PILE_REACH..centre + PILE_REACH + 1;
    let square = span(middle.y).flat_map(move |y| span(middle.x).map(move |x| Tile { x, y }));
    square.filter(move |tile| tile.x.abs_diff(middle.x) + tile.y.abs_diff(middle.y) < 2 * PILE_REACH)
}

impl Ground {
    /// Rule 4: the first tile in view of `tile` that holds food.
    #[inline]
    pub(super) fn claim_crumb(&self, tile: Tile) -> Option<Claim> {
        let here = self.index(tile);
        let width = self.food.width();
        let view = [here, here - width, here + 1, here + width, here - 1];
        view.into_iter().find(|&index| self.food.cells()[index] > 0).map(|index| Claim(index as u32))
    }

    /// Rule 1: the first free storage tile in view.
    #[inline]
    pub(super) fn claim_storage(&self, ant: &Ant) -> Option<Claim> {
        let walls = Walls::of_nest(ant.home);
        let colony = self.layout.colony(ant.home);
        let bit = |seen: Tile| (seen.y - walls.first.y) * NEST_SIDE + (seen.x - walls.first.x);
        let mut bits = ant.tile.view().into_iter().filter(|&seen| walls.contains(seen)).map(bit);
        let free = bits.find(|bit| (STORAGE & !self.nests[colony]) >> bit & 1 == 1)?;
        Some(Claim(IN_NEST | (colony as u32 * u64::BITS + u32::from(free))))
    }

    /// Gives the claimant its crumb or its storage tile, unless earlier claims have left none.
    #[inline]
    pub fn grant(&mut self, claim: Claim, mind: &mut Mind) {
        if let Some(index) = claim.crumb() {
            let crumbs = &mut self.food.cells_mut()[index];
            if *crumbs > 0 {
                *crumbs -= 1;
                self.counters.picked_up += 1;
                mind.toggle_carrying();
            }
        } else if self.store(claim) {
            mind.toggle_carrying();
        }
    }

    /// Puts a crumb on the storage tile of `claim`, and tells whether that was free.
    #[inline]
    pub(super) fn store(&mut self, claim: Claim) -> bool {
        let place = claim.0 & !IN_NEST;
        let nest = &mut self.nests[(place / u64::BITS) as usize];
        let bit = 1 << (place % u64::BITS);
        let is_free = *nest & bit == 0;
        if is_free {
            *nest |= bit;
            self.counters.delivered += 1;
        }
        is_free
    }

    /// Each colony eats each stored crumb with a chance of one in four.
    pub(super) fn eat(&mut self) {
        let mut random = Random::new(self.seed, MEAL_STREAM, self.tick);
        for nest in &mut self.nests {
            let meal = *nest & random.next_u64() & random.next_u64();
            *nest ^= meal;
            self.counters.eaten += u64::from(meal.count_ones());
        }
    }

    /// The piles whose turn it is to be checked. Each that is gone by then is placed anew.
    pub(super) fn due_piles(&self) -> StepBy<Range<usize>> {
        ((self.tick % MIN_WINDOW_TICKS) as usize..self.piles.len()).step_by(MIN_WINDOW_TICKS as usize)
    }

    pub(super) fn is_gone(&self, pile: usize) -> bool {
        pile_tiles(self.piles[pile]).all(|tile| self.food.cells()[self.index(tile)] == 0)
    }

    /// Puts a pile anywhere in its plot but close to the middle, where it would need no trail. A
    /// fixed number in each keeps every colony fed for good.
    pub(super) fn place_pile(&mut self, pile: usize) {
        let mut random = Random::new(self.seed, PILE_STREAM | pile as u64, self.tick);
        let plot = pile / self.parameters.piles;
        let corner = self.layout.corner(plot);
        let middle = self.layout.entrance(plot);
        let room = self.layout.plot_side as u64 - 2 * u64::from(PILE_REACH);
        self.piles[pile] = loop {
            let [x, y] = [corner.x, corner.y].map(|first| first + PILE_REACH + random.below(room) as u16);
            if usize::from(x.abs_diff(middle.x) + y.abs_diff(middle.y)) >= self.layout.plot_side / 3 {
                break Tile { x, y };
            }
        };
        for tile in pile_tiles(self.piles[pile]) {
            let crumbs = &mut self.food[(tile.x.into(), tile.y.into())];
            self.counters.spawned += u64::from(self.parameters.pile_crumbs - *crumbs);
            *crumbs = self.parameters.pile_crumbs;
        }
    }
}
