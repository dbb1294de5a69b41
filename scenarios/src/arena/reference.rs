//! The plain way: one struct for each unit, and grids over the whole world in every tick.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::Phases;
use swarmbench_kernels::{ability, neighbours::NeighbourGrid};

use super::{
    body::GONE,
    combat::{self, Hit, Shooter},
    context::Context,
    counters::Counts,
    look::Intent,
    unit::{Unit, UnitStorage},
    view::{PointIndex, View},
    world::Arena,
};
use crate::scenario::Stepper;

/// The units in one job of acting, and the looks in one job of looking: about 100 µs of work each.
const JOB_UNITS: usize = 2048;
const JOB_LOOKS: usize = 256;

/// Ticks an [`Arena`] as it is, with plain loops.
#[derive(Clone, Debug)]
pub struct Reference {
    world: Arena,
    /// Where each unit was when the tick began.
    positions: Vec<Vec2>,
    pads: NeighbourGrid,
    units: PointIndex,
    drops: PointIndex,
}

impl Stepper<Arena> for Reference {
    fn load(world: Arena) -> Self {
        let pads = world.items.pad_grid();
        Self {
            world,
            positions: Vec::new(),
            pads,
            units: PointIndex::default(),
            drops: PointIndex::default(),
        }
    }

    fn reload(&mut self, world: &Arena) {
        self.world = world.clone();
        self.pads = world.items.pad_grid();
    }

    fn tick(&mut self, phases: Phases) {
        let Self { world: Arena { context, items, counters, units }, positions, .. } = self;
        counters.begin_tick();
        let intents: Vec<(usize, Intent)> = phases.run("look", |phase| {
            positions.resize(units.len(), GONE);
            positions.par_chunks_mut(JOB_UNITS).zip(units.par_chunks(JOB_UNITS)).for_each(
                |(positions, units)| {
                    phase.job(|| {
                        positions.iter_mut().zip(units).for_each(|(seen, unit)| *seen = unit.body.position)
                    });
                },
            );
            self.units.rebuild(present(positions.iter().copied()));
            self.drops.rebuild(present(items.drops.iter().map(|drop| drop.place(context.tick))));
            let view = View { context, items, pads: &self.pads, units: &self.units, drops: &self.drops };
            let mut intents: Vec<_> = context.lookers().map(|id| (id, Intent::Wait)).collect();
            intents.par_chunks_mut(JOB_LOOKS).for_each(|intents| {
                phase.job(|| {
                    for (id, intent) in intents {
                        *intent = view.intent(*id, &units[*id].body, units[*id].gear());
                    }
                });
            });
            intents
        });
        phases.run("take", |_| {
            for &(id, intent) in &intents {
                if let Intent::Take(place) = intent {
                    items.hand_over(place, &mut units[id], context, &mut counters.counts);
                }
            }
        });
        let results: Vec<(Vec<Hit>, Counts)> = phases.run("act", |phase| {
            let job = |(job, units): (usize, &mut [Unit])| {
                let mut counts = Counts::default();
                let ids = job * JOB_UNITS..;
                let hits =
                    ids.zip(units).filter_map(|(id, unit)| act(unit, id, positions, context, &mut counts));
                (phase.job(|| hits.collect()), counts)
            };
            units.par_chunks_mut(JOB_UNITS).enumerate().map(job).collect()
        });
        phases.run("strike", |_| {
            intents
                .into_iter()
                .for_each(|(id, intent)| intent.apply(&mut units[id], context, id, &mut counters.counts));
            for (hits, counts) in results {
                counters.counts.add(counts);
                for hit in hits {
                    let unit = &mut units[hit.target as usize];
                    let drop = &mut items.drops[hit.target as usize];
                    if hit.land(&mut unit.body.health, &mut unit.body.stun, &mut counters.counts) {
                        combat::destroy(unit, drop, context, &mut counters.counts);
                    }
                }
            }
        });
        context.tick += 1;
    }

    fn world(&self) -> Arena {
        self.world.clone()
    }

    fn into_world(self) -> Arena {
        self.world
    }
}

/// Those of `places` that are somewhere, with their ids.
fn present(places: impl Iterator<Item = Vec2>) -> impl Iterator<Item = (u32, Vec2)> {
    (0..).zip(places).filter(|&(_, position)| position != GONE)
}

fn act(
    unit: &mut Unit,
    id: usize,
    positions: &[Vec2],
    context: &Context,
    counts: &mut Counts,
) -> Option<Hit> {
    unit.count_down(context.tick);
    let Unit { body, ability_state } = unit;
    if !body.is_alive() {
        body.stun = body.stun.saturating_sub(1);
        return None;
    }
    let aim = body.aim(positions.get(body.target as usize).copied().unwrap_or(GONE));
    let is_animal = context.is_animal(id);
    let mut hit = None;
    if body.is_deciding() {
        ability_state.distance = aim.distance;
        ability_state.facing = aim.facing;
        let decision = ability::decide(&context.ability_table.abilities, ability_state);
        body.main = decision.main;
        if decision.fire != 0 {
            let shooter = Shooter {
                id,
                is_animal,
                temperament: ability_state.temperament,
                target: body.target,
                distance: aim.distance,
            };
            let volley = shooter.fire(decision, ability_state.resources, context, counts, |row, ticks| {
                ability_state
                    .abilities
                    .iter_mut()
                    .filter(|held| usize::from(held.row) == row)
                    .for_each(|held| held.cooldown = ticks);
            });
            body.busy = volley.busy;
            body.boost = volley.boost;
            ability_state.resources = volley.resources;
            hit = Some(volley.hit);
        }
    }
    let range = context.ability_table.range(body.main);
    counts.engaged += u64::from(!is_animal && body.is_engaged(aim, range));
    body.steer(aim, range, is_animal, context.layout.walls);
    hit
}
