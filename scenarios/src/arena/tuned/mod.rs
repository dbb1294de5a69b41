//! The fast way: blocks of columns that are ticked a register of units at a time, and grids over
//! only what this tick's lookers can see.

mod act;
mod block;
mod scout;
mod spans;
mod strike;
mod troops;

use rayon::prelude::*;
use swarmbench_engine::Phases;
use swarmbench_kernels::neighbours::NeighbourGrid;

use self::{scout::Scouts, strike::Outbox, troops::Troops};
use super::{
    Arena,
    books::{Books, Tally},
    items::Items,
    stage::Stage,
};
use crate::scenario::Stepper;

/// Ticks an [`Arena`] in columns, with vectors and on all threads. A settled tick allocates nothing.
#[derive(Debug)]
pub struct Tuned {
    stage: Stage,
    items: Items,
    books: Books,
    troops: Troops,
    pads: NeighbourGrid,
    scouts: Scouts,
    /// One of each for each company.
    outboxes: Vec<Outbox>,
    tallies: Vec<Tally>,
}

impl Stepper<Arena> for Tuned {
    fn load(Arena { stage, items, books, units }: Arena) -> Self {
        let troops = Troops::new(&units, &items.drops, &stage);
        let outboxes: Vec<_> = troops.company_sizes().map(Outbox::new).collect();
        let tallies = vec![Tally::default(); outboxes.len()];
        Self {
            pads: items.pad_grid(),
            scouts: Scouts::new(&stage),
            outboxes,
            tallies,
            troops,
            stage,
            items,
            books,
        }
    }

    fn reload(&mut self, world: &Arena) {
        let shape = |stage: &Stage| (stage.layout.units(), stage.armoury.abilities.len());
        if shape(&self.stage) != shape(&world.stage) {
            return *self = Self::load(world.clone());
        }
        (self.stage, self.books, self.pads) =
            (world.stage.clone(), world.books.clone(), world.items.pad_grid());
        self.items.pads.clone_from(&world.items.pads);
        self.items.drops.clone_from(&world.items.drops);
        self.troops.fill(&world.units, &world.items.drops, &world.stage);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { stage, items, books, troops, pads, scouts, outboxes, tallies } = self;
        books.begin_tick();
        phases.run("look", |phase| scouts.look(troops, stage, items, pads, phase));
        phases.run("take", |_| {
            for &(id, place) in scouts.takings() {
                items.hand_over(place, &mut troops.lane(id as usize), stage, &mut books.tally);
            }
        });
        phases.run("act", |phase| {
            let (companies, seen) = troops.companies();
            companies.zip(&mut *outboxes).zip(&mut *tallies).for_each(|((company, outbox), tally)| {
                *tally = phase.job(|| act::act(company, seen, stage, outbox));
            });
        });
        phases.run("strike", |phase| {
            strike::strike(troops, &mut items.drops, scouts.orders(), outboxes, tallies, stage, phase);
            troops.publish();
            tallies.iter().for_each(|&tally| books.tally.add(tally));
        });
        stage.tick += 1;
    }

    fn world(&self) -> Arena {
        let Self { stage, items, books, troops, .. } = self;
        Arena { stage: stage.clone(), items: items.clone(), books: books.clone(), units: troops.units() }
    }

    fn into_world(self) -> Arena {
        let Self { stage, items, books, troops, .. } = self;
        Arena { stage, items, books, units: troops.units() }
    }
}
