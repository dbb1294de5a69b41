//! One flat struct for each unit, scalar rules, and grids over the part of the world that is being looked at.

mod fighter;
mod look;

use std::mem;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phases, Split};

use self::{fighter::Fighter, look::Looks};
use super::{
    combat::{self, Hit},
    context::Context,
    counters::{Counters, Counts},
    items::Items,
    look::Intent,
    unit::Unit,
    world::Arena,
};
use crate::scenario::Stepper;

/// The fewest units worth a job of acting: about 50 µs of work.
const ACT: Split = Split::at_least(2048);

/// Ticks an [`Arena`] as an array of structs, with scalar code and buffers that it keeps.
#[derive(Debug)]
pub struct Typical {
    context: Context,
    items: Items,
    counters: Counters,
    units: Vec<Fighter>,
    /// Where each unit was when the tick began, and where it is after acting.
    seen: Vec<Vec2>,
    next: Vec<Vec2>,
    looks: Looks,
    /// The hits and the counts of each job of `act`.
    results: PerJob<(Vec<Hit>, Counts)>,
}

impl Typical {
    fn fill(&mut self, units: &[Unit]) {
        self.units.clear();
        self.units.extend(
            units.iter().enumerate().map(|(id, unit)| Fighter::new(unit, self.context.is_animal(id))),
        );
        self.seen.clear();
        self.seen.extend(units.iter().map(|unit| unit.body.position));
        self.next.clone_from(&self.seen);
        self.looks.fit(&self.items);
        self.results.resize_with(ACT.count(units.len()), Default::default);
    }
}

impl Stepper<Arena> for Typical {
    fn load(Arena { context, items, counters, units }: Arena) -> Self {
        let mut stepper = Self {
            context,
            items,
            counters,
            units: Vec::new(),
            seen: Vec::new(),
            next: Vec::new(),
            looks: Looks::default(),
            results: PerJob::default(),
        };
        stepper.fill(&units);
        stepper
    }

    fn reload(&mut self, world: &Arena) {
        self.context = world.context.clone();
        self.counters = world.counters.clone();
        self.items.pads.clone_from(&world.items.pads);
        self.items.drops.clone_from(&world.items.drops);
        self.fill(&world.units);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { context, items, counters, units, seen, next, looks, results } = self;
        counters.begin_tick();
        let counts = &mut counters.counts;
        phases.run("look", |phase| looks.look(units, seen, context, items, phase));
        phases.run("take", |_| {
            for (id, &intent) in context.lookers().zip(&looks.intents) {
                if let Intent::Take(place) = intent {
                    items.hand_over(place, &mut units[id], context, counts);
                }
            }
        });
        phases.run("act", |phase| {
            let length = results.job_length(units.len());
            let jobs =
                units.par_chunks_mut(length).zip(next.par_chunks_mut(length)).zip(results.par_iter_mut());
            jobs.enumerate().for_each(|(job, ((units, next), (hits, counts)))| {
                phase.job(|| {
                    for (id, (unit, position)) in (job * length..).zip(units.iter_mut().zip(next)) {
                        unit.act(id, seen, context, hits, counts);
                        *position = unit.body.position;
                    }
                });
            });
        });
        phases.run("strike", |_| {
            for (id, intent) in context.lookers().zip(&looks.intents) {
                intent.apply(&mut units[id], context, id, counts);
                next[id] = units[id].body.position;
            }
            for (hits, job_counts) in results.iter_mut() {
                counts.add(mem::take(job_counts));
                for hit in hits.drain(..) {
                    let id = hit.target as usize;
                    let unit = &mut units[id];
                    if hit.land(&mut unit.body.health, &mut unit.body.stun, counts) {
                        combat::destroy(unit, &mut items.drops[id], context, counts);
                        next[id] = unit.body.position;
                    }
                }
            }
        });
        mem::swap(seen, next);
        context.tick += 1;
    }

    fn world(&self) -> Arena {
        Arena {
            context: self.context.clone(),
            items: self.items.clone(),
            counters: self.counters.clone(),
            units: self.units.par_iter().map(Fighter::to_unit).collect(),
        }
    }

    fn into_world(self) -> Arena {
        let Self { context, items, counters, units, .. } = self;
        Arena { context, items, counters, units: units.par_iter().map(Fighter::to_unit).collect() }
    }
}
