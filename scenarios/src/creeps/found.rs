//! A new sector: who lives where, their roads, and their first creeps.

use std::sync::Arc;

use rayon::prelude::*;
use swarmbench_engine::Random;

use super::{
    cache::PathCache,
    cpu::Bucket,
    creep::{Creep, Goal, Role},
    ground::Ground,
    land::{Atlas, Land},
    metrics::Tally,
    parameters::Parameters,
    planner::{Planner, Request},
    room::{Room, SPAWN_HITS},
    shards::Sector,
    tile::{SIDE, Tile},
    zone::{Id, Player, Roster, Zone},
};

pub(super) const CREEPS_PER_ROOM: usize = 20;
const CREEPS_PER_PLAYER: usize = 200;
const ROOMS_PER_PLAYER: usize = CREEPS_PER_PLAYER / CREEPS_PER_ROOM;

/// A shard where nobody lives still has something to claim.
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
    pub(super) fn of(atlas: &Atlas, shards: usize) -> Self {
        let player = CREEPS_PER_PLAYER.min(atlas.zone_rooms() * CREEPS_PER_ROOM);
        Self { player, sector: shards * (atlas.zone_rooms() / ROOMS_PER_PLAYER).max(1) * player }
    }
}

/// A sector of `size` creeps, with its zones. Player `p` is at home on shard `p % shards`.
pub(super) fn sector(rules: Parameters, atlas: &Atlas, size: usize, seed: u64) -> (Sector, Vec<Zone>) {
    let players = size.div_ceil(Capacity::of(atlas, rules.shards).player);
    let zone = |shard: usize| {
        let posts = |player: usize| (player % rules.shards == shard).then_some((size + player) / players);
        let posts: Vec<Option<usize>> = (0..players).map(posts).collect();
        let rooms = posts.iter().flatten().sum::<usize>().div_ceil(CREEPS_PER_ROOM).max(LEAST_ROOMS);
        let mut random = Random::new(seed, shard as u64, size as u64);
        let (land, ground) = atlas.land(rooms.min(atlas.zone_rooms()), &mut random);
        let mut zone = Zone::wild(rules, land, ground, random.next_u64());
        zone.share_out(&posts);
        zone.lay_roads();
        zone.populate(&mut random);
        zone
    };
    let mut zones: Vec<Zone> = (0..rules.shards).into_par_iter().map(zone).collect();
    (Sector::new(size, &mut zones), zones)
}

/// The role of a player's post number `post`. The first are haulers, so that the smallest empire hauls.
fn role(post: usize, raids: bool, has_portals: bool) -> Role {
    match post {
        4 => Role::Claimer,
        7 if has_portals => Role::Envoy,
        _ if post % 50 == 9 => Role::Guard,
        10 | 11 if raids => Role::Scout,
        12 if raids => Role::Breaker,
        13..=15 if raids => Role::Brawler,
        16 | 17 if raids => Role::Ranger,
        18 | 19 if raids => Role::Healer,
        _ => Role::Hauler,
    }
}

impl Zone {
    /// A zone with no players.
    pub(super) fn wild(rules: Parameters, land: Land, mut ground: Ground, seed: u64) -> Self {
        for sites in land.plots.iter().filter_map(|plot| plot.sites) {
            ground.set_built(sites.controller, true);
            ground.set_built(sites.source, true);
        }
        Self {
            rules,
            seed,
            now: 0,
            is_due: false,
            ground,
            rooms: vec![Room::default(); land.plots.len()],
            rosters: land.plots.iter().map(|_| Roster::new()).collect(),
            land: Arc::new(land),
            portals: Vec::new(),
            players: Vec::new(),
            creeps: Vec::new(),
            on_trip: 0,
            tally: Tally::default(),
        }
    }

    /// Adds a player with these posts, each a role, a base and a beat.
    pub(super) fn add_player(
        &mut self,
        is_home: bool,
        posts: impl IntoIterator<Item = (Role, Option<u8>, u8)>,
    ) {
        let (number, first) = (self.players.len() as u8, self.creeps.len());
        self.creeps
            .extend(posts.into_iter().map(|(role, base, beat)| Creep::vacant(number, role, base, beat)));
        self.players.push(Player {
            posts: first as Id..self.creeps.len() as Id,
            is_home,
            owned: 0,
            shunned: 0,
            bucket: Bucket::NEW,
            cache: PathCache::new(self.rules.cache_paths / if is_home { 1 } else { CACHE_SHRINK_ABROAD }),
            safe_until: 0,
            raids_from: self.creeps[first..].iter().find(|post| post.role.raids()).and_then(|post| post.base),
            raid: None,
            leaving: None,
            arriving: None,
        });
    }

    pub(super) fn add_base(&mut self, player: u8, number: u8) {
        let (sites, room) = (self.land.sites(number), &mut self.rooms[usize::from(number)]);
        (room.owner, room.is_base, room.spawn_hits) = (Some(player), true, SPAWN_HITS);
        room.has_ramparts = self.rules.ramparts;
        self.players[usize::from(player)].owned |= 1 << number;
        self.ground.set_built(sites.spawn, true);
        self.ground.set_built(sites.tower, true);
        sites
            .controller
            .ring(1)
            .filter(|_| room.has_ramparts)
            .for_each(|tile| self.ground.raise_rampart(tile));
    }

    /// Gives a territory to each player who has a number of `posts` here. Two rooms in five are bases.
    fn share_out(&mut self, posts: &[Option<usize>]) {
        let (land, has_portals) = (self.land.clone(), self.rules.shards > 1);
        let mut rooms = land.habitable.clone();
        rooms.sort_by_key(|&room| {
            let [column, row] = land.plots[usize::from(room)].place;
            (row / BAND_ROOMS, if (row / BAND_ROOMS).is_multiple_of(2) { column } else { !column }, row)
        });
        self.portals = rooms.iter().copied().step_by(ROOMS_PER_PLAYER).filter(|_| has_portals).collect();
        self.portals.iter().for_each(|&room| self.ground.set_built(land.sites(room).portal, true));

        let (residents, mut resident) = (posts.iter().flatten().count(), 0);
        for (player, &posts) in (0..).zip(posts) {
            let Some(posts) = posts else {
                self.add_player(false, [(Role::Claimer, None, 0), (Role::Guard, None, 0)]);
                continue;
            };
            let own = &rooms[resident * rooms.len() / residents..(resident + 1) * rooms.len() / residents];
            let count = (2 * own.len() / 5).max(1);
            let bases: Vec<u8> =
                (0..count).map(|base| own[(2 * base + 1) * own.len() / (2 * count)]).collect();
            let raids = resident < self.rules.raiders;
            let post = |post: usize| {
                let (role, beat) = (role(post, raids, has_portals), own[post % own.len()]);
                let base = match role {
                    Role::Hauler => {
                        bases.iter().min_by_key(|&&base| land.hops(land.sites(beat).source, base))
                    }
                    _ => bases.get(post / 50 % count),
                };
                (role, base.copied(), beat)
            };
            self.add_player(true, (0..posts).map(post));
            bases.iter().for_each(|&base| self.add_base(player, base));
            resident += 1;
        }
    }

    /// Paves the way of each loaded hauler.
    fn lay_roads(&mut self) {
        let haulers = self.creeps.iter().filter(|post| post.role == Role::Hauler);
        let mut hauls: Vec<_> =
            haulers.filter_map(|post| Some((post.player, post.base?, post.beat))).collect();
        hauls.sort_unstable();
        hauls.dedup();
        let mut planner = Planner::new(true);
        for (player, base, beat) in hauls {
            let (source, goal) =
                (self.land.sites(beat).source, Goal { tile: self.land.sites(base).spawn, range: 1 });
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

    /// Haulers, guards and scouts start anywhere in their rooms, at any age. The others are spawned.
    fn populate(&mut self, random: &mut Random) {
        for id in 0..self.creeps.len() as Id {
            let &Creep { role, player, base: Some(base), beat, .. } = self.creep(id) else { continue };
            if !matches!(role, Role::Hauler | Role::Guard | Role::Scout) {
                self.creep_mut(id).until = random.below(role.life_ticks().into()) as u32;
                continue;
            }
            let room = if role == Role::Hauler { beat } else { base };
            let region = self.land.region(self.land.sites(room).spawn);
            let mut tiles = (0..1000)
                .map(|_| Tile::new(room, random.below(SIDE.into()) as u32, random.below(SIDE.into()) as u32));
            let is_free = |&tile: &Tile| {
                self.land.region(tile) == region
                    && self.toll(tile, player).is_some()
                    && !self.is_occupied(tile)
            };
            if let Some(tile) = tiles.find(is_free) {
                self.enter(id, tile, 1 + random.below(role.life_ticks().into()) as u32);
                self.tally.creeps_spawned += 1;
            }
        }
    }
}
