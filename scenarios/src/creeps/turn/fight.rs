//! Whom fighters and towers pick, and when a room calls on safe mode.

use std::cmp::Reverse;

use super::Turn;
use crate::creeps::{
    body::Part,
    combat::{self, Effect, FAR_RANGE, MELEE_RANGE, Target},
    creep::{Goal, State},
    deeds::Deed,
    room::SPAWN_HITS,
    tile::Tile,
    zone::{Entry, Id},
};

impl Turn<'_> {
    pub(super) fn run_room(&mut self, number: u8) {
        let (zone, room) = (&*self.zone, self.zone.room(number));
        if zone.rules.safe_mode
            && (1..SPAWN_HITS).contains(&room.spawn_hits)
            && zone.threats(self.player, number).next().is_some()
        {
            self.intents.deeds.push(Deed::SafeMode(number));
        }
    }

    pub(super) fn run_tower(&mut self, room: u8) {
        let tower = self.zone.land.sites(room).tower;
        if let Some((range, id)) = self.nearest(tower, self.zone.threats(self.player, room)) {
            let damage = combat::tower_damage(range);
            self.intents.effects.push(Effect { target: Target::Creep(id), damage, healing: 0 });
        }
    }

    /// The range and the id of the nearest of some creeps, ties to the lowest id.
    fn nearest(&self, from: Tile, creeps: impl Iterator<Item = Id>) -> Option<(u32, Id)> {
        creeps.map(|id| (from.range(self.zone.creep(id).tile), id)).min()
    }

    /// The creeps in the room of `id` that it would attack. A raider attacks all, and a guard raiders.
    fn foes(&self, id: Id) -> impl Iterator<Item = &Entry> {
        let (creep, player) = (self.zone.creep(id), self.player);
        let is_raider = creep.role.raids();
        let roster = self.zone.roster(creep.tile.room());
        roster.iter().filter(move |other| other.player != player && (is_raider || other.role.raids()))
    }

    /// Attacks and heals, and says whether a foe keeps the creep from its work.
    pub(super) fn fight(&mut self, id: Id) -> bool {
        let (zone, creep) = (&*self.zone, self.zone.creep(id));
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
        let (zone, creep) = (&*self.zone, self.zone.creep(id));
        let (room, reach) =
            (creep.tile.room(), if creep.body.has(Part::Ranged) { FAR_RANGE } else { MELEE_RANGE });
        let foe =
            self.nearest(creep.tile, self.foes(id).map(|foe| foe.id)).filter(|&(range, _)| range <= reach);
        let spawn = || {
            let is_hostile = zone.room(room).spawn_hits > 0 && zone.room(room).is_foreign_to(self.player);
            (creep.role.raids() && is_hostile)
                .then(|| (creep.tile.range(zone.land.sites(room).spawn), Target::Spawn(room)))
        };
        let victim = foe.map(|(range, foe)| (range, Target::Creep(foe))).or_else(spawn);
        let patient = creep.body.has(Part::Heal).then(|| self.patient(id)).flatten();
        let (damage, healing) = combat::output(&creep.body, victim.map(|v| v.0), patient.map(|p| p.0));
        let blow = victim.filter(|_| damage > 0).map(|(_, target)| Effect { target, damage, healing: 0 });
        let cure = patient.map(|(_, id)| Effect { target: Target::Creep(id), damage: 0, healing });
        self.intents.effects.extend(blow.into_iter().chain(cure));
    }

    /// The healer itself if it is hurt, or else the worst hurt friend in reach, with its range.
    fn patient(&self, id: Id) -> Option<(u32, Id)> {
        let from = self.zone.creep(id).tile;
        let friends = self.zone.roster(from.room()).iter().filter(|other| other.player == self.player);
        let hurt =
            friends.map(|friend| (friend.id, self.zone.creep(friend.id))).filter_map(|(other, friend)| {
                let (wounds, range) = (friend.body.wounds(), from.range(friend.tile));
                (wounds > 0 && range <= FAR_RANGE).then_some((other != id, Reverse(wounds), other, range))
            });
        hurt.min().map(|(_, _, other, range)| (range, other))
    }

    /// Closes with the nearest fighter among its foes, if it has a weapon and can get there.
    fn chase(&mut self, id: Id) -> bool {
        let (zone, creep) = (&*self.zone, self.zone.creep(id));
        let range = match (creep.body.working(Part::Attack), creep.body.working(Part::Ranged)) {
            (0, 0) => return false,
            (0, _) => FAR_RANGE,
            _ => MELEE_RANGE,
        };
        let is_reachable = |&foe: &Id| zone.land.region(zone.creep(foe).tile) == zone.land.region(creep.tile);
        let fighters = self.foes(id).filter(|foe| foe.role.fights()).map(|foe| foe.id).filter(is_reachable);
        let Some((distance, foe)) = self.nearest(creep.tile, fighters) else { return false };
        let goal = Goal { tile: zone.creep(foe).tile, range };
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
