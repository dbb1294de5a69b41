//! Every planner against the reference, and the reference against the rules written out afresh.

use std::collections::HashMap;

use bumpalo::Bump;
use glam::IVec2;
use proptest::{prelude::*, test_runner::RngSeed};
use swarmbench_engine::Random;

use super::{contracted_map::ContractedMap, *};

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
    let (longest, share) = (1 << random.below(5), random.unit().powi(2) * 0.6);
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
    let (walls, most) = (grid(width, height, random), 255 >> random.below(7));
    let weights = walls.tiles().map(|tile| walls.weight_at(tile) * (1 + random.below(most) as u8));
    Map::weighted(width, height, &weights.collect::<Vec<_>>()).unwrap()
}

/// Some of the rooms of a 2×2 box, with noise up to their edges and corners.
fn rooms(random: &mut Random) -> Map {
    let (walls, swamps) = (random.unit() * 0.6, random.unit());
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

/// Near and far, with blocked ends, equal ends and a few just off the map.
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
    (0..count).map(query).collect()
}

fn answer(planner: &impl Planner, queries: &[Query]) -> Paths {
    let (mut batch, mut paths) = (Batch::new(planner), Paths::default());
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
    assert_eq!(costs(map, &Tuned::around(map, None), queries), expected, "tuned without a hierarchy");
    // Small cores make small maps use every level of the hierarchy.
    for core_limit in [0, 7, 300] {
        let contracted = ContractedMap::new(map, core_limit);
        assert_eq!(contracted.is_none(), map.is_grid() && !map.is_plain_grid());
        assert_eq!(costs(map, &Tuned::around(map, contracted), queries), expected, "a core of {core_limit}");
    }
    assert_eq!(costs(map, &Tuned::for_batch(map, 1, 0.0), queries), expected, "tuned for a short batch");
    expected
}

/// Relaxes steps until nothing changes, by the rules of the verifying walk and in floats.
fn costs_by_definition(map: &Map, start: IVec2) -> HashMap<IVec2, f64> {
    let mut costs = HashMap::from_iter(map.node(start).map(|_| (start, 0.0)));
    let mut changed: std::collections::VecDeque<IVec2> = costs.keys().copied().collect();
    while let Some(from) = changed.pop_front() {
        for (direction, step) in leg::STEPS.into_iter().enumerate() {
            let Ok((straight, diagonal)) = map.walk(from, direction, 1) else { continue };
            let cost = costs[&from] + straight as f64 + diagonal as f64 * 2_f64.sqrt();
            if costs.get(&(from + step)).is_none_or(|known| cost < known - 1e-9) {
                costs.insert(from + step, cost);
                changed.push_back(from + step);
            }
        }
    }
    costs
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn planners_agree_on_grids(width in 0..SIDES.len(), height in 0..SIDES.len(), count in 0..150_usize, threads in 1..5_usize, seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        let map = grid(SIDES[width], SIDES[height], random);
        let queries = queries(&map, count, random);
        on_threads(threads, || all_agree(&map, &queries));
    }
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn planners_agree_on_rooms(threads in 1..5_usize, seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        let map = rooms(random);
        let queries = queries(&map, 130, random);
        on_threads(threads, || all_agree(&map, &queries));
    }

    #[test]
    fn planners_agree_on_weighted_grids(threads in 1..5_usize, seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        for (width, height) in [(1, 9), (2, 2), (21, 63), (65, 34)] {
            let map = weighted(width, height, random);
            let queries = queries(&map, 60, random);
            on_threads(threads, || all_agree(&map, &queries));
        }
    }

    #[test]
    fn slack_bounds_the_excess(slack in 0.01..2.0_f64, seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        for map in [grid(60, 60, random), weighted(60, 60, random), rooms(random)] {
            let queries = queries(&map, 60, random);
            let least = costs(&map, &Reference::new(&map), &queries);
            for (cost, least) in costs(&map, &AStar::with_slack(&map, slack), &queries).into_iter().zip(least) {
                prop_assert!(cost >= least && cost <= least * (1.0 + slack) * (1.0 + 1e-8), "{cost} for {least}");
            }
        }
    }

    #[test]
    fn the_reference_finds_the_least_cost(seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        for map in [grid(40, 33, random), weighted(40, 33, random), rooms(random)] {
            let start = map.tile(map.open_nodes().nth(random.below(100) as usize).unwrap());
            let queries: Vec<Query> = queries(&map, 60, random).into_iter().map(|query| Query { start, ..query }).collect();
            let least = costs_by_definition(&map, start);
            for (cost, query) in costs(&map, &Reference::new(&map), &queries).into_iter().zip(queries) {
                prop_assert!(least.get(&query.goal).map_or(cost.is_infinite(), |least| (cost - least).abs() < 1e-6));
            }
        }
    }

    #[test]
    fn a_paused_sparse_search_takes_the_path_of_an_unbroken_dense_one(budget in 1..50_u64, seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        let map = grid(50, 50, random);
        let (mut whole, mut paused) = (Search::dense(map.node_count(), Trip::STEP_COST), Search::sparse(Trip::STEP_COST));
        for trip in queries(&map, 30, random).into_iter().filter_map(|query| Trip::new(&map, query)) {
            whole.start(&trip, trip.start());
            let end = whole.resume(&trip, u64::MAX);
            paused.start(&trip, trip.start());
            let mut calls = 1;
            while paused.resume(&trip, budget) == Progress::Paused {
                prop_assert_eq!(paused.expanded(), calls * budget);
                calls += 1;
            }
            prop_assert_eq!(paused.resume(&trip, budget), end);
            if let Progress::Found { goal, .. } = end {
                prop_assert!(paused.trace(goal).eq(whole.trace(goal)));
            }
        }
    }
}

fn query(start: (i32, i32), goal: (i32, i32)) -> Query {
    Query { start: start.into(), goal: goal.into() }
}

#[test]
fn a_diagonal_needs_both_tiles_beside_it() {
    let map = Map::grid(3, 2, &[true, true, true, true, true, false]).unwrap();
    let queries =
        [query((0, 0), (1, 1)), query((1, 1), (2, 0)), query((1, 1), (1, 1)), query((2, 1), (2, 1))];
    assert_eq!(all_agree(&map, &queries), [2_f64.sqrt(), 2.0, 0.0, f64::INFINITY]);
}

#[test]
fn creeps_cross_an_edge_straight_and_never_walk_along_it() {
    let mut weights = [[1; ROOM_SIDE]; ROOM_SIDE];
    (weights[20][20], weights[30][31], weights[31][30]) = (5, 0, 0);
    let map =
        Map::rooms(&[Room::new(IVec2::new(-1, 5), &weights), Room::new(IVec2::new(0, 5), &weights)]).unwrap();
    let cases = [
        (query((49, 9), (50, 9)), 1.0),
        (query((49, 9), (49, 10)), 2.0),
        (query((49, 9), (50, 10)), 3.0),
        (query((0, 1), (1, 0)), 1.0),
        (query((1, 1), (0, 0)), f64::INFINITY),
        (query((19, 19), (20, 20)), 5.0),
        (query((20, 20), (19, 19)), 1.0),
        (query((30, 30), (31, 31)), 1.0),
    ];
    assert_eq!(all_agree(&map, &cases.map(|case| case.0)), cases.map(|case| case.1));
}

#[test]
fn a_weight_multiplies_the_step_onto_its_tile() {
    let map = Map::weighted(2, 2, &[1, 200, 9, 3]).unwrap();
    let queries = [query((0, 0), (1, 1)), query((1, 1), (0, 0)), query((0, 0), (1, 0))];
    assert_eq!(all_agree(&map, &queries), [3.0 * 2_f64.sqrt(), 2_f64.sqrt(), 200.0]);
    assert_eq!(Map::weighted(2400, 2400, &vec![255; 2400 * 2400]).unwrap_err(), MapError::TooHeavy);
}

#[test]
fn an_edit_changes_a_copy_and_what_can_serve_it() {
    let map = Map::grid(3, 1, &[true; 3]).unwrap();
    let edited = |weight| map.edited([(IVec2::new(1, 0), weight)]).unwrap();
    let cost = |map: &Map| all_agree(map, &[query((0, 0), (2, 0))])[0];
    assert_eq!([cost(&edited(0)), cost(&edited(7)), cost(&map)], [f64::INFINITY, 8.0, 2.0]);
    assert!(JumpPoints::new(&edited(7)).is_none());
    assert_eq!(map.edited([(IVec2::new(3, 0), 1)]).unwrap_err(), MapError::FixedTile(IVec2::new(3, 0)));
    let room = Map::rooms(&[Room::new(IVec2::ZERO, &[[1; ROOM_SIDE]; ROOM_SIDE])]).unwrap();
    assert_eq!(room.tiles().count(), 2496);
    assert!(room.edited([(IVec2::new(49, 0), 1)]).is_err());
}

#[test]
fn absent_rooms_take_no_nodes() {
    let room = |x, y| Room::new(IVec2::new(x, y), &[[1; ROOM_SIDE]; ROOM_SIDE]);
    let map = Map::rooms(&[room(-60, -60), room(60, 60)]).unwrap();
    assert_eq!(map.size(), IVec2::splat(121 * 50));
    assert!(map.node_count() < 6000);
    assert_eq!(Map::rooms(&[room(1, 2), room(1, 2)]).unwrap_err(), MapError::RoomTwice(IVec2::new(1, 2)));
    assert_eq!(Map::rooms(&[room(i32::MIN, 0), room(i32::MAX, 0)]).unwrap_err(), MapError::TooLarge);
}

#[test]
fn a_straight_stretch_may_be_longer_than_one_leg() {
    let map = Map::grid(20_000, 2, &[true; 40_000]).unwrap();
    assert_eq!(all_agree(&map, &[query((19_999, 1), (0, 0))]), [19_998.0 + 2_f64.sqrt()]);
}

#[test]
fn maps_without_open_tiles_have_no_paths() {
    for map in [Map::grid(0, 0, &[]), Map::grid(0, 3, &[]), Map::grid(1, 1, &[false]), Map::rooms(&[])] {
        assert_eq!(all_agree(&map.unwrap(), &[query((0, 0), (0, 0))]), [f64::INFINITY]);
    }
}

#[test]
fn a_hall_whose_corners_all_see_each_other_is_not_contracted() {
    let open: Vec<bool> =
        (0..601 * 601_i32).map(|i| (i % 601 - 300).abs() + (i / 601 - 300).abs() < 300).collect();
    assert!(ContractedMap::new(&Map::grid(601, 601, &open).unwrap(), 500).is_none());
}

#[test]
fn tuned_paths_do_not_depend_on_the_thread_count() {
    let random = &mut Random::new(3, 0, 0);
    let map = rooms(random);
    let queries = queries(&map, 300, random);
    let points = |threads| {
        let paths = on_threads(threads, || answer(&Tuned::new(&map), &queries));
        paths
            .iter()
            .zip(&queries)
            .flat_map(|(path, query)| path.turning_points(query.start))
            .collect::<Vec<_>>()
    };
    let serial = points(1);
    assert!(serial.len() > 300);
    assert_eq!(serial, points(3));
}

#[test]
fn tuned_expands_nothing_when_there_is_no_path() {
    let open: Vec<bool> = (0..900).map(|tile| tile % 30 != 15 && tile % 7 != 3).collect();
    let paths = answer(&Tuned::new(&Map::grid(30, 30, &open).unwrap()), &[query((0, 0), (29, 29))]);
    assert_eq!((paths.get(0).cost(), paths.nodes_expanded()), (f64::INFINITY, 0));
}

#[test]
fn the_walk_catches_a_planner_that_lies() {
    struct Liar(IVec2, f64);
    impl Planner for Liar {
        type Scratch = ();
        fn scratch(&self) {}
        fn plan(&self, _: Query, (): &mut (), _: &Bump, route: &mut Route) -> Option<f64> {
            route.advance(self.0);
            Some(self.1)
        }
    }
    let map = Map::grid(3, 2, &[true, true, true, false, true, true]).unwrap();
    let asked = query((0, 0), (2, 0));
    let walk = |x, y, cost| answer(&Liar(IVec2::new(x, y), cost), &[asked]).get(0).walk(&map, asked);
    assert_eq!(walk(2, 0, 2.0), Ok(()));
    assert_eq!(walk(2, 0, 1.5), Err(WalkError::WrongCost(1.5, 2.0)));
    assert_eq!(walk(1, 0, 1.0), Err(WalkError::WrongEnd(IVec2::new(1, 0))));
    assert_eq!(walk(1, 1, 2.0), Err(WalkError::IllegalStep(IVec2::new(1, 1))));
    assert_eq!(walk(900, 0, 2.0), Err(WalkError::IllegalStep(IVec2::new(3, 0))));
}
