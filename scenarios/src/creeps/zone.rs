//! One shard's part of a sector: rooms, the players in them, and their creeps.

use std::{ops::Range, sync::Arc};

use swarmbench_engine::Random;

use super::{
    cache::PathCache,
    cpu::Bucket,
    creep::{Creep, Role, State},
    ground::Ground,
    land::Land,
    metrics::Tally,
    parameters::Parameters,
    path::Path,
    room::Room,
    tile::Tile,
};

/// A post's place in its zone.
pub(super) type Id = u16;

/// The ticks for which a post stays vacant, so that players do not claim without pause.
const CLAIMER_PAUSE_TICKS: u32 = 600;

/// A player, as far as one shard knows them.
#[derive(Clone, Debug, Hash)]
pub(super) struct Player {
    pub(super) posts: Range<Id>,
    /// Whether this is their home shard. Elsewhere they have a post for a claimer and one for a guard.
    pub(super) is_home: bool,
    /// Sets of rooms: those that they own, and those that their claimer has found to be another's.
    pub(super) owned: u128,
    pub(super) shunned: u128,
    pub(super) bucket: Bucket,
    pub(super) cache: PathCache,
    /// Only one of their rooms can be in safe mode at a time.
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

/// A creep in the list of its room.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) id: Id,
    pub(super) player: u8,
    pub(super) role: Role,
}

/// A room's creeps, in an order that no rule may depend on.
#[derive(Debug)]
pub(super) struct Roster(Vec<Entry>);

impl Roster {
    /// More than gather in the busiest room of a settled world, so that no tick allocates.
    pub(super) const CAPACITY: usize = 256;

    pub(super) fn new() -> Self {
        Self(Vec::with_capacity(Self::CAPACITY))
    }
}

impl Clone for Roster {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.0.extend_from_slice(&self.0);
        copy
    }
}

#[derive(Clone, Debug)]
pub(super) struct Zone {
    pub(super) rules: Parameters,
    pub(super) land: Arc<Land>,
    pub(super) seed: u64,
    /// The ticks that this shard has finished.
    pub(super) now: u32,
    /// Whether it ends a tick in the world's next.
    pub(super) is_due: bool,
    pub(super) ground: Ground,
    pub(super) rooms: Vec<Room>,
    pub(super) rosters: Vec<Roster>,
    /// The rooms that have a portal.
    pub(super) portals: Vec<u8>,
    pub(super) players: Vec<Player>,
    pub(super) creeps: Vec<Creep>,
    /// The creeps that were on a trip when its last tick ended.
    pub(super) on_trip: u32,
    pub(super) tally: Tally,
}

impl Zone {
    pub(super) fn creep(&self, id: Id) -> &Creep {
        &self.creeps[usize::from(id)]
    }

    pub(super) fn creep_mut(&mut self, id: Id) -> &mut Creep {
        &mut self.creeps[usize::from(id)]
    }

    pub(super) fn room(&self, room: u8) -> &Room {
        &self.rooms[usize::from(room)]
    }

    pub(super) fn roster(&self, room: u8) -> &[Entry] {
        &self.rosters[usize::from(room)].0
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
        self.roster(room)
            .iter()
            .filter(move |entry| entry.role.raids() && entry.player != player)
            .map(|entry| entry.id)
    }

    pub(super) fn is_occupied(&self, tile: Tile) -> bool {
        self.roster(tile.room()).iter().any(|entry| self.creep(entry.id).tile == tile)
    }

    /// The fatigue for each loaded part that enters `tile`, unless it is closed to `player`.
    #[inline]
    pub(super) fn toll(&self, tile: Tile, player: u8) -> Option<u8> {
        self.ground.toll(tile, || self.room(tile.room()).owner == Some(player))
    }

    /// Fills the vacant post `id` with a new creep.
    pub(super) fn enter(&mut self, id: Id, tile: Tile, ticks_to_live: u32) {
        let &Creep { player, role, base, beat, .. } = self.creep(id);
        let (until, body) = (self.now + ticks_to_live, role.body(self.rules.raid_boost));
        *self.creep_mut(id) =
            Creep { tile, until, body, state: State::Idle, ..Creep::vacant(player, role, base, beat) };
        self.creep_mut(id).refit();
        self.rosters[usize::from(tile.room())].0.push(Entry { id, player, role });
    }

    /// Takes the living creep `id` out of the zone.
    pub(super) fn vacate(&mut self, id: Id) {
        self.set_state(id, State::Vacant);
        self.strike_off(id, self.creep(id).tile.room());
        let (now, creep) = (self.now, self.creep_mut(id));
        creep.until =
            now + if matches!(creep.role, Role::Claimer | Role::Envoy) { CLAIMER_PAUSE_TICKS } else { 0 };
    }

    /// Makes a creep drop its path, and any trip that it has not completed.
    pub(super) fn set_state(&mut self, id: Id, state: State) {
        self.tally.trips_abandoned += u64::from(self.creep(id).state == State::OnTrip);
        let creep = self.creep_mut(id);
        (creep.state, creep.path, creep.stuck) = (state, Path::EMPTY, 0);
    }

    /// Takes the next step of a creep's path, onto terrain of `toll`.
    #[inline]
    pub(super) fn advance(&mut self, id: Id, to: Tile, toll: u8) {
        let creep = self.creep_mut(id);
        let from = std::mem::replace(&mut creep.tile, to);
        (creep.fatigue, creep.stuck) = (u16::from(creep.weight) * u16::from(toll), 0);
        creep.path.consume();
        if from.room() != to.room() {
            let entry = self.strike_off(id, from.room());
            self.rosters[usize::from(to.room())].0.push(entry);
        }
    }

    fn strike_off(&mut self, id: Id, room: u8) -> Entry {
        let entries = &mut self.rosters[usize::from(room)].0;
        entries.swap_remove(
            entries.iter().position(|entry| entry.id == id).expect("a creep is listed in its room"),
        )
    }
}
