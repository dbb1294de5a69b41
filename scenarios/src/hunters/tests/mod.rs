//! Small staged worlds, each of which shows one rule, and whole generated ones.

mod fleet;
mod generated;
mod paths;
mod presets;
mod transitions;

use swarmbench_engine::{BitGrid, Grid, Phases};

use super::{
    cloud::Cloud,
    enemies::Species,
    event_file::{Change, Event},
    geometry::{Cell, tiles_between},
    ground::Ground,
    homes::Homes,
    killer::{
        Killer, Loadout,
        State::{self, *},
    },
    land::Land,
    motion::Motion,
    parameters::Parameters,
    reference::Reference,
    tuned::Tuned,
    typical::Typical,
    window::Window,
    world::World,
};
use crate::scenario::{
    Scenario, Setup, Stepper,
    testing::{Metrics, advanced, assert_same, on_threads, reloaded},
};

/// The side of a staged map, in chunks. It has twice as many cells.
const SIDE: usize = 40;

const HOME: Cell = Cell::new(4, 40);
const NEST: Cell = Cell::new(44, 40);

/// No staged test runs longer.
const MOST_TICKS: u32 = 40_000;

fn setup(size: usize, seed: u64, preset: &str) -> Setup {
    Setup::new::<World>(size, seed).unwrap().with_preset(preset).unwrap()
}

fn rules(size: usize, preset: &str) -> Parameters {
    let staged = "nest-rate = 0\nattack-group-size = 1\nloadout = 'rockets'\nassign-range = 4000";
    Parameters::of(&setup(size, 1, staged).with_preset(preset).unwrap())
}

impl World {
    /// Killers on these cells, and a homebase at [`HOME`]. All is charted and polluted. Unless `preset`
    /// says otherwise, killers go alone with rockets and no nest is founded.
    fn staged(preset: &str, killers: &[Cell], is_water: impl Fn(usize, usize) -> bool) -> Self {
        let parameters = rules(killers.len(), preset);
        let chunks = (0..SIDE * SIDE).map(|at| is_water(at % SIDE, at / SIDE));
        let land = Land::new(BitGrid::from(&Grid::from_cells(SIDE, SIDE, chunks.collect()).unwrap()));
        let cloud = Cloud::new(Grid::filled(SIDE, SIDE, 1_000_000), Vec::new());
        let mut ground = Ground::new(parameters, 1, land, cloud, killers.len());
        Window::around((0, 0), SIDE, SIDE).fill(&mut ground.charted);
        ground.homes = Homes::new(vec![HOME]);
        let killer = |(id, cell): (u32, &Cell)| {
            Killer::new(Motion::standing(cell.centre(), 0, Vec::new()), Loadout::of(id, &parameters))
        };
        Self { ground, killers: (0..).zip(killers).map(killer).collect(), bids: Default::default() }
    }

    /// So many killers at home on open land, and a nest at [`NEST`].
    fn open(preset: &str, killers: usize) -> Self {
        Self::staged(preset, &vec![HOME; killers], |_, _| false).with(NEST, Species::Nest)
    }

    fn with(mut self, cell: Cell, species: Species) -> Self {
        assert!(self.ground.enemies.add(cell, species));
        self
    }

    /// The same, with `change` at the start of the next tick.
    fn changed(mut self, change: Change) -> Self {
        self.ground.events.push(Event { tick: self.ground.now, change });
        self
    }

    /// The world so many ticks later. All variants tick it, and must agree.
    fn after(self, ticks: u32) -> Self {
        let expected = advanced::<_, Reference>(self.clone(), ticks as usize);
        assert_same(&expected, &advanced::<_, Typical>(self.clone(), ticks as usize));
        assert_same(&expected, &advanced::<_, Tuned>(self, ticks as usize));
        expected
    }

    /// Shows `watch` the world after each tick, until it says that it has seen enough.
    #[track_caller]
    fn until(self, mut watch: impl FnMut(&Self) -> bool) -> Self {
        let mut stepper = Reference::load(self.clone());
        let ticks = (1..MOST_TICKS).find(|_| {
            stepper.tick(Phases::default());
            watch(&stepper.world)
        });
        self.after(ticks.expect("it happens in time"))
    }

    #[track_caller]
    fn until_in(self, id: usize, state: State) -> Self {
        self.until(|world| world.killers[id].state == state)
    }

    /// Runs on until killer `id` has entered as many states as these, which they must be.
    #[track_caller]
    fn goes(self, id: usize, states: &[State]) -> Self {
        let mut seen = vec![self.killers[id].state];
        let world = self.until(|world| {
            seen.push(world.killers[id].state);
            seen.dedup();
            seen.len() > states.len()
        });
        assert_eq!(seen[1..], *states);
        world
    }

    fn tiles_from(&self, id: usize, cell: Cell) -> f64 {
        tiles_between(self.killers[id].motion.position, cell.centre())
    }
}
