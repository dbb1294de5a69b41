//! A crumb's life: it appears in a pile, is picked up, is stored, and is eaten.

use swarmbench_engine::Random;

use super::{
    Ant, Ground, Mind, Tile,
    dice::{MEAL_STREAM, PILE_STREAM},
    ground::MIN_WINDOW_TICKS,
    layout::{NEST_SIDE, STORAGE, Walls},
};

/// A pile is the square this far around its middle, without the corners.
const PILE_REACH: u16 = 2;

/// An ant's bid for one crumb on a tile, or for one free storage tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim(pub(super) u32);

/// Set in a claim on storage, whose other bits are the colony and the tile of its nest. Without
/// it, they are the index of a tile on the surface.
const IN_NEST: u32 = 1 << 31;

impl Claim {
    /// The index of the tile whose crumb is claimed.
    #[inline]
    pub(super) fn crumb(self) -> Option<usize> {
        (self.0 & IN_NEST == 0).then_some(self.0 as usize)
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
        let (here, width) = (self.index(tile), self.food.width());
        let view = [here, here - width, here + 1, here + width, here - 1];
        view.into_iter().find(|&index| self.food.cells()[index] > 0).map(|index| Claim(index as u32))
    }

    /// Rule 1: the first free storage tile in view.
    #[inline]
    pub(super) fn claim_storage(&self, ant: &Ant) -> Option<Claim> {
        let (walls, colony) = (Walls::of_nest(ant.home), self.layout.colony(ant.home));
        let bit = |seen: Tile| (seen.y - walls.first.y) * NEST_SIDE + (seen.x - walls.first.x);
        let mut bits = ant.tile.view().into_iter().filter(|&seen| walls.hold(seen)).map(bit);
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
                self.tally.picked_up += 1;
                mind.swap_load();
            }
        } else {
            let place = claim.0 & !IN_NEST;
            let (nest, bit) = (&mut self.nests[(place / u64::BITS) as usize], 1 << (place % u64::BITS));
            if *nest & bit == 0 {
                *nest |= bit;
                self.tally.delivered += 1;
                mind.swap_load();
            }
        }
    }

    /// Each colony eats each stored crumb with a chance of one in four, and piles that are gone
    /// appear anew. `on_pile` is told the middle of each new one.
    pub(super) fn eat_and_regrow(&mut self, mut on_pile: impl FnMut(&Self, Tile)) {
        let mut random = Random::new(self.seed, MEAL_STREAM, self.tick);
        for nest in &mut self.nests {
            let meal = *nest & random.next_u64() & random.next_u64();
            *nest ^= meal;
            self.tally.eaten += u64::from(meal.count_ones());
        }
        let turn = (self.tick % MIN_WINDOW_TICKS) as usize;
        for pile in (turn..self.piles.len()).step_by(MIN_WINDOW_TICKS as usize) {
            if pile_tiles(self.piles[pile]).all(|tile| self.food.cells()[self.index(tile)] == 0) {
                self.place_pile(pile);
                on_pile(self, self.piles[pile]);
            }
        }
    }

    /// Puts a pile anywhere in its plot but close to the middle, where it would need no trail. A
    /// fixed number in each keeps every colony fed for good.
    pub(super) fn place_pile(&mut self, pile: usize) {
        let mut random = Random::new(self.seed, PILE_STREAM | pile as u64, self.tick);
        let plot = pile / self.parameters.piles;
        let (corner, middle) = (self.layout.corner(plot), self.layout.entrance(plot));
        let room = self.layout.plot_side as u64 - 2 * u64::from(PILE_REACH);
        self.piles[pile] = loop {
            let [x, y] = [corner.x, corner.y].map(|first| first + PILE_REACH + random.below(room) as u16);
            if usize::from(x.abs_diff(middle.x) + y.abs_diff(middle.y)) >= self.layout.plot_side / 3 {
                break Tile { x, y };
            }
        };
        for tile in pile_tiles(self.piles[pile]) {
            let crumbs = &mut self.food[(tile.x.into(), tile.y.into())];
            self.tally.spawned += u64::from(self.parameters.pile_crumbs - *crumbs);
            *crumbs = self.parameters.pile_crumbs;
        }
    }
}
