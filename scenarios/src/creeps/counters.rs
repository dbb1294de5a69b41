//! What is counted as it happens.

macro_rules! counters {
    ($($name:ident,)*) => {
        /// Events so far. docs/systems/creeps.md says what each is.
        #[derive(Clone, Debug, Default, Hash)]
        pub(super) struct Counters {
            $(pub(super) $name: u64,)*
            /// The CPU spent, in thousandths.
            pub(super) cpu_spent: u64,
        }

        impl Counters {
            /// The sum of some zones' counters.
            pub(super) fn sum<'a>(zones: impl Iterator<Item = &'a Self> + Clone) -> Self {
            let sum = |count: fn(&Self) -> u64| zones.clone().map(count).sum();
                Self { $($name: sum(|counters| counters.$name),)* cpu_spent: sum(|counters| counters.cpu_spent) }
            }

            pub(super) fn named_since(&self, earlier: &Self) -> Vec<(&'static str, f64)> {
                vec![$((stringify!($name), (self.$name - earlier.$name) as f64),)*]
            }
        }
    };
}

counters! {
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
