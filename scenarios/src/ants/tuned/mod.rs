//! The fast way: columns in spatial order, ticked a register of ants at a time.

mod batches;
mod claims;
mod decide;
mod deposit;
mod look;
mod order;
mod sight;
mod walk;

use swarmbench_engine::{Phases, Table, columns};
use swarmbench_kernels::decay;

use self::{claims::Claims, order::Order, sight::Sight};
use super::{Ant, Ground, Mind, Tile, World};
use crate::scenario::Stepper;

columns! {
    /// An [`Ant`] with its tiles taken apart, so that each column fills 16-bit lanes.
    #[derive(Clone, Copy, Debug)]
    struct Row { id: u32, x: u16, y: u16, home_x: u16, home_y: u16, mind: Mind }
    struct Columns;
    struct ColumnsMut;
}

/// Nothing points at an ant, so the table has no handles.
type Ants = Table<Row, false>;

impl From<&Ant> for Row {
    #[inline(always)]
    fn from(&Ant { id, tile, home, mind }: &Ant) -> Self {
        Self { id, x: tile.x, y: tile.y, home_x: home.x, home_y: home.y, mind }
    }
}

impl From<Row> for Ant {
    #[inline(always)]
    fn from(Row { id, x, y, home_x, home_y, mind }: Row) -> Self {
        Self { id, tile: Tile { x, y }, home: Tile { x: home_x, y: home_y }, mind }
    }
}

/// Ticks a [`World`] in columns, with vectors and on all threads. A settled tick allocates nothing.
#[derive(Debug)]
pub struct Tuned {
    ground: Ground,
    ants: Ants,
    order: Order,
    sight: Sight,
    claims: Claims,
}

impl Stepper<World> for Tuned {
    fn load(World { ground, ants: by_birth }: World) -> Self {
        let mut ants = Ants::new();
        ants.spawn(by_birth.into_iter().map(|ant| Row::from(&ant)));
        let mut order = Order::default();
        order.sort(&mut ants, &ground.layout);
        Self { order, sight: Sight::of(&ground), claims: Claims::new(ants.len()), ants, ground }
    }

    fn reload(&mut self, world: &World) {
        self.ground.copy_from(&world.ground);
        self.ants.retain(|_, _| false);
        self.ants.spawn(world.ants.iter().map(Row::from));
        self.order.sort(&mut self.ants, &self.ground.layout);
        self.sight = Sight::of(&self.ground);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { ground, ants, order, sight, claims } = self;
        phases.run("walk", |phase| walk::walk(ants, ground, sight, claims, phase));
        order.note_step();
        phases.run("claim", |_| claims.grant(ants.columns_mut().mind, ground, sight));
        phases.run("deposit", |phase| deposit::deposit(ants.columns(), ground, order, phase));
        phases.run("food", |_| ground.eat_and_regrow(|ground, pile| sight.add_pile(ground, pile)));
        ground.decay_and_advance(phases, decay::vectors);
        if Order::is_due(ground) {
            phases.run("sort", |_| order.sort(ants, &ground.layout));
        }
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
