//! The ability table, as the rules read it.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use swarmbench_kernels::ability::{self, Ability, Mask, Resources, Role, Thresholds};

use super::ability_row::{Effect, FULL_RESOURCES, Row, Source};

/// How far every unit sees, in tiles.
pub(super) const SIGHT: f32 = 15.0;

/// What a unit holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gear {
    pub(super) kit: Mask,
    pub(super) resources: Resources,
}

/// The abilities by row, and masks of the rows that the rules ask about.
#[derive(Clone, Debug)]
pub(super) struct AbilityTable {
    pub(super) abilities: Vec<Ability>,
    pub(super) effects: Vec<Effect>,
    /// The name of each ability's metric: `uses_` and the ability's name.
    pub(super) metrics: Vec<&'static str>,
    /// For each ability, the pickups that use its slot, itself among them.
    slot_mates: Vec<Mask>,
    pub(super) thresholds: Thresholds,
    pub(super) bot_kit: Mask,
    pub(super) animal_kit: Mask,
    pub(super) pickups: Mask,
    /// The abilities of each role that the rules name.
    pub(super) melee: Mask,
    pub(super) ranged: Mask,
    pub(super) charges: Mask,
    /// The abilities that reach past [`SIGHT`].
    far_reaching: Mask,
}

impl AbilityTable {
    pub(super) fn new(rows: &[Row]) -> Self {
        let mask = |test: &dyn Fn(&Row) -> bool| {
            rows.iter().rev().fold(0, |mask, row| mask << 1 | Mask::from(test(row)))
        };
        let pickups = mask(&|row| row.source == Source::Pickup);
        let slot_mates = |own: &Row| {
            pickups & mask(&|row| row.name == own.name || (row.slot.is_some() && row.slot == own.slot))
        };
        let abilities: Vec<_> = rows.iter().map(|row| row.ability).collect();
        Self {
            effects: rows.iter().map(|row| row.effect).collect(),
            metrics: rows.iter().map(|row| interned(format!("uses_{}", row.name))).collect(),
            slot_mates: rows.iter().map(slot_mates).collect(),
            thresholds: Thresholds::new(&abilities),
            abilities,
            bot_kit: mask(&|row| row.source == Source::Start),
            animal_kit: mask(&|row| row.source == Source::Animal),
            pickups,
            melee: mask(&|row| row.ability.role == Role::Melee),
            ranged: mask(&|row| row.ability.role == Role::Ranged),
            charges: mask(&|row| row.ability.role == Role::Charge),
            far_reaching: mask(&|row| row.ability.max_range > SIGHT),
        }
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

    /// The equipment that a bot would pick up: each piece whose slot is free, or holds something
    /// that the bot can no longer pay for.
    pub(super) fn wanted(&self, gear: Gear) -> Mask {
        let loaded = ability::rows(gear.kit & self.pickups)
            .filter(|&row| gear.resources.covers(self.abilities[row].cost));
        loaded.fold(self.pickups, |wanted, row| wanted & !self.slot_mates[row])
    }

    /// Puts the ability of `row` in its slot, and refills the resources that it costs. Tells whether
    /// another ability had to leave the slot.
    pub(super) fn equip(&self, gear: &mut Gear, row: usize) -> bool {
        let cost = self.abilities[row].cost;
        let Gear { kit, resources } = *gear;
        let refill = |cost: u16, held: u16, full: u16| if cost > 0 { full } else { held };
        gear.resources = Resources::new(
            refill(cost.ammunition, resources.ammunition, FULL_RESOURCES.ammunition),
            refill(cost.mana, resources.mana, FULL_RESOURCES.mana),
            refill(cost.stamina, resources.stamina, FULL_RESOURCES.stamina),
        );
        gear.kit = kit & !self.slot_mates[row] | 1 << row;
        kit & self.slot_mates[row] != 0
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
