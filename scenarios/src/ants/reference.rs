//! The plain way: one struct for each ant, in the order of their birth.

use rayon::prelude::*;
use swarmbench_engine::Phases;

use super::world::World;
use crate::scenario::Stepper;

/// The ants in one parallel job, about 100 µs of work.
const JOB_ANTS: usize = 4096;

/// Ticks a [`World`] as it is, with plain loops.
#[derive(Clone, Debug)]
pub struct Reference(World);

impl Stepper<World> for Reference {
    fn load(world: World) -> Self {
        Self(world)
    }

    fn reload(&mut self, world: &World) {
        self.0.ground.copy_from(&world.ground);
        self.0.ants.clone_from(&world.ants);
    }

    fn tick(&mut self, phases: Phases) {
        let World { ground, ants } = &mut self.0;
        let claims: Vec<Vec<_>> = phases.run("walk", |phase| {
            let walk = |ant: &mut _| ground.walk(ant).map(|claim| (ant.id, claim));
            ants.par_chunks_mut(JOB_ANTS)
                .map(|ants| phase.job(|| ants.iter_mut().filter_map(walk).collect()))
                .collect()
        });
        phases.run("claim", |_| {
            for (id, claim) in claims.into_iter().flatten() {
                ground.grant(claim, &mut ants[id as usize].mind);
            }
        });
        phases.run("deposit", |_| ants.iter().for_each(|ant| ground.deposit(ant.tile, ant.mind)));
        ground.end_tick(phases);
    }

    fn audit(&mut self) {
        self.0.ants.iter().for_each(|ant| self.0.ground.audit(ant.tile, ant.mind));
    }

    fn world(&self) -> World {
        self.0.clone()
    }

    fn into_world(self) -> World {
        self.0
    }
}
