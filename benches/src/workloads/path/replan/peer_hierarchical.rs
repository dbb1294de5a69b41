//! The `hierarchical_pathfinding` crate (HPA*), with cached paths and repairs of single chunks.
//!
//! It charges for the tile that a step leaves, so it searches from the goal. It charges a diagonal step
//! no more than a straight one, so the cost is summed afresh along its path.

use std::{
    f64::consts::SQRT_2,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use glam::IVec2;
use hierarchical_pathfinding::{PathCache, PathCacheConfig, neighbors::Neighborhood};
use swarmbench_kernels::path::{Arena, Directions, Edit, Map, MapError, Planner, Query, Repair, Route};

use super::{super::repairing::Repairing, Replan};
use crate::{SetUp, Variant};

/// That of the crate's own preset for speed.
const CHUNK_SIDE: usize = 16;

type Point = (usize, usize);

/// The crate promises no bound on a path's excess, so an untimed replay decides whether the slack admits it.
pub(super) fn variant() -> Variant<Replan> {
    let set_up = Repairing::set_up(Hierarchical::new);
    Variant::bound("peer-hierarchical-pathfinding", move |input: &Replan| {
        let least =
            input.all().least.as_ref().ok_or("its paths are not the shortest, so it needs --set slack")?;
        let costs = input.recording.costs(Hierarchical::new(input.fixed())?);
        let excesses = costs
            .iter()
            .zip(least)
            .filter(|(cost, least)| cost > least)
            .map(|(cost, least)| cost / least - 1.0);
        match excesses.fold(0.0, f64::max) {
            f64::INFINITY => Err("it misses a path that exists".to_owned()),
            excess if excess > input.slack() => {
                Err(format!("its longest detour needs --set slack={}", (excess * 100.0).ceil() / 100.0))
            }
            _ => set_up(input.fixed()),
        }
    })
}

/// Our rules for steps. The cache owns its copy, which therefore shares the open tiles with the planner.
#[derive(Clone, Debug)]
struct Steps {
    width: usize,
    height: usize,
    has_diagonals: bool,
    is_open: Arc<[AtomicBool]>,
}

impl Steps {
    fn flag(&self, (x, y): Point) -> &AtomicBool {
        &self.is_open[y * self.width + x]
    }
}

impl Neighborhood for Steps {
    fn get_all_neighbors(&self, (x, y): Point, neighbours: &mut Vec<Point>) {
        let columns = [x.wrapping_sub(1), x + 1].into_iter().filter(|&column| column < self.width);
        let rows = [y.wrapping_sub(1), y + 1].into_iter().filter(|&row| row < self.height);
        neighbours.extend(columns.clone().map(|column| (column, y)));
        neighbours.extend(rows.clone().map(|row| (x, row)));
        // A diagonal between two chunks would depend on a third, whose edits the crate does not follow.
        for column in columns.filter(|&column| self.has_diagonals && column / CHUNK_SIDE == x / CHUNK_SIDE) {
            for row in rows.clone().filter(|&row| row / CHUNK_SIDE == y / CHUNK_SIDE) {
                if self.flag((column, y)).load(Relaxed) && self.flag((x, row)).load(Relaxed) {
                    neighbours.push((column, row));
                }
            }
        }
    }

    fn heuristic(&self, from: Point, to: Point) -> usize {
        let across = from.0.abs_diff(to.0);
        let down = from.1.abs_diff(to.1);
        if self.has_diagonals { across.max(down) } else { across + down }
    }
}

struct Hierarchical {
    map: Map,
    /// The weight that the crate is told costs 1, so that its estimates hold on a plain grid.
    unit: u8,
    steps: Steps,
    cache: PathCache<Steps>,
    changed: Vec<Point>,
}

fn point(tile: IVec2) -> Point {
    (tile.x as usize, tile.y as usize)
}

fn tile((x, y): Point) -> IVec2 {
    IVec2::new(x as i32, y as i32)
}

fn costs(map: &Map, unit: u8) -> impl Fn(Point) -> isize + Sync {
    move |point| match map.weight_at(tile(point)) {
        0 => -1,
        weight => weight.div_ceil(unit).into(),
    }
}

impl Hierarchical {
    fn new(map: &Map) -> Result<Self, String> {
        if map.room_places().is_some() {
            return Err("it knows only grids".to_owned());
        }
        let (width, height) = point(map.size());
        let steps = Steps {
            width,
            height,
            has_diagonals: map.movement().directions == Directions::Eight,
            is_open: map.tiles().map(|tile| AtomicBool::new(map.weight_at(tile) != 0)).collect(),
        };
        let unit = map.common_weight().unwrap_or(1);
        let config = PathCacheConfig::with_chunk_size(CHUNK_SIDE);
        let cache = PathCache::new((width, height), costs(map, unit), steps.clone(), config);
        Ok(Self { map: map.clone(), unit, steps, cache, changed: Vec::new() })
    }
}

impl Planner for Hierarchical {
    /// The tiles of a path, from the goal back.
    type Scratch = Vec<IVec2>;

    fn scratch(&self) -> Vec<IVec2> {
        Vec::new()
    }

    fn plan(&self, query: Query, tiles: &mut Vec<IVec2>, _: &Arena, route: &mut Route) -> Option<f64> {
        self.map.node(query.start).and(self.map.node(query.goal))?;
        let path =
            self.cache.find_path(point(query.goal), point(query.start), costs(&self.map, self.unit))?;
        tiles.clear();
        tiles.push(query.goal);
        tiles.extend(path.map(tile));
        tiles.dedup();
        let mut straight = 0_u64;
        let mut diagonal = 0_u64;
        for step in tiles.windows(2) {
            let count = if step[0].cmpne(step[1]).all() { &mut diagonal } else { &mut straight };
            *count += u64::from(self.map.weight_at(step[0]));
        }
        route.follow(tiles.iter().rev().copied());
        Some(straight as f64 + diagonal as f64 * SQRT_2)
    }
}

impl Repair for Hierarchical {
    fn edit(&mut self, edits: &[Edit]) -> Result<(), MapError> {
        self.map.apply(edits)?;
        self.changed.clear();
        for position in edits.iter().flat_map(|edit| self.map.positions_over(edit.tile)) {
            self.steps.flag(point(position)).store(self.map.weight_at(position) != 0, Relaxed);
            self.changed.push(point(position));
        }
        if !self.changed.is_empty() {
            self.cache.tiles_changed(&self.changed, costs(&self.map, self.unit));
        }
        Ok(())
    }
}
