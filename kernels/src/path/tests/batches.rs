//! What a batch keeps, and how it hands out its queries.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

#[test]
fn a_batch_outlives_any_change_of_map_and_pool() {
    fn check<P: Planner>(maps: &[Map], new: impl Fn(&Map) -> Option<P>) {
        let random = &mut Random::new(2, 0, 0);
        let mut batch = Batch::new(&new(&maps[0]).unwrap());
        let mut paths = Paths::default();
        for (index, map) in maps.iter().chain(maps.iter().rev()).enumerate() {
            let Some(planner) = new(map) else { continue };
            let queries = queries(map, 40 + index, random);
            on_threads(1 + index % 3, || batch.run(&planner, &queries, &mut paths));
            assert!(paths.iter().map(|path| path.cost()).eq(costs(map, &Reference::new(map), &queries)));
            assert!(paths.iter().zip(queries).all(|(path, query)| path.walk(map, query).is_ok()));
        }
    }
    let random = &mut Random::new(5, 0, 0);
    let posts =
        |shift: usize| (0..900).map(|at| at % 30 % 5 != shift || at / 30 % 5 != 2).collect::<Vec<_>>();
    // The first two have equally many corners, in different places.
    let maps = [
        Map::grid(30, 30, &posts(1)).unwrap(),
        Map::grid(30, 30, &posts(3)).unwrap(),
        Map::grid(30, 30, &posts(3)).unwrap().edited([(IVec2::splat(15), 0)]).unwrap(),
        moving(&grid(70, 50, random), Directions::Four, 2),
        weighted(20, 30, random),
        grid(9, 9, random),
        grid(90, 60, random).changing(),
        rooms(random),
    ];
    check(&maps, |map| Some(Reference::new(map)));
    check(&maps, |map| Some(AStar::new(map)));
    check(&maps, JumpPoints::new);
    check(&maps, |map| Some(FieldPlanner::new(map)));
    check(&maps, |map| Some(Tuned::new(map)));
}

/// Gives a query the cost `start.x`, plus a half if its goal was shared. It chooses the goals with
/// an `x` above 0, and then leaves those with an `x` of 1 unanswered.
#[derive(Default)]
struct Echo {
    scratches: AtomicUsize,
}

impl Planner for Echo {
    type Scratch = ();

    fn scratch(&self) {
        self.scratches.fetch_add(1, Relaxed);
    }

    fn plan(&self, query: Query, (): &mut (), _: &Arena, route: &mut Route) -> Option<f64> {
        route.advance(query.goal - query.start);
        Some(query.start.x.into())
    }

    fn least_shared(&self) -> Option<usize> {
        Some(1)
    }

    fn choose_goals(&self, goals: &mut Goals<'_>, (): &mut ()) {
        goals.choose(|group| group.goal().x > 0);
    }

    fn plan_shared(&self, shared: SharedGoal<'_>, (): &mut ()) {
        if shared.group().goal().x > 1 {
            shared.answer(1, |query, route| Some(self.plan(query, &mut (), &Arena::new(), route)? + 0.5));
        }
    }
}

#[test]
fn answers_keep_their_order_and_are_observed_once_whichever_goals_are_shared() {
    let planner = Echo::default();
    let mut batch = Batch::new(&planner);
    let mut paths = Paths::default();
    for (count, threads) in [(0, 2), (1, 1), (7, 3), (3000, 1), (12_345, 3), (2, 2)] {
        let queries: Vec<Query> = (0..count).map(|index| query((index, 0), (index * 7 % 5 - 1, 3))).collect();
        let observed: Vec<AtomicUsize> = queries.iter().map(|_| AtomicUsize::new(0)).collect();
        let observe = |index: usize, plan: &mut dyn FnMut()| {
            observed[index].fetch_add(1, Relaxed);
            plan();
        };
        on_threads(threads, || batch.run_observed(&planner, &queries, &mut paths, observe));
        assert_eq!(paths.len(), queries.len());
        assert!(observed.iter().all(|count| count.load(Relaxed) == 1));
        for (path, query) in paths.iter().zip(&queries) {
            assert_eq!(path.cost(), f64::from(query.start.x) + if query.goal.x > 1 { 0.5 } else { 0.0 });
            assert_eq!(path.turning_points(query.start).last(), Some(query.goal));
        }
    }
}

#[test]
fn a_thread_that_gets_no_work_takes_no_scratch() {
    let planner = Echo::default();
    on_threads(16, || answer(&planner, &[query((0, 0), (2, 2)); 1000]));
    assert_eq!(planner.scratches.swap(0, Relaxed), 1);
    on_threads(16, || drop(Batch::for_queries(&planner, 3)));
    assert_eq!(planner.scratches.load(Relaxed), 3);
}
