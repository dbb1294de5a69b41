//! A whole world, and what makes it a [`Scenario`].

use swarmbench_engine::{Checksum, Random};

use super::{
    Ant, Ground, Mind, Tile, census,
    dice::BIRTH_STREAM,
    draw,
    layout::{Layout, NEST_SIDE, Walls},
    parameters::{self, Parameters},
    settle,
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// The ground, and one struct for each ant in the order of their birth.
#[derive(Clone, Debug)]
pub struct World {
    pub(super) ground: Ground,
    pub(super) ants: Vec<Ant>,
}

impl World {
    /// The world of `ground` with `ants` on it, which may come in any order.
    ///
    /// # Panics
    /// If an ant is not of this ground.
    pub fn from_parts(ground: Ground, ants: impl IntoIterator<Item = Ant>) -> Self {
        // An ant that is missing stays inside the wall, where `validate` finds it.
        let missing = Ant { id: u32::MAX, tile: Tile::default(), home: Tile::default(), mind: Mind::NEWBORN };
        let mut by_birth = vec![missing; ground.layout.ants];
        ants.into_iter().for_each(|ant| by_birth[ant.id as usize] = ant);
        Self { ground, ants: by_birth }
    }

    /// The ground, and the ants in the order of their birth.
    pub fn into_parts(self) -> (Ground, Vec<Ant>) {
        (self.ground, self.ants)
    }

    /// As [`Self::into_parts`], borrowed.
    pub fn parts(&self) -> (&Ground, &[Ant]) {
        (&self.ground, &self.ants)
    }

    /// Tick 0: every pile is whole, and every ant is somewhere in its nest.
    pub(super) fn at_birth(parameters: Parameters, layout: Layout, seed: u64) -> Self {
        let mut ground = Ground::new(parameters, layout, seed);
        (0..ground.piles.len()).for_each(|pile| ground.place_pile(pile));
        let mut ants = Vec::with_capacity(layout.ants);
        for colony in 0..layout.colonies {
            let home = layout.entrance(colony);
            let corner = Walls::of_nest(home).first;
            ants.extend(layout.members(colony).map(|id| {
                let mut random = Random::new(seed, BIRTH_STREAM | id as u64, 0);
                let [x, y] = [corner.x, corner.y].map(|first| first + random.below(NEST_SIDE.into()) as u16);
                Ant { id: id as u32, tile: Tile { x, y }, home, mind: Mind::NEWBORN }
            }));
        }
        Self { ground, ants }
    }
}

impl Scenario for World {
    const NAME: &'static str = "ants";
    const ABOUT: &'static str = "Colonies that forage by pheromone";
    const AGENT: &'static str = "ant";
    const VERSION: u32 = 1;
    // Coordinates have 16 bits, and the index of a tile has 31.
    const MAX_SIZE: usize = 100_000_000;
    const PARAMETERS: &'static [Parameter] = parameters::DECLARED;
    const PRESETS: &'static [(&'static str, &'static str)] = parameters::PRESETS;

    fn new(setup: &Setup) -> Result<Self, ParseError> {
        Ok(Self::at_birth(Parameters::of(setup), Layout::new(setup.size()), setup.seed()))
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        Ok(settle::settled(Parameters::of(setup), Layout::new(setup.size()), setup.seed(), progress))
    }

    fn bytes(setup: &Setup) -> f64 {
        let layout = Layout::new(setup.size());
        let tiles = layout.width() as f64 * layout.height() as f64;
        tiles * (size_of::<u16>() + size_of::<u8>()) as f64 + layout.ants as f64 * size_of::<Ant>() as f64
    }

    fn agents(&self) -> usize {
        self.ants.len()
    }

    fn window(&self) -> usize {
        self.ground.window_ticks() as usize
    }

    fn checksum(&self) -> Checksum {
        census::checksum(self)
    }

    fn difference(&self, other: &Self) -> String {
        census::difference(self, other)
    }

    fn validate(&self) -> Result<(), String> {
        census::validate(self)
    }

    fn metrics(&self) -> Vec<(&'static str, f64)> {
        census::metrics(self)
    }

    fn draw(&self, side: usize) -> Picture {
        draw::draw(self, side)
    }
}
