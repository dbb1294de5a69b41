//! The parameters of `creeps`, as declared and as the rules read them.

use super::{cpu, protocol::MAX_SHARDS};
use crate::scenario::{Domain, Parameter, Setup};

pub(super) const DECLARED: &[Parameter] = &[
    Parameter::new("movement", Domain::Choice(&["cached", "directions", "move-to"]), "when a creep plans"),
    Parameter::new("cache-paths", Domain::Integer(0..=4096), "the paths that a player's cache holds"),
    Parameter::new("room-routing", Domain::Flag, "whether trips are routed room by room first"),
    Parameter::new("max-nodes", Domain::Integer(1..=100_000), "the nodes after which a search gives up"),
    Parameter::new(
        "max-room-distance",
        Domain::Integer(0..=1000),
        "the rooms in a straight line past which a goal is refused",
    ),
    Parameter::new("cpu-limit", Domain::Integer(0..=500), "the CPU that a player earns in a tick"),
    Parameter::new("raiders", Domain::Integer(0..=10), "the players of a zone who raid"),
    Parameter::new("raid-boost", Domain::Integer(0..=3), "the tier of the raiders' boosts"),
    Parameter::new("ramparts", Domain::Flag, "whether bases have ramparts around their controllers"),
    Parameter::new("safe-mode", Domain::Flag, "whether players call on safe mode"),
    Parameter::new("shards", Domain::Integer(1..=MAX_SHARDS as u64), "the number of shards"),
    Parameter::new(
        "shard-lag",
        Domain::Integer(0..=400),
        "the percent of a tick that each further shard adds",
    ),
    Parameter::new("ping-every", Domain::Integer(1..=1_000_000), "the mean ticks between a shard's pings"),
    Parameter::new("sequence-numbers", Domain::Flag, "whether shards know a message that comes twice"),
];

pub(super) const PRESETS: &[(&str, &str)] = &[
    ("default", include_str!("../../presets/creeps/default.toml")),
    ("dead-ends", include_str!("../../presets/creeps/dead-ends.toml")),
    ("starved", include_str!("../../presets/creeps/starved.toml")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Movement {
    MoveTo,
    Directions,
    Cached,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Parameters {
    pub(super) movement: Movement,
    pub(super) cache_paths: usize,
    pub(super) room_routing: bool,
    pub(super) max_nodes: u64,
    pub(super) max_room_distance: u32,
    /// The CPU that a player earns in a tick, in thousandths.
    pub(super) cpu_limit: u32,
    pub(super) raiders: usize,
    pub(super) raid_boost: u8,
    pub(super) ramparts: bool,
    pub(super) safe_mode: bool,
    pub(super) shards: usize,
    pub(super) shard_lag: u64,
    pub(super) ping_every: u64,
    pub(super) sequence_numbers: bool,
}

impl Parameters {
    pub(super) fn of(setup: &Setup) -> Self {
        let movement = match setup.choice("movement") {
            "move-to" => Movement::MoveTo,
            "directions" => Movement::Directions,
            _ => Movement::Cached,
        };
        Self {
            movement,
            cache_paths: if movement == Movement::Cached { setup.integer("cache-paths") as usize } else { 0 },
            room_routing: setup.flag("room-routing"),
            max_nodes: setup.integer("max-nodes"),
            max_room_distance: setup.integer("max-room-distance") as u32,
            cpu_limit: setup.integer("cpu-limit") as u32 * cpu::ONE,
            raiders: setup.integer("raiders") as usize,
            raid_boost: setup.integer("raid-boost") as u8,
            ramparts: setup.flag("ramparts"),
            safe_mode: setup.flag("safe-mode"),
            shards: setup.integer("shards") as usize,
            shard_lag: setup.integer("shard-lag"),
            ping_every: setup.integer("ping-every"),
            sequence_numbers: setup.flag("sequence-numbers"),
        }
    }
}
