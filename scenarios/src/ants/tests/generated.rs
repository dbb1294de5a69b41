//! Whole colonies: one answer however it is computed, and the behaviour that must be seen.

use proptest::{prelude::*, test_runner::RngSeed};
use swarmbench_engine::{Phases, Random};

use crate::{
    ants::{Columns, Mind, Reference, Tile, Tuned, Typical, World, food::pile_tiles},
    scenario::{
        Scenario, Setup, Stepper,
        testing::{Metrics, assert_same, on_threads, reloaded},
    },
};

fn setup(size: usize, seed: u64, preset: &str) -> Setup {
    Setup::new::<World>(size, seed).unwrap().with_preset(preset).unwrap()
}

fn ticked<T: Stepper<World>>(mut stepper: T, ticks: usize) -> T {
    (0..ticks).for_each(|_| stepper.tick(Phases::default()));
    stepper
}

/// The world so many ticks on, which must keep its invariants.
fn after<T: Stepper<World>>(world: &World, ticks: usize, threads: usize) -> World {
    let world = on_threads(threads, || ticked(T::load(world.clone()), ticks).into_world());
    world.validate().unwrap();
    world
}

/// A change here is a change of behaviour, and must raise `World::VERSION`. At this size the
/// ants of every variant walk and deposit in several jobs.
#[test]
fn the_answer_is_pinned_at_any_thread_count() {
    let world = World::new(&setup(50_003, 7, "")).unwrap();
    let tuned = [1, 2, 3, 7].map(|threads| after::<Tuned>(&world, 150, threads));
    let plain = [after::<Reference>, after::<Typical>, after::<Columns>].map(|after| after(&world, 150, 3));
    for world in tuned.iter().chain(&plain) {
        assert_eq!(
            (world.checksum().to_string(), world.metric("food_delivered")),
            ("da12d681a63a1fe2".into(), 1654.0)
        );
    }
}

fn any_preset() -> impl Strategy<Value = String> {
    let level = || prop_oneof![0..3_u16, 0..2000_u16, 65_534..=u16::MAX];
    let levels = proptest::array::uniform7::<BoxedStrategy<u16>>(level().boxed());
    (levels, 1..40, any::<[bool; 3]>(), 0..30, 1..=255).prop_map(|(levels, every, flags, piles, crumbs)| {
        let [low, high, cap, rate, amount, threshold, range] = levels;
        let [follow, escape, random] = flags;
        let threshold = threshold.max(1);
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
    fn every_variant_is_the_reference_under_any_parameters(
        size in prop_oneof![1..40_usize, 250..262_usize, 995..1030_usize],
        seed: u64,
        preset in any_preset(),
        threads in 1..5_usize,
    ) {
        assert_all_agree(&World::new(&setup(size, seed, &preset)).unwrap(), 300, threads);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn seams_between_jobs_do_not_show_under_any_parameters(
        size in 16_384..70_000_usize,
        seed: u64,
        preset in any_preset(),
        threads in 2..9_usize,
    ) {
        let mut world = World::new(&setup(size, seed, &preset)).unwrap();
        scatter(&mut world);
        assert_all_agree(&world, 20, threads);
    }
}

#[track_caller]
fn assert_all_agree(world: &World, ticks: usize, threads: usize) {
    let expected = after::<Reference>(world, ticks, 1);
    for after in [after::<Typical>, after::<Columns>, after::<Tuned>] {
        assert_same(&expected, &after(world, ticks, threads));
    }
}

/// Loads half of the ants where they are, in their nests, and spreads the others over the surface.
fn scatter(World { ground, ants }: &mut World) {
    let last = ground.layout.surface().last;
    for ant in ants {
        let mut random = Random::new(ground.seed, ant.id.into(), 0);
        if random.below(2) == 0 {
            ant.mind.toggle_carrying();
            ground.counters.picked_up += 1;
            ground.counters.spawned += 1;
        } else {
            let [x, y] = [last.x, last.y].map(|last| 1 + random.below(last.into()) as u16);
            ant.tile = Tile { x, y };
            ant.mind = Mind(0);
        }
    }
}

#[test]
fn jobs_share_the_claims_and_piles_of_a_world_whose_food_runs_out() {
    let mut world = World::new(&setup(270_001, 3, "piles = 40\npile-crumbs = 1")).unwrap();
    scatter(&mut world);
    let ground = &mut world.ground;
    for tile in ground.piles.iter().step_by(3).flat_map(|&middle| pile_tiles(middle)) {
        let crumbs = std::mem::take(&mut ground.food[(tile.x.into(), tile.y.into())]);
        ground.counters.spawned -= u64::from(crumbs);
    }
    let expected = after::<Reference>(&world, 24, 2);
    assert!(expected.metric("food_spawned") > world.metric("food_spawned"));
    assert_same(&expected, &after::<Tuned>(&world, 24, 16));
}

#[test]
fn a_tiled_world_keeps_its_invariants_and_ticks_alike_after_a_reload() {
    // 29 colonies on 6 by 5 plots: blocks are cut short both ways, and one plot has only food.
    let world = on_threads(1, || World::settled(&setup(28_001, 2, ""), &|_| ()).unwrap());
    world.validate().unwrap();
    assert!(world.agents() == 28_001 && world.metric("food_carried") > 2800.0);
    let expected = after::<Reference>(&world, 40, 1);
    let tiny = World::new(&setup(5, 1, "")).unwrap();
    for reloaded in [reloaded::<_, Typical>, reloaded::<_, Columns>, reloaded::<_, Tuned>] {
        for (first, threads) in [(&world, 1), (&world, 3), (&tiny, 3)] {
            assert_same(&expected, &on_threads(threads, || reloaded(first.clone(), &world, 40)));
        }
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
        stepper.into_world().metric("tiles_visited")
    };
    for seed in 1..4 {
        assert!(visited(seed, "") > 1.5 * visited(seed, "explore = 'random'"), "seed {seed}");
    }
}

#[test]
fn trails_feed_the_colony_and_followers_need_a_way_out() {
    for seed in 1..3 {
        let [usual, no_trails, no_detours] = ["", "follow-trails = false", "break-cycles = false"]
            .map(|preset| after::<Tuned>(&World::new(&setup(2000, seed, preset)).unwrap(), 2000, 1));
        assert!(usual.metric("food_delivered") >= 1.5 * no_trails.metric("food_delivered"), "seed {seed}");
        assert!(no_detours.metric("ants_circling") > 100.0 + usual.metric("ants_circling"), "seed {seed}");
    }
}

#[test]
fn the_world_stays_busy() {
    let early = after::<Tuned>(&World::new(&setup(500, 3, "")).unwrap(), 5000, 1);
    let late = after::<Tuned>(&early, 45_000, 1);
    assert!(early.metric("active_share") >= 0.1 && late.metric("active_share") >= 0.1);
    assert!(late.metric("food_delivered") > 8.0 * early.metric("food_delivered"));
}

#[test]
fn a_picture_keeps_to_its_size_at_any_scale() {
    for (size, side) in [(1, 16), (1, 1280), (200, 100), (3000, 16), (3000, 1000)] {
        let picture = after::<Tuned>(&World::new(&setup(size, 1, "")).unwrap(), 200, 1).draw(side);
        let longer = picture.pixels.width().max(picture.pixels.height());
        let pixels = picture.pixels.cells();
        assert!(longer <= side && longer > side / 2, "{size} ants in {side} pixels took {longer}");
        assert!(pixels.iter().all(|&pixel| usize::from(pixel) < picture.palette.len()));
        assert!(pixels.iter().any(|&pixel| pixel != pixels[0]));
    }
}

#[test]
fn the_first_preset_is_complete_and_all_are_valid() {
    assert_eq!(setup(1, 1, "").values().iter().count(), World::PARAMETERS.len());
    for (name, preset) in &World::PRESETS[1..] {
        assert!(setup(1, 1, preset).values().ne(setup(1, 1, "").values()), "{name} changes nothing");
    }
}
