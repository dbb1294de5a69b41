//! The fast way: blocks of columns that are ticked a register of units at a time, and lookers that
//! search a register at a time, with no grid to build.

mod act;
mod block;
mod bounds;
mod box_tree;
mod errands;
mod look;
mod motion;
mod search;
mod strike;
mod units;

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phases};

use self::{errands::ReachedItem, look::Looks, strike::JobHits, units::Units};
use super::{
    context::Context,
    counters::{Counters, Counts},
    items::Items,
    world::Arena,
};
use crate::scenario::Stepper;

/// Ticks an [`Arena`] in columns, with vectors and on all threads. A settled tick allocates nothing.
#[derive(Debug)]
pub struct Tuned {
    context: Context,
    items: Items,
    counters: Counters,
    units: Units,
    looking: Looks,
    /// The hits and the counts of each job of `act`.
    hits_by_job: PerJob<JobHits>,
    job_counts: PerJob<Counts>,
}

impl Stepper<Arena> for Tuned {
    fn load(Arena { context, items, counters, units: by_id }: Arena) -> Self {
        let units = Units::new(&by_id, &items.drops, &context);
        let hits_by_job: PerJob<_> = units.slice_sizes().map(JobHits::new).collect();
        let job_counts = PerJob::new(hits_by_job.len(), |_| Counts::default());
        Self {
            looking: Looks::new(&context, &items),
            hits_by_job,
            job_counts,
            units,
            context,
            items,
            counters,
        }
    }

    fn reload(&mut self, world: &Arena) {
        let shape = |context: &Context| (context.layout.units(), context.ability_table.abilities.len());
        if shape(&self.context) != shape(&world.context) {
            *self = Self::load(world.clone());
            return;
        }
        self.context = world.context.clone();
        self.counters = world.counters.clone();
        self.looking = Looks::new(&world.context, &world.items);
        self.items.pads.clone_from(&world.items.pads);
        self.items.drops.clone_from(&world.items.drops);
        self.units.fill(&world.units, &world.items.drops, &world.context);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { context, items, counters, units, looking, hits_by_job, job_counts } = self;
        counters.begin_tick();
        phases.run("look", |phase| looking.look(units, context, items, phase));
        phases.run("take", |_| {
            looking.reached_items().for_each(|reached| units.prefetch_gear(reached.id));
            for &ReachedItem { id, place } in looking.reached_items() {
                items.hand_over(place, &mut units.lane(id), context, &mut counters.counts);
            }
        });
        phases.run("act", |phase| {
            let (slices, seen) = units.slices();
            slices.zip(hits_by_job.par_iter_mut()).zip(job_counts.par_iter_mut()).for_each(
                |((slice, job_hits), counts)| {
                    *counts = phase.job(|| act::act(slice, seen, looking.intents(), context, job_hits));
                },
            );
        });
        phases.run("strike", |phase| {
            strike::strike(units, &mut items.drops, hits_by_job, job_counts, context, phase);
            units.publish();
            job_counts.iter().for_each(|&counts| counters.counts.add(counts));
        });
        context.tick += 1;
    }

    fn world(&self) -> Arena {
        let Self { context, items, counters, units, .. } = self;
        Arena {
            context: context.clone(),
            items: items.clone(),
            counters: counters.clone(),
            units: units.to_structs(),
        }
    }

    fn into_world(self) -> Arena {
        let Self { context, items, counters, units, .. } = self;
        Arena { context, items, counters, units: units.to_structs() }
    }
}
