//! A settled tick of `carts` allocates nothing. The test is alone in its process, because the
//! allocator counts every thread.

use swarmbench::CountingAllocator;
use swarmbench_scenarios::{
    carts::{Carts, Reference, Tuned},
    scenario::{Scenario, Setup, Stepper},
};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// The allocations in so many ticks after one window.
fn allocations<S: Stepper<Carts>>(world: &Carts, ticks: usize) -> u64 {
    let mut stepper = S::load(world.clone());
    let mut run = |ticks| (0..ticks).for_each(|_| stepper.tick(Default::default()));
    run(world.window());
    CountingAllocator::allocations(|| run(ticks)).unwrap()
}

#[test]
fn a_settled_tick_allocates_nothing() {
    // With more threads, a worker may meet its largest job in any tick.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        for (size, policy) in [(5000, "follow-leader"), (300, "periodic"), (300, "every-tick")] {
            let setup = Setup::new::<Carts>(size, 1).unwrap().with("lookahead", policy).unwrap();
            let world = Carts::settled(&setup, &|_| ()).unwrap();
            assert!(allocations::<Reference>(&world, 1) > 0);
            assert_eq!(allocations::<Tuned>(&world, 1000), 0, "{policy}");
        }
    });
}
