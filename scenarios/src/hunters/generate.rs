//! A new world: a square of districts, each with a factory under its cloud, a homebase and its killers.

use glam::IVec2;
use swarmbench_engine::{BitGrid, Grid, Random};
use swarmbench_kernels::scan::Widener;

use super::{
    cloud::{Cloud, RULE, Source},
    event_file,
    factory::Factory,
    geometry::Cell,
    ground::{Ground, Stream},
    homes::Homes,
    killer::{FUEL, Killer, Loadout},
    land::Land,
    motion::Motion,
    parameters::Parameters,
    window::Window,
    world::World,
};
use crate::{ParseError, inputs::fields::clouds, scenario::Setup};

const DISTRICT_CHUNKS: usize = 32;
const DISTRICT_KILLERS: usize = 20;

/// How far from the middle of its district a factory may stand, in cells.
const FACTORY_SPREAD: i32 = 12;

/// The least and the greatest radius at which the ground absorbs all that a factory emits, in chunks.
const CLOUD_CHUNKS: [f64; 2] = [8.0, 13.0];

/// In a new world, a base is tried for each so many chunks, and this far around a homebase is charted.
const CHUNKS_PER_BASE: usize = 30;
const CHARTED_CHUNKS: usize = 4;

/// A world that is to settle begins as a long run would leave it: charted so many chunks past the
/// clouds, with as many bases outside them as there is room for, and a share of those under them.
const MATURE_CHARTED_CHUNKS: usize = 4;
const MATURE_CHUNKS_PER_BASE: usize = 4;
const STANDING_PERCENT: u64 = 8;

/// The side of the map of a fleet of `killers`.
pub(super) fn chunks_across(killers: usize) -> usize {
    DISTRICT_CHUNKS * ((killers as f64 / DISTRICT_KILLERS as f64).sqrt().round() as usize).max(1)
}

/// The state in which a world begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Age {
    New,
    /// As a long run would leave the map, which shortens settling.
    Mature,
}

pub(super) fn generate(setup: &Setup, age: Age) -> Result<World, ParseError> {
    let is_mature = age == Age::Mature;
    let size = setup.size();
    let seed = setup.seed();
    let side = chunks_across(setup.size());
    let events = event_file::read(setup, 2 * side)?;
    let land = Land::new(lakes(side, seed));
    let parameters = Parameters::of(setup);
    let mut pollution = Grid::filled(side, side, 0);
    let mut sources = Vec::new();
    let districts = side / DISTRICT_CHUNKS;
    for district in 0..districts * districts {
        let mut random = Random::new(seed, Stream::District as u64, district as u64);
        let middle = IVec2::new((district % districts) as i32, (district / districts) as i32) * 2 + 1;
        let mut along = || random.below(2 * FACTORY_SPREAD as u64) as i32 - FACTORY_SPREAD;
        let cell = land
            .mainland_near(Cell::of_vector(middle * DISTRICT_CHUNKS as i32 + IVec2::new(along(), along())));
        let radius = CLOUD_CHUNKS[0] + random.unit() * (CLOUD_CHUNKS[1] - CLOUD_CHUNKS[0]);
        sources
            .push(Source { cell, emission: (std::f64::consts::PI * radius * radius) as u32 * RULE.absorb });
        pollute(&mut pollution, cell, radius);
    }
    let cells: Vec<Cell> = sources.iter().map(|source| source.cell).collect();
    let mut ground = Ground::new(parameters, seed, land, Cloud::new(pollution, sources), size);
    ground.events = events;
    ground.homes = Homes::new(cells.clone());
    ground.factories = cells.iter().copied().map(Factory::new).collect();
    cells
        .iter()
        .for_each(|home| Window::around(home.chunk(), CHARTED_CHUNKS, side).fill(&mut ground.charted));
    if is_mature {
        Widener::default().widen_rows(
            &ground.cloud.polluted,
            MATURE_CHARTED_CHUNKS,
            0..side,
            &mut ground.charted,
        );
    }
    ground.scatter_bases(is_mature);

    // Ids run district by district, so the killers whose turn it is are near each other.
    let killer = |id: usize| {
        let home = cells[(id as u64 * cells.len() as u64 / size as u64) as usize];
        let mut killer =
            Killer::new(Motion::standing(home.centre(), 0, Vec::new()), Loadout::of(id as u32, &parameters));
        // Tanks that are filled unevenly keep the fleet from going home all at once.
        killer.items[FUEL] -= ground.random(Stream::Killer, id).below(killer.items[FUEL].into()) as u16;
        killer
    };
    Ok(World { killers: (0..size).map(killer).collect(), bids: Default::default(), ground })
}

/// Lakes where smooth noise is low, with ragged shores, and islands where it is lowest.
fn lakes(side: usize, seed: u64) -> BitGrid {
    const SHORE: u32 = 355;
    const ISLAND: u32 = 125;
    let noise = |pitch: usize, bound: u64| clouds(side, side, pitch, bound, seed ^ bound << 32);
    let broad = noise(11, 1000);
    let fine = noise(3, 200);
    let is_water = |(&broad, &fine): (&u32, &u32)| broad >= ISLAND && broad + fine < SHORE;
    let cells = broad.cells().iter().zip(fine.cells()).map(is_water).collect();
    BitGrid::from(&Grid::from_cells(side, side, cells).expect("the layers are of one size"))
}

/// Adds about the cloud that a factory keeps up in the long run. It would take an hour to grow.
fn pollute(pollution: &mut Grid<u32>, factory: Cell, radius: f64) {
    for (x, y) in Window::around(factory.chunk(), radius as usize, pollution.width()).places() {
        let (factory_x, factory_y) = factory.chunk();
        let across = x.abs_diff(factory_x) as f64;
        let down = y.abs_diff(factory_y) as f64;
        let distance = (across * across + down * down).sqrt();
        if distance < radius {
            let rise = 25.0 * f64::from(RULE.absorb) * radius * (radius - distance) * (radius - distance);
            pollution[(x, y)] += RULE.threshold + (rise / (distance + 2.5)) as u32;
        }
    }
}

impl Ground {
    fn scatter_bases(&mut self, is_mature: bool) {
        let side = self.enemies.side();
        let chunks = self.charted.width().pow(2);
        let tries = chunks / if is_mature { MATURE_CHUNKS_PER_BASE } else { CHUNKS_PER_BASE };
        for attempt in 0..tries {
            let mut random = self.random(Stream::Base, attempt);
            // The tries sweep down the map, which keeps them in cache.
            let row = (attempt as u64 * side as u64 / tries as u64) as usize;
            let site = Cell::new(random.below(side as u64) as usize, row);
            let is_hunted = || {
                Window::around(site.chunk(), self.parameters.radius_chunks, side / 2)
                    .has_any(&self.cloud.polluted)
            };
            let is_spared = random.below(100 * MATURE_CHUNKS_PER_BASE as u64) < STANDING_PERCENT;
            if (!is_mature || is_spared || !is_hunted()) && self.has_room_at(site) {
                self.build_base(site, &mut random);
            }
        }
    }
}
