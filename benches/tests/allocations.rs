//! Once warm, a tick of a tuned scenario and a batch of paths allocate nothing. There is one test,
//! because the allocator counts every thread of the process.

use swarmbench::CountingAllocator;
use swarmbench_kernels::path::{self, AStar, Batch, JumpPoints, Paths, Planner, Query};
use swarmbench_scenarios::{
    ants, arena, carts, creeps, hunters,
    maps::{self, Layout},
    scenario::{Scenario, Setup, Stepper},
};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn warm_code_allocates_nothing() {
    // With more threads, a worker may meet its largest job in any tick.
    on_threads(1, || {
        batches();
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
    for layout in [Layout::Rooms, Layout::Maze, Layout::Random, Layout::Screeps] {
        let map = maps::generate(layout, 100, 1).unwrap();
        let queries = maps::random_queries(&map, 300, 1);
        let mut counts =
            vec![of_batch(&AStar::new(&map), &queries), of_batch(&path::Tuned::new(&map), &queries)];
        counts.extend(JumpPoints::new(&map).map(|planner| of_batch(&planner, &queries)));
        assert!(counts.iter().all(|&[cold, warm]| cold > 0 && warm == 0), "{layout:?}: {counts:?}");
    }
}

/// The allocations of a first pass, and of a third.
fn of_batch<P: Planner>(planner: &P, queries: &[Query]) -> [u64; 2] {
    let (mut batch, mut paths) = (Batch::new(planner), Paths::default());
    let [cold, _, warm] =
        [(); 3].map(|()| CountingAllocator::allocations(|| batch.run(planner, queries, &mut paths)));
    [cold.unwrap(), warm.unwrap()]
}
