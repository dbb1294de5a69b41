//! An ability table by column: for each number of a unit, the values at which it matters.

use arrayvec::ArrayVec;

use super::{Ability, MOST_ABILITIES, Mask, Role};

/// A value, and the abilities that ask for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threshold<T> {
    pub(super) value: T,
    pub(super) abilities: Mask,
}

/// The distinct values of one column of the table.
type Steps<T> = ArrayVec<Threshold<T>, MOST_ABILITIES>;

/// A table as [`tuned`](super::tuned) reads it. Abilities that ask for the same value share one
/// comparison, and a demand that every unit meets gets none.
#[derive(Clone, Debug)]
pub struct Thresholds {
    pub(super) min_range: Steps<f32>,
    pub(super) max_range: Steps<f32>,
    pub(super) min_facing: Steps<f32>,
    pub(super) ammunition: Steps<u16>,
    pub(super) mana: Steps<u16>,
    pub(super) stamina: Steps<u16>,
    pub(super) melee: Mask,
    pub(super) ranged: Mask,
    pub(super) charges: Mask,
    pub(super) all: Mask,
}

impl Thresholds {
    /// Prepares `table`. A game does so once, and keeps the result.
    ///
    /// # Panics
    ///
    /// If `table` has more than [`MOST_ABILITIES`] rows.
    pub fn new(table: &[Ability]) -> Self {
        assert!(table.len() <= MOST_ABILITIES, "a table has at most {MOST_ABILITIES} abilities");
        let mask = |test: &dyn Fn(Role) -> bool| {
            table.iter().rev().fold(0, |mask, ability| mask << 1 | Mask::from(test(ability.role)))
        };
        let cost =
            |of: fn(&Ability) -> u16| steps(table, |ability| Some(of(ability)).filter(|&cost| cost > 0));
        Self {
            min_range: steps(table, |ability| Some(ability.min_range).filter(|&range| range > 0.0)),
            max_range: steps(table, |ability| Some(ability.max_range)),
            min_facing: steps(table, |ability| Some(ability.min_facing)),
            ammunition: cost(|ability| ability.cost.ammunition),
            mana: cost(|ability| ability.cost.mana),
            stamina: cost(|ability| ability.cost.stamina),
            melee: mask(&|role| role == Role::Melee),
            ranged: mask(&|role| role == Role::Ranged),
            charges: mask(&|role| role == Role::Charge),
            all: mask(&|_| true),
        }
    }
}

fn steps<T: PartialEq>(table: &[Ability], demand: impl Fn(&Ability) -> Option<T>) -> Steps<T> {
    let mut steps = Steps::new();
    for (row, ability) in table.iter().enumerate() {
        let Some(value) = demand(ability) else { continue };
        match steps.iter_mut().find(|step| step.value == value) {
            Some(step) => step.abilities |= 1 << row,
            None => steps.push(Threshold { value, abilities: 1 << row }),
        }
    }
    steps
}
