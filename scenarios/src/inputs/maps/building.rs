//! Seeded frames of a game in which players build walls and tear them down.

use std::{
    collections::{HashSet, VecDeque},
    ops::RangeInclusive,
};

use glam::IVec2;
use swarmbench_engine::Random;
use swarmbench_kernels::path::{Edit, Map, MapError, Query};

use super::streams::{BUILDING, QUERIES};

const WALL_LENGTHS: RangeInclusive<u64> = 3..=10;

/// A change stands for about so many frames, unless the changes would then cover more than one open
/// tile in [`OPEN_PER_STANDING`].
const STANDING_FRAMES: usize = 100;
const OPEN_PER_STANDING: usize = 40;

/// One in so many of the edits that undo nothing closes or opens a passage.
const PASSAGE_ONE_IN: u64 = 25;

/// The random tiles that are tried for a passage, a new wall or an end of a query.
const TRIES: usize = 256;

/// The edits of one frame, in order, and the queries that follow them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// The edits.
    pub edits: Vec<Edit>,
    /// The queries.
    pub queries: Vec<Query>,
}

/// Makes one frame after another. Its edits extend short walls, now and then close a gap between two
/// walls or break through a thin one, and undo the oldest change. A plain grid stays plain.
#[derive(Debug)]
pub struct Building {
    map: Map,
    /// The tiles that were open at first, and the positions at which a unit could then stand.
    ground: Vec<IVec2>,
    positions: Vec<u32>,
    /// The edit that undoes each standing change, the oldest first, and their tiles.
    standing: VecDeque<Edit>,
    changed: HashSet<IVec2>,
    wall: Wall,
    seed: u64,
}

/// The wall that is being built.
#[derive(Debug, Default)]
struct Wall {
    next: IVec2,
    step: IVec2,
    tiles_left: u64,
}

impl Building {
    /// Starts from `map`, by whose rules of movement the queries' ends are chosen.
    pub fn new(map: &Map, seed: u64) -> Self {
        Self {
            map: map.clone(),
            ground: map.tiles().filter(|&tile| map.terrain_at(tile) != 0).collect(),
            positions: map.open_nodes().collect(),
            standing: VecDeque::new(),
            changed: HashSet::new(),
            wall: Wall::default(),
            seed,
        }
    }

    /// Makes `count` edits for a `frame`. A map with no open tile gets none.
    pub fn edits(&mut self, frame: usize, count: usize) -> Vec<Edit> {
        let mut random = Random::new(self.seed, frame as u64, BUILDING);
        let usual =
            (count.saturating_mul(STANDING_FRAMES) / 2).min(self.ground.len() / OPEN_PER_STANDING).max(1);
        (0..count).map_while(|_| self.edit(usual, &mut random)).collect()
    }

    /// Makes edits that come from elsewhere.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<(), MapError> {
        self.map.apply(edits)
    }

    /// `count` queries for a `frame`, on the map as it is now. They share so many `goals`, or with 0 each
    /// has its own.
    pub fn queries(&self, frame: usize, count: usize, goals: usize) -> Vec<Query> {
        let mut random = Random::new(self.seed, frame as u64, QUERIES);
        let mut position = || self.position(&mut random);
        let mut queries: Vec<Query> =
            (0..count).map(|_| Query { start: position(), goal: position() }).collect();
        if goals > 0 {
            (goals..queries.len()).for_each(|index| queries[index].goal = queries[index % goals].goal);
        }
        queries
    }

    /// A position at which a unit can stand now, if one is found.
    fn position(&self, random: &mut Random) -> IVec2 {
        let mut tried =
            (0..TRIES).map_while(|_| pick(&self.positions, random)).map(|node| self.map.tile(node));
        tried.find(|&tile| self.map.node(tile).is_some()).unwrap_or(IVec2::ZERO)
    }

    /// One edit, such that about the `usual` number of changes stand.
    fn edit(&mut self, usual: usize, random: &mut Random) -> Option<Edit> {
        let undoes = random.below(2 * usual as u64) < self.standing.len() as u64;
        if !undoes && let Some(edit) = self.change(random) {
            let undo = Edit { tile: edit.tile, weight: self.map.terrain_at(edit.tile) };
            // A room's corner cannot be opened, nor any tile of a grid that is at its limit of weight.
            if self.map.set(edit.tile, edit.weight).is_ok() {
                self.standing.push_back(undo);
                self.changed.insert(edit.tile);
                return Some(edit);
            }
        }
        let undo = self.standing.pop_front()?;
        self.changed.remove(&undo.tile);
        self.map.set(undo.tile, undo.weight).ok().map(|()| undo)
    }

    fn change(&mut self, random: &mut Random) -> Option<Edit> {
        let passage = (random.below(PASSAGE_ONE_IN) == 0).then(|| self.passage(random)).flatten();
        passage.or_else(|| self.extend_wall(random))
    }

    fn is_open(&self, tile: IVec2) -> bool {
        self.map.terrain_at(tile) != 0
    }

    /// Closes a gap of one tile between two walls, or opens one in a wall that is one tile thick.
    fn passage(&self, random: &mut Random) -> Option<Edit> {
        let closes = random.below(2) == 0;
        (0..TRIES).find_map(|_| {
            let through = any_step(random);
            let tile = pick(&self.ground, random)? + through;
            let is_gap = [through, -through].iter().all(|&step| self.is_open(tile + step))
                && [through.perp(), -through.perp()].iter().all(|&step| !self.is_open(tile + step));
            let weight = if closes { 0 } else { self.map.terrain_at(tile - through) };
            (is_gap && self.is_open(tile) == closes && !self.changed.contains(&tile))
                .then_some(Edit { tile, weight })
        })
    }

    fn extend_wall(&mut self, random: &mut Random) -> Option<Edit> {
        for _ in 0..TRIES {
            let tile = self.wall.next;
            if self.wall.tiles_left > 0 && self.is_open(tile) && !self.changed.contains(&tile) {
                self.wall.next += self.wall.step;
                self.wall.tiles_left -= 1;
                return Some(Edit { tile, weight: 0 });
            }
            self.wall = Wall {
                next: pick(&self.ground, random)?,
                step: any_step(random),
                tiles_left: WALL_LENGTHS.start() + random.below(WALL_LENGTHS.count() as u64),
            };
        }
        None
    }
}

fn pick<T: Copy>(items: &[T], random: &mut Random) -> Option<T> {
    items.get(random.below(items.len() as u64) as usize).copied()
}

fn any_step(random: &mut Random) -> IVec2 {
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y][random.below(4) as usize]
}
