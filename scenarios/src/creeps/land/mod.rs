//! What never changes in a zone: where its rooms lie, their sites, and the routes between them.
//!
//! Walls may split a room, so routes run over *regions*: the parts of a room that hang together.

mod flood;
mod main_region;
mod patch;
pub(super) mod room_terrain;
pub(super) mod source;

use std::{collections::VecDeque, iter::once};

use self::{flood::OpenTiles, main_region::MainRegion, patch::Patch, room_terrain::Sites};
use super::{
    ground::Ground,
    tile::{Direction, LAST, ROOM_TILES, SIDE, Tile},
};

const NO_REGION: u16 = u16::MAX;

/// Where one room lies, and its sites.
#[derive(Debug)]
pub(super) struct RoomLayout {
    /// The room's column and row, counted from the zone's top left.
    pub(super) place: [u32; 2],
    /// The rooms above, right, below and left.
    beside: [Option<u8>; 4],
    pub(super) sites: Option<Sites>,
}

/// The tiles along one edge of a region that lead into one other region.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exit {
    pub(super) outward: Direction,
    /// A bit for each place along the edge.
    pub(super) tiles: u64,
    region: u16,
    /// The longest way to this exit from within its region, in steps over plain.
    length: u32,
}

/// How to get from a region to a room's sites.
#[derive(Clone, Copy, Debug)]
struct Way {
    exit: u16,
    hops: u16,
    /// The most that the way can be long, in steps over plain.
    length: u32,
}

#[derive(Debug)]
pub(super) struct Land {
    pub(super) room_layouts: Vec<RoomLayout>,
    /// The rooms that have sites.
    pub(super) habitable: Vec<u8>,
    region_of: Vec<u16>,
    main_regions: Vec<MainRegion>,
    exits: Vec<Vec<Exit>>,
    /// For each room that has sites, the way there from each region.
    ways: Vec<Vec<Way>>,
}

impl Land {
    fn of(patch: &Patch) -> (Self, Ground) {
        let corner = [0, 1].map(|axis| patch.rooms.iter().map(|room| room.place[axis]).min().unwrap_or(0));
        let mut room_layouts = Vec::new();
        let mut region_of = vec![NO_REGION; patch.rooms.len() * ROOM_TILES];
        for (room, room_terrain) in (0..=u8::MAX).zip(&patch.rooms) {
            for tile in Tile::all(room) {
                region_of[tile.index()] =
                    *patch.regions.get(&(room, room_terrain.part(tile))).unwrap_or(&NO_REGION);
            }
            room_layouts.push(RoomLayout {
                place: [0, 1].map(|axis| room_terrain.place[axis].abs_diff(corner[axis])),
                beside: [1, 3, 5, 7]
                    .map(|outward| patch.room_at.get(&patch::across(room_terrain.place, outward)).copied()),
                sites: room_terrain.sites.filter(|sites| region_of[sites.spawn.index()] != NO_REGION),
            });
        }
        let habitable = (0..room_layouts.len() as u8)
            .filter(|&room| room_layouts[usize::from(room)].sites.is_some())
            .collect();
        let rooms = patch.rooms.iter().zip(region_of.chunks(ROOM_TILES));
        let main_regions = rooms.map(|(room, regions)| MainRegion::of(&room.terrain, regions)).collect();
        let mut land =
            Self { room_layouts, habitable, region_of, main_regions, exits: Vec::new(), ways: Vec::new() };
        land.exits = land.find_exits(patch.regions.len());
        let open_tiles: Vec<_> = patch.rooms.iter().map(OpenTiles::new).collect();
        for (&(room, _), &region) in &patch.regions {
            for exit in &mut land.exits[usize::from(region)] {
                exit.length = open_tiles[usize::from(room)].farthest(exit.edge_tiles());
            }
        }
        let ways = |(layout, open_tiles): (&RoomLayout, &OpenTiles)| {
            let Some(Sites { controller, source, spawn, tower, portal }) = layout.sites else {
                return Vec::new();
            };
            let lengths =
                [controller, source, spawn, tower, portal].map(|site| open_tiles.farthest(once(site)));
            land.find_ways(land.region(spawn), lengths.into_iter().fold(0, u32::max))
        };
        land.ways = land.room_layouts.iter().zip(&open_tiles).map(ways).collect();
        (land, Ground(patch.rooms.iter().flat_map(|room| &room.terrain).copied().collect()))
    }

    fn find_exits(&self, regions: usize) -> Vec<Vec<Exit>> {
        let mut exits = vec![Vec::<Exit>::new(); regions];
        for tile in (0..self.room_layouts.len() as u8).flat_map(Tile::all) {
            let Some((outward, facing)) = tile.outward().zip(self.across(tile)) else { continue };
            let from = self.region_of[tile.index()];
            let region = self.region_of[facing.index()];
            if from != NO_REGION && region != NO_REGION {
                let own = &mut exits[usize::from(from)];
                let tiles = 1 << Exit::place_along(outward, tile);
                match own.iter_mut().find(|exit| exit.region == region) {
                    Some(exit) => exit.tiles |= tiles,
                    None => own.push(Exit { outward, tiles, region, length: 0 }),
                }
            }
        }
        exits
    }

    /// The routes of fewest rooms to `goal`, and the shortest among equals. The last leg is `length` long.
    fn find_ways(&self, goal: u16, length: u32) -> Vec<Way> {
        let mut ways = vec![Way { exit: 0, hops: u16::MAX, length: 0 }; self.exits.len()];
        ways[usize::from(goal)] = Way { exit: 0, hops: 0, length };
        let mut waiting = VecDeque::from([goal]);
        while let Some(region) = waiting.pop_front() {
            let rest = ways[usize::from(region)];
            for from in self.exits[usize::from(region)].iter().map(|exit| exit.region) {
                let mut exits = (0..).zip(&self.exits[usize::from(from)]);
                let (exit, leg) =
                    exits.find(|(_, exit)| exit.region == region).expect("exits face each other");
                let way = Way { exit, hops: rest.hops + 1, length: rest.length + leg.length };
                let known = &mut ways[usize::from(from)];
                waiting.extend((known.hops == u16::MAX).then_some(from));
                if (way.hops, way.length) < (known.hops, known.length) {
                    *known = way;
                }
            }
        }
        ways
    }

    /// The region of a tile that is no wall.
    #[inline]
    pub(super) fn region(&self, tile: Tile) -> u16 {
        let main = &self.main_regions[usize::from(tile.room())];
        if main.surely_holds(tile) { main.region } else { self.region_of[tile.index()] }
    }

    /// Panics unless `room` is habitable.
    pub(super) fn sites(&self, room: u8) -> Sites {
        self.room_layouts[usize::from(room)].sites.expect("the room is habitable")
    }

    /// The room edges that lie between `from` and the sites of `room`.
    pub(super) fn hops(&self, from: Tile, room: u8) -> u32 {
        self.ways[usize::from(room)][usize::from(self.region(from))].hops.into()
    }

    /// The most that the route from `from` to a site of `room` can be long, in steps over plain.
    pub(super) fn route_length(&self, from: Tile, room: u8) -> u32 {
        self.ways[usize::from(room)][usize::from(self.region(from))].length
    }

    /// The exit to take for `goal`, which is a site or else lies in the region of `from`.
    pub(super) fn exit(&self, from: Tile, goal: Tile) -> Option<Exit> {
        let region = usize::from(self.region(from));
        (self.region(from) != self.region(goal))
            .then(|| self.exits[region][usize::from(self.ways[usize::from(goal.room())][region].exit)])
    }

    /// The rooms between two rooms, in a straight line.
    pub(super) fn rooms_apart(&self, a: u8, b: u8) -> u32 {
        let [a, b] = [a, b].map(|room| self.room_layouts[usize::from(room)].place);
        a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1]))
    }

    /// The column and row of `tile`, counted in tiles from the zone's top left.
    pub(super) fn position(&self, tile: Tile) -> [u32; 2] {
        let [column, row] = self.room_layouts[usize::from(tile.room())].place;
        [column * SIDE + tile.x(), row * SIDE + tile.y()]
    }

    /// The tile of the next room that faces `tile`, if that lies on an edge.
    pub(super) fn across(&self, tile: Tile) -> Option<Tile> {
        let room = self.room_layouts[usize::from(tile.room())].beside[usize::from(tile.outward()? / 2)]?;
        Some(tile.facing(room))
    }

    /// Where a step of a planned path leads.
    #[inline]
    pub(super) fn step(&self, from: Tile, direction: Direction) -> Tile {
        let next = from.beside(direction);
        if next.x().max(next.y()) <= LAST { next } else { self.across(from).expect("paths leave by exits") }
    }
}

impl Exit {
    /// The exit's tiles, as those of room 0.
    fn edge_tiles(self) -> impl Iterator<Item = Tile> {
        let edge = if matches!(self.outward, 3 | 5) { LAST } else { 0 };
        let tile = move |along| {
            if self.outward % 4 == 1 { Tile::new(0, along, edge) } else { Tile::new(0, edge, along) }
        };
        (0..SIDE).filter(move |along| self.tiles >> along & 1 == 1).map(tile)
    }

    pub(super) const fn place_along(outward: Direction, tile: Tile) -> u32 {
        if outward % 4 == 1 { tile.x() } else { tile.y() }
    }
}
