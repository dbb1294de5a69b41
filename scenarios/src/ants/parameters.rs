//! The parameters of `ants`, as declared and as the rules read them.

use swarmbench_kernels::decay;

use crate::scenario::{Domain, Parameter, Setup};

const CHEMICAL: Domain = Domain::Integer(0..=u16::MAX as u64);

pub(super) const DECLARED: &[Parameter] = &[
    Parameter::new("output-low", CHEMICAL, "chemical that an ant without food leaves each tick"),
    Parameter::new("output-high", CHEMICAL, "chemical that an ant with food leaves each tick"),
    Parameter::new("max-chemical", CHEMICAL, "the most chemical on a tile"),
    Parameter::new("decay-every", Domain::Integer(1..=1000), "ticks between decay passes"),
    Parameter::new("decay-rate", CHEMICAL, "the 65,536ths of its chemical that a tile loses in a pass"),
    Parameter::new("decay-amount", CHEMICAL, "what it loses besides"),
    Parameter::new("trail-threshold", Domain::Integer(1..=u16::MAX as u64), "the least chemical of a trail"),
    Parameter::new(
        "forage-range",
        Domain::Integer(0..=65_535),
        "the steps from its entrance past which a searching ant turns back",
    ),
    Parameter::new("explore", Domain::Choice(&["low-chemical", "random"]), "the step with no trail in view"),
    Parameter::new("follow-trails", Domain::Flag, "whether ants follow trails"),
    Parameter::new("break-cycles", Domain::Flag, "whether followers have a way out of circles"),
    Parameter::new("piles", Domain::Integer(0..=100), "food piles for each colony"),
    Parameter::new("pile-crumbs", Domain::Integer(1..=255), "crumbs on each tile of a new pile"),
];

pub(super) const PRESETS: &[(&str, &str)] = &[
    ("default", include_str!("../../presets/ants/default.toml")),
    ("milling", include_str!("../../presets/ants/milling.toml")),
    ("circling", include_str!("../../presets/ants/circling.toml")),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Parameters {
    pub(super) output_low: u16,
    pub(super) output_high: u16,
    pub(super) max_chemical: u16,
    pub(super) decay_every: u64,
    pub(super) decay: decay::Rule,
    pub(super) trail_threshold: u16,
    pub(super) forage_range: u16,
    pub(super) explore_at_random: bool,
    pub(super) follow_trails: bool,
    pub(super) break_cycles: bool,
    pub(super) piles: usize,
    pub(super) pile_crumbs: u8,
}

impl Parameters {
    pub(super) fn of(setup: &Setup) -> Self {
        let chemical = |name| setup.integer(name) as u16;
        Self {
            output_low: chemical("output-low"),
            output_high: chemical("output-high"),
            max_chemical: chemical("max-chemical"),
            decay_every: setup.integer("decay-every"),
            decay: decay::Rule::new(chemical("decay-rate"), chemical("decay-amount")),
            trail_threshold: chemical("trail-threshold"),
            forage_range: setup.integer("forage-range") as u16,
            explore_at_random: setup.choice("explore") == "random",
            follow_trails: setup.flag("follow-trails"),
            break_cycles: setup.flag("break-cycles"),
            piles: setup.integer("piles") as usize,
            pile_crumbs: setup.integer("pile-crumbs") as u8,
        }
    }
}
