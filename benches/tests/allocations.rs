//! Once warm, a tick of a tuned scenario and a batch of paths allocate nothing, and a repaired planner
//! does not grow. There is one test, because the allocator counts every thread of the process.

use swarmbench::CountingAllocator;
use swarmbench_kernels::path::{
    self, AStar, Batch, FieldPlanner, JumpPoints, Paths, Planner, Query, Repair, Replanner,
};
use swarmbench_scenarios::{
    ants, arena, carts, creeps, hunters,
    maps::{self, Building, Layout},
    scenario::{Scenario, Setup, Stepper},
};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn warm_code_allocates_nothing() {
    // With more threads, a worker may meet its largest job in any tick.
    on_threads(1, || {
        batches();
        replanners();
        for (size, policy) in [(2000, "follow-leader"), (300, "periodic"), (300, "every-tick")] {
            ticks::<_, carts::Reference, carts::Tuned>(size, &format!("lookahead = '{policy}'"), 1000);
        }
        ticks::<_, hunters::Reference, hunters::Tuned>(1000, "", 1000);
        ticks::<_, arena::Reference, arena::Tuned>(3000, "", 300);
        ticks::<_, creeps::Reference, creeps::Tuned>(600, "", 1000);
    });
    on_threads(3, || ticks::<_, ants::Reference, ants::Tuned>(50_000, "", 100));
}

fn on_threads(threads: usize, work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        // A worker allocates when it starts, and may start late.
        rayon::broadcast(|_| rayon::yield_now());
        work();
    });
}

/// Demands that so many ticks of a settled world allocate under `Plain`, and not under `Tuned`.
fn ticks<S: Scenario, Plain: Stepper<S>, Tuned: Stepper<S>>(size: usize, preset: &str, ticks: usize) {
    let world = S::settled(&Setup::new::<S>(size, 1).unwrap().with_preset(preset).unwrap(), &|_| ()).unwrap();
    assert!(of_ticks::<S, Plain>(&world, world.window()) > 0, "the count is blind in {}", S::NAME);
    assert_eq!(of_ticks::<S, Tuned>(&world, ticks), 0, "{} {preset}", S::NAME);
}

/// The allocations in so many ticks after one window.
fn of_ticks<S: Scenario, T: Stepper<S>>(world: &S, ticks: usize) -> u64 {
    let mut stepper = T::load(world.clone());
    let mut run = |ticks| (0..ticks).for_each(|_| stepper.tick(Default::default()));
    run(world.window());
    CountingAllocator::allocations(|| run(ticks)).unwrap()
}

fn batches() {
    for layout in [Layout::Rooms, Layout::Maze, Layout::Random, Layout::Screeps, Layout::Patches] {
        let map = maps::generate(layout, 100, 1).unwrap();
        let mut queries = maps::random_queries(&map, 600, 1);
        maps::share_goals(&map, &mut queries[100..], 2, 1);
        let mut counts = vec![
            of_batch(&AStar::new(&map), &queries),
            of_batch(&FieldPlanner::new(&map), &queries),
            of_batch(&path::Tuned::new(&map), &queries),
        ];
        counts.extend(JumpPoints::new(&map).map(|planner| of_batch(&planner, &queries)));
        assert!(counts.iter().all(|&[cold, warm]| cold > 0 && warm == 0), "{layout:?}: {counts:?}");
    }
}

/// The allocations of a first pass, and of a third.
fn of_batch<P: Planner>(planner: &P, queries: &[Query]) -> [u64; 2] {
    let mut batch = Batch::new(planner);
    let mut paths = Paths::default();
    let [cold, _, warm] =
        [(); 3].map(|()| CountingAllocator::allocations(|| batch.run(planner, queries, &mut paths)));
    [cold.unwrap(), warm.unwrap()]
}

fn replanners() {
    for layout in [Layout::Random, Layout::Patches] {
        assert!(bytes_after(layout, 512, 2) < 64_000_000, "{layout:?}");
    }
    for (layout, side) in [(Layout::Rooms, 128), (Layout::Patches, 32)] {
        let [early, late] = [1000, 10_000].map(|frames| bytes_after(layout, side, frames));
        assert!(late < early + early / 10, "{layout:?} grows from {early} to {late} bytes");
    }
}

/// What a planner and its working memory hold after so many frames.
fn bytes_after(layout: Layout, side: usize, frames: usize) -> u64 {
    let map = maps::generate(layout, side, 1).unwrap();
    let mut kept = None;
    let bytes = CountingAllocator::kept_bytes(|| {
        let mut building = Building::new(&map, 1);
        let mut planner = Replanner::new(&map);
        let mut batch = Batch::new(&planner);
        let mut paths = Paths::default();
        for frame in 0..frames {
            planner.edit(&building.edits(frame, 5)).unwrap();
            batch.run(&planner, &building.queries(frame, 4, 0), &mut paths);
        }
        kept = Some((planner, batch));
    });
    bytes.unwrap()
}
