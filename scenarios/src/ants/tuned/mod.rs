//! The fast way: columns in bands of rows, ticked a register of ants at a time in one sweep of the field.
//!
//! An ant reads three rows of the chemical field and writes one, and the field is 32 bytes an ant, so a
//! tick with a pass for each step spends most of its time waiting for cache lines. Here a band of the
//! field is fetched once, in order. Its ants walk, deposit and change bands, and it decays, while it is
//! in the level 2 cache. No branch depends on an ant, and no tick has a pass that the others lack.

mod bands;
mod batches;
mod claims;
mod decide;
mod deposit;
mod exchange;
mod food_in_view;
mod look;
mod piles;
mod read_ahead;
mod region;
mod selection;
mod sweep;
mod walk;

use swarmbench_engine::Phases;

use self::{bands::Bands, food_in_view::FoodInView, piles::Piles};
use super::{ant::Ant, ground::Ground, table::AntTable, world::World};
use crate::scenario::Stepper;

/// Ticks a [`World`] in columns, with vectors and on all threads. A settled tick allocates nothing.
#[derive(Debug)]
pub struct Tuned {
    ground: Ground,
    ants: AntTable,
    bands: Bands,
    food_in_view: FoodInView,
    piles: Piles,
}

impl Tuned {
    fn fill(&mut self, ants: &[Ant]) {
        self.bands.fill(&self.ground.layout, ants, &mut self.ants);
        self.food_in_view.fill(&self.ground);
    }
}

impl Stepper<World> for Tuned {
    fn load(World { ground, ants }: World) -> Self {
        let mut stepper = Self {
            ground,
            ants: AntTable::new(),
            bands: Bands::default(),
            food_in_view: FoodInView::default(),
            piles: Piles::default(),
        };
        stepper.fill(&ants);
        stepper
    }

    fn reload(&mut self, world: &World) {
        self.ground.copy_from(&world.ground);
        self.fill(&world.ants);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { ground, ants, bands, food_in_view, piles } = self;
        sweep::sweep(ants, bands, ground, food_in_view, phases);
        phases.run("claim", |phase| claims::move_crumbs(bands, ground, food_in_view, phase));
        phases.run("food", |phase| {
            ground.eat();
            piles.regrow(ground, food_in_view, phase);
        });
        ground.advance();
    }

    fn audit(&mut self) {
        self.ants.iter().map(Ant::from).for_each(|ant| self.ground.audit(ant.tile, ant.mind));
    }

    fn world(&self) -> World {
        World::from_parts(self.ground.clone(), self.ants.iter().map(Ant::from))
    }

    fn into_world(self) -> World {
        World::from_parts(self.ground, self.ants.iter().map(Ant::from))
    }
}
