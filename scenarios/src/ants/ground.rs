//! The world without its ants: chemical, food, nests and counters.

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, Grid, Phases};
use swarmbench_kernels::decay;

use super::{
    ant::{Mind, Tile},
    layout::Layout,
    parameters::Parameters,
    random::TickRandom,
};

/// The ticks over which `active_share` is a mean.
const RECENT_TICKS: usize = 100;

/// The shortest window. Each pile is checked for being empty once in this many ticks.
pub(super) const MIN_WINDOW_TICKS: u64 = 16;

/// All of a world but its ants, with the rules by which they change it.
///
/// To tick ants in storage of your own: [`walk`](Self::walk) each, [`grant`](Self::grant) the claims
/// in order of id, [`deposit`](Self::deposit) for each, then [`end_tick`](Self::end_tick).
#[derive(Clone, Debug)]
pub struct Ground {
    pub(super) parameters: Parameters,
    pub(super) layout: Layout,
    pub(super) seed: u64,
    pub(super) tick: u64,
    pub(super) random: TickRandom,
    pub(super) chemical: Grid<u16>,
    /// The crumbs on each tile of the surface.
    pub(super) food: Grid<u8>,
    /// For each colony, a bit for each tile of its nest that holds a crumb.
    pub(super) nests: Vec<u64>,
    /// The middle of each pile, plot by plot.
    pub(super) piles: Vec<Tile>,
    pub(super) counters: Counters,
    /// The tiles that an audit has found an ant on.
    pub(super) visited: Option<BitGrid>,
}

/// Running counts of crumbs.
#[derive(Clone, Debug)]
pub(super) struct Counters {
    pub(super) spawned: u64,
    pub(super) picked_up: u64,
    pub(super) delivered: u64,
    pub(super) eaten: u64,
    /// The share of ants that carried food after each of the last ticks, in a ring.
    pub(super) recent_shares: [f64; RECENT_TICKS],
}

impl Ground {
    /// Bare ground at tick 0, without even piles.
    pub(super) fn new(parameters: Parameters, layout: Layout, seed: u64) -> Self {
        let recent_shares = [0.0; RECENT_TICKS];
        Self {
            parameters,
            layout,
            seed,
            tick: 0,
            random: TickRandom::new(seed, 0),
            chemical: Grid::filled(layout.width(), layout.height(), 0),
            food: Grid::filled(layout.width(), layout.height(), 0),
            nests: vec![0; layout.colonies],
            piles: vec![Tile::default(); layout.plots() * parameters.piles],
            counters: Counters { spawned: 0, picked_up: 0, delivered: 0, eaten: 0, recent_shares },
            visited: None,
        }
    }

    /// Becomes a copy of `other`, in its own grids if they are the right size.
    pub fn copy_from(&mut self, other: &Self) {
        if (self.food.width(), self.food.height()) != (other.food.width(), other.food.height()) {
            *self = other.clone();
            return;
        }
        let mut chemical = std::mem::take(&mut self.chemical);
        let mut food = std::mem::take(&mut self.food);
        rayon::join(
            || chemical.cells_mut().copy_from_slice(other.chemical.cells()),
            || food.cells_mut().copy_from_slice(other.food.cells()),
        );
        let nests = other.nests.clone();
        let piles = other.piles.clone();
        let counters = other.counters.clone();
        let visited = other.visited.clone();
        *self = Self { chemical, food, nests, piles, counters, visited, ..*other };
    }

    /// Leaves the output of an ant on its `tile`, if it is on the surface.
    #[inline]
    pub fn deposit(&mut self, tile: Tile, mind: Mind) {
        if !mind.is_underground() {
            let index = self.index(tile);
            let cell = &mut self.chemical.cells_mut()[index];
            *cell = self.parameters.with_deposit(*cell, self.parameters.output(mind));
        }
    }

    /// Counts the `tile` of an ant towards `tiles_visited`, if it is on the surface.
    #[inline]
    pub fn audit(&mut self, tile: Tile, mind: Mind) {
        let visited = self.visited.get_or_insert_with(|| BitGrid::new(self.food.width(), self.food.height()));
        if !mind.is_underground() {
            visited.set(tile.x.into(), tile.y.into(), true);
        }
    }

    /// Runs the phases `food` and `decay`, the latter by the kernel's reference, and starts the next tick.
    pub fn end_tick(&mut self, phases: Phases) {
        phases.run("food", |_| {
            self.eat();
            for pile in self.due_piles() {
                if self.is_gone(pile) {
                    self.place_pile(pile);
                }
            }
        });
        if self.is_decay_due() {
            phases.run("decay", |_| decay::reference(self.chemical.cells_mut(), self.parameters.decay));
        }
        self.advance();
    }

    /// Whether this tick ends with a decay pass.
    pub(super) const fn is_decay_due(&self) -> bool {
        (self.tick + 1).is_multiple_of(self.parameters.decay_every)
    }

    /// Starts the next tick.
    pub(super) fn advance(&mut self) {
        let carriers = self.counters.picked_up - self.counters.delivered;
        self.counters.recent_shares[self.tick as usize % RECENT_TICKS] =
            carriers as f64 / self.layout.ants as f64;
        self.set_tick(self.tick + 1);
    }

    pub(super) fn set_tick(&mut self, tick: u64) {
        self.tick = tick;
        self.random = TickRandom::new(self.seed, tick);
    }

    /// The length of a window, which holds whole periods of decay.
    pub(super) const fn window_ticks(&self) -> u64 {
        MIN_WINDOW_TICKS.next_multiple_of(self.parameters.decay_every)
    }

    pub(super) fn active_share(&self) -> f64 {
        self.counters.recent_shares.iter().sum::<f64>() / self.tick.clamp(1, RECENT_TICKS as u64) as f64
    }

    pub(super) fn crumbs_on_ground(&self) -> u64 {
        let rows = self.food.cells().par_chunks(self.food.width());
        rows.map(|row| u64::from(row.iter().map(|&crumbs| u32::from(crumbs)).sum::<u32>())).sum()
    }

    pub(super) fn crumbs_stored(&self) -> u64 {
        self.nests.iter().map(|nest| u64::from(nest.count_ones())).sum()
    }

    /// Where `tile` is in the cells of either grid.
    #[inline(always)]
    pub(super) const fn index(&self, tile: Tile) -> usize {
        tile.y as usize * self.food.width() + tile.x as usize
    }
}

impl Parameters {
    /// What an ant leaves on its tile.
    #[inline(always)]
    pub(super) fn output(self, mind: Mind) -> u16 {
        // Given a choice between two fields, the compiler branches, even in a loop that it could vectorise.
        let rise = self.output_high.wrapping_sub(self.output_low);
        let on_surface = self.output_low.wrapping_add(rise * u16::from(mind.is_carrying()));
        on_surface * u16::from(!mind.is_underground())
    }

    #[inline(always)]
    pub(super) fn with_deposit(self, chemical: u16, output: u16) -> u16 {
        // The least of the sum and the cap would be compiled as a branch, which trails at the cap
        // make a coin toss. The least of a number and 0 is a shift and a mask.
        let cap = i32::from(self.max_chemical);
        let excess = i32::from(chemical) + i32::from(output) - cap;
        (excess.min(0) as u16).wrapping_add(self.max_chemical)
    }
}
