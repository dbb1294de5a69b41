//! Several killers: who gets which target, groups, swaps, and the hunters of a factory.

use super::*;
use crate::hunters::{factory::Factory, messages::History};

fn targets(world: &World) -> Vec<Option<Cell>> {
    world.killers.iter().map(|killer| killer.target().map(|target| target.cell)).collect()
}

#[test]
fn the_closest_pair_is_matched_first() {
    let near = Cell::new(30, 40);
    let far = Cell::new(70, 40);
    let mut world = World::staged("", &[Cell::new(20, 40), Cell::new(25, 40)], |_, _| false)
        .with(near, Species::Nest)
        .with(far, Species::Nest);
    world.ground.parameters.assignments_per_cycle = 0;
    let mut world = world.after(60);
    world.ground.parameters.assignments_per_cycle = 1;
    let world = world.after(6);
    assert_eq!(targets(&world), [None, Some(near)]);
    assert_eq!(targets(&world.after(6)), [Some(far), Some(near)]);
}

#[test]
fn accepting_a_target_takes_those_within_16_tiles_with_it() {
    let beside = Cell::new(45, 40);
    let across = Cell::new(45, 41);
    let world = World::open("", 3).with(beside, Species::Nest).with(across, Species::Nest).after(100);
    assert_eq!(targets(&world), [Some(NEST), Some(across), None]);
}

#[test]
fn a_leader_waits_at_the_assembly_point_until_its_follower_is_there() {
    let world = World::staged("attack-group-size = 2", &[HOME, Cell::new(4, 2)], |_, _| false)
        .with(NEST, Species::Nest);
    let world =
        world.until(|world| world.killers[0].state == Leader && world.killers[0].motion.is_standing());
    assert!((300.0..316.0).contains(&world.tiles_from(0, NEST)) && world.killers[1].state == Follower);
    let point = world.killers[0].motion.cell();
    let world = world.goes(0, &[Approach]);
    assert!(world.tiles_from(1, point) < 8.0 && world.killers[0].group.is_none());
    let world = world.until_in(1, Attack);
    assert_eq!(world.metric("groups_assembled"), 1.0);
}

#[test]
fn a_follower_stands_still_while_it_plans() {
    let world = World::open("attack-group-size = 2", 2).until(|world| world.killers[1].state == Planning);
    let world = world.until(|world| world.killers[1].state == Follower);
    assert!(world.tiles_from(1, HOME) < 1.0);
}

#[test]
fn there_are_never_more_leaders_than_can_be_followed() {
    let starts = [10, 25, 40, 55, 70].map(|y| Cell::new(40, y));
    let world = World::staged("attack-group-size = 2", &starts, |_, _| false);
    let world =
        starts.iter().fold(world, |world, start| world.with(Cell::new(44, start.y.into()), Species::Nest));
    let mut most = 0;
    world.until(|world| {
        most = most.max(world.ground.groups.forming.len());
        world.ground.counters.nests_destroyed == 5
    });
    assert_eq!(most, 2);
}

#[test]
fn two_killers_are_too_few_for_a_group_of_three() {
    let world = World::open("attack-group-size = 3", 2).after(3000);
    assert_eq!((world.metric("entered_planning"), world.metric("enemies")), (0.0, 1.0));
    world
        .changed(Change::Set(rules(2, "attack-group-size = 2")))
        .until(|world| world.ground.counters.nests_destroyed == 1);
}

/// A group of three, of which two wait at the assembly point for one that is out of range.
fn waiting_group() -> World {
    let world =
        World::staged(WAITING, &[HOME, HOME, Cell::new(0, 0)], |_, _| false).with(NEST, Species::Nest);
    world
        .until(|world| world.ground.groups.forming.first().is_some_and(|group| group.arrived == 2))
        .after(300)
}

const WAITING: &str = "attack-group-size = 3\nassign-range = 700";

#[test]
fn a_lower_group_size_lets_waiting_groups_go() {
    for size in [1, 2] {
        let world =
            waiting_group().changed(Change::Set(rules(3, &format!("attack-group-size = {size}")))).after(30);
        assert_eq!([world.killers[0].state, world.killers[1].state], [Approach; 2]);
    }
}

#[test]
fn a_group_size_that_the_fleet_cannot_fill_disbands_them() {
    let world = waiting_group().changed(Change::Set(rules(3, "attack-group-size = 4"))).after(31);
    assert!(world.killers.iter().all(|killer| killer.state == Idle));
}

#[test]
fn a_group_that_nobody_joins_does_not_wait_for_good() {
    waiting_group().goes(0, &[Idle]);
}

#[test]
fn ordering_a_killer_aside_disbands_its_group() {
    let to = Cell::new(20, 60);
    let world = waiting_group().changed(Change::Aside { killer: 1, to });
    world.clone().goes(0, &[Idle]);
    assert_eq!(world.goes(1, &[Planning, Walking, Idle]).killers[1].motion.cell(), to);
}

#[test]
fn killers_swap_targets_only_under_the_older_rule_and_for_enough_gain() {
    let west = Cell::new(10, 10);
    let east = Cell::new(70, 10);
    let crossed = |preset: &str| {
        let world = World::staged(preset, &[Cell::new(10, 40), Cell::new(70, 40)], |_, _| false);
        let mut world = world.with(west, Species::Nest).with(east, Species::Nest);
        for (id, cell) in [(0, east), (1, west)] {
            let target = crate::hunters::target::Target { kind: crate::hunters::target::Kind::Enemy, cell };
            world.ground.accept(id, &mut world.killers[id as usize], target);
        }
        let world = world.after(200);
        (targets(&world), world.metric("targets_swapped"))
    };
    assert_eq!(crossed("assignment = 'steal'"), (vec![Some(west), Some(east)], 2.0));
    // Each way is 1,073 tiles long, and would be 480.
    for preset in ["", "assignment = 'steal'\nsteal-distance = 1200"] {
        assert_eq!(crossed(preset), (vec![Some(east), Some(west)], 0.0));
    }
}

#[test]
fn polluted_nests_send_packs_and_hunters_stop_them() {
    let raided = |hunters: u32, pollution: u32| {
        let mut world = World::open(&format!("hunters = {hunters}\nassign-range = 1"), 1);
        world.ground.factories.push(Factory::new(Cell::new(34, 40)));
        world.ground.cloud = Cloud::new(Grid::filled(SIDE, SIDE, pollution), Vec::new());
        let world = world.after(20_000);
        [world.metric("packs_intercepted") > 0.0, world.metric("packs_arrived") > 0.0]
    };
    assert_eq!(
        [raided(4, 100_000), raided(0, 100_000), raided(4, 0)],
        [[true, false], [false, true], [false, false]]
    );
}

#[test]
fn a_message_shows_the_last_eight_different_values() {
    let mut history = History::default();
    history.report_change(5, 0);
    assert_eq!(history.to_string(), "5 ▁ 5");
    [9, 100, 110, 110, 120, 130, 100, 150, 160, 170]
        .into_iter()
        .for_each(|value| history.report_change(value, 0));
    assert_eq!(history.to_string(), "100 ▁▂▃▄▁▆▇█ 170");
}

#[test]
fn homebases_are_reported_when_they_change_and_enemies_only_when_they_rise() {
    let heard = |world: World| {
        let mut lines = Vec::new();
        let end = world.ground.now + 100;
        let world = world.until(|world| {
            lines.extend(world.messages().into_iter().map(|(subject, text)| format!("{subject}: {text}")));
            world.ground.now == end
        });
        (lines, world)
    };
    let (lines, world) = heard(World::open("assign-range = 1", 2).with(Cell::new(9, 9), Species::Nest));
    assert_eq!(lines, ["homebases: 1 ▁ 1", "killers: 2 ▁ 2", "enemies: 2 ▁ 2"]);
    let mut world = world.changed(Change::RemoveHome(HOME));
    world.ground.shoot(NEST, 350);
    let (lines, world) = heard(world);
    assert_eq!(lines, ["homebases: 1 █▁ 0"]);
    assert_eq!(heard(world.with(NEST, Species::BigWorm)).0, ["enemies: 2 █▁█ 2"]);
}
