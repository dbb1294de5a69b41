//! The planners agree, on random maps and on hard cases.

use super::*;

/// Relaxes steps until nothing changes, by the rules of the verifying walk and in floats.
fn costs_by_definition(map: &Map, start: IVec2) -> HashMap<IVec2, f64> {
    let mut costs = HashMap::from_iter(map.node(start).map(|_| (start, 0.0)));
    let mut changed: std::collections::VecDeque<IVec2> = costs.keys().copied().collect();
    while let Some(from) = changed.pop_front() {
        for (direction, step) in leg::STEPS.into_iter().enumerate() {
            let Ok(cost::Counts { straight, diagonal }) = map.walk(from, leg::Leg::new(direction, 1)) else {
                continue;
            };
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
    #![proptest_config(config(600))]

    #[test]
    fn planners_agree_on_grids(width in 0..SIDES.len(), height in 0..SIDES.len(), count in 0..150_usize, threads in 1..5_usize, seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        let map = under_any_rules(&mask(SIDES[width], SIDES[height], random), random);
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
            let map = under_any_rules(&weighted(width, height, random), random);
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
        let four = moving(&weighted(40, 33, random), Directions::Four, 1);
        for map in [mask(40, 33, random), weighted(40, 33, random), four, rooms(random)] {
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
        let mut whole = Search::dense(map.node_count(), Trip::STEP_COST);
        let mut paused = Search::sparse(Trip::STEP_COST);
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
    let planner =
        Tuned::with_tables(&Map::grid(601, 601, &open).unwrap(), Tables::Hierarchy { core_limit: 500 }, 0.0);
    assert!(!planner.has_hierarchy());
}

#[test]
fn a_few_scattered_obstacles_get_no_hierarchy_and_many_do() {
    let has_hierarchy = |side: usize, share: f64| {
        let random = &mut Random::new(1, 0, 0);
        let open: Vec<bool> = (0..side * side).map(|_| random.unit() >= share).collect();
        Tuned::new(&Map::grid(side, side, &open).unwrap()).has_hierarchy()
    };
    assert!(!has_hierarchy(1024, 0.01));
    assert!(has_hierarchy(128, 0.2));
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
        fn plan(&self, _: Query, (): &mut (), _: &Arena, route: &mut Route) -> Option<f64> {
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
