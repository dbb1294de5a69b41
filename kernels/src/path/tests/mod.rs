//! Every planner against the reference, and the reference against the rules written out afresh.

mod batches;
mod fields;
mod maps;
mod planners;
mod repairs;

use std::{collections::HashMap, num::NonZeroU32};

use glam::IVec2;
use proptest::{prelude::*, test_runner::RngSeed};
use swarmbench_engine::Random;

use super::{tuned::Tables, *};

/// Sides around the 56 bits of a load and the 64 of a word, less the two of the border.
const SIDES: [usize; 14] = [1, 2, 3, 5, 8, 13, 21, 34, 55, 61, 62, 63, 65, 127];

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Scattered blocks of wall, from single tiles to long bars.
fn grid(width: usize, height: usize, random: &mut Random) -> Map {
    let mut open = vec![true; width * height];
    let longest = 1 << random.below(5);
    let share = random.unit().powi(2) * 0.6;
    for _ in 0..(share * open.len() as f64 / longest as f64) as usize {
        let [x, y, long, short] =
            [width, height, longest, longest.min(3)].map(|n| random.below(n as u64) as usize);
        let (across, down) = if random.below(2) == 0 { (long, short) } else { (short, long) };
        (y..height.min(y + down + 1))
            .for_each(|y| open[y * width..][x..width.min(x + across + 1)].fill(false));
    }
    Map::grid(width, height, &open).unwrap()
}

/// The walls of [`grid`], with weights up to some power of two on the rest.
fn weighted(width: usize, height: usize, random: &mut Random) -> Map {
    let walls = grid(width, height, random);
    let most = 255 >> random.below(7);
    let weights = walls.tiles().map(|tile| walls.weight_at(tile) * (1 + random.below(most) as u8));
    Map::weighted(width, height, &weights.collect::<Vec<_>>()).unwrap()
}

/// Some of the rooms of a 2×2 box, with noise up to their edges and corners.
fn rooms(random: &mut Random) -> Map {
    let walls = random.unit() * 0.6;
    let swamps = random.unit();
    let mut rooms = Vec::new();
    for place in [(-1, -1), (0, -1), (-1, 0), (0, 0)] {
        let mut weight = || if random.unit() < walls { 0 } else { 1 + 4 * u8::from(random.unit() < swamps) };
        let weights = std::array::from_fn(|_| std::array::from_fn(|_| weight()));
        if rooms.is_empty() || random.below(4) > 0 {
            rooms.push(Room::new(place.into(), &weights));
        }
    }
    Map::rooms(&rooms).unwrap()
}

/// Near and far, with blocked ends, equal ends and a few just off the map. Half share a few goals.
fn queries(map: &Map, count: usize, random: &mut Random) -> Vec<Query> {
    let mut within = |size: IVec2| IVec2::from(size.to_array().map(|side| random.below(side as u64) as i32));
    let query = |index: usize| {
        let start = within(map.size());
        Query {
            start,
            goal: if index.is_multiple_of(4) {
                start + within(IVec2::splat(9)) - 4
            } else {
                within(map.size())
            },
        }
    };
    let mut queries: Vec<Query> = (0..count).map(query).collect();
    let goals = 1 + random.below(4) as usize;
    (count / 2..count).for_each(|index| queries[index].goal = queries[index % goals].goal);
    queries
}

fn answer(planner: &impl Planner, queries: &[Query]) -> Paths {
    let mut batch = Batch::new(planner);
    let mut paths = Paths::default();
    // Another batch first, so that anything left behind would show.
    batch.run(planner, &queries[queries.len() / 2..], &mut paths);
    batch.run(planner, queries, &mut paths);
    paths
}

fn costs(map: &Map, planner: &impl Planner, queries: &[Query]) -> Vec<f64> {
    let paths = answer(planner, queries);
    paths
        .iter()
        .zip(queries)
        .for_each(|(path, &query)| assert_eq!(path.walk(map, query), Ok(()), "{query:?}"));
    paths.iter().map(|path| path.cost()).collect()
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn all_agree(map: &Map, queries: &[Query]) -> Vec<f64> {
    let expected = costs(map, &Reference::new(map), queries);
    assert_eq!(expected.len(), queries.len());
    assert_eq!(costs(map, &AStar::new(map), queries), expected, "astar");
    if let Some(planner) = JumpPoints::new(map) {
        assert_eq!(costs(map, &planner, queries), expected, "jump points");
    }
    assert_eq!(costs(map, &FieldPlanner::new(map), queries), expected, "fields");
    // Small cores make small maps use every level of the hierarchy.
    let hierarchies = [0, 7, 300].map(|core_limit| Tables::Hierarchy { core_limit });
    for tables in [Tables::None, Tables::Landmarks].into_iter().chain(hierarchies) {
        assert_eq!(costs(map, &Tuned::with_tables(map, tables, 0.0), queries), expected, "{tables:?}");
    }
    expected
}

fn query(start: (i32, i32), goal: (i32, i32)) -> Query {
    Query { start: start.into(), goal: goal.into() }
}

fn moving(map: &Map, directions: Directions, unit_size: u32) -> Map {
    map.with_movement(Movement { directions, unit_size: NonZeroU32::new(unit_size).unwrap() }).unwrap()
}

/// `map` under rules of which half are the default.
fn under_any_rules(map: &Map, random: &mut Random) -> Map {
    let directions = [Directions::Eight, Directions::Eight, Directions::Four][random.below(3) as usize];
    moving(map, directions, [1, 1, 1, 1, 1, 1, 2, 3][random.below(8) as usize])
}

/// The walls of [`grid`], with one weight on all the rest.
fn mask(width: usize, height: usize, random: &mut Random) -> Map {
    let walls = grid(width, height, random);
    let weight = [1, 1, 6, 255][random.below(4) as usize];
    walls.edited(walls.tiles().map(|tile| (tile, walls.weight_at(tile) * weight))).unwrap()
}
