//! The tick of the variants that keep one struct a creep.

use std::{fmt::Debug, mem};

use swarmbench_engine::Phases;
use swarmbench_kernels::schedule::Table;

use super::{
    creep::State,
    planner::Planner,
    tick::{Jobs, tick_shards},
    tile::Tile,
    turn::{Intents, ProcessTable, Step, Turn},
    world::World,
    zone::{Id, Zone},
};

/// What these variants do in ways of their own. Each running job has one.
pub(super) trait Method: Debug + Send {
    /// Working memory for zones of up to so many `creep_slots`.
    fn new(creep_slots: usize) -> Self;

    /// A variant of the `schedule` kernel.
    fn schedule(&mut self, table: Table, allowance: u64, order: &mut [i32]);

    /// Moves the creeps that can move. As in the game, two that want each other's tiles swap places.
    /// Any other tile may go only to the first creep that asks. That creep gets it if it is empty or its
    /// holder moves too, so a queue moves as one.
    fn traffic(&mut self, zone: &mut Zone, steps: &[Step]);
}

/// The working memory of one running job.
#[derive(Debug)]
struct Worker<M> {
    table: ProcessTable,
    intents: Intents,
    planner: Planner,
    method: M,
}

/// A world, and the working memory that ticks it.
#[derive(Debug)]
pub(super) struct Runner<M> {
    pub(super) world: World,
    jobs: Jobs<Worker<M>>,
    /// For each zone of a batch, the steps that its processes asked for.
    steps: Vec<Vec<Step>>,
}

impl<M: Method> Runner<M> {
    pub(super) fn new(world: World) -> Self {
        let creep_slots = world.most_creep_slots();
        let jobs = Jobs::new(&world, || Worker {
            table: ProcessTable::new(creep_slots),
            intents: Intents::new(creep_slots),
            planner: Planner::new(world.parameters.room_routing),
            method: M::new(creep_slots),
        });
        let steps = (0..jobs.batch_zones()).map(|_| Vec::with_capacity(creep_slots)).collect();
        Self { world, jobs, steps }
    }

    pub(super) fn tick(&mut self, phases: Phases) {
        let Self { world, jobs, steps } = self;
        for batch in jobs.batches(&mut world.zones) {
            jobs.run(phases, "turns", batch, steps, |worker, zone, steps| {
                (0..zone.players.len() as u8).for_each(|player| worker.take_turn(zone, player));
                zone.resolve(&mut worker.intents);
                mem::swap(steps, &mut worker.intents.steps);
            });
            jobs.run(phases, "traffic", batch, steps, |worker, zone, steps| {
                worker.method.traffic(zone, steps);
                steps.clear();
                zone.age();
            });
        }
        tick_shards(phases, &mut world.sectors, &mut world.zones);
    }
}

impl<M: Method> Worker<M> {
    /// Runs the processes of `player` until the allowance is spent.
    fn take_turn(&mut self, zone: &mut Zone, player: u8) {
        let Self { table, intents, planner, method } = self;
        let creep_slots = zone.players[usize::from(player)].creep_slots.clone();
        let living = table.list(zone, player, creep_slots);
        let allowance = zone.allowance(player);
        let mut plan = |zone: &Zone, request| planner.plan(zone, request);
        let mut turn = Turn::new(zone, player, living, &mut plan, intents);
        // The kernel knows no search's cost beforehand, so searches can only cut its order shorter.
        for (process, _) in table.ordered(|table, order| method.schedule(table, allowance, order)) {
            if turn.spent() >= allowance {
                break;
            }
            turn.run(process);
        }
        turn.end(0);
    }
}

impl Zone {
    /// Takes the next step of a creep's path, onto terrain that costs `move_cost`.
    #[inline]
    pub(super) fn advance(&mut self, id: Id, to: Tile, move_cost: u8) {
        let creep = self.creep_mut(id);
        let from = mem::replace(&mut creep.tile, to);
        creep.fatigue = u16::from(creep.weight) * u16::from(move_cost);
        creep.stuck = 0;
        creep.path.consume();
        if from.room() != to.room() {
            self.relist(id, from.room(), to.room());
        }
    }

    fn age(&mut self) {
        let mut on_trip = 0;
        for id in 0..self.creeps.len() as Id {
            let now = self.now;
            let creep = self.creep_mut(id);
            creep.fatigue = creep.fatigue.saturating_sub(creep.move_power.into());
            if creep.until <= now && creep.is_alive() {
                self.expire(id);
            }
            on_trip += u32::from(self.creep(id).state == State::OnTrip);
        }
        self.now += 1;
        self.on_trip = on_trip;
    }
}

/// Makes a public stepper of a [`Method`].
macro_rules! stepper {
    ($(#[$doc:meta])* $name:ident, $method:ty) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name($crate::creeps::plain::Runner<$method>);

        impl $crate::scenario::Stepper<$crate::creeps::World> for $name {
            fn load(world: $crate::creeps::World) -> Self {
                Self($crate::creeps::plain::Runner::new(world))
            }

            fn tick(&mut self, phases: swarmbench_engine::Phases) {
                self.0.tick(phases);
            }

            fn world(&self) -> $crate::creeps::World {
                self.0.world.clone()
            }

            fn into_world(self) -> $crate::creeps::World {
                self.0.world
            }
        }
    };
}

pub(super) use stepper;
