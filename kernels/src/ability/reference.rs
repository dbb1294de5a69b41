//! The definition: one struct for each unit, with a list of its abilities.

use rayon::prelude::*;
use swarmbench_engine::{Split, job};

use super::{Ability, Decision, Held, Role, Unit};

/// The fewest units worth a job: about 40 µs of work.
const SPLIT: Split = Split::at_least(2048);

/// The decision of each of `units`.
///
/// # Panics
///
/// If the lengths differ, or as [`decide`].
pub fn reference(table: &[Ability], units: &[Unit], decisions: &mut [Decision]) {
    assert_eq!(units.len(), decisions.len(), "each unit has one decision");
    let length = SPLIT.length(units.len());
    decisions.par_chunks_mut(length).zip(units.par_chunks(length)).for_each(|(decisions, units)| {
        job(|| {
            for (decision, unit) in decisions.iter_mut().zip(units) {
                *decision = decide(table, unit);
            }
        });
    });
}

/// The decision of one unit.
///
/// # Panics
///
/// If it holds an ability that is not in `table`.
#[inline]
pub fn decide(table: &[Ability], unit: &Unit) -> Decision {
    if unit.distance < 0.0 {
        return Decision::NONE;
    }
    let ability = |held: &Held| &table[usize::from(held.row)];
    let is_loaded = |held: &Held| unit.resources.covers(ability(held).cost);
    let is_usable = |held: &Held| {
        let ability = ability(held);
        held.cooldown == 0
            && ability.reaches(unit.distance)
            && unit.facing >= ability.min_facing
            && is_loaded(held)
    };

    let melee = || unit.abilities.iter().find(|held| ability(held).role == Role::Melee);
    let ranged = || unit.abilities.iter().find(|held| ability(held).role == Role::Ranged && is_loaded(held));
    let main =
        if unit.temperament.prefers_range() { ranged().or_else(melee) } else { melee().or_else(ranged) };

    let is_closing_in = main.is_none_or(|main| unit.distance > ability(main).max_range);
    let mut usable = unit
        .abilities
        .iter()
        .filter(|held| is_usable(held) && (is_closing_in || ability(held).role != Role::Charge));
    let fire = if unit.temperament.is_elite() {
        usable.fold(0, |mask, held| mask | 1 << held.row)
    } else {
        let is_hand_to_hand =
            main.map(ability).is_some_and(|main| main.role == Role::Melee && main.reaches(unit.distance));
        let other = || usable.find(|held| !(is_hand_to_hand && ability(held).role == Role::Ranged));
        main.filter(|main| is_usable(main)).or_else(other).map_or(0, |held| 1 << held.row)
    };
    Decision::new(main.map_or(-1, |main| main.row as i8), fire)
}
