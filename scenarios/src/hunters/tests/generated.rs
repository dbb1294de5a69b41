//! Whole worlds: what must be seen, and that `tuned` gives the world that `reference` does.

use swarmbench_engine::Random;
use swarmbench_kernels::spread;

use super::*;
use crate::hunters::cloud::{RULE, SPREAD_TICKS};

#[test]
fn every_state_is_entered_and_nobody_waits_for_good() {
    for seed in 1..4 {
        let new = World::new(&setup(200, seed, "")).unwrap();
        let world = advanced::<_, Tuned>(new.clone(), 30_000);
        for name in State::ENTRIES.into_iter().chain([
            "nests_destroyed",
            "packs_intercepted",
            "rearms",
            "groups_assembled",
        ]) {
            assert!(world.metric(name) > 0.0, "{name} at seed {seed}");
        }
        assert!(world.metric("chunks_charted") > 2.0 * new.metric("chunks_charted"));
        assert!(world.metric("longest_in_planning") < 600.0 && world.metric("longest_in_group") < 15_000.0);
        assert_eq!(world.validate(), Ok(()));
    }
}

#[test]
fn the_answer_is_pinned_at_any_thread_count() {
    for threads in [1, 3] {
        let world =
            on_threads(threads, || advanced::<_, Tuned>(World::new(&setup(200, 1, "")).unwrap(), 5000));
        assert_eq!(
            (world.checksum().to_string(), world.metric("nests_destroyed")),
            ("3bf56b18f803821e".into(), 72.0)
        );
    }
}

#[test]
fn variants_agree_at_awkward_sizes_parameters_and_thread_counts() {
    let choices: &[(&str, &[u64])] = &[
        ("pollution-radius", &[1, 2, 7, 100]),
        ("radar-range", &[0, 1, 40]),
        ("pf-bbox", &[1, 8, 30, 100]),
        ("pf-radius", &[1, 16, 1000]),
        ("freq-state", &[1, 30, 47]),
        ("freq-assign", &[1, 6, 50]),
        ("freq-targets", &[1, 12, 100]),
        ("chunks-per-cycle", &[7, 500, 1_000_000]),
        ("enemies-per-cycle", &[3, 100, 1_000_000]),
        ("attack-group-size", &[1, 2, 5]),
        ("explore-group-size", &[1, 2]),
        ("assemble-distance", &[1, 300]),
        ("steal-distance", &[1, 200]),
        ("nest-rate", &[0, 40, 1000]),
    ];
    for (seed, size) in (0..).zip([1, 2, 3, 9, 11, 31, 45, 64, 65, 129, 200, 301]) {
        let mut random = Random::new(seed, 0, 0);
        let base = setup(size, seed, if seed % 2 == 0 { "assignment = 'steal'" } else { "" });
        let setup = choices.iter().fold(base, |setup, (name, values)| {
            setup.with(name, values[random.below(values.len() as u64) as usize]).unwrap()
        });
        let ticks = if setup.integer("pollution-radius") == 100 { 300 } else { 3000 };
        on_threads(1 + seed as usize % 3, || World::new(&setup).unwrap().after(ticks));
    }
}

#[test]
fn a_large_fleet_is_ticked_alike_in_many_jobs_and_after_a_reload() {
    let new = World::new(&setup(30_001, 2, "freq-state = 11\nassignment = 'steal'")).unwrap();
    let world = advanced::<_, Tuned>(new, 400);
    let expected = advanced::<_, Reference>(world.clone(), 40);
    on_threads(3, || {
        for run in [reloaded::<_, Typical>, reloaded::<_, Tuned>] {
            assert_same(&expected, &run(World::new(&setup(5, 1, "")).unwrap(), &world, 40));
        }
    });
}

#[test]
fn a_sweep_of_the_cloud_in_slices_is_one_pass_of_the_kernel() {
    for side in [1, 5, 64, 70, 200] {
        let before = crate::inputs::fields::pollution(side, side, 1);
        let mut cloud = Cloud::new(before.clone(), Vec::new());
        let mut expected = before.clone();
        spread::reference(before.cells(), side, RULE, expected.cells_mut());
        let scratch = &mut spread::Scratch::default();
        for now in 0..SPREAD_TICKS {
            cloud.sweep(now, |rows, width| spread::tuned(rows, width, RULE, scratch));
        }
        assert_eq!(cloud.pollution, expected);
    }
}

#[test]
fn a_broken_invariant_is_noticed() {
    let world = World::open("", 1).until_in(0, Approach);
    let mut drowned = world.clone();
    let mut unclaimed = world;
    drowned.ground.land = Land::new(BitGrid::from(&Grid::filled(SIDE, SIDE, true))).into();
    unclaimed.killers[0].holds_claim = false;
    assert!(drowned.validate().unwrap_err().contains("stands in water"));
    assert!(unclaimed.validate().unwrap_err().contains("about its claim"));
}
