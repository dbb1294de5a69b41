//! One shard's part of a sector: rooms, the players in them, and their creeps.

use std::{ops::Range, sync::Arc};

use swarmbench_engine::Random;

use super::{
    cache::PathCache,
    counters::Counters,
    cpu::Bucket,
    creep::{Assignment, Creep, Role, State},
    ground::Ground,
    land::Land,
    parameters::Parameters,
    path::Path,
    room::Room,
    roster::{Entry, Roster},
    storage::Creeps,
    tile::Tile,
};

/// The number of a creep's slot in its zone.
pub(super) type Id = u16;

/// The ticks for which a claimer's slot stays vacant, so that players do not claim without pause.
const CLAIMER_PAUSE_TICKS: u32 = 600;

/// A player, as far as one shard knows them.
#[derive(Clone, Debug, Hash)]
pub(super) struct Player {
    pub(super) creep_slots: Range<Id>,
    /// Whether this is the player's home shard. Elsewhere a player has a slot for a claimer and one for
    /// a guard.
    pub(super) is_home: bool,
    /// The set of rooms that the player owns.
    pub(super) owned: u128,
    /// The set of rooms that the player's claimer has found to be another's.
    pub(super) known_taken: u128,
    pub(super) bucket: Bucket,
    pub(super) cache: PathCache,
    /// When the player's safe mode ends. Only one of their rooms can be in safe mode at a time.
    pub(super) safe_until: u32,
    /// For a raider, the base of their squad.
    pub(super) raids_from: Option<u8>,
    pub(super) raid: Option<Raid>,
    pub(super) leaving: Option<Traveller>,
    pub(super) arriving: Option<Traveller>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Raid {
    pub(super) room: u8,
    pub(super) called_off_at: u32,
}

/// A claimer between two shards.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Traveller {
    pub(super) portal: u8,
    pub(super) ticks_to_live: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Zone<C = Vec<Creep>> {
    pub(super) parameters: Parameters,
    pub(super) land: Arc<Land>,
    pub(super) seed: u64,
    /// The ticks that this shard has finished.
    pub(super) now: u32,
    /// Whether this shard ends a tick within the world's next tick.
    pub(super) is_due: bool,
    pub(super) ground: Ground,
    pub(super) rooms: Vec<Room>,
    pub(super) rosters: Vec<Roster>,
    /// The rooms that have a portal.
    pub(super) portals: Vec<u8>,
    pub(super) players: Vec<Player>,
    pub(super) creeps: C,
    /// The creeps that were on a trip when the zone's last tick ended.
    pub(super) on_trip: u32,
    pub(super) counters: Counters,
}

impl<C: Creeps> Zone<C> {
    pub(super) fn creep(&self, id: Id) -> &Creep {
        self.creeps.get(id)
    }

    pub(super) fn creep_mut(&mut self, id: Id) -> &mut Creep {
        self.creeps.get_mut(id)
    }

    pub(super) fn tile_of(&self, id: Id) -> Tile {
        self.creeps.tile(id)
    }

    pub(super) fn room(&self, room: u8) -> &Room {
        &self.rooms[usize::from(room)]
    }

    pub(super) fn roster(&self, room: u8) -> &[Entry] {
        self.rosters[usize::from(room)].entries()
    }

    /// The roster of `room`, or nothing if no raider is on it.
    pub(super) fn roster_if_raided(&self, room: u8) -> &[Entry] {
        if self.rosters[usize::from(room)].has_raiders() { self.roster(room) } else { &[] }
    }

    pub(super) fn random(&self, id: Id) -> Random {
        Random::new(self.seed, id.into(), self.now.into())
    }

    /// The room, if `player` can see it: they own it or have a creep in it.
    pub(super) fn look(&self, player: u8, room: u8) -> Option<&Room> {
        let has_unit = || self.roster(room).iter().any(|entry| entry.player == player);
        Some(self.room(room)).filter(|room| room.owner == Some(player) || has_unit())
    }

    /// The raiders in `room` that are not `player`'s.
    pub(super) fn threats(&self, player: u8, room: u8) -> impl Iterator<Item = Id> {
        self.roster_if_raided(room)
            .iter()
            .filter(move |entry| entry.role.raids() && entry.player != player)
            .map(|entry| entry.id)
    }

    pub(super) fn is_occupied(&self, tile: Tile) -> bool {
        self.roster(tile.room()).iter().any(|entry| self.tile_of(entry.id) == tile)
    }

    /// The fatigue for each loaded part that enters `tile`, unless it is closed to `player`.
    #[inline]
    pub(super) fn move_cost(&self, tile: Tile, player: u8) -> Option<u8> {
        self.ground.move_cost(tile, || self.room(tile.room()).owner == Some(player))
    }

    /// Fills the vacant slot `id` with a new creep.
    pub(super) fn enter(&mut self, id: Id, tile: Tile, ticks_to_live: u32) {
        let &Creep { player, role, base, source_room, .. } = self.creep(id);
        let until = self.now + ticks_to_live;
        let body = role.body(self.parameters.raid_boost);
        *self.creep_mut(id) = Creep {
            tile,
            until,
            body,
            state: State::Idle,
            ..Creep::vacant(player, Assignment { role, base, source_room })
        };
        self.creep_mut(id).update_movement();
        self.rosters[usize::from(tile.room())].add(Entry { id, player, role });
    }

    /// Takes the living creep `id` out of the zone.
    pub(super) fn vacate(&mut self, id: Id) {
        self.set_state(id, State::Vacant);
        let room = self.creep(id).tile.room();
        self.rosters[usize::from(room)].remove(id);
        let now = self.now;
        let creep = self.creep_mut(id);
        creep.until =
            now + if matches!(creep.role, Role::Claimer | Role::Envoy) { CLAIMER_PAUSE_TICKS } else { 0 };
    }

    /// Makes a creep drop its path, and any trip that it has not completed.
    pub(super) fn set_state(&mut self, id: Id, state: State) {
        self.counters.trips_abandoned += u64::from(self.creep(id).state == State::OnTrip);
        let creep = self.creep_mut(id);
        creep.state = state;
        creep.path = Path::EMPTY;
        creep.stuck = 0;
    }

    /// Lists a creep that has crossed from one room to another.
    pub(super) fn relist(&mut self, id: Id, from: u8, to: u8) {
        let entry = self.rosters[usize::from(from)].remove(id);
        self.rosters[usize::from(to)].add(entry);
    }

    /// This zone, with its creeps stored in another way.
    pub(super) fn map_creeps<D>(self, map: impl FnOnce(C) -> D) -> Zone<D> {
        Zone {
            parameters: self.parameters,
            land: self.land,
            seed: self.seed,
            now: self.now,
            is_due: self.is_due,
            ground: self.ground,
            rooms: self.rooms,
            rosters: self.rosters,
            portals: self.portals,
            players: self.players,
            creeps: map(self.creeps),
            on_trip: self.on_trip,
            counters: self.counters,
        }
    }
}
