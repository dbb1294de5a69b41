//! Whole worlds: what must be seen, and that each variant gives the world that `reference` does.

use swarmbench_engine::Random;

use super::*;
use crate::arena::{settle, snapshot::deciding_units};

#[test]
fn every_ability_is_used_elites_kill_more_and_ranged_bots_keep_their_distance() {
    let world = advanced::<_, Tuned>(Arena::new(&setup(10_000, 1)).unwrap(), 5000);
    for ability in ["sword", "rocket_charge", "shard_rifle", "laser_rifle", "energy_thrower", "bite"] {
        assert!(world.metric(&format!("uses_{ability}")) > 10_000.0, "{ability}");
    }
    assert!(world.metric("kills_per_elite") > 1.2 * world.metric("kills_per_ordinary"));
    assert!(world.metric("mean_distance_ranged") > 1.2 * world.metric("mean_distance_melee"));
    assert!(world.metric("active_share") >= 0.3);
    assert_eq!(world.validate(), Ok(()));
}

#[test]
fn variants_agree_at_awkward_sizes_parameters_and_thread_counts() {
    for (seed, size) in (0..).zip([1, 2, 3, 31, 33, 53, 64, 65, 97, 500, 4097, 17_001]) {
        let mut random = Random::new(seed, 0, 0);
        let setup =
            ["elite-share", "ranged-share", "animal-share"].iter().fold(setup(size, seed), |setup, name| {
                setup.with(name, [0.0, 0.2, 0.7, 1.0][random.below(4) as usize]).unwrap()
            });
        let world = Arena::new(&setup).unwrap();
        let ticks = (2_000_000 / size).clamp(400, 2000);
        let expected = advanced::<_, Reference>(world.clone(), ticks);
        assert_eq!(expected.validate(), Ok(()));
        for threads in [1, 2 + random.below(4) as usize] {
            for run in [advanced::<_, Typical>, advanced::<_, Tuned>] {
                assert_same(&expected, &on_threads(threads, || run(world.clone(), ticks)));
            }
        }
    }
}

#[test]
fn a_tiled_world_is_valid_and_is_ticked_alike_in_many_jobs_and_after_a_reload() {
    let context = Arena::new(&setup(60_001, 2)).unwrap().context;
    let world = settle::settled(context, 4, &|_| ());
    let expected = advanced::<_, Reference>(world.clone(), 40);
    assert_eq!(expected.validate(), Ok(()));
    assert!(expected.metric("kills") > 500.0 && expected.metric("pickups") > 500.0);
    on_threads(3, || {
        for first in [Arena::new(&setup(5, 1)).unwrap(), expected.clone()] {
            for run in [reloaded::<_, Typical>, reloaded::<_, Tuned>] {
                assert_same(&expected, &run(first.clone(), &world, 40));
            }
        }
    });
}

#[test]
fn a_settled_world_is_as_busy_as_it_will_ever_be() {
    let settled = Arena::settled(&setup(2000, 3), &|_| ()).unwrap();
    let mut late = advanced::<_, Tuned>(settled.clone(), 20_000);
    late.counters = Counters::new(metrics::equipment(&late), metrics::destroyed(&late));
    let [early, late] = [settled, late].map(|world| advanced::<_, Tuned>(world, 1000));
    for name in ["uses_sword", "uses_shard_rifle", "pickups", "kills"] {
        let ratio = early.metric(name) / late.metric(name);
        assert!((ratio - 1.0).abs() < 0.1, "{name}: {ratio}");
    }
}

#[test]
fn shares_give_the_units_that_they_name() {
    let world = |name, share: f64| Arena::new(&setup(100, 1).with(name, share).unwrap()).unwrap();
    assert_eq!(
        [0.0, 0.07, 1.0].map(|share| world("animal-share", share).metric("animals")),
        [0.0, 7.0, 100.0]
    );
    assert_eq!([0.0, 1.0].map(|share| world("elite-share", share).metric("elites")), [0.0, 100.0]);
    let ranged = |share| {
        world("ranged-share", share)
            .units
            .iter()
            .filter(|unit| unit.ability_state.temperament.prefers_range())
            .count()
    };
    assert_eq!([0.0, 1.0].map(ranged), [0, 100]);
}

#[test]
fn a_snapshot_has_as_many_units_as_were_asked_for() {
    for count in [0, 1, 6, 7, 600] {
        assert_eq!(deciding_units(count, 1, &|_| ()).unwrap().len(), count);
    }
    assert!(deciding_units(usize::MAX, 1, &|_| ()).unwrap_err().contains("no arena"));
}

/// A change of these figures is a change of behaviour, and needs a new `VERSION`.
#[test]
fn one_scene_has_a_pinned_checksum_at_any_thread_count() {
    let world = Arena::new(&setup(9000, 1)).unwrap();
    for threads in [1, 2, 3, 7] {
        let world = on_threads(threads, || advanced::<_, Tuned>(world.clone(), 600));
        assert_eq!(
            (world.checksum().to_string().as_str(), world.metric("kills")),
            ("93a7e79a2d1ae5a9", 2965.0)
        );
    }
}
