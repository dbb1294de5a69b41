//! The order of a tick, which all variants share.

use std::fmt::Debug;

use rayon::prelude::*;
use swarmbench_engine::{PerThread, Phases};
use swarmbench_kernels::schedule::Table;

use super::{
    World,
    creep::State,
    turn::{Desk, Step},
    zone::{Id, Zone},
};

/// The least creeps in a parallel job, about 50 µs of work.
const JOB_CREEPS: usize = 1500;

/// The least players in a parallel job of portals and messages, which is about as much.
const JOB_PLAYERS: usize = 2000;

/// What variants do in ways of their own. Each thread has one.
pub(super) trait Method: Debug + Send {
    /// For zones of up to `posts`.
    fn new(posts: usize) -> Self;

    /// A variant of the `schedule` kernel.
    fn schedule(&mut self, table: Table, allowance: u64, order: &mut [i32]);

    /// Moves the creeps that can move. As in the game, two that want each other's tiles swap places.
    /// Any other tile may go only to the first who asks. That creep gets it if it is empty or its
    /// holder moves too, so a queue moves as one.
    fn traffic(&mut self, zone: &mut Zone, steps: &[Step]);
}

/// A world, and each thread's working memory.
#[derive(Debug)]
pub(super) struct Runner<M> {
    pub(super) world: World,
    scratch: PerThread<(Desk, M)>,
}

impl<M: Method> Runner<M> {
    pub(super) fn new(world: World) -> Self {
        let posts = world.zones.iter().map(|zone| zone.creeps.len()).max().unwrap_or(0);
        Self {
            scratch: PerThread::new(|| (Desk::new(posts, world.rules.room_routing), M::new(posts))),
            world,
        }
    }

    pub(super) fn tick(&mut self, phases: Phases) {
        let (World { rules, sectors, zones, size, .. }, scratch) = (&mut self.world, &self.scratch);
        let (shards, players) = (rules.shards, zones[0].players.len());
        let job_zones = (JOB_CREEPS * zones.len() / *size).max(1);
        phases.run("zones", |phase| {
            let tick = |zones: &mut [Zone]| {
                let due = zones.iter_mut().filter(|zone| zone.is_due);
                phase.job(|| scratch.with(|(desk, method), _| due.for_each(|zone| zone.tick(desk, method))));
            };
            match *size < 2 * JOB_CREEPS {
                true => tick(zones),
                // Zones that are not due make jobs uneven, so each may be stolen on its own.
                false => zones.par_chunks_mut(job_zones).with_max_len(1).for_each(tick),
            }
        });
        phases.run("shards", |_| {
            let each = sectors.par_iter_mut().zip(zones.par_chunks_mut(shards));
            each.with_min_len(JOB_PLAYERS / players).for_each(|(sector, zones)| sector.tick(zones));
        });
    }
}

impl Zone {
    pub(super) fn tick(&mut self, desk: &mut Desk, method: &mut impl Method) {
        for player in 0..self.players.len() as u8 {
            desk.take_turn(self, player, |table, allowance, order| method.schedule(table, allowance, order));
        }
        let intents = &mut desk.intents;
        self.strike(&mut intents.effects);
        intents.effects.clear();
        intents.deeds.drain(..).for_each(|deed| self.carry_out(deed));
        self.receive();
        self.keep_rooms();
        method.traffic(self, &intents.steps);
        intents.steps.clear();
        self.age();
    }

    fn age(&mut self) {
        let mut on_trip = 0;
        for id in 0..self.creeps.len() as Id {
            let (now, creep) = (self.now, self.creep_mut(id));
            creep.fatigue = creep.fatigue.saturating_sub(creep.pull.into());
            if creep.until <= now && creep.is_alive() {
                self.expire(id);
            }
            on_trip += u32::from(self.creep(id).state == State::OnTrip);
        }
        (self.now, self.on_trip) = (self.now + 1, on_trip);
    }
}

/// Makes a public stepper of a [`Method`].
macro_rules! stepper {
    ($(#[$doc:meta])* $name:ident, $method:ty) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name($crate::creeps::tick::Runner<$method>);

        impl $crate::scenario::Stepper<$crate::creeps::World> for $name {
            fn load(world: $crate::creeps::World) -> Self {
                Self($crate::creeps::tick::Runner::new(world))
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
