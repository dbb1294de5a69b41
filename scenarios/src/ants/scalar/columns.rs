//! The loops of [`Typical`](super::Typical) over a struct of arrays.

use std::mem;

use rayon::prelude::*;
use swarmbench_engine::Phases;

use super::{claims::Claims, deposit::deposit, order::Order};
use crate::{
    ants::{
        ant::{Ant, Tile},
        food::AntClaim,
        ground::Ground,
        table::{self, AntColumnsMut, AntTable},
        world::World,
    },
    scenario::Stepper,
};

/// Ticks a [`World`] as [`Typical`](super::Typical) does, with an array for each field of an ant.
#[derive(Debug)]
pub struct Columns {
    ground: Ground,
    table: AntTable,
    /// Where a sort writes.
    spare: AntTable,
    order: Order,
    claims: Claims,
}

impl Columns {
    fn fill(&mut self, ants: &[Ant]) {
        table::make_room(&mut self.table, ants);
        table::make_room(&mut self.spare, ants);
        let mut sorted = self.table.columns_mut();
        self.order.sort(&self.ground, ants.iter().copied(), |row, ant| sorted.set(row, ant.into()));
    }

    fn sort(&mut self) {
        let ants = self.table.columns().ants(0..self.table.len());
        let mut sorted = self.spare.columns_mut();
        self.order.sort(&self.ground, ants, |row, ant| sorted.set(row, ant.into()));
        mem::swap(&mut self.table, &mut self.spare);
    }
}

impl Stepper<World> for Columns {
    fn load(World { ground, ants }: World) -> Self {
        let mut stepper = Self {
            ground,
            table: AntTable::new(),
            spare: AntTable::new(),
            order: Order::default(),
            claims: Claims::new(ants.len()),
        };
        stepper.fill(&ants);
        stepper
    }

    fn reload(&mut self, world: &World) {
        self.ground.copy_from(&world.ground);
        self.fill(&world.ants);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { ground, table, order, claims, .. } = self;
        phases.run("walk", |phase| {
            let job_ants = claims.by_job.job_length(table.len());
            let jobs = table.columns_mut().par_chunks(job_ants).zip(claims.by_job.par_iter_mut());
            jobs.enumerate()
                .for_each(|(job, (ants, claims))| phase.job(|| walk(ants, job * job_ants, ground, claims)));
        });
        phases.run("claim", |_| {
            let minds = table.columns_mut().mind;
            for &AntClaim { claim, row, .. } in claims.sorted() {
                ground.grant(claim, &mut minds[row as usize]);
            }
        });
        phases.run("deposit", |phase| deposit(|rows| table.columns().ants(rows), ground, order, phase));
        ground.end_tick(phases);
        if Order::is_due(ground) {
            phases.run("sort", |_| self.sort());
        }
    }

    fn audit(&mut self) {
        self.table.iter().map(Ant::from).for_each(|ant| self.ground.audit(ant.tile, ant.mind));
    }

    fn world(&self) -> World {
        World::from_parts(self.ground.clone(), self.table.iter().map(Ant::from))
    }

    fn into_world(self) -> World {
        drop(self.spare);
        World::from_parts(self.ground, self.table.iter().map(Ant::from))
    }
}

fn walk(ants: AntColumnsMut, first_row: usize, ground: &Ground, claims: &mut Vec<AntClaim>) {
    let tiles = ants.x.iter_mut().zip(ants.y);
    let homes = ants.home_x.iter().zip(&*ants.home_y).map(|(&x, &y)| Tile { x, y });
    for (nth, (((&id, (x, y)), home), mind)) in
        ants.id.iter().zip(tiles).zip(homes).zip(ants.mind).enumerate()
    {
        let mut ant = Ant { id, tile: Tile { x: *x, y: *y }, home, mind: *mind };
        if let Some(claim) = ground.walk(&mut ant) {
            claims.push(AntClaim { claim, id, row: (first_row + nth) as u32 });
        }
        *x = ant.tile.x;
        *y = ant.tile.y;
        *mind = ant.mind;
    }
}
