//! The parameters of `hunters`, as declared and as the rules read them.

use super::{geometry::CELL_TILES, target::Kind};
use crate::scenario::{Domain, Parameter, Setup};

const USUAL: Domain = Domain::Integer(1..=1_000_000);
const FROM_ZERO: Domain = Domain::Integer(0..=1_000_000);
const LOADOUTS: &[&str] = &["rockets", "laser", "rockets-drones", "laser-drones", "mixed"];

/// A factory has at most this many lanes in use, and so at most as many hunters.
pub(super) const LANES: usize = 8;

/// The least search work in a tick, so that a handful of killers does not plan for minutes.
const LEAST_PLAN_BUDGET: usize = 64;

/// No search gets fewer expansions in a tick. When more searches ask than that allows, they wait in
/// the order that they came.
const LEAST_SHARE: usize = 32;

/// The killers for each search that can be under way. A search takes memory, so a larger budget makes
/// each share larger, and adds no searches.
const KILLERS_PER_SEARCH: usize = 100;

pub(super) const DECLARED: &[Parameter] = &[
    Parameter::new("enemies-per-cycle", USUAL, "enemies checked in a scan cycle, per 10 killers"),
    Parameter::new("chunks-per-cycle", USUAL, "chunks checked in a scan cycle, per 10 killers"),
    Parameter::new("assignments-per-cycle", USUAL, "killers given a target in a cycle, per 10 killers"),
    Parameter::new("pollution-radius", Domain::Integer(1..=100), "chunks of window around a chunk"),
    Parameter::new(
        "radar-range",
        FROM_ZERO,
        "chunks that a killer charts around it; 0 is as pollution-radius",
    ),
    Parameter::new("pf-bbox", Domain::Integer(1..=100), "tiles that paths keep from water and enemies"),
    Parameter::new("pf-radius", Domain::Integer(1..=1000), "tiles from the target at which a path ends"),
    Parameter::new("pf-budget", USUAL, "cells that the planner expands in a tick, per 10 killers"),
    Parameter::new("retreat-distance", USUAL, "tiles that a killer goes back after an attack"),
    Parameter::new("go-home-health", Domain::Integer(1..=99), "percent of health below which it goes home"),
    Parameter::new("assignment", Domain::Choice(&["closest", "steal"]), "whether killers swap targets"),
    Parameter::new("assign-range", USUAL, "tiles beyond which no target is taken"),
    Parameter::new("steal-distance", USUAL, "tiles that a swap must save"),
    Parameter::new(
        "target-check-cycles",
        FROM_ZERO,
        "state updates between checks that a planned target lives",
    ),
    Parameter::new("freq-assign", USUAL, "ticks between assignments"),
    Parameter::new("freq-reassign", USUAL, "ticks between swaps"),
    Parameter::new("freq-targets", USUAL, "ticks of a scan cycle"),
    Parameter::new("freq-state", USUAL, "ticks between a killer's state updates"),
    Parameter::new("assemble-distance", USUAL, "tiles from the target at which a group gathers"),
    Parameter::new("attack-group-size", USUAL, "killers that attack together"),
    Parameter::new("explore-group-size", USUAL, "killers that explore together"),
    Parameter::new("loadout", Domain::Choice(LOADOUTS), "the weapon, and whether there are repair drones"),
    Parameter::new("respawn-ticks", USUAL, "ticks until a lost killer is replaced"),
    Parameter::new("nest-rate", Domain::Integer(0..=1000), "tries to found a nest, a minute and 100 killers"),
    Parameter::new("hunters", Domain::Integer(0..=LANES as u64), "hunters that guard each factory"),
];

pub(super) const PRESETS: &[(&str, &str)] = &[
    ("default", include_str!("../../presets/hunters/default.toml")),
    ("original", include_str!("../../presets/hunters/original.toml")),
    ("upheaval", include_str!("../../presets/hunters/upheaval.toml")),
];

/// Rates are for the whole fleet. Lengths are in tiles unless their names say otherwise.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Parameters {
    pub(super) enemies_per_cycle: usize,
    pub(super) chunks_per_cycle: usize,
    pub(super) assignments_per_cycle: usize,
    pub(super) radius_chunks: usize,
    pub(super) radar_chunks: usize,
    /// The cells around an obstacle that paths avoid. The middle of the next cell is half a cell further.
    pub(super) clearance_cells: usize,
    pub(super) pf_radius: u32,
    pub(super) plan_budget: usize,
    /// How many searches can be under way at once.
    pub(super) most_searches: usize,
    pub(super) retreat_distance: u32,
    pub(super) go_home_percent: u32,
    pub(super) steals: bool,
    pub(super) assign_range: u32,
    pub(super) steal_distance: u32,
    pub(super) target_check_cycles: u32,
    pub(super) freq_assign: u32,
    pub(super) freq_reassign: u32,
    pub(super) freq_targets: u32,
    pub(super) freq_state: u32,
    pub(super) assemble_distance: u32,
    pub(super) group_sizes: [u32; 2],
    /// Bit 0 is the laser and bit 1 the drones. `None` deals out all four loadouts in turn.
    pub(super) loadout: Option<u8>,
    pub(super) respawn_ticks: u32,
    pub(super) foundings_per_minute: usize,
    pub(super) hunters: usize,
}

impl Parameters {
    pub(super) fn of(setup: &Setup) -> Self {
        let whole = |name| setup.integer(name) as u32;
        let scaled = |name| (whole(name) as usize).saturating_mul(setup.size().div_ceil(10));
        let plan_budget = scaled("pf-budget").max(LEAST_PLAN_BUDGET);
        let radar = Some(whole("radar-range")).filter(|&range| range > 0);
        let loadout = LOADOUTS[..4].iter().position(|&name| name == setup.choice("loadout"));
        Self {
            enemies_per_cycle: scaled("enemies-per-cycle"),
            chunks_per_cycle: scaled("chunks-per-cycle"),
            assignments_per_cycle: scaled("assignments-per-cycle"),
            radius_chunks: whole("pollution-radius") as usize,
            radar_chunks: radar.unwrap_or(whole("pollution-radius")) as usize,
            clearance_cells: whole("pf-bbox").saturating_sub(CELL_TILES / 2).div_ceil(CELL_TILES) as usize,
            pf_radius: whole("pf-radius"),
            plan_budget,
            most_searches: (plan_budget / LEAST_SHARE).min(2 + setup.size() / KILLERS_PER_SEARCH),
            retreat_distance: whole("retreat-distance"),
            go_home_percent: whole("go-home-health"),
            steals: setup.choice("assignment") == "steal",
            assign_range: whole("assign-range"),
            steal_distance: whole("steal-distance"),
            target_check_cycles: whole("target-check-cycles"),
            freq_assign: whole("freq-assign"),
            freq_reassign: whole("freq-reassign"),
            freq_targets: whole("freq-targets"),
            freq_state: whole("freq-state"),
            assemble_distance: whole("assemble-distance"),
            group_sizes: [whole("attack-group-size"), whole("explore-group-size")],
            loadout: loadout.map(|bits| bits as u8),
            respawn_ticks: whole("respawn-ticks"),
            foundings_per_minute: (whole("nest-rate") as usize * setup.size()).div_ceil(100),
            hunters: whole("hunters") as usize,
        }
    }

    pub(super) fn group_size(&self, kind: Kind) -> u32 {
        self.group_sizes[kind as usize]
    }
}
