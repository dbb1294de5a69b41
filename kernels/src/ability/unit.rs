//! A unit as a struct and as a row of columns, and what it decides.

use swarmbench_engine::columns;

use super::{Mask, Resources, rows};

/// How a unit likes to fight, in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Temperament(u8);

impl Temperament {
    /// The default is an ordinary unit that prefers melee.
    pub const fn new(prefers_range: bool, is_elite: bool) -> Self {
        Self(prefers_range as u8 | (is_elite as u8) << 1)
    }

    /// Whether a loaded ranged weapon goes before a melee weapon.
    #[inline(always)]
    pub const fn prefers_range(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether the unit fires everything at once.
    #[inline(always)]
    pub const fn is_elite(self) -> bool {
        self.0 & 2 != 0
    }

    /// The byte: 1 for preferring range, and 2 for an elite.
    pub const fn to_bits(self) -> u8 {
        self.0
    }
}

/// An ability that a unit holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Held {
    /// The ability's row in the table.
    pub row: u8,
    /// The ticks until it can be used again.
    pub cooldown: u16,
}

impl Held {
    /// The ability of `row`, which is ready in `cooldown` ticks.
    pub const fn new(row: u8, cooldown: u16) -> Self {
        Self { row, cooldown }
    }
}

/// A unit as [`reference`](super::reference) reads it. No number may be NaN.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// How far off the unit's target is. Negative if it has none.
    pub distance: f32,
    /// The cosine of the angle between its heading and the way to its target.
    pub facing: f32,
    /// How the unit likes to fight.
    pub temperament: Temperament,
    /// What the unit can pay with.
    pub resources: Resources,
    /// What the unit holds, in the order of the table.
    pub abilities: Vec<Held>,
}

impl Unit {
    /// The distance of a unit that has no target.
    pub const NO_TARGET: f32 = -1.0;

    /// A unit with no target.
    pub const fn new(temperament: Temperament, resources: Resources, abilities: Vec<Held>) -> Self {
        Self { distance: Self::NO_TARGET, facing: 1.0, temperament, resources, abilities }
    }

    /// The abilities that the unit holds.
    pub fn equipment(&self) -> Mask {
        self.abilities.iter().fold(0, |mask, held| mask | 1 << held.row)
    }
}

columns! {
    /// A [`Unit`] whose list has become two masks, as [`typical`](super::typical) reads it.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Row {
        /// See [`Unit::distance`].
        pub distance: f32,
        /// See [`Unit::facing`].
        pub facing: f32,
        /// How the unit likes to fight.
        pub temperament: Temperament,
        /// The abilities that the unit holds.
        pub equipment: Mask,
        /// The abilities whose cooldown is not over.
        pub cooling: Mask,
        /// The unit's rounds of ammunition.
        pub ammunition: u16,
        /// The unit's mana.
        pub mana: u16,
        /// The unit's stamina.
        pub stamina: u16,
    }
    /// Units as [`tuned`](super::tuned) reads them. All columns have one length.
    #[derive(Debug)]
    pub struct Columns;
    /// The columns of units, to change.
    #[derive(Debug)]
    pub struct ColumnsMut;
}

impl From<&Unit> for Row {
    fn from(unit: &Unit) -> Self {
        let &Unit { distance, facing, temperament, resources, ref abilities } = unit;
        let Resources { ammunition, mana, stamina } = resources;
        let cooling = abilities.iter().fold(0, |mask, held| mask | Mask::from(held.cooldown > 0) << held.row);
        Self {
            distance,
            facing,
            temperament,
            equipment: unit.equipment(),
            cooling,
            ammunition,
            mana,
            stamina,
        }
    }
}

/// A row says only that a cooldown is not over, which becomes one tick.
impl From<Row> for Unit {
    fn from(row: Row) -> Self {
        let held = rows(row.equipment).map(|nth| Held::new(nth as u8, row.cooling >> nth & 1));
        let resources = Resources::new(row.ammunition, row.mana, row.stamina);
        Self {
            distance: row.distance,
            facing: row.facing,
            ..Self::new(row.temperament, resources, held.collect())
        }
    }
}

/// What one unit does now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The row of the ability that the unit steers by, usable or not, or −1 for none.
    pub main: i8,
    /// All that the unit fires, the main ability included. Each could be paid for on its own.
    pub fire: Mask,
}

impl Decision {
    /// The decision of a unit with no target.
    pub(super) const NONE: Self = Self::new(-1, 0);

    /// Steers by `main`, and fires `fire`.
    #[inline(always)]
    pub const fn new(main: i8, fire: Mask) -> Self {
        Self { main, fire }
    }

    /// What the unit fires besides its main ability.
    pub fn secondary(self) -> Mask {
        self.fire & !Mask::checked_shl(1, self.main as u32).unwrap_or(0)
    }
}
