//! Makes a new world: who lives where in a sector, their roads, and their first creeps. A world of
//! any size is made from two sectors: a full one, which is copied, and one for the rest.

use std::sync::Arc;

use rayon::prelude::*;
use swarmbench_engine::Random;

use super::{
    cache::PathCache,
    counters::Counters,
    cpu::Bucket,
    creep::{Assignment, Creep, Goal, Role},
    ground::Ground,
    land::{Land, source::TerrainSource},
    leg::Request,
    parameters::Parameters,
    planner::Planner,
    room::{Room, SPAWN_HITS},
    roster::Roster,
    shards::Sector,
    tile::{SIDE, Tile},
    world::World,
    zone::{Id, Player, Zone},
};
use crate::{ParseError, scenario::Setup};

pub(super) const CREEPS_PER_ROOM: usize = 20;
const CREEPS_PER_PLAYER: usize = 200;
const ROOMS_PER_PLAYER: usize = CREEPS_PER_PLAYER / CREEPS_PER_ROOM;

/// The fewest rooms of a zone, so that a shard where nobody lives still has something to claim.
const LEAST_ROOMS: usize = 2;

/// Abroad, a player has few creeps, and a cache this many times smaller.
pub(super) const CACHE_SHRINK_ABROAD: usize = 32;

/// Territories are cut from bands of rooms this high, which keeps them compact.
const BAND_ROOMS: u32 = 3;

/// How many creeps a player and a sector hold, which is fewer on a small map.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capacity {
    pub(super) player: usize,
    pub(super) sector: usize,
}

impl Capacity {
    pub(super) fn of(terrain_source: &TerrainSource, shards: usize) -> Self {
        let player = CREEPS_PER_PLAYER.min(terrain_source.zone_rooms() * CREEPS_PER_ROOM);
        Self { player, sector: shards * (terrain_source.zone_rooms() / ROOMS_PER_PLAYER).max(1) * player }
    }
}

/// A world at tick 0.
pub(super) fn generate(setup: &Setup) -> Result<World, ParseError> {
    assemble(setup, |sector, _| vec![sector])
}

/// A world made of copied sectors. `prepare` turns a new sector into the models from which a number of
/// copies are taken.
pub(super) fn assemble(
    setup: &Setup,
    prepare: impl Fn(World, usize) -> Vec<World>,
) -> Result<World, ParseError> {
    let parameters = Parameters::of(setup);
    let terrain_source = TerrainSource::of(setup.map())?;
    let full = Capacity::of(&terrain_source, parameters.shards).sector;
    let mut world = World::of(parameters, setup.size(), Vec::new(), Vec::new());
    for (size, copies) in [(full, setup.size() / full), (setup.size() % full, 1)] {
        if size * copies > 0 {
            let (sector, zones) = new_sector(parameters, &terrain_source, size, setup.seed());
            let models = prepare(World::of(parameters, size, vec![sector], zones), copies);
            let model = |copy: usize| &models[copy % models.len()];
            world.sectors.extend((0..copies).map(|copy| model(copy).sectors[0].clone()));
            let zones = (0..copies * parameters.shards).into_par_iter();
            world.zones.par_extend(
                zones.map(|zone| model(zone / parameters.shards).zones[zone % parameters.shards].clone()),
            );
        }
    }
    for (number, zone) in (0..).zip(&mut world.zones) {
        zone.seed = Random::new(zone.seed, number, 0).next_u64();
    }
    Ok(world)
}

/// A sector of `size` creeps, with its zones. Player `p` is at home on shard `p % shards`.
fn new_sector(
    parameters: Parameters,
    terrain_source: &TerrainSource,
    size: usize,
    seed: u64,
) -> (Sector, Vec<Zone>) {
    let players = size.div_ceil(Capacity::of(terrain_source, parameters.shards).player);
    let zone = |shard: usize| {
        let creep_slots =
            |player: usize| (player % parameters.shards == shard).then_some((size + player) / players);
        let creep_slots: Vec<Option<usize>> = (0..players).map(creep_slots).collect();
        let rooms = creep_slots.iter().flatten().sum::<usize>().div_ceil(CREEPS_PER_ROOM).max(LEAST_ROOMS);
        let mut random = Random::new(seed, shard as u64, size as u64);
        let (land, ground) = terrain_source.land(rooms.min(terrain_source.zone_rooms()), &mut random);
        let mut zone = Zone::empty(parameters, land, ground, random.next_u64());
        zone.assign_territories(&creep_slots);
        zone.lay_roads();
        zone.populate(&mut random);
        zone
    };
    let mut zones: Vec<Zone> = (0..parameters.shards).into_par_iter().map(zone).collect();
    (Sector::new(size, &mut zones), zones)
}

/// The role of a player's slot number `creep_slot`. The first slots are haulers, so that the smallest
/// empire hauls.
fn role(creep_slot: usize, raids: bool, has_portals: bool) -> Role {
    match creep_slot {
        4 => Role::Claimer,
        7 if has_portals => Role::Envoy,
        _ if creep_slot % 50 == 9 => Role::Guard,
        10 | 11 if raids => Role::Scout,
        12 if raids => Role::Breaker,
        13..=15 if raids => Role::Brawler,
        16 | 17 if raids => Role::Ranger,
        18 | 19 if raids => Role::Healer,
        _ => Role::Hauler,
    }
}

/// The way that some of a player's haulers go.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Haul {
    player: u8,
    base: u8,
    source_room: u8,
}

impl Zone {
    /// A zone with no players.
    pub(super) fn empty(parameters: Parameters, land: Land, mut ground: Ground, seed: u64) -> Self {
        for sites in land.room_layouts.iter().filter_map(|layout| layout.sites) {
            ground.set_built(sites.controller, true);
            ground.set_built(sites.source, true);
        }
        Self {
            parameters,
            seed,
            now: 0,
            is_due: false,
            ground,
            rooms: vec![Room::default(); land.room_layouts.len()],
            rosters: land.room_layouts.iter().map(|_| Roster::new()).collect(),
            land: Arc::new(land),
            portals: Vec::new(),
            players: Vec::new(),
            creeps: Vec::new(),
            on_trip: 0,
            counters: Counters::default(),
        }
    }

    /// Adds a player with these creep slots.
    pub(super) fn add_player(&mut self, is_home: bool, creep_slots: impl IntoIterator<Item = Assignment>) {
        let number = self.players.len() as u8;
        let first = self.creeps.len();
        self.creeps.extend(creep_slots.into_iter().map(|assignment| Creep::vacant(number, assignment)));
        self.players.push(Player {
            creep_slots: first as Id..self.creeps.len() as Id,
            is_home,
            owned: 0,
            known_taken: 0,
            bucket: Bucket::NEW,
            cache: PathCache::new(
                self.parameters.cache_paths / if is_home { 1 } else { CACHE_SHRINK_ABROAD },
            ),
            safe_until: 0,
            raids_from: self.creeps[first..]
                .iter()
                .find(|creep_slot| creep_slot.role.raids())
                .and_then(|creep_slot| creep_slot.base),
            raid: None,
            leaving: None,
            arriving: None,
        });
    }

    pub(super) fn add_base(&mut self, player: u8, number: u8) {
        let sites = self.land.sites(number);
        let room = &mut self.rooms[usize::from(number)];
        room.owner = Some(player);
        room.is_base = true;
        room.spawn_hits = SPAWN_HITS;
        room.has_ramparts = self.parameters.ramparts;
        self.players[usize::from(player)].owned |= 1 << number;
        self.ground.set_built(sites.spawn, true);
        self.ground.set_built(sites.tower, true);
        sites
            .controller
            .ring(1)
            .filter(|_| room.has_ramparts)
            .for_each(|tile| self.ground.raise_rampart(tile));
    }

    /// Gives a territory to each player who has a number of `creep_slots` here. Two rooms in five are bases.
    fn assign_territories(&mut self, creep_slots: &[Option<usize>]) {
        let land = self.land.clone();
        let has_portals = self.parameters.shards > 1;
        let mut rooms = land.habitable.clone();
        rooms.sort_by_key(|&room| {
            let [column, row] = land.room_layouts[usize::from(room)].place;
            (row / BAND_ROOMS, if (row / BAND_ROOMS).is_multiple_of(2) { column } else { !column }, row)
        });
        self.portals = rooms.iter().copied().step_by(ROOMS_PER_PLAYER).filter(|_| has_portals).collect();
        self.portals.iter().for_each(|&room| self.ground.set_built(land.sites(room).portal, true));

        let residents = creep_slots.iter().flatten().count();
        let mut resident = 0;
        for (player, &creep_slots) in (0..).zip(creep_slots) {
            let Some(creep_slots) = creep_slots else {
                let abroad = |role| Assignment { role, base: None, source_room: 0 };
                self.add_player(false, [Role::Claimer, Role::Guard].map(abroad));
                continue;
            };
            let own = &rooms[resident * rooms.len() / residents..(resident + 1) * rooms.len() / residents];
            let count = (2 * own.len() / 5).max(1);
            let bases: Vec<u8> =
                (0..count).map(|base| own[(2 * base + 1) * own.len() / (2 * count)]).collect();
            let raids = resident < self.parameters.raiders;
            let assignment = |creep_slot: usize| {
                let role = role(creep_slot, raids, has_portals);
                let source_room = own[creep_slot % own.len()];
                let base = match role {
                    Role::Hauler => {
                        bases.iter().min_by_key(|&&base| land.hops(land.sites(source_room).source, base))
                    }
                    _ => bases.get(creep_slot / 50 % count),
                };
                Assignment { role, base: base.copied(), source_room }
            };
            self.add_player(true, (0..creep_slots).map(assignment));
            bases.iter().for_each(|&base| self.add_base(player, base));
            resident += 1;
        }
    }

    /// Paves the way of each loaded hauler.
    fn lay_roads(&mut self) {
        let haulers = self.creeps.iter().filter(|creep_slot| creep_slot.role == Role::Hauler);
        let haul = |hauler: &Creep| {
            Some(Haul { player: hauler.player, base: hauler.base?, source_room: hauler.source_room })
        };
        let mut hauls: Vec<_> = haulers.filter_map(haul).collect();
        hauls.sort_unstable();
        hauls.dedup();
        let mut planner = Planner::new(true);
        for Haul { player, base, source_room } in hauls {
            let source = self.land.sites(source_room).source;
            let goal = Goal::beside(self.land.sites(base).spawn);
            source.ring(1).chain(goal.tile.ring(1)).for_each(|tile| self.ground.pave(tile));
            let mut from = source;
            // A leg ends in the next region, or gives out after many steps on its way there.
            for _ in 0..20 * (self.land.hops(source, base) + 1) {
                let request = Request { player, from, goal, room_routing: true, around_creeps: false };
                for direction in planner.plan(self, request).path.iter() {
                    from = self.land.step(from, direction);
                    self.ground.pave(from);
                }
            }
        }
    }

    /// Haulers, guards and scouts start anywhere in their rooms, at any age. The other roles are spawned.
    fn populate(&mut self, random: &mut Random) {
        for id in 0..self.creeps.len() as Id {
            let &Creep { role, player, base: Some(base), source_room, .. } = self.creep(id) else { continue };
            if !matches!(role, Role::Hauler | Role::Guard | Role::Scout) {
                self.creep_mut(id).until = random.below(role.life_ticks().into()) as u32;
                continue;
            }
            let room = if role == Role::Hauler { source_room } else { base };
            let region = self.land.region(self.land.sites(room).spawn);
            let mut tiles = (0..1000)
                .map(|_| Tile::new(room, random.below(SIDE.into()) as u32, random.below(SIDE.into()) as u32));
            let is_free = |&tile: &Tile| {
                self.land.region(tile) == region
                    && self.move_cost(tile, player).is_some()
                    && !self.is_occupied(tile)
            };
            if let Some(tile) = tiles.find(is_free) {
                self.enter(id, tile, 1 + random.below(role.life_ticks().into()) as u32);
                self.counters.creeps_spawned += 1;
            }
        }
    }
}
