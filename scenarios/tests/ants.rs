//! Whole colonies: one answer however it is computed, and the behaviour that must be seen.

use proptest::{prelude::*, test_runner::RngSeed};
use swarmbench_engine::Phases;
use swarmbench_scenarios::{
    ants::{Reference, Tuned, World},
    scenario::{Scenario, Setup, Stepper},
};

fn setup(size: usize, seed: u64, preset: &str) -> Setup {
    Setup::new::<World>(size, seed).unwrap().with_preset(preset).unwrap()
}

fn on<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn ticked<T: Stepper<World>>(mut stepper: T, ticks: usize) -> T {
    (0..ticks).for_each(|_| stepper.tick(Phases::default()));
    stepper
}

/// The world so many ticks on, which must keep its laws.
fn after<T: Stepper<World>>(world: &World, ticks: usize, threads: usize) -> World {
    let world = on(threads, || ticked(T::load(world.clone()), ticks).into_world());
    world.validate().unwrap();
    world
}

fn metric(world: &World, name: &str) -> f64 {
    world.metrics().into_iter().find(|metric| metric.0 == name).unwrap().1
}

/// A change here is a change of behaviour, and must raise `World::VERSION`. The size is the least
/// at which every phase splits three ways.
#[test]
fn the_answer_is_pinned_at_any_thread_count() {
    let world = World::new(&setup(50_003, 7, "")).unwrap();
    let tuned = [1, 2, 3, 7].map(|threads| after::<Tuned>(&world, 150, threads));
    for world in tuned.iter().chain([&after::<Reference>(&world, 150, 3)]) {
        assert_eq!(
            (world.checksum().to_string(), metric(world, "food_delivered")),
            ("da12d681a63a1fe2".into(), 1654.0)
        );
    }
}

fn any_preset() -> impl Strategy<Value = String> {
    let level = || prop_oneof![0..3_u16, 0..2000_u16, 65_534..=u16::MAX];
    let levels = proptest::array::uniform7::<BoxedStrategy<u16>>(level().boxed());
    (levels, 1..40, any::<[bool; 3]>(), 0..30, 1..=255).prop_map(|(levels, every, flags, piles, crumbs)| {
        let [low, high, cap, rate, amount, threshold, range] = levels;
        let ([follow, escape, random], threshold) = (flags, threshold.max(1));
        let explore = if random { "random" } else { "low-chemical" };
        format!(
            "output-low = {low}\noutput-high = {high}\nmax-chemical = {cap}\ndecay-rate = {rate}\n\
             decay-amount = {amount}\ntrail-threshold = {threshold}\nforage-range = {range}\n\
             decay-every = {every}\nfollow-trails = {follow}\nbreak-cycles = {escape}\n\
             explore = '{explore}'\npiles = {piles}\npile-crumbs = {crumbs}"
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tuned_is_the_reference_under_any_parameters(
        size in prop_oneof![1..40_usize, 250..262_usize, 995..1030_usize],
        seed: u64,
        preset in any_preset(),
        threads in 1..5_usize,
    ) {
        let world = World::new(&setup(size, seed, &preset)).unwrap();
        let (plain, tuned) = (after::<Reference>(&world, 300, 1), after::<Tuned>(&world, 300, threads));
        prop_assert!(plain.checksum() == tuned.checksum(), "{}", plain.difference(&tuned));
        prop_assert_eq!(plain.metrics(), tuned.metrics());
    }
}

#[test]
fn a_tiled_world_keeps_its_laws_and_ticks_alike_after_a_reload() {
    // 29 colonies on 6 by 5 plots: blocks are cut short both ways, and one plot has only food.
    let world = on(1, || World::settled(&setup(28_001, 2, ""), &|_| ()).unwrap());
    world.validate().unwrap();
    assert!(world.agents() == 28_001 && metric(&world, "food_carried") > 2800.0);
    let expected = after::<Reference>(&world, 40, 1).checksum();
    for threads in [1, 3] {
        let again = on(threads, || {
            let mut stepper = ticked(Tuned::load(world.clone()), 21);
            stepper.reload(&world);
            ticked(stepper, 40).into_world()
        });
        assert_eq!(again.checksum(), expected);
    }
}

#[test]
fn avoiding_chemical_cures_milling_around_the_entrance() {
    let visited = |seed, preset| {
        let mut stepper = Tuned::load(World::new(&setup(2000, seed, preset)).unwrap());
        for _ in 0..300 {
            stepper.tick(Phases::default());
            stepper.audit();
        }
        metric(&stepper.into_world(), "tiles_visited")
    };
    for seed in 1..4 {
        assert!(visited(seed, "") > 1.5 * visited(seed, "explore = 'random'"), "seed {seed}");
    }
}

#[test]
fn trails_feed_the_colony_and_followers_need_a_way_out() {
    for seed in 1..3 {
        let [usual, blind, stubborn] = ["", "follow-trails = false", "break-cycles = false"]
            .map(|preset| after::<Tuned>(&World::new(&setup(2000, seed, preset)).unwrap(), 2000, 1));
        assert!(metric(&usual, "food_delivered") >= 1.5 * metric(&blind, "food_delivered"), "seed {seed}");
        assert!(metric(&stubborn, "ants_circling") > 100.0 + metric(&usual, "ants_circling"), "seed {seed}");
    }
}

#[test]
fn the_world_stays_busy() {
    let early = after::<Tuned>(&World::new(&setup(500, 3, "")).unwrap(), 5000, 1);
    let late = after::<Tuned>(&early, 45_000, 1);
    assert!(metric(&early, "active_share") >= 0.1 && metric(&late, "active_share") >= 0.1);
    assert!(metric(&late, "food_delivered") > 8.0 * metric(&early, "food_delivered"));
}

#[test]
fn a_picture_keeps_to_its_size_at_any_scale() {
    for (size, side) in [(1, 16), (1, 1280), (200, 100), (3000, 16), (3000, 1000)] {
        let picture = after::<Tuned>(&World::new(&setup(size, 1, "")).unwrap(), 200, 1).draw(side);
        let (longer, pixels) = (picture.pixels.width().max(picture.pixels.height()), picture.pixels.cells());
        assert!(longer <= side && longer > side / 2, "{size} ants in {side} pixels took {longer}");
        assert!(pixels.iter().all(|&pixel| usize::from(pixel) < picture.palette.len()));
        assert!(pixels.iter().any(|&pixel| pixel != pixels[0]));
    }
}

#[test]
fn the_first_preset_is_complete_and_all_are_valid() {
    assert_eq!(setup(1, 1, "").values().count(), World::PARAMETERS.len());
    for (name, preset) in &World::PRESETS[1..] {
        assert!(setup(1, 1, preset).values().ne(setup(1, 1, "").values()), "{name} changes nothing");
    }
}
