//! A unit as one struct with nothing on the heap.

use glam::Vec2;
use swarmbench_kernels::ability::{self, Decision, Held, MOST_ABILITIES, Mask, Temperament};

use crate::arena::{
    ability_table::{AbilityTable, Gear},
    body::{self, Aim, Body, GONE},
    combat::{Hit, Shooter},
    context::Context,
    counters::Counts,
    unit::{Unit, UnitStorage},
};

#[derive(Debug)]
pub(super) struct Fighter {
    pub(super) body: Body,
    pub(super) gear: Gear,
    temperament: Temperament,
    is_animal: bool,
    /// By row of the ability table. The cooldown of an ability that the unit lacks means nothing.
    cooldowns: [u16; MOST_ABILITIES],
}

impl Fighter {
    pub(super) fn new(unit: &Unit, is_animal: bool) -> Self {
        let mut cooldowns = [0; MOST_ABILITIES];
        unit.ability_state.abilities.iter().for_each(|held| cooldowns[usize::from(held.row)] = held.cooldown);
        Self {
            body: unit.body,
            gear: unit.gear(),
            temperament: unit.ability_state.temperament,
            is_animal,
            cooldowns,
        }
    }

    pub(super) fn to_unit(&self) -> Unit {
        let list =
            ability::rows(self.gear.kit).map(|row| Held::new(row as u8, self.cooldowns[row])).collect();
        Unit {
            body: self.body,
            ability_state: ability::Unit::new(self.temperament, self.gear.resources, list),
        }
    }

    /// Counts down, aims, fires and moves, given where all units are `seen`.
    #[inline]
    pub(super) fn act(
        &mut self,
        id: usize,
        seen: &[Vec2],
        context: &Context,
        hits: &mut Vec<Hit>,
        counts: &mut Counts,
    ) {
        self.gear.resources.stamina = body::rested(self.gear.resources.stamina, context.tick);
        self.cooldowns.iter_mut().for_each(|ticks| *ticks = ticks.saturating_sub(1));
        if !self.body.is_alive() {
            self.body.stun = self.body.stun.saturating_sub(1);
            return;
        }
        let aim = self.body.aim(seen.get(self.body.target as usize).copied().unwrap_or(GONE));
        if self.body.is_deciding() {
            let decision = self.decide(aim, &context.ability_table);
            self.body.main = decision.main;
            if decision.fire != 0 {
                let Self { is_animal, temperament, .. } = *self;
                let shooter =
                    Shooter { id, is_animal, temperament, target: self.body.target, distance: aim.distance };
                let cool = |row: usize, ticks| self.cooldowns[row] = ticks;
                let volley = shooter.fire(decision, self.gear.resources, context, counts, cool);
                self.body.busy = volley.busy;
                self.body.boost = volley.boost;
                self.gear.resources = volley.resources;
                hits.push(volley.hit);
            }
        }
        let range = context.ability_table.range(self.body.main);
        counts.engaged += u64::from(!self.is_animal & self.body.is_engaged(aim, range));
        self.body.steer(aim, range, self.is_animal, context.layout.walls);
    }

    /// The rules of the `ability` kernel, in one pass over what the unit holds.
    #[inline]
    fn decide(&self, aim: Aim, table: &AbilityTable) -> Decision {
        let Gear { kit, resources } = self.gear;
        let mut loaded: Mask = 0;
        let mut usable: Mask = 0;
        for row in ability::rows(kit) {
            let ability = &table.abilities[row];
            let is_loaded = resources.covers(ability.cost);
            let is_aimed = (ability.min_range <= aim.distance)
                & (aim.distance <= ability.max_range)
                & (aim.facing >= ability.min_facing);
            loaded |= Mask::from(is_loaded) << row;
            usable |= Mask::from(is_loaded & is_aimed & (self.cooldowns[row] == 0)) << row;
        }
        let first = |mask: Mask| mask & mask.wrapping_neg();
        let melee = kit & table.melee;
        let ranged = loaded & table.ranged;
        let shoots = (self.temperament.prefers_range() & (ranged != 0)) | (melee == 0);
        let main = first(if shoots { ranged } else { melee });
        let main_row = if main == 0 { -1 } else { main.trailing_zeros() as i8 };
        if usable == 0 {
            return Decision::new(main_row, 0);
        }

        let [min, max] = table.range(main_row);
        if main != 0 && aim.distance <= max {
            usable &= !table.charges;
        }
        let is_hand_to_hand = main & melee != 0 && (min..=max).contains(&aim.distance);
        let fire = if self.temperament.is_elite() {
            usable
        } else if usable & main != 0 {
            main
        } else if is_hand_to_hand {
            first(usable & !table.ranged)
        } else {
            first(usable)
        };
        Decision::new(main_row, fire)
    }
}

impl UnitStorage for Fighter {
    fn body(&self) -> Body {
        self.body
    }

    fn set_body(&mut self, body: Body) {
        self.body = body;
    }

    fn gear(&self) -> Gear {
        self.gear
    }

    fn set_gear(&mut self, gear: Gear) {
        ability::rows(gear.kit & !self.gear.kit).for_each(|row| self.cooldowns[row] = 0);
        self.gear = gear;
    }
}
