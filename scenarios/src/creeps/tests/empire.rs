//! Vision, the scheduler and its bucket, and life on several shards.

use super::Metrics;
use super::{World, setup};
use crate::{
    creeps::{
        body::Part::Move,
        cpu::{Bucket, ONE},
        creep::Role::*,
    },
    scenario::Scenario,
};

#[test]
fn a_room_is_visible_only_to_its_owner_and_to_those_with_a_creep_in_it() {
    let mut world = World::open("", 2, &[&[Scout], &[], &[]]);
    let far = world.tile(51, 1);
    world.zone().add_base(1, far.room());
    let sees = |world: &World| [0, 1, 2].map(|player| world.zones[0].look(player, far.room()).is_some());
    assert_eq!(sees(&world), [false, true, false]);
    world.pin(0, far, &[(Move, 1)], 0);
    assert_eq!(sees(&world), [true, true, false]);
}

#[test]
fn a_claimer_walks_to_a_room_that_it_cannot_see_and_goes_on_when_it_finds_it_taken() {
    let mut world = World::open("", 3, &[&[Claimer], &[]]);
    let [home, taken, free] = [0, 50, 100].map(|x| world.tile(x, 0).room());
    world.zone().add_base(0, home);
    world.zone().add_base(1, taken);
    world.enlist(0, world.tile(1, 1), 600);
    let world = world.until(|world| world.counters().trips_abandoned == 1);
    // The claimer sees the room from its first tile, and steps on in the same tick.
    assert_eq!(world.place(0)[0], 51);
    assert!(world.counters().blind_lookups >= 49);
    let world = world.until(|world| world.counters().rooms_claimed == 1);
    assert_eq!([taken, free].map(|room| world.zones[0].room(room).owner), [Some(1), Some(0)]);
}

#[test]
fn the_allowance_follows_the_bucket_and_no_tick_spends_more_than_500() {
    let allowance = |level: u32| Bucket(level * ONE).allowance(50 * ONE) / u64::from(ONE);
    assert_eq!([0, 2500, 5000, 7500, 10_000].map(allowance), [25, 37, 50, 275, 500]);
    let settled = |level: u32, spent: u32| {
        let mut bucket = Bucket(level * ONE);
        (bucket.settle(50 * ONE, (spent * ONE).into()) / ONE, bucket.0 / ONE)
    };
    assert_eq!([settled(100, 20), settled(9990, 20)], [(20, 130), (20, 10_000)]);
    assert_eq!([settled(10_000, 600), settled(10, 70)], [(500, 9550), (60, 0)]);
}

#[test]
fn short_of_cpu_the_higher_priority_runs_first_and_the_starved_take_turns() {
    let mut roles = vec![Hauler; 8];
    roles.push(Guard);
    let mut world = World::open("cpu-limit = 1", 1, &[&roles]);
    (0..9).for_each(|id| world.pin(id, world.tile(1 + u32::from(id), 1), &[(Move, 1)], 0));
    let served = |world: &World| Vec::from_iter((0..9).filter(|&id| world.zones[0].creep(id).waited == 0));
    let world = world.after(1);
    assert_eq!((served(&world), world.counters().creeps_starved), (vec![0, 1, 2, 3, 8], 4));
    assert_eq!(served(&world.after(1)), [4, 5, 6, 7, 8]);
}

#[test]
fn a_poor_empire_drains_its_bucket_and_a_rich_one_fills_it() {
    let [poor, rich] = ["cpu-limit = 10", "cpu-limit = 50"]
        .map(|preset| World::new(&setup(100, 1, preset)).unwrap().after(300));
    assert!(poor.metric("bucket") < 5000.0 && poor.metric("creeps_starved") > 10_000.0);
    assert_eq!((rich.metric("bucket"), rich.metric("creeps_starved")), (10_000.0, 0.0));
}

#[test]
fn shards_tick_at_different_rates() {
    let world = World::new(&setup(1, 1, "")).unwrap().after(60);
    assert_eq!(Vec::from_iter(world.zones.iter().map(|zone| zone.now)), [60, 40, 30]);
}

#[test]
fn a_claimer_crosses_a_portal_claims_a_room_and_starts_a_spawn() {
    let world = World::new(&setup(20, 1, "shards = 2, shard-lag = 0")).unwrap();
    let abroad = |world: &World| world.zones[1].rooms.iter().find(|room| room.owner.is_some()).cloned();
    let world = world.until(|world| world.counters().portal_crossings == 1);
    assert!(world.zones[1].creep(0).is_alive() && abroad(&world).is_none());
    let world = world.until(|world| abroad(world).is_some());
    assert_eq!(abroad(&world).unwrap().spawn_hits, 0);
    let world = world.after(205);
    assert!(abroad(&world).unwrap().spawn_hits > 0 && world.zones[1].creep(1).is_alive());
}

#[test]
fn without_sequence_numbers_a_busy_slot_duplicates_messages() {
    let counters = |is_numbered: bool| {
        let preset = format!("ping-every = 3, shards = 4, shard-lag = 130, sequence-numbers = {is_numbered}");
        World::new(&setup(1, 1, &preset)).unwrap().after(20_000).counters()
    };
    let [with, without] = [true, false].map(counters);
    assert!(
        with.write_races > 0 && with.messages_delivered > 100 && with.messages_duplicated == 0,
        "{with:?}"
    );
    assert!(without.messages_duplicated > 0, "{without:?}");
}
