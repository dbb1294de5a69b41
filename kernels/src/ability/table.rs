//! Abilities as rows of data.

use std::ops::RangeInclusive;

use swarmbench_engine::ones;

/// A bit for each row of the ability table. The first row has the lowest.
pub type Mask = u16;

/// The most rows in a table.
pub const MOST_ABILITIES: usize = Mask::BITS as usize;

/// The rows in `mask`, the lowest first.
#[inline(always)]
pub fn rows(mask: Mask) -> impl Iterator<Item = usize> {
    ones(mask.into())
}

/// The part that an ability plays in a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A weapon that can be the main ability even when the unit cannot pay for it.
    Melee,
    /// A weapon that can be the main ability while it is loaded.
    Ranged,
    /// Never the main ability. It is used while the main ability cannot be.
    Support,
    /// Never the main ability. It is used only to get into the main ability's range.
    Charge,
}

impl Role {
    /// Whether the role can be that of a main ability.
    #[inline]
    pub const fn is_weapon(self) -> bool {
        matches!(self, Self::Melee | Self::Ranged)
    }
}

/// What a unit has, or what one use of an ability costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources {
    /// Rounds of ammunition.
    pub ammunition: u16,
    /// Points of mana.
    pub mana: u16,
    /// Points of stamina.
    pub stamina: u16,
}

impl Resources {
    /// So much of each resource.
    #[inline(always)]
    pub const fn new(ammunition: u16, mana: u16, stamina: u16) -> Self {
        Self { ammunition, mana, stamina }
    }

    /// Whether there is enough of each resource to pay `cost`.
    #[inline(always)]
    pub const fn covers(self, cost: Self) -> bool {
        self.ammunition >= cost.ammunition && self.mana >= cost.mana && self.stamina >= cost.stamina
    }

    /// What is left after paying `cost`, if there is enough.
    #[inline(always)]
    pub fn less(self, cost: Self) -> Option<Self> {
        self.covers(cost).then(|| {
            Self::new(self.ammunition - cost.ammunition, self.mana - cost.mana, self.stamina - cost.stamina)
        })
    }
}

/// One row of the table: all that a decision must know of an ability. No number may be NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ability {
    /// The ability's part in a decision.
    pub role: Role,
    /// The least distance to the target.
    pub min_range: f32,
    /// The greatest distance to the target.
    pub max_range: f32,
    /// The least [facing](super::Unit::facing): the cosine of half its arc.
    pub min_facing: f32,
    /// What one use takes.
    pub cost: Resources,
}

impl Ability {
    /// An ability for targets within `range`.
    pub const fn new(role: Role, range: RangeInclusive<f32>, min_facing: f32, cost: Resources) -> Self {
        Self { role, min_range: *range.start(), max_range: *range.end(), min_facing, cost }
    }

    /// Whether a target at `distance` is within its range.
    #[inline(always)]
    pub(super) fn reaches(&self, distance: f32) -> bool {
        self.min_range <= distance && distance <= self.max_range
    }
}
