//! Blows and healing: what each action does, which cancel each other, and who dies.

use super::{
    body::{Body, Part},
    room::BUILD_TICKS,
    zone::{Id, Zone},
};

pub(super) const MELEE_RANGE: u32 = 1;
pub(super) const FAR_RANGE: u32 = 3;

/// For each part and tick.
const ATTACK: u32 = 30;
const RANGED_ATTACK: u32 = 10;
const HEAL: u32 = 12;
const RANGED_HEAL: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Creep(Id),
    /// That of a room.
    Spawn(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    pub(super) target: Target,
    pub(super) damage: u32,
    pub(super) healing: u32,
}

/// A tower's damage: 600 within range 5, falling to 150 at 20.
pub(super) fn tower_damage(range: u32) -> u32 {
    600 - 30 * (range.clamp(5, 20) - 5)
}

/// The damage and the healing that `body` gives in one tick, with a victim and a patient at these
/// ranges. Healing cancels its melee attack, and ranged healing cancels both attacks.
pub(super) fn output(body: &Body, victim: Option<u32>, patient: Option<u32>) -> (u32, u32) {
    let power = |part, each, range: Option<u32>, reach| match range {
        Some(range) if range <= reach => body.power(part, each),
        _ => 0,
    };
    let ranged = power(Part::Ranged, RANGED_ATTACK, victim, FAR_RANGE);
    match (power(Part::Heal, HEAL, patient, MELEE_RANGE), power(Part::Heal, RANGED_HEAL, patient, FAR_RANGE))
    {
        (0, 0) => (power(Part::Attack, ATTACK, victim, MELEE_RANGE) + ranged, 0),
        (0, from_afar) => (0, from_afar),
        (close, _) => (ranged, close),
    }
}

impl Zone {
    /// Sums a tick's effects on each target, and only then judges who is dead.
    pub(super) fn strike(&mut self, effects: &mut [Effect]) {
        effects.sort_unstable_by_key(|effect| effect.target);
        for same in effects.chunk_by(|a, b| a.target == b.target) {
            let (damage, healing) =
                same.iter().fold((0, 0), |sum, one| (sum.0 + one.damage, sum.1 + one.healing));
            match same[0].target {
                Target::Creep(id) => self.wound(id, damage, healing),
                Target::Spawn(room) => self.batter(room, damage),
            }
        }
    }

    fn wound(&mut self, id: Id, damage: u32, healing: u32) {
        let creep = self.creep_mut(id);
        creep.body.endure(damage, healing);
        creep.refit();
        if creep.body.hits == 0 {
            self.tally.creeps_killed += 1;
            self.vacate(id);
        }
    }

    /// A colony falls with its spawn, and a base builds another.
    fn batter(&mut self, number: u8, damage: u32) {
        let room = &mut self.rooms[usize::from(number)];
        room.spawn_hits = u32::from(room.spawn_hits).saturating_sub(damage) as u16;
        if room.spawn_hits == 0 {
            self.tally.spawns_razed += 1;
            room.spawn_ready_at = self.now + BUILD_TICKS;
            self.ground.set_built(self.land.sites(number).spawn, false);
            if !room.is_base {
                self.give_up(number);
            }
        }
    }
}
