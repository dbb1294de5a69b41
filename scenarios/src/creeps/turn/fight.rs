//! Whom fighters and towers pick, and when a room calls on safe mode.

use std::cmp::Reverse;

use super::Turn;
use crate::creeps::{
    body::Part,
    combat::{self, Effect, FAR_RANGE, MELEE_RANGE, Output, Target},
    creep::{Goal, State},
    intents::Intent,
    room::SPAWN_HITS,
    roster::Entry,
    storage::Creeps,
    tile::Tile,
    zone::Id,
};

/// A creep, and its range from another creep or a tower. The least is the nearest, ties to the lowest id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct InRange {
    range: u32,
    id: Id,
}

/// What a creep attacks, and its range.
#[derive(Clone, Copy)]
struct Victim {
    range: u32,
    target: Target,
}

impl<C: Creeps> Turn<'_, C> {
    pub(super) fn run_room(&mut self, number: u8) {
        let zone = &*self.zone;
        let room = self.zone.room(number);
        if zone.parameters.safe_mode
            && (1..SPAWN_HITS).contains(&room.spawn_hits)
            && zone.threats(self.player, number).next().is_some()
        {
            self.intents.others.push(Intent::SafeMode(number));
        }
    }

    pub(super) fn run_tower(&mut self, room: u8) {
        let tower = self.zone.land.sites(room).tower;
        if let Some(InRange { range, id }) = self.nearest(tower, self.zone.threats(self.player, room)) {
            let damage = combat::tower_damage(range);
            self.intents.effects.push(Effect { target: Target::Creep(id), damage, healing: 0 });
        }
    }

    /// The nearest of some creeps.
    fn nearest(&self, from: Tile, creeps: impl Iterator<Item = Id>) -> Option<InRange> {
        creeps.map(|id| InRange { range: from.range(self.zone.tile_of(id)), id }).min()
    }

    /// The creeps in the room of `id` that it would attack. A raider attacks all others, and a guard
    /// attacks raiders.
    fn foes(&self, id: Id) -> impl Iterator<Item = &Entry> {
        let creep = self.zone.creep(id);
        let player = self.player;
        let is_raider = creep.role.raids();
        let room = creep.tile.room();
        let roster = if is_raider { self.zone.roster(room) } else { self.zone.roster_if_raided(room) };
        roster.iter().filter(move |other| other.player != player && (is_raider || other.role.raids()))
    }

    /// Attacks and heals, and says whether a foe keeps the creep from its work.
    pub(super) fn fight(&mut self, id: Id) -> bool {
        let zone = &*self.zone;
        let creep = self.zone.creep(id);
        let may_act = !zone.room(creep.tile.room()).bars(self.player, zone.now);
        let is_at_peace = !creep.role.raids() && creep.body.wounds() == 0 && self.foes(id).next().is_none();
        if may_act && !is_at_peace {
            self.attack_and_heal(id);
            if self.chase(id) {
                return true;
            }
        }
        if self.zone.creep(id).state == State::Chasing {
            self.zone.set_state(id, State::Idle);
        }
        false
    }

    fn attack_and_heal(&mut self, id: Id) {
        let zone = &*self.zone;
        let creep = self.zone.creep(id);
        let room = creep.tile.room();
        let reach = if creep.body.has(Part::Ranged) { FAR_RANGE } else { MELEE_RANGE };
        let foe = self.nearest(creep.tile, self.foes(id).map(|foe| foe.id)).filter(|foe| foe.range <= reach);
        let spawn = || {
            let is_hostile = zone.room(room).spawn_hits > 0 && zone.room(room).is_foreign_to(self.player);
            (creep.role.raids() && is_hostile).then(|| Victim {
                range: creep.tile.range(zone.land.sites(room).spawn),
                target: Target::Spawn(room),
            })
        };
        let victim = foe.map(|foe| Victim { range: foe.range, target: Target::Creep(foe.id) }).or_else(spawn);
        let patient = creep.body.has(Part::Heal).then(|| self.patient(id)).flatten();
        let Output { damage, healing } = combat::output(
            &creep.body,
            victim.map(|victim| victim.range),
            patient.map(|patient| patient.range),
        );
        let attack =
            victim.filter(|_| damage > 0).map(|victim| Effect { target: victim.target, damage, healing: 0 });
        let heal = patient.map(|patient| Effect { target: Target::Creep(patient.id), damage: 0, healing });
        self.intents.effects.extend(attack.into_iter().chain(heal));
    }

    /// The healer itself if it is hurt, or else the worst hurt friend in reach.
    fn patient(&self, id: Id) -> Option<InRange> {
        let from = self.zone.creep(id).tile;
        let friends = self.zone.roster(from.room()).iter().filter(|other| other.player == self.player);
        let wounds = |friend: &InRange| self.zone.creep(friend.id).body.wounds();
        let friends =
            friends.map(|friend| InRange { range: from.range(self.zone.tile_of(friend.id)), id: friend.id });
        let hurt = friends.filter(|friend| friend.range <= FAR_RANGE && wounds(friend) > 0);
        hurt.min_by_key(|friend| (friend.id != id, Reverse(wounds(friend)), friend.id))
    }

    /// Makes a creep close with the nearest fighter among its foes, if it has a weapon and can get there.
    fn chase(&mut self, id: Id) -> bool {
        let zone = &*self.zone;
        let creep = self.zone.creep(id);
        let range = match (creep.body.working(Part::Attack), creep.body.working(Part::Ranged)) {
            (0, 0) => return false,
            (0, _) => FAR_RANGE,
            _ => MELEE_RANGE,
        };
        let is_reachable = |&foe: &Id| zone.land.region(zone.tile_of(foe)) == zone.land.region(creep.tile);
        let fighters = self.foes(id).filter(|foe| foe.role.fights()).map(|foe| foe.id).filter(is_reachable);
        let Some(InRange { range: distance, id: foe }) = self.nearest(creep.tile, fighters) else {
            return false;
        };
        let goal = Goal { tile: zone.tile_of(foe), range };
        let is_pausing = creep.state == State::Idle && zone.now < creep.thinks_at;
        // The path holds while the foe has moved little, for how far away it is.
        let is_on_track = creep.state == State::Chasing
            && !creep.path.is_spent()
            && goal.tile.range(creep.goal.tile) <= distance / 3;
        if distance <= range {
            self.zone.set_state(id, State::Idle);
        } else if !is_pausing && !is_on_track {
            self.zone.set_state(id, State::Chasing);
            self.zone.creep_mut(id).goal = goal;
        }
        true
    }
}
