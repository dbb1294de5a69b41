//! The ability table, as the rules read it.

use std::{
    collections::BTreeSet,
    sync::{LazyLock, Mutex, PoisonError},
};

use swarmbench_kernels::ability::{self, Ability, Mask, Resources, Thresholds};

use super::{
    Arena,
    rows::{self, Row},
};
use crate::{ParseError, scenario::Setup};

/// What a unit is born with, which is also the most that it holds.
pub(super) const FULL: Resources = Resources::new(40, 100, 100);

/// How far every unit sees, in tiles.
pub(super) const SIGHT: f32 = 15.0;

static BUILT_IN: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let defaults = Setup::new::<Arena>(1, 0).expect("any size from 1 up works");
    rows::extended(Vec::new(), &defaults).expect("the built-in abilities are valid")
});

/// The table of the default preset: sword, rocket charge, shard rifle, laser rifle, energy thrower
/// and bite.
pub fn built_in_abilities() -> Vec<Ability> {
    BUILT_IN.iter().map(|row| row.ability).collect()
}

/// Who gets an ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Start,
    Pickup,
    Animal,
}

/// What a use does. Times are in ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    pub(super) damage: u16,
    pub(super) stun: u16,
    /// The speed at which the user closes in while it lasts, in [`Self::BOOST_STEP`]s.
    pub(super) boost: u16,
    pub(super) duration: u16,
    pub(super) cooldown: u16,
}

impl Effect {
    /// Tiles a tick.
    pub(super) const BOOST_STEP: f32 = 1.0 / 1024.0;

    pub(super) fn boost_of(tiles_a_tick: f64) -> u16 {
        (tiles_a_tick / f64::from(Self::BOOST_STEP)).round() as u16
    }
}

/// What a unit holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gear {
    pub(super) kit: Mask,
    pub(super) resources: Resources,
}

/// Each list has an entry for each row.
#[derive(Clone, Debug)]
pub(super) struct Armoury {
    pub(super) abilities: Vec<Ability>,
    pub(super) effects: Vec<Effect>,
    /// `uses_` and the name.
    pub(super) metrics: Vec<&'static str>,
    /// The abilities in the same slot, itself among them.
    rivals: Vec<Mask>,
    pub(super) thresholds: Thresholds,
    pub(super) bot_kit: Mask,
    pub(super) animal_kit: Mask,
    pub(super) pickups: Mask,
    pub(super) weapons: Mask,
    /// The abilities that reach past [`SIGHT`].
    far_reaching: Mask,
}

impl Armoury {
    pub(super) fn of(setup: &Setup) -> Result<Self, ParseError> {
        let rows = rows::extended(BUILT_IN.clone(), setup)?;
        let mask = |test: &dyn Fn(&Row) -> bool| {
            rows.iter().rev().fold(0, |mask, row| mask << 1 | Mask::from(test(row)))
        };
        let pickups = mask(&|row| row.source == Source::Pickup);
        let rivals = |own: &Row| {
            pickups & mask(&|row| row.name == own.name || (row.slot.is_some() && row.slot == own.slot))
        };
        let abilities: Vec<_> = rows.iter().map(|row| row.ability).collect();
        Ok(Self {
            effects: rows.iter().map(|row| row.effect).collect(),
            metrics: rows.iter().map(|row| interned(format!("uses_{}", row.name))).collect(),
            rivals: rows.iter().map(rivals).collect(),
            thresholds: Thresholds::new(&abilities),
            abilities,
            bot_kit: mask(&|row| row.source == Source::Start),
            animal_kit: mask(&|row| row.source == Source::Animal),
            pickups,
            weapons: mask(&|row| row.ability.role.is_weapon()),
            far_reaching: mask(&|row| row.ability.max_range > SIGHT),
        })
    }

    /// A unit sees as far as anything in its `kit` reaches.
    #[inline]
    pub(super) fn sight(&self, kit: Mask) -> f32 {
        ability::rows(kit & self.far_reaching)
            .fold(SIGHT, |sight, row| sight.max(self.abilities[row].max_range))
    }

    /// The least and greatest range of a main ability, both 0 for none.
    #[inline]
    pub(super) fn range(&self, main: i8) -> [f32; 2] {
        self.abilities.get(main as usize).map_or([0.0; 2], |ability| [ability.min_range, ability.max_range])
    }

    /// The equipment that a bot would pick up: all whose slot is free, or holds something that it
    /// can no longer pay for.
    pub(super) fn wanted(&self, gear: Gear) -> Mask {
        let loaded = ability::rows(gear.kit & self.pickups)
            .filter(|&row| gear.resources.covers(self.abilities[row].cost));
        loaded.fold(self.pickups, |wanted, row| wanted & !self.rivals[row])
    }

    /// Puts the ability of `row` in its slot, and fills up what it runs on. Tells whether something
    /// had to go.
    pub(super) fn equip(&self, gear: &mut Gear, row: usize) -> bool {
        let (cost, Gear { kit, resources }) = (self.abilities[row].cost, *gear);
        let refill = |cost: u16, held: u16, full: u16| if cost > 0 { full } else { held };
        gear.resources = Resources::new(
            refill(cost.ammunition, resources.ammunition, FULL.ammunition),
            refill(cost.mana, resources.mana, FULL.mana),
            refill(cost.stamina, resources.stamina, FULL.stamina),
        );
        gear.kit = kit & !self.rivals[row] | 1 << row;
        kit & self.rivals[row] != 0
    }
}

/// The one copy of `name` that lives for good, as the name of a metric must.
fn interned(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(kept);
    kept
}
