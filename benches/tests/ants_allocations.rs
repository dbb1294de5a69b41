//! A settled tick of ants allocates nothing. The test is alone in its process, because the
//! allocator counts every thread.

use swarmbench::CountingAllocator;
use swarmbench_engine::Phases;
use swarmbench_scenarios::{
    ants::{Reference, Tuned, World},
    scenario::{Scenario, Setup, Stepper},
};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// The allocations of three windows, sorts and decay passes included, after a first.
fn allocations<T: Stepper<World>>(world: &World, threads: usize) -> u64 {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        // A worker allocates when it starts, and may start late.
        rayon::broadcast(|_| rayon::yield_now());
        let mut stepper = T::load(world.clone());
        let mut run = |windows| (0..windows * world.window()).for_each(|_| stepper.tick(Phases::default()));
        run(1);
        CountingAllocator::allocations(|| run(3)).unwrap()
    })
}

#[test]
fn a_settled_tick_allocates_nothing() {
    let world = World::settled(&Setup::new::<World>(50_000, 1).unwrap(), &|_| ()).unwrap();
    assert_eq!([1, 3].map(|threads| allocations::<Tuned>(&world, threads)), [0, 0]);
    assert!(allocations::<Reference>(&world, 1) > 0, "the count is blind");
}
