//! Where everything starts: square plots, each with a base for either team and two dens.

use std::ops::Range;

use glam::{Vec2, vec2};

const TILES_PER_BOT: f64 = 100.0;

/// The most bots of a plot. Its bases are then 40 tiles apart, so a newborn bot has time to arm.
pub(super) const PLOT_BOTS: usize = 32;

/// The pads of a plot, half of them at either base.
pub(super) const PLOT_PADS: usize = 12;

/// Units of one team do not fight each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Team {
    Red,
    Blue,
    Wild,
}

/// What a unit keeps through all its lives.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpawnPoint {
    pub(super) home: Vec2,
    pub(super) team: Team,
}

/// Plots are numbered down one column after another, and units plot by plot, bots first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) bots: usize,
    pub(super) animals: usize,
    pub(super) plots: usize,
    /// The plots in a column.
    pub(super) down: usize,
    /// The side of a plot, in tiles.
    pub(super) side: f32,
    /// The far corner of the world. The near corner is at 0.
    pub(super) walls: Vec2,
}

impl Layout {
    pub(super) fn new(bots: usize, animal_share: f64) -> Self {
        let plots = bots.div_ceil(PLOT_BOTS);
        let down = (plots - 1).isqrt() + 1;
        let side = (TILES_PER_BOT * bots as f64 / plots as f64).sqrt() as f32;
        // A product such as 100 × 0.07 comes out a hair above the whole number that is meant.
        let animals = (bots as f64 * animal_share * (1.0 - 1e-12)).ceil() as usize;
        Self {
            bots,
            animals,
            plots,
            down,
            side,
            walls: side * vec2(plots.div_ceil(down) as f32, down as f32),
        }
    }

    pub(super) fn units(&self) -> usize {
        self.bots + self.animals
    }

    pub(super) fn corner(&self, plot: usize) -> Vec2 {
        self.side * vec2((plot / self.down) as f32, (plot % self.down) as f32)
    }

    /// The ids of a plot's bots, and of its animals.
    pub(super) fn members(&self, plot: usize) -> [Range<usize>; 2] {
        let before =
            |count: usize, plot: usize| (count as u64 * plot as u64).div_ceil(self.plots as u64) as usize;
        let id = |bot_plots, animal_plots| before(self.bots, bot_plots) + before(self.animals, animal_plots);
        [id(plot, plot)..id(plot + 1, plot), id(plot + 1, plot)..id(plot + 1, plot + 1)]
    }

    /// The base of the `nth` bot or pad of a plot. The teams take turns.
    pub(super) fn base(&self, plot: usize, nth: usize) -> SpawnPoint {
        let (team, place) = [(Team::Red, 0.25), (Team::Blue, 0.75)][nth % 2];
        SpawnPoint { home: self.corner(plot) + self.side * place, team }
    }

    /// The spawn point of every unit, by id.
    pub(super) fn spawn_points(&self) -> impl Iterator<Item = SpawnPoint> {
        (0..self.plots).flat_map(move |plot| {
            let [bots, animals] = self.members(plot);
            let den = move |nth: usize| {
                self.corner(plot) + self.side * [vec2(0.75, 0.25), vec2(0.25, 0.75)][nth % 2]
            };
            let animals = (0..animals.len()).map(move |nth| SpawnPoint { home: den(nth), team: Team::Wild });
            (0..bots.len()).map(move |nth| self.base(plot, nth)).chain(animals)
        })
    }
}
