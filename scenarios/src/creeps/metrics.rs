//! What is counted as it happens, and what is counted from the world.

use super::{World, cpu, creep::Creep, shards::RECENT_TICKS};

macro_rules! tally {
    ($($name:ident,)*) => {
        /// Events so far. docs/creeps.md says what each is.
        #[derive(Clone, Debug, Default, Hash)]
        pub(super) struct Tally {
            $(pub(super) $name: u64,)*
            /// In thousandths.
            pub(super) cpu_spent: u64,
        }

        impl Tally {
            pub(super) fn of_world(world: &World) -> Self {
                let sum = |count: fn(&Self) -> u64| world.zones.iter().map(|zone| count(&zone.tally)).sum();
                Self { $($name: sum(|tally| tally.$name),)* cpu_spent: sum(|tally| tally.cpu_spent) }
            }

            fn named_since(&self, earlier: &Self) -> Vec<(&'static str, f64)> {
                vec![$((stringify!($name), (self.$name - earlier.$name) as f64),)*]
            }
        }
    };
}

tally! {
    trips_started,
    trips_completed,
    trips_abandoned,
    trips_outlived,
    trips_refused,
    path_searches,
    nodes_expanded,
    cache_hits,
    paths_dropped,
    stuck_repaths,
    dead_ends,
    blind_lookups,
    creeps_spawned,
    creeps_retired,
    creeps_starved,
    creeps_killed,
    raids,
    spawns_razed,
    controller_attacks,
    safe_modes,
    rooms_claimed,
    rooms_claimed_abroad,
    rooms_lost,
    portal_crossings,
    messages_sent,
    messages_delivered,
    messages_duplicated,
    callbacks_run,
    write_races,
}

impl World {
    pub(super) fn count_creeps(&self, counts: impl Fn(&Creep) -> bool) -> u64 {
        self.zones.iter().flat_map(|zone| &zone.creeps).filter(|creep| counts(creep)).count() as u64
    }
}

pub(super) fn of_world(world: &World) -> Vec<(&'static str, f64)> {
    let tally = Tally::of_world(world);
    let at_home = world.zones.iter().flat_map(|zone| &zone.players).filter(|player| player.is_home);
    let bucket =
        at_home.clone().map(|player| f64::from(player.bucket.0)).sum::<f64>() / at_home.count() as f64;
    let on_trips: u64 = world.sectors.iter().flat_map(|sector| sector.recent).map(u64::from).sum();
    let posts: u64 = world
        .sectors
        .iter()
        .map(|sector| u64::from(sector.size) * sector.clock.clamp(1, RECENT_TICKS as u64))
        .sum();
    let mut metrics = tally.named_since(&world.uncounted);
    metrics.extend([
        ("cpu_spent", (tally.cpu_spent - world.uncounted.cpu_spent) as f64 / f64::from(cpu::ONE)),
        ("bucket", bucket / f64::from(cpu::ONE)),
        ("creeps_alive", world.count_creeps(Creep::is_alive) as f64),
        ("rooms", world.zones.iter().map(|zone| zone.rooms.len()).sum::<usize>() as f64),
        ("active_share", on_trips as f64 / posts as f64),
    ]);
    metrics
}
