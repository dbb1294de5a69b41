//! The parameters of `arena`, as declared and as the rules read them.

use crate::scenario::{Domain, Parameter, Setup};

const SHARE: Domain = Domain::Number(0.0..=1.0);

pub(super) const DECLARED: &[Parameter] = &[
    Parameter::new("elite-share", SHARE, "the share of bots that fire everything at once"),
    Parameter::new("ranged-share", SHARE, "the share of bots that prefer range"),
    Parameter::new("animal-share", SHARE, "animals for each bot"),
    Parameter::new(
        "reaction-delay",
        Domain::Integer(0..=3600),
        "the most ticks that an ordinary unit adds to its main ability's cooldown",
    ),
    Parameter::new(
        "pickup-respawn",
        Domain::Integer(0..=1_000_000_000),
        "ticks until an emptied pad refills",
    ),
];

const DEFAULT: &str = include_str!("../../presets/arena/default.toml");

pub(super) const PRESETS: &[(&str, &str)] =
    &[("default", DEFAULT), ("grenades", include_str!("../../presets/arena/grenades.toml"))];

#[derive(Clone, Copy, Debug)]
pub(super) struct Parameters {
    pub(super) elite_share: f64,
    pub(super) ranged_share: f64,
    pub(super) animal_share: f64,
    pub(super) reaction_delay: u64,
    pub(super) pickup_respawn: u64,
}

impl Parameters {
    pub(super) fn of(setup: &Setup) -> Self {
        Self {
            elite_share: setup.number("elite-share"),
            ranged_share: setup.number("ranged-share"),
            animal_share: setup.number("animal-share"),
            reaction_delay: setup.integer("reaction-delay"),
            pickup_respawn: setup.integer("pickup-respawn"),
        }
    }
}
