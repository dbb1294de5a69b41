//! One struct for each ant, in spatial order.

use std::mem;

use rayon::prelude::*;
use swarmbench_engine::Phases;

use super::{claims::Claims, deposit::deposit, order::Order};
use crate::{
    ants::{ant::Ant, food::AntClaim, ground::Ground, world::World},
    scenario::Stepper,
};

/// Ticks a [`World`] as an array of structs that is sorted by place, with scalar code.
#[derive(Debug)]
pub struct Typical {
    ground: Ground,
    ants: Vec<Ant>,
    /// Where a sort writes.
    spare: Vec<Ant>,
    order: Order,
    claims: Claims,
}

impl Typical {
    fn sort(&mut self) {
        let spare = &mut self.spare[..];
        self.order.sort(&self.ground, self.ants.iter().copied(), |row, ant| spare[row] = ant);
        mem::swap(&mut self.ants, &mut self.spare);
    }
}

impl Stepper<World> for Typical {
    fn load(World { ground, ants }: World) -> Self {
        let claims = Claims::new(ants.len());
        let mut stepper = Self { ground, spare: ants.clone(), ants, order: Order::default(), claims };
        stepper.sort();
        stepper
    }

    fn reload(&mut self, world: &World) {
        self.ground.copy_from(&world.ground);
        self.ants.clone_from(&world.ants);
        self.spare.clone_from(&world.ants);
        self.sort();
    }

    fn tick(&mut self, phases: Phases) {
        let Self { ground, ants, order, claims, .. } = self;
        phases.run("walk", |phase| {
            let job_ants = claims.by_job.job_length(ants.len());
            let jobs = ants.par_chunks_mut(job_ants).zip(claims.by_job.par_iter_mut()).enumerate();
            jobs.for_each(|(job, (ants, claims))| phase.job(|| walk(ants, job * job_ants, ground, claims)));
        });
        phases.run("claim", |_| {
            for &AntClaim { claim, row, .. } in claims.sorted() {
                ground.grant(claim, &mut ants[row as usize].mind);
            }
        });
        phases.run("deposit", |phase| deposit(|rows| ants[rows].iter().copied(), ground, order, phase));
        ground.end_tick(phases);
        if Order::is_due(ground) {
            phases.run("sort", |_| self.sort());
        }
    }

    fn audit(&mut self) {
        self.ants.iter().for_each(|ant| self.ground.audit(ant.tile, ant.mind));
    }

    fn world(&self) -> World {
        World::from_parts(self.ground.clone(), self.ants.iter().copied())
    }

    fn into_world(self) -> World {
        drop(self.spare);
        World::from_parts(self.ground, self.ants)
    }
}

fn walk(ants: &mut [Ant], first_row: usize, ground: &Ground, claims: &mut Vec<AntClaim>) {
    for (nth, ant) in ants.iter_mut().enumerate() {
        if let Some(claim) = ground.walk(ant) {
            claims.push(AntClaim { claim, id: ant.id, row: (first_row + nth) as u32 });
        }
    }
}
