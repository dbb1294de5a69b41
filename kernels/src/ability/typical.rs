//! One flat struct for each unit, with a bit for each ability, and one loop over those that it holds.

use rayon::prelude::*;
use swarmbench_engine::{Split, job};

use super::{Ability, Decision, Mask, Role, Row, rows};

/// The fewest units worth a job: about 40 µs of work.
const SPLIT: Split = Split::at_least(1 << 12);

/// The decision of each of `units`, with scalar code.
///
/// # Panics
///
/// If the lengths differ, or a unit holds an ability that is not in `table`.
pub fn typical(table: &[Ability], units: &[Row], decisions: &mut [Decision]) {
    assert_eq!(units.len(), decisions.len(), "each unit has one decision");
    let with_role = |role: Role| {
        table.iter().rev().fold(0, |mask: Mask, ability| mask << 1 | Mask::from(ability.role == role))
    };
    let roles = Roles {
        melee: with_role(Role::Melee),
        ranged: with_role(Role::Ranged),
        charges: with_role(Role::Charge),
    };
    let length = SPLIT.length(units.len());
    decisions.par_chunks_mut(length).zip(units.par_chunks(length)).for_each(|(decisions, units)| {
        job(|| {
            for (decision, unit) in decisions.iter_mut().zip(units) {
                *decision = decide(table, roles, unit);
            }
        });
    });
}

/// The abilities of each role.
#[derive(Clone, Copy)]
struct Roles {
    melee: Mask,
    ranged: Mask,
    charges: Mask,
}

#[inline]
fn decide(table: &[Ability], roles: Roles, unit: &Row) -> Decision {
    if unit.distance < 0.0 {
        return Decision::NONE;
    }
    let mut loaded = 0;
    let mut usable = 0;
    // The tests go either way at random, so they do not branch.
    for row in rows(unit.equipment) {
        let Ability { cost, min_range, max_range, min_facing, .. } = &table[row];
        let is_paid =
            (unit.ammunition >= cost.ammunition) & (unit.mana >= cost.mana) & (unit.stamina >= cost.stamina);
        let is_aimed =
            (unit.distance >= *min_range) & (unit.distance <= *max_range) & (unit.facing >= *min_facing);
        loaded |= Mask::from(is_paid) << row;
        usable |= Mask::from(is_paid & is_aimed) << row;
    }
    usable &= !unit.cooling;

    let melee = unit.equipment & roles.melee;
    let ranged = loaded & roles.ranged;
    let shoots = melee == 0 || (unit.temperament.prefers_range() && ranged != 0);
    let main = rows(if shoots { ranged } else { melee }).next();
    if let Some(main) = main {
        if unit.distance <= table[main].max_range {
            usable &= !roles.charges;
        }
        if !unit.temperament.is_elite() {
            if usable & 1 << main != 0 {
                usable = 1 << main;
            } else if !shoots && table[main].reaches(unit.distance) {
                usable &= !roles.ranged;
            }
        }
    }
    let fire = if unit.temperament.is_elite() { usable } else { usable & usable.wrapping_neg() };
    Decision::new(main.map_or(-1, |main| main as i8), fire)
}
