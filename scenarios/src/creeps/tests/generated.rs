//! Whole worlds, on generated terrain and on maps.

use proptest::{prelude::*, sample::select};
use swarmbench_engine::Random;

use super::{Metrics, advanced, assert_same, export, on_threads, setup};
use crate::{
    creeps::{CachedSort, Reference, Tuned, Typical, cpu, world::World},
    scenario::Scenario,
};

#[test]
fn the_checksum_is_pinned_at_any_thread_count() {
    for threads in [1, 2, 7] {
        let world =
            on_threads(threads, || advanced::<_, Tuned>(World::new(&setup(4100, 1, "")).unwrap(), 300));
        let found = (world.checksum().to_string(), world.counters().trips_completed);
        assert_eq!(found, ("67e9e02a5d190535".to_owned(), 26_384), "{threads} threads");
    }
}

#[test]
fn the_variants_agree_where_zones_are_shared_out_and_the_cpu_runs_short() {
    // An allowance near the cost of a player's processes is what searches cut short at every rank.
    let presets = [
        "raiders = 10, safe-mode = false",
        "cpu-limit = 38, movement = 'move-to'",
        "cpu-limit = 30, room-routing = false, max-nodes = 300",
    ];
    for (preset, threads) in presets.into_iter().zip([2, 3, 5]) {
        let mut world = World::new(&setup(3100, 2, preset)).unwrap();
        let players = world.zones.iter_mut().flat_map(|zone| &mut zone.players);
        (0..).zip(players).for_each(|(number, player)| player.bucket.0 -= number % 5 * 250 * cpu::ONE);
        let expected = on_threads(1, || advanced::<_, Typical>(world.clone(), 120));
        assert!(expected.counters().creeps_starved > 0, "{preset}");
        for run in [advanced::<_, Typical>, advanced::<_, Tuned>] {
            assert_same(&expected, &on_threads(threads, || run(world.clone(), 120)));
        }
    }
}

#[test]
fn all_that_must_be_seen_is_seen_at_2000_creeps_and_5000_ticks() {
    let run = |preset| advanced::<_, Tuned>(World::new(&setup(2000, 1, preset)).unwrap(), 5000);
    let (world, move_to) = rayon::join(|| run(""), || run("movement = 'move-to'").counters());
    let cached = world.counters();
    assert!(5 * cached.nodes_expanded <= move_to.nodes_expanded, "{cached:?} {move_to:?}");
    assert!(10 * cached.trips_completed >= 9 * move_to.trips_completed, "{cached:?} {move_to:?}");
    assert!(cached.messages_duplicated == 0 && world.metric("active_share") >= 0.5);
    let events =
        "messages_delivered write_races creeps_killed portal_crossings rooms_claimed safe_modes cache_hits";
    events.split(' ').for_each(|name| assert!(world.metric(name) > 0.0, "{name}"));
}

#[test]
fn an_invariant_that_is_broken_is_named() {
    let world = World::new(&setup(30, 1, "")).unwrap();
    let fault = |spoil: fn(&mut World)| {
        let mut spoilt = world.clone();
        spoil(&mut spoilt);
        assert_ne!(spoilt.checksum(), world.checksum());
        spoilt.validate().unwrap_err()
    };
    assert!(
        fault(|world| world.zone().creeps[1].tile = world.zones[0].creeps[0].tile)
            .contains("shares its tile")
    );
    assert!(fault(|world| world.zone().vacate(0)).contains("creeps were spawned"));
    assert!(fault(|world| world.zone().counters.messages_duplicated = 1).contains("1 again"));
}

#[test]
fn a_map_with_no_space_for_a_base_is_refused() {
    let fault = World::check_map(&export([2, 1], |x, _| if x % 4 == 0 { '1' } else { '0' })).unwrap_err();
    assert!(fault.to_string().contains("no room has space for a base"));
}

proptest! {
    #![proptest_config(super::seeded(24))]

    #[test]
    fn the_variants_agree_on_any_map_and_parameters(
        size in select(&[1, 2, 7, 21, 64, 65, 201][..]),
        threads in 1..4_usize,
        rooms in prop::option::of([1..4_u32, 1..3_u32]),
        movement in select(&["cached", "directions", "move-to"][..]),
        mut preset in prop::sample::subsequence(vec![
            "cache-paths = 3", "room-routing = false", "max-nodes = 1", "max-room-distance = 0", "cpu-limit = 3",
            "raiders = 10", "raid-boost = 0", "ramparts = false", "safe-mode = false", "shard-lag = 400",
            "ping-every = 1",
        ], 0..5),
        shards in 1..=6,
        seed: u64,
    ) {
        let chosen = format!("movement = '{movement}', shards = {shards}");
        preset.push(&chosen);
        let mut setup = setup(size, seed, &preset.join(", "));
        if let Some(rooms) = rooms {
            // Blocks of wall and swamp split rooms, and leave exits that face a wall.
            let block = |x: u32, y: u32| Random::new(seed, (x / 7).into(), (y / 7).into()).below(5);
            setup = setup.with_map(&export(rooms, |x, y| ['0', '0', '2', '1', '1'][block(x, y) as usize]));
        }
        let world = World::new(&setup).unwrap();
        let expected = advanced::<_, Reference>(world.clone(), 300);
        let runs = [advanced::<_, CachedSort>, advanced::<_, Typical>, advanced::<_, Tuned>];
        let others = on_threads(threads, || runs.map(|run| run(world.clone(), 300)));
        for other in others {
            prop_assert_eq!(other.checksum(), expected.checksum(), "{}", expected.difference(&other));
        }
    }
}
