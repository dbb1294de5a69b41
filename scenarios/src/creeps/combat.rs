//! Attacks and healing: what each action does, which actions cancel each other, and who dies.

use super::{
    body::{Body, Part},
    room::BUILD_TICKS,
    storage::Creeps,
    zone::{Id, Zone},
};

pub(super) const MELEE_RANGE: u32 = 1;
pub(super) const FAR_RANGE: u32 = 3;

/// The damage or healing of each part in a tick.
const ATTACK: u32 = 30;
const RANGED_ATTACK: u32 = 10;
const HEAL: u32 = 12;
const RANGED_HEAL: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Creep(Id),
    /// The spawn of this room.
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

/// The damage and the healing that one creep gives in one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Output {
    pub(super) damage: u32,
    pub(super) healing: u32,
}

/// The output of `body`, with a victim and a patient at these ranges. Healing cancels the melee
/// attack, and ranged healing cancels both attacks.
pub(super) fn output(body: &Body, victim: Option<u32>, patient: Option<u32>) -> Output {
    let power = |part, each, range: Option<u32>, reach| match range {
        Some(range) if range <= reach => body.power(part, each),
        _ => 0,
    };
    let ranged = power(Part::Ranged, RANGED_ATTACK, victim, FAR_RANGE);
    let healing = power(Part::Heal, HEAL, patient, MELEE_RANGE);
    let ranged_healing = power(Part::Heal, RANGED_HEAL, patient, FAR_RANGE);
    if healing > 0 {
        Output { damage: ranged, healing }
    } else if ranged_healing > 0 {
        Output { damage: 0, healing: ranged_healing }
    } else {
        Output { damage: power(Part::Attack, ATTACK, victim, MELEE_RANGE) + ranged, healing: 0 }
    }
}

impl<C: Creeps> Zone<C> {
    /// Sums a tick's effects on each target, and only then judges who is dead.
    pub(super) fn strike(&mut self, effects: &mut [Effect]) {
        effects.sort_unstable_by_key(|effect| effect.target);
        for same in effects.chunk_by(|a, b| a.target == b.target) {
            let damage = same.iter().map(|effect| effect.damage).sum();
            let healing = same.iter().map(|effect| effect.healing).sum();
            match same[0].target {
                Target::Creep(id) => self.wound(id, damage, healing),
                Target::Spawn(room) => self.damage_spawn(room, damage),
            }
        }
    }

    fn wound(&mut self, id: Id, damage: u32, healing: u32) {
        let creep = self.creep_mut(id);
        creep.body.take_damage(damage, healing);
        creep.update_movement();
        if creep.body.hits == 0 {
            self.counters.creeps_killed += 1;
            self.vacate(id);
        }
    }

    /// A colony falls with its spawn, and a base builds another spawn.
    fn damage_spawn(&mut self, number: u8, damage: u32) {
        let room = &mut self.rooms[usize::from(number)];
        room.spawn_hits = u32::from(room.spawn_hits).saturating_sub(damage) as u16;
        if room.spawn_hits == 0 {
            self.counters.spawns_razed += 1;
            room.spawn_ready_at = self.now + BUILD_TICKS;
            self.ground.set_built(self.land.sites(number).spawn, false);
            if !room.is_base {
                self.give_up(number);
            }
        }
    }
}
