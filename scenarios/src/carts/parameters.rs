//! The parameters of `carts`, as declared and as the rules read them.

use crate::scenario::{Domain, Parameter, Setup};

/// The longest stretch, in ticks. Two such stretches cannot cross unless an end of one is within
/// reach of the other, which is all that a probe tests. It also wakes a lease's holder in time.
pub(super) const LONGEST_PERIOD: u64 = 30;

pub(super) const PRESETS: &[(&str, &str)] = &[
    ("default", include_str!("../../presets/carts/default.toml")),
    ("overgrown", include_str!("../../presets/carts/overgrown.toml")),
    ("outpost", include_str!("../../presets/carts/outpost.toml")),
    ("head-on", include_str!("../../presets/carts/head-on.toml")),
];

pub(super) const DECLARED: &[Parameter] = &[
    Parameter::new(
        "lookahead",
        Domain::Choice(&["follow-leader", "periodic", "every-tick"]),
        "when a vehicle asks the spatial index",
    ),
    Parameter::new("lookahead-every", Domain::Integer(1..=LONGEST_PERIOD), "the ticks that one probe covers"),
    Parameter::new(
        "placements",
        Domain::Number(0.0..=10_000.0),
        "trees that try to sprout on the routes, a minute and 1,000 vehicles",
    ),
    Parameter::new("drone-range", Domain::Number(0.0..=1000.0), "how far drones fly to a tree, in tiles"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Policy {
    EveryTick,
    Periodic,
    FollowLeader,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Parameters {
    pub(super) seed: u64,
    pub(super) policy: Policy,
    /// The value of `lookahead-every`, whatever the policy.
    pub(super) every: u32,
    /// The ticks that one probe covers under this policy.
    pub(super) period: u32,
    pub(super) placements: f64,
    pub(super) drone_range: f32,
}

impl Parameters {
    pub(super) fn of(setup: &Setup) -> Self {
        let policy = match setup.choice("lookahead") {
            "follow-leader" => Policy::FollowLeader,
            "periodic" => Policy::Periodic,
            "every-tick" => Policy::EveryTick,
            other => unreachable!("{other} is not a declared choice"),
        };
        let every = setup.integer("lookahead-every") as u32;
        Self {
            seed: setup.seed(),
            policy,
            every,
            period: if policy == Policy::EveryTick { 1 } else { every },
            placements: setup.number("placements"),
            drone_range: setup.number("drone-range") as f32,
        }
    }
}
