//! Enters a whole system named `drift`, with a stepper named `mine`. Try `simulate drift --png drift.png`.

use swarmbench::{
    Bench, Checksum, Variant,
    engine::{Phases, Random},
    rayon::prelude::*,
    scenarios::{
        ParseError,
        scenario::{Domain, Parameter, Picture, Progress, Scenario, Setup, Stepper},
    },
    workloads::{Listed, Settled},
};

const ROAD: u64 = 1024;

/// Walkers on a ring road, each of whom takes a random number of steps in each tick.
#[derive(Clone)]
struct Drift {
    seed: u64,
    tick: u64,
    stride: u64,
    places: Vec<u64>,
}

impl Drift {
    fn next_place(&self, walker: usize) -> u64 {
        (self.places[walker] + Random::new(self.seed, walker as u64, self.tick).below(self.stride + 1)) % ROAD
    }
}

impl Scenario for Drift {
    const NAME: &str = "drift";
    const ABOUT: &str = "Walkers drift along a ring road";
    const AGENT: &str = "walker";
    const VERSION: u32 = 1;
    const MAX_SIZE: usize = 1 << 30;
    const PARAMETERS: &[Parameter] =
        &[Parameter::new("stride", Domain::Integer(0..=99), "the most steps in a tick")];
    const PRESETS: &[(&str, &str)] = &[("default", "stride = 3")];

    fn new(setup: &Setup) -> Result<Self, ParseError> {
        Ok(Self {
            seed: setup.seed(),
            tick: 0,
            stride: setup.integer("stride"),
            places: vec![0; setup.size()],
        })
    }
    fn settled(setup: &Setup, _: Progress) -> Result<Self, ParseError> {
        Self::new(setup)
    }
    fn bytes(setup: &Setup) -> f64 {
        8.0 * setup.size() as f64
    }
    fn agents(&self) -> usize {
        self.places.len()
    }
    fn window(&self) -> usize {
        4
    }
    fn checksum(&self) -> Checksum {
        Checksum::of_rows(self.places.iter().copied().chain([self.tick]))
    }
    fn validate(&self) -> Result<(), String> {
        let lost = self.places.iter().position(|&place| place >= ROAD);
        lost.map_or(Ok(()), |walker| Err(format!("walker {walker} has left the road")))
    }
    fn metrics(&self) -> Vec<(&'static str, f64)> {
        vec![("at_start", self.places.iter().filter(|&&place| place == 0).count() as f64)]
    }
    fn draw(&self, side: usize) -> Picture {
        let mut picture = Picture::new(side, 16, vec![[255; 3], [0; 3]]);
        for x in self.places.iter().map(|&place| (place * side as u64 / ROAD) as f64) {
            picture.fill([x, 0.0], [x, 16.0], 1);
        }
        picture.explain([1], "walker");
        picture.set_scale(side as f64 / ROAD as f64, "steps");
        picture
    }
}

/// Ticks on one thread or, if `PARALLEL`, on all.
struct Walk<const PARALLEL: bool>(Drift);

impl<const PARALLEL: bool> Stepper<Drift> for Walk<PARALLEL> {
    fn load(world: Drift) -> Self {
        Self(world)
    }
    fn tick(&mut self, phases: Phases) {
        let world = &mut self.0;
        let walkers = 0..world.agents();
        world.places = phases.run("walk", |_| match PARALLEL {
            true => walkers.into_par_iter().map(|walker| world.next_place(walker)).collect(),
            false => walkers.map(|walker| world.next_place(walker)).collect(),
        });
        world.tick += 1;
    }
    fn world(&self) -> Drift {
        self.0.clone()
    }
}

impl Listed for Drift {
    const SIZE: usize = 100_000;

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![Variant::stepper::<Walk<false>>("reference"), Variant::stepper::<Walk<true>>("mine")]
    }
}

fn main() -> std::process::ExitCode {
    Bench::new().workload::<Settled<Drift>>().main()
}
