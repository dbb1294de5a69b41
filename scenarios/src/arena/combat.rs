//! Firing, being hit and being destroyed.

use swarmbench_kernels::ability::{self, Decision, Resources, Temperament};

use super::{
    ability_table::Gear,
    body::Body,
    context::{Context, Stream},
    counters::{Counts, PARTS_PER_TILE, UnitKind},
    items::Item,
    unit::UnitStorage,
};

/// The least ticks for which a destroyed unit is away. The unit comes back at its next turn to look.
const RESPAWN_TICKS: u16 = 90;

/// A unit that has decided to fire.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shooter {
    pub(super) id: usize,
    pub(super) is_animal: bool,
    pub(super) temperament: Temperament,
    pub(super) target: u32,
    pub(super) distance: f32,
}

/// All that one unit does to its target in one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) target: u32,
    pub(super) damage: u16,
    pub(super) stun: u16,
    pub(super) by: UnitKind,
}

/// What comes of firing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Volley {
    pub(super) hit: Hit,
    /// The shooter's new [`Body::busy`], [`Body::boost`] and resources.
    pub(super) busy: u16,
    pub(super) boost: u16,
    pub(super) resources: Resources,
}

impl Shooter {
    /// Uses the abilities of `decision` in the order of the table, as far as `resources` go, and gives
    /// `cool` the row and the cooldown of each.
    #[inline(always)]
    pub(super) fn fire(
        self,
        decision: Decision,
        resources: Resources,
        context: &Context,
        counts: &mut Counts,
        mut cool: impl FnMut(usize, u16),
    ) -> Volley {
        let is_elite = self.temperament.is_elite();
        let by = match (self.is_animal, is_elite) {
            (true, _) => UnitKind::Animal,
            (false, true) => UnitKind::Elite,
            (false, false) => UnitKind::Ordinary,
        };
        let delay =
            context.random(Stream::Delay, self.id).below(context.parameters.reaction_delay + 1) as u16;
        let delay = if is_elite { 0 } else { delay };
        let hit = Hit { target: self.target, damage: 0, stun: 0, by };
        let mut volley = Volley { hit, busy: 0, boost: 0, resources };
        for row in ability::rows(decision.fire) {
            let Some(left) = volley.resources.less(context.ability_table.abilities[row].cost) else {
                continue;
            };
            let effect = context.ability_table.effects[row];
            cool(
                row,
                effect.cooldown.max(effect.duration) + if row as i8 == decision.main { delay } else { 0 },
            );
            volley.resources = left;
            volley.hit.damage = volley.hit.damage.saturating_add(effect.damage);
            volley.hit.stun = volley.hit.stun.max(effect.stun);
            volley.busy = volley.busy.max(effect.duration);
            volley.boost = volley.boost.max(effect.boost);
            counts.uses[row] += 1;
        }
        let preference = usize::from(self.temperament.prefers_range());
        let weight = u64::from(!self.is_animal);
        counts.volleys[preference] += weight;
        counts.volley_distance[preference] += weight * u64::from((self.distance * PARTS_PER_TILE) as u32);
        volley
    }
}

impl Hit {
    /// Lands on a target with this `health` and `stun`, and tells whether this hit is the one that kills.
    #[inline(always)]
    pub(super) fn land(self, health: &mut u16, stun: &mut u16, counts: &mut Counts) -> bool {
        if *health == 0 {
            return false;
        }
        *health = health.saturating_sub(self.damage);
        *stun = self.stun.max(*stun);
        counts.stuns += u64::from(self.stun > 0);
        counts.kills[self.by as usize] += u64::from(*health == 0);
        *health == 0
    }
}

/// Takes a unit out of the world. What it had picked up becomes its `drop`, in place of its last drop.
pub(super) fn destroy(unit: &mut impl UnitStorage, drop: &mut Item, context: &Context, counts: &mut Counts) {
    let kit = unit.gear().kit & context.ability_table.pickups;
    if kit != 0 {
        counts.scrapped += u64::from(drop.kit.count_ones());
        *drop = Item { position: unit.body().position, kit, since: context.tick };
    }
    unit.set_body(Body { stun: RESPAWN_TICKS, ..Body::ABSENT });
    unit.set_gear(Gear { kit: 0, resources: Resources::default() });
}
