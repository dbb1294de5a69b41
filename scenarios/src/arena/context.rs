//! What every rule may read, and no unit changes.

use std::{ops::Range, sync::Arc};

use glam::{Vec2, vec2};
use swarmbench_engine::Random;

use super::{
    ability_table::AbilityTable,
    layout::{Layout, SpawnPoint, Team},
    parameters::Parameters,
};

/// The ticks between two looks of one unit.
pub(super) const LOOK_TICKS: u64 = 32;

/// What a random number is drawn for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stream {
    Temperament,
    Birth,
    Waypoint,
    Delay,
    PadPlace,
    PadStock,
}

#[derive(Clone, Debug)]
pub(super) struct Context {
    pub(super) parameters: Parameters,
    pub(super) ability_table: Arc<AbilityTable>,
    pub(super) layout: Layout,
    /// Every unit's spawn point, by id.
    pub(super) spawn_points: Arc<[SpawnPoint]>,
    pub(super) seed: u64,
    pub(super) tick: u64,
}

impl Context {
    pub(super) fn new(
        parameters: Parameters,
        ability_table: Arc<AbilityTable>,
        bots: usize,
        seed: u64,
    ) -> Self {
        let layout = Layout::new(bots, parameters.animal_share);
        Self {
            parameters,
            ability_table,
            layout,
            spawn_points: layout.spawn_points().collect(),
            seed,
            tick: 0,
        }
    }

    #[inline]
    pub(super) fn is_animal(&self, id: usize) -> bool {
        self.spawn_points[id].team == Team::Wild
    }

    /// The random numbers of a unit or a pad at this tick.
    #[inline]
    pub(super) fn random(&self, stream: Stream, id: usize) -> Random {
        Random::new(self.seed, (stream as u64) << 32 | id as u64, self.tick)
    }

    /// A random place within the walls, at most `plots` sides of a plot from `centre` along each axis.
    pub(super) fn around(&self, centre: Vec2, plots: f32, random: &mut Random) -> Vec2 {
        let offset = 2.0 * vec2(random.unit() as f32, random.unit() as f32) - 1.0;
        (centre + plots * self.layout.side * offset).clamp(Vec2::ZERO, self.layout.walls)
    }

    /// The ids of the units whose turn it is to look. The turn goes round in slices.
    pub(super) fn lookers(&self) -> Range<usize> {
        let start = |turn: u64| (self.spawn_points.len() as u64 * turn / LOOK_TICKS) as usize;
        start(self.tick % LOOK_TICKS)..start(self.tick % LOOK_TICKS + 1)
    }
}
