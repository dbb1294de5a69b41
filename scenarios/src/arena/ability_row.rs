//! One row of the ability table.

use swarmbench_kernels::ability::{Ability, Resources};

/// What a unit is born with, which is also the most that it holds.
pub(super) const FULL_RESOURCES: Resources = Resources::new(40, 100, 100);

/// Who gets an ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Start,
    Pickup,
    Animal,
}

/// What one use of an ability does. Times are in ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    pub(super) damage: u16,
    pub(super) stun: u16,
    /// The speed at which the user closes in while the use lasts, in [`Self::BOOST_STEP`]s.
    pub(super) boost: u16,
    pub(super) duration: u16,
    pub(super) cooldown: u16,
}

impl Effect {
    /// The unit of [`Self::boost`], in tiles a tick.
    pub(super) const BOOST_STEP: f32 = 1.0 / 1024.0;

    pub(super) fn boost_of(tiles_a_tick: f64) -> u16 {
        (tiles_a_tick / f64::from(Self::BOOST_STEP)).round() as u16
    }
}

/// All that is known of one ability.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) name: String,
    pub(super) ability: Ability,
    pub(super) effect: Effect,
    pub(super) source: Source,
    pub(super) slot: Option<String>,
}
