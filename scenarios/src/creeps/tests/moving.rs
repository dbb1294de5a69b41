//! Steps, the three movements, routes and lifetimes.

use proptest::prelude::*;

use super::World;
use crate::creeps::{
    body::Part::*,
    creep::Role::{self, *},
    tile::Tile,
};

impl World {
    fn arrived(self, trips: u64) -> Self {
        self.until(|world| world.counters().trips_completed == trips)
    }

    /// Sends a new creep of one MOVE part between two places, after which it stands.
    fn dispatch(&mut self, id: u16, from: [u32; 2], to: [u32; 2]) {
        self.pin(id, self.tile(from[0], from[1]), &[(Move, 1)], 0);
        self.send(id, self.tile(to[0], to[1]));
    }
}

fn moving(movement: &str, creep_slots: usize) -> World {
    World::open(&format!("movement = '{movement}'"), 1, &[&vec![Scout; creep_slots]])
}

#[test]
fn directions_are_numbered_clockwise_from_up() {
    let digit = |to| {
        let mut world = moving("directions", 1);
        world.dispatch(0, [3, 3], to);
        world.after(1).zones[0].creep(0).path.peek().unwrap()
    };
    assert_eq!(
        [[3, 1], [5, 1], [5, 3], [5, 5], [3, 5], [1, 5], [1, 3], [1, 1]].map(digit),
        [1, 2, 3, 4, 5, 6, 7, 8]
    );
}

#[test]
fn a_step_may_cut_a_corner() {
    let mut world = World::staged("", 1, |x, y| if x + y == 3 { '1' } else { '0' }, &[&[Scout]]);
    world.dispatch(0, [2, 2], [1, 1]);
    assert_eq!(world.after(1).place(0), [1, 1]);
}

#[test]
fn loaded_parts_tire_a_creep_by_the_terrain_and_move_parts_rest_it() {
    let ticks_a_step = |terrain: char, is_loaded, move_parts| {
        let lane = |x, y| match (x, y) {
            (..10, 1) => terrain.min('2'),
            (..10, 0 | 2) => '1',
            _ => '0',
        };
        let mut world = World::staged("", 1, lane, &[&[Hauler]]);
        for x in (1..10).filter(|_| terrain == 'r') {
            let tile = world.tile(x, 1);
            world.zone().ground.pave(tile);
        }
        world.pin(0, world.tile(1, 1), &[(Carry, 4), (Move, move_parts)], 0);
        world.zone().creep_mut(0).is_loaded = is_loaded;
        world.zone().creep_mut(0).update_movement();
        world.send(0, world.tile(3, 1));
        world.until(|world| world.place(0) == [3, 1]).now() - 1
    };
    assert_eq!(['r', '0', '2'].map(|terrain| ticks_a_step(terrain, true, 1)), [2, 4, 20]);
    assert_eq!([ticks_a_step('2', true, 4), ticks_a_step('2', false, 1)], [5, 1]);
}

#[test]
fn one_creep_fits_on_a_tile_but_a_queue_moves_as_one_and_two_can_swap() {
    let places = |trips: &[([u32; 2], [u32; 2])]| {
        let mut world = moving("directions", trips.len());
        (0..).zip(trips).for_each(|(id, &(from, to))| world.dispatch(id, from, to));
        let world = world.after(1);
        Vec::from_iter((0..trips.len() as u16).map(|id| world.place(id)[0]))
    };
    assert_eq!(places(&[([1, 1], [2, 1]), ([3, 1], [2, 1])]), [2, 3]);
    assert_eq!(places(&[([1, 1], [2, 1]), ([2, 1], [3, 1]), ([3, 1], [4, 1])]), [2, 3, 4]);
    assert_eq!(places(&[([1, 1], [2, 1]), ([2, 1], [3, 1]), ([3, 1], [3, 1])]), [1, 2, 3]);
    assert_eq!(places(&[([1, 1], [2, 1]), ([2, 1], [1, 1])]), [2, 1]);
    assert_eq!(places(&[([1, 1], [2, 1]), ([2, 1], [3, 1]), ([3, 1], [2, 1])]), [1, 3, 2]);
}

#[test]
fn move_to_plans_around_creeps_every_5_ticks_and_directions_only_after_3_ticks_stuck() {
    let past_a_creep = |movement| {
        let mut world = moving(movement, 2);
        world.dispatch(0, [1, 1], [21, 1]);
        world.pin(1, world.tile(4, 1), &[(Move, 1)], 0);
        let world = world.until(|world| world.place(0) == [21, 1]);
        (world.now(), world.counters().path_searches, world.counters().stuck_repaths)
    };
    assert_eq!(["move-to", "directions", "cached"].map(past_a_creep), [(20, 4, 0), (23, 2, 1), (23, 2, 1)]);
}

/// What one trip took of the planner.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Planning {
    searches: u64,
    cache_hits: u64,
}

const SEARCHED: Planning = Planning { searches: 1, cache_hits: 0 };
const CACHED: Planning = Planning { searches: 0, cache_hits: 1 };

/// Sends one more creep from (1, 1) to column `to` of that row.
fn repeat_trip(mut world: World, to: u32) -> (Planning, World) {
    let before = world.counters();
    world.dispatch(0, [1, 1], [to, 1]);
    let mut world = world.arrived(before.trips_completed + 1);
    world.zone().carry_out(crate::creeps::intents::Intent::Retire(0));
    let after = world.counters();
    let searches = after.path_searches - before.path_searches;
    (Planning { searches, cache_hits: after.cache_hits - before.cache_hits }, world)
}

#[test]
fn a_cached_path_is_shared_until_something_is_built_on_it() {
    let (_, unshared) = repeat_trip(moving("directions", 1), 9);
    assert_eq!(repeat_trip(unshared, 9).0, SEARCHED);

    let (first, mut world) = repeat_trip(moving("cached", 1), 9);
    let beside = world.tile(5, 2);
    let on_it = world.tile(5, 1);
    world.zone().build(beside);
    let (second, mut world) = repeat_trip(world, 9);
    world.zone().build(on_it);
    let (third, world) = repeat_trip(world, 9);
    assert_eq!(([first, second, third], world.counters().paths_dropped), ([SEARCHED, CACHED, SEARCHED], 1));
}

#[test]
fn a_full_cache_drops_the_path_that_was_used_longest_ago() {
    let mut world = World::open("cache-paths = 2", 1, &[&[Scout]]);
    let hits = [3, 4, 3, 5, 3, 4].map(|to| {
        let (planning, later) = repeat_trip(world.clone(), to);
        world = later;
        planning.cache_hits
    });
    assert_eq!(hits, [0, 0, 1, 0, 1, 0]);
}

#[test]
fn without_room_routing_a_partial_path_strands_a_creep_in_a_dead_end() {
    // A wall lies between the two rooms, with one gap at its far end.
    let walled = |x, y| if (x == 49 || x == 50) && y != 48 { '1' } else { '0' };
    let trip = |preset| {
        let mut world = World::staged(preset, 2, walled, &[&[Scout]]);
        let source = world.sites(1).source;
        world.pin(0, world.tile(40, 1), &[(Move, 1)], 0);
        world.send(0, source);
        world.zone().creep_mut(0).goal.range = 1;
        world.until(|world| world.counters().trips_completed + world.counters().dead_ends > 0)
    };
    let stranded = trip("room-routing = false, max-nodes = 20");
    assert_eq!((stranded.counters().dead_ends, stranded.place(0)[0]), (1, 48));
    for preset in ["room-routing = true, max-nodes = 20", "room-routing = false, max-nodes = 5000"] {
        assert_eq!(trip(preset).counters().trips_completed, 1, "{preset}");
    }
}

/// The world once a claimer has ended, which starts in the first of `rooms` and finds only the last one free.
fn far_claim(preset: &str, rooms: u32, digit: fn(u32, u32) -> char, ticks_to_live: u32) -> World {
    let mut world = World::staged(preset, rooms, digit, &[&[Claimer]]);
    world.zone().players[0].known_taken = !(1 << world.tile(50 * (rooms - 1), 0).room());
    world.enlist(0, world.tile(1, 1), ticks_to_live);
    world.until(|world| !world.is_alive(0))
}

#[test]
fn a_goal_too_far_in_a_straight_line_is_refused_before_any_search() {
    let counters = far_claim("max-room-distance = 2", 4, |_, _| '0', 600).counters();
    assert_eq!((counters.trips_refused, counters.path_searches, counters.rooms_claimed), (1, 0, 0));
    assert_eq!(far_claim("max-room-distance = 3", 4, |_, _| '0', 600).counters().rooms_claimed, 1);
}

#[test]
fn no_creep_is_sent_where_it_cannot_arrive_alive() {
    let plain: fn(u32, u32) -> char = |_, _| '0';
    for (digit, ticks_to_live, claims) in [(plain, 100, 0), (plain, 600, 1), (|_, _| '2', 300, 0)] {
        let counters = far_claim("", 4, digit, ticks_to_live).counters();
        assert_eq!(
            (counters.rooms_claimed, counters.trips_started, counters.trips_outlived),
            (claims, claims, 0)
        );
    }
}

#[test]
fn a_creep_lives_1500_ticks_and_a_claimer_600() {
    let life = |role: Role| {
        let mut world = World::open("", 1, &[&[role]]);
        world.zone().add_base(0, 0);
        world.zone().creep_mut(0).until = 0;
        let mut world = world.after(1);
        world.zone().creep_mut(0).thinks_at = super::NEVER;
        world.until(|world| !world.is_alive(0)).now() - 1
    };
    assert_eq!([Hauler, Claimer].map(life), [1500, 600]);
}

proptest! {
    #![proptest_config(super::seeded(40))]

    /// A crowd has chains, rings and conflicts over tiles, which the variants settle in different ways.
    #[test]
    fn the_variants_move_a_crowd_alike(
        goals in prop::collection::vec((1..7_u32, 1..3_u32), 10),
        roles in prop::collection::vec(prop::sample::select(&[Hauler, Hauler, Scout][..]), 10),
        cpu_limit in prop::sample::select(&[1, 2, 50][..]),
    ) {
        let preset = format!("movement = 'directions', cpu-limit = {cpu_limit}");
        let mut world = World::open(&preset, 1, &[&roles[..7], &roles[7..]]);
        for (id, &(x, y)) in (0..).zip(&goals) {
            world.pin(id, Tile::new(0, 1 + u32::from(id) % 5, 1 + u32::from(id) / 5), &[(Move, 1)], 0);
            world.send(id, Tile::new(0, x, y));
        }
        world.after(8);
    }
}
