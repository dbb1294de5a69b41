//! The plain way: one struct for each unit, and grids over the whole world in every tick.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::Phases;
use swarmbench_kernels::{ability, neighbours::NeighbourGrid};

use super::{
    Arena,
    armoury::SIGHT,
    body::GONE,
    books::Tally,
    combat::{self, Hit, Shooter},
    look::{Order, Radar, View},
    stage::Stage,
    unit::{Stored, Unit},
};
use crate::scenario::Stepper;

/// The units in one parallel job, and the looks in one: about 100 µs of work.
const JOB_UNITS: usize = 2048;
const JOB_LOOKS: usize = 256;

/// Ticks an [`Arena`] as it is, with plain loops.
#[derive(Clone, Debug)]
pub struct Reference {
    world: Arena,
    /// Where each unit was when the tick began.
    positions: Vec<Vec2>,
    pads: NeighbourGrid,
    units: Radar,
    drops: Radar,
}

impl Stepper<Arena> for Reference {
    fn load(world: Arena) -> Self {
        let pads = world.items.pad_grid();
        Self { world, positions: Vec::new(), pads, units: Radar::default(), drops: Radar::default() }
    }

    fn reload(&mut self, world: &Arena) {
        (self.world, self.pads) = (world.clone(), world.items.pad_grid());
    }

    fn tick(&mut self, phases: Phases) {
        let Self { world: Arena { stage, items, books, units }, positions, .. } = self;
        books.begin_tick();
        let orders: Vec<(usize, Order)> = phases.run("look", |_| {
            units
                .par_iter()
                .with_min_len(JOB_UNITS)
                .map(|unit| unit.body.position)
                .collect_into_vec(positions);
            scan(&mut self.units, positions.iter().copied());
            scan(&mut self.drops, items.drops.iter().map(|drop| drop.place(stage.tick)));
            let view = View { stage, items, pads: &self.pads, units: &self.units, drops: &self.drops };
            let order = |id: usize| (id, view.order(id, &units[id].body, units[id].gear(), f32::INFINITY));
            stage.lookers().into_par_iter().with_min_len(JOB_LOOKS).map(order).collect()
        });
        phases.run("take", |_| {
            for &(id, order) in &orders {
                if let Order::Take(place) = order {
                    items.hand_over(place, &mut units[id], stage, &mut books.tally);
                }
            }
        });
        let results: Vec<(Vec<Hit>, Tally)> = phases.run("act", |phase| {
            let job = |(job, units): (usize, &mut [Unit])| {
                let (mut tally, ids) = (Tally::default(), job * JOB_UNITS..);
                let hits =
                    ids.zip(units).filter_map(|(id, unit)| act(unit, id, positions, stage, &mut tally));
                (phase.job(|| hits.collect()), tally)
            };
            units.par_chunks_mut(JOB_UNITS).enumerate().map(job).collect()
        });
        phases.run("strike", |_| {
            orders
                .into_iter()
                .for_each(|(id, order)| order.obey(&mut units[id], stage, id, &mut books.tally));
            for (hits, tally) in results {
                books.tally.add(tally);
                for hit in hits {
                    let (unit, drop) =
                        (&mut units[hit.target as usize], &mut items.drops[hit.target as usize]);
                    if hit.land(&mut unit.body.health, &mut unit.body.stun, &mut books.tally) {
                        combat::destroy(unit, drop, stage, &mut books.tally);
                    }
                }
            }
        });
        stage.tick += 1;
    }

    fn world(&self) -> Arena {
        self.world.clone()
    }

    fn into_world(self) -> Arena {
        self.world
    }
}

/// Puts in `radar` each of `things` that is somewhere.
fn scan(radar: &mut Radar, things: impl Iterator<Item = Vec2>) {
    radar.ids.clear();
    radar.positions.clear();
    for (id, position) in (0..).zip(things).filter(|&(_, position)| position != GONE) {
        radar.ids.push(id);
        radar.positions.push(position);
    }
    radar.grid.rebuild(&radar.positions, SIGHT);
}

fn act(unit: &mut Unit, id: usize, positions: &[Vec2], stage: &Stage, tally: &mut Tally) -> Option<Hit> {
    unit.count_down(stage.tick);
    let Unit { body, arms } = unit;
    if !body.is_alive() {
        body.stun = body.stun.saturating_sub(1);
        return None;
    }
    let aim = body.aim(positions.get(body.target as usize).copied().unwrap_or(GONE));
    let (is_animal, mut hit) = (stage.is_animal(id), None);
    if body.is_deciding() {
        (arms.distance, arms.facing) = (aim.distance, aim.facing);
        let decision = ability::decide(&stage.armoury.abilities, arms);
        body.main = decision.main;
        if decision.fire != 0 {
            let shooter = Shooter {
                id,
                is_animal,
                temperament: arms.temperament,
                target: body.target,
                distance: aim.distance,
            };
            let volley = shooter.fire(decision, arms.resources, stage, tally, |row, ticks| {
                arms.abilities
                    .iter_mut()
                    .filter(|held| usize::from(held.row) == row)
                    .for_each(|held| held.cooldown = ticks);
            });
            (body.busy, body.boost, arms.resources, hit) =
                (volley.busy, volley.boost, volley.resources, Some(volley.hit));
        }
    }
    let range = stage.armoury.range(body.main);
    tally.engaged += u64::from(!is_animal && body.is_engaged(aim, range));
    body.steer(aim, range, is_animal, stage.layout.walls);
    hit
}
