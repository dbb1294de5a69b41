//! A lone killer's ways from state to state.

use super::*;
use crate::hunters::killer::{AMMUNITION, FUEL, FULL_HEALTH, REPAIR_PACKS};

#[test]
fn rockets_hit_from_their_range_and_the_killer_retraces_its_steps() {
    let world = World::open("", 1).goes(0, &[Planning, Approach, Attack, Retreat]);
    assert!((29.0..=36.0).contains(&world.tiles_from(0, NEST)));
    assert_eq!((world.metric("nests_destroyed"), world.killers[0].items[AMMUNITION]), (1.0, 58));
    let turned_at = world.tiles_from(0, NEST);
    let world = world.goes(0, &[Idle]);
    assert!((world.tiles_from(0, NEST) - turned_at - 100.0).abs() < 1.0);
}

#[test]
fn a_retreat_ends_where_the_killer_started() {
    let world = World::open("retreat-distance = 5000", 1).until_in(0, Retreat).goes(0, &[Idle]);
    assert_eq!(world.killers[0].motion.position, HOME.centre());
}

#[test]
fn a_laser_only_loadout_closes_to_15_tiles_and_never_goes_home_for_ammunition() {
    let world = World::open("loadout = 'laser'", 1).until_in(0, Retreat);
    assert!(world.tiles_from(0, NEST) <= 15.0 && world.metric("nests_destroyed") == 1.0);
    assert_eq!(world.killers[0].items[AMMUNITION], 0);
    assert_eq!(world.goes(0, &[Idle]).after(600).metric("entered_go_home"), 0.0);
}

#[test]
fn a_killer_circles_while_it_plans_and_is_idle_again_if_its_target_dies() {
    let mut world = World::open("target-check-cycles = 0", 1).until_in(0, Planning);
    world.ground.parameters.plan_budget = 0;
    let mut world = world.after(100);
    assert!((1.0..8.0).contains(&world.tiles_from(0, HOME)));
    world.ground.shoot(NEST, 350);
    let world = world.goes(0, &[Idle]);
    assert!(world.ground.now <= 180 && world.ground.target_lists.holders.is_empty());
    assert_eq!(world.metric("unreachable_targets"), 0.0);
}

#[test]
fn a_planned_target_is_checked_only_after_so_many_updates() {
    let mut world = World::open("target-check-cycles = 5", 1).until_in(0, Planning);
    world.ground.parameters.plan_budget = 0;
    world.ground.planner = Default::default();
    world.killers[0].plan = crate::hunters::killer::Plan::Pending;
    world.ground.shoot(NEST, 350);
    let since = world.killers[0].since;
    assert_eq!(world.goes(0, &[Idle]).killers[0].since - since, 6 * 30);
}

#[test]
fn a_target_on_an_island_is_set_aside_without_a_search_and_still_counts() {
    let is_moat = |x: usize, y: usize| x.abs_diff(22).max(y.abs_diff(20)) == 3;
    let world =
        World::staged("", &[HOME], is_moat).with(NEST, Species::Nest).goes(0, &[Planning, Idle]).after(3000);
    let counts = ["unreachable_targets", "nodes_expanded", "entered_planning", "enemies"];
    assert_eq!(counts.map(|name| world.metric(name)), [1.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_killer_that_is_hurt_on_approach_goes_home_and_re_arms() {
    let mut world = World::open("", 1).until_in(0, Approach).after(900);
    world.killers[0].health = FULL_HEALTH * 4 / 5 - 1;
    let world = world.goes(0, &[Planning, GoHome, ReArm, Idle]);
    assert_eq!((world.killers[0].health, world.killers[0].motion.cell()), (FULL_HEALTH, HOME));
    assert_eq!([world.metric("rearms"), world.metric("nests_destroyed")], [1.0, 0.0]);
}

#[test]
fn an_attacker_ignores_its_health_and_its_drones_wait_for_the_retreat() {
    let mut world = World::open("loadout = 'rockets-drones'", 1).until_in(0, Attack);
    world.killers[0].health = 100;
    let world = world.goes(0, &[Retreat]);
    assert_eq!((world.killers[0].health, world.killers[0].items[REPAIR_PACKS]), (100, 100));
    let world = world.goes(0, &[Planning]);
    assert!(world.killers[0].health > 100 && world.killers[0].items[REPAIR_PACKS] < 100);
}

#[test]
fn drones_that_finish_the_repair_end_the_way_home() {
    let mut world = World::staged("loadout = 'laser-drones'", &[NEST], |_, _| false);
    world.killers[0].health = 2000;
    let world = world.goes(0, &[Planning, GoHome, Idle]);
    assert!(world.tiles_from(0, HOME) > 100.0 && world.metric("entered_re_arm") == 0.0);
}

#[test]
fn a_killer_goes_to_the_closest_homebase_when_any_item_runs_out() {
    let near = Cell::new(50, 45);
    for item in [AMMUNITION, FUEL, REPAIR_PACKS] {
        let mut world =
            World::staged("loadout = 'rockets-drones'", &[NEST], |_, _| false).changed(Change::AddHome(near));
        world.killers[0].items[item] = 0;
        let world = world.goes(0, &[Planning, GoHome, ReArm, Idle]);
        assert_eq!((world.killers[0].motion.cell(), world.killers[0].items), (near, [60, 900, 100]));
    }
}

#[test]
fn with_no_homebase_at_all_a_hurt_killer_waits_until_there_is_one() {
    let mut world = World::open("", 1).changed(Change::RemoveHome(HOME)).until_in(0, Retreat);
    world.killers[0].health = 100;
    let world = world.goes(0, &[Planning, Idle]).with(Cell::new(60, 60), Species::Nest).after(2000);
    assert_eq!((world.killers[0].state, world.metric("entered_planning")), (Idle, 2.0));
    world.changed(Change::AddHome(HOME)).goes(0, &[Planning, GoHome, ReArm, Idle, Planning, Approach]);
}

#[test]
fn a_killer_whose_homebase_is_removed_leaves_it_unrepaired() {
    let mut world = World::staged("", &[HOME], |_, _| false);
    world.killers[0].health = 100;
    let world = world.until_in(0, ReArm).changed(Change::RemoveHome(HOME)).goes(0, &[Idle]);
    assert_eq!(world.metric("rearms"), 0.0);
}

#[test]
fn worms_hurt_within_their_range_less_70_percent_and_a_lost_killer_is_replaced() {
    let mut world = World::staged("respawn-ticks = 300", &[NEST], |_, _| false)
        .with(Cell::new(47, 40), Species::BehemothWorm)
        .with(Cell::new(41, 40), Species::BigWorm);
    world.ground.parameters.assignments_per_cycle = 0;
    let mut world = world.after(1);
    assert_eq!(world.killers[0].health, FULL_HEALTH - 2 * 96 * 3 / 10);
    world.killers[0].health = 1;
    let world = world.goes(0, &[Lost]);
    let lost_at = world.killers[0].since;
    let world = world.goes(0, &[Idle]);
    assert_eq!((world.killers[0].since - lost_at, world.killers[0].motion.cell()), (300, HOME));
    assert_eq!((world.killers[0].health, world.metric("killers_lost")), (FULL_HEALTH, 1.0));
}

/// All is charted but the columns of chunks from 15 on.
fn half_charted(preset: &str, killers: usize) -> World {
    let mut world = World::staged(preset, &vec![HOME; killers], |_, _| false);
    (0..SIDE).for_each(|y| (15..SIDE).for_each(|x| world.ground.charted.set(x, y, false)));
    world
}

#[test]
fn a_killer_walks_to_the_edge_of_the_chart_and_widens_it() {
    let world = half_charted("", 1).goes(0, &[Planning, Walking, Idle]);
    assert!((12..=13).contains(&world.killers[0].motion.cell().chunk_column()));
    assert!(world.after(3000).metric("chunks_charted") > (15 * SIDE) as f64);
}

#[test]
fn with_a_short_radar_killers_revisit_places_that_they_cannot_chart() {
    let world = half_charted("pollution-radius = 12\nradar-range = 1", 1).after(5000);
    assert!(world.metric("entered_walking") > 10.0);
    assert_eq!(world.metric("chunks_charted"), (15 * SIDE) as f64);
}

#[test]
fn enemies_come_before_nearer_places_but_only_near_the_cloud() {
    let far = Cell::new(4, 78);
    let world = half_charted("", 1).with(far, Species::Nest).with(Cell::new(60, 40), Species::Nest);
    let world = world.goes(0, &[Planning, Approach]);
    assert_eq!((world.killers[0].target().unwrap().cell, world.metric("enemies")), (far, 1.0));
}

#[test]
fn explorers_have_a_group_size_of_their_own() {
    let world = half_charted("explore-group-size = 2", 2).until_in(0, Walking).until_in(1, Walking);
    assert_eq!(
        ["entered_leader", "entered_follower", "groups_assembled"].map(|name| world.metric(name)),
        [1.0; 3]
    );
}
