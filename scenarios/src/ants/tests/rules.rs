//! Each rule on a staged scene, under every stepper.

use crate::{
    ants::{
        ant::{EAST, SOUTH},
        layout::STORAGE,
        *,
    },
    scenario::{
        Scenario, Setup,
        testing::{assert_same, ticked},
    },
};

const SEARCHING: Mind = Mind(EAST);

/// Bare ground with 100 ants: the `staged` ants so many tiles from the entrance, the rest in their nest.
fn scene(settings: &[(&str, serde_json::Value)], staged: &[((i16, i16), Mind)]) -> World {
    let setup = Setup::new::<World>(100, 1).unwrap().with("piles", 0).unwrap();
    let setup = settings.iter().fold(setup, |setup, (name, value)| setup.with(name, value.clone()).unwrap());
    let mut world = World::new(&setup).unwrap();
    let deep = at(&world, (4, 7));
    world.ants.iter_mut().for_each(|ant| ant.tile = deep);
    for (id, &(offset, mind)) in staged.iter().enumerate() {
        world.ants[id].tile = at(&world, offset);
        world.ants[id].mind = mind;
        world.ground.counters.picked_up += u64::from(mind.is_carrying());
    }
    world
}

fn at(world: &World, (x, y): (i16, i16)) -> Tile {
    let home = world.ants[0].home;
    Tile { x: home.x.wrapping_add_signed(x), y: home.y.wrapping_add_signed(y) }
}

fn chemical(world: &mut World, offset: (i16, i16)) -> &mut u16 {
    let index = world.ground.index(at(world, offset));
    &mut world.ground.chemical.cells_mut()[index]
}

fn carrying(mut mind: Mind) -> Mind {
    mind.toggle_carrying();
    mind
}

fn after(ticks: usize, world: &World) -> World {
    let expected = ticked::<_, Reference>(world.clone(), ticks);
    assert_same(&expected, &ticked::<_, Typical>(world.clone(), ticks));
    assert_same(&expected, &ticked::<_, Columns>(world.clone(), ticks));
    assert_same(&expected, &ticked::<_, Tuned>(world.clone(), ticks));
    expected
}

#[test]
fn one_storage_tile_takes_one_crumb_and_a_full_nest_none() {
    let mut world = scene(&[], &[((0, 3), carrying(Mind::NEWBORN)); 2]);
    let loads = |world: &World| [0, 1].map(|id| after(1, world).ants[id].mind.is_carrying());
    assert_eq!(loads(&world), [false, true]);
    world.ground.nests[0] = STORAGE;
    assert_eq!(loads(&world), [true, true]);
    assert!(after(1, &world).ground.counters.eaten > 0);
}

#[test]
fn a_carrier_goes_straight_home_on_high_output_and_down() {
    let world = scene(&[], &[((7, -5), carrying(SEARCHING))]);
    let mut first = after(1, &world);
    assert_eq!(
        *chemical(&mut first, (6, -5)) + *chemical(&mut first, (7, -4)),
        world.ground.parameters.output_high
    );
    let ant = after(12, &world).ants[0];
    assert!(ant.tile == ant.home && ant.mind.is_underground() && ant.mind.is_carrying());
}

#[test]
fn every_ant_finds_its_way_out_of_the_nest() {
    assert!(after(1500, &scene(&[], &[])).ants.iter().all(|ant| !ant.mind.is_underground()));
}

#[test]
fn the_lowest_ids_get_the_crumbs_in_view() {
    let staged = [(12, 11), (11, 10), (9, 10), (10, 9)].map(|offset| (offset, SEARCHING));
    let mut world = scene(&[], &staged);
    let pile = at(&world, (10, 10));
    world.ground.food[(pile.x.into(), pile.y.into())] = 2;
    world.ground.piles.push(pile);
    // The pile is first looked at on tick 0, and must not be found empty and moved.
    world.ground.set_tick(1);
    let world = after(1, &world);
    assert_eq!([0, 1, 2, 3].map(|id| world.ants[id].mind.is_carrying()), [false, true, true, false]);
    assert_eq!(world.ground.crumbs_on_ground(), 0);
}

#[test]
fn a_follower_takes_the_strongest_trail_that_leads_away_until_its_range_ends() {
    for (range, goal) in [(10, (10, 1)), (9, (9, 0))] {
        let mut world = scene(&[("forage-range", range.into())], &[((10, 0), Mind(SOUTH))]);
        for (offset, level) in [((9, 0), 7000), ((11, 0), 2000), ((10, 1), 3000)] {
            *chemical(&mut world, offset) = level;
        }
        assert_eq!(after(1, &world).ants[0].tile, at(&world, goal));
    }
}

#[test]
fn explorers_share_themselves_out_over_the_least_chemical() {
    let mut world = scene(&[("max-chemical", 500.into())], &[((10, 10), SEARCHING); 100]);
    *chemical(&mut world, (10, 9)) = 1;
    *chemical(&mut world, (9, 10)) = 400;
    let mut world = after(1, &world);
    let count = |offset| world.ants.iter().filter(|ant| ant.tile == at(&world, offset)).count();
    assert!(count((11, 10)) + count((10, 11)) == 100 && (35..=65).contains(&count((11, 10))));
    assert_eq!(*chemical(&mut world, (11, 10)), 500, "the deposits stop at the cap");
}

#[test]
fn a_clump_holds_a_follower_unless_it_breaks_cycles() {
    for break_cycles in [false, true] {
        let mut world = scene(&[("break-cycles", break_cycles.into())], &[((10, 10), SEARCHING)]);
        let clump = [(10, 10), (11, 10), (10, 11), (11, 11)];
        clump.iter().for_each(|&offset| *chemical(&mut world, offset) = 8000);
        let ant = after(40, &world).ants[0];
        let is_held = clump.iter().any(|&offset| ant.tile == at(&world, offset));
        assert_eq!((is_held, ant.mind.is_circling()), (!break_cycles, !break_cycles));
    }
}

#[test]
fn the_field_decays_at_its_interval() {
    let settings = [("decay-every", 3.into()), ("decay-rate", 32_768.into()), ("decay-amount", 7.into())];
    let mut world = scene(&settings, &[]);
    *chemical(&mut world, (15, 15)) = 1000;
    assert_eq!(
        [2, 3, 5, 6].map(|ticks| *chemical(&mut after(ticks, &world), (15, 15))),
        [1000, 493, 493, 240]
    );
}

#[test]
fn a_lost_crumb_or_ant_is_noticed() {
    let world = World::new(&Setup::new::<World>(100, 1).unwrap()).unwrap();
    let mut robbed = world.clone();
    *robbed.ground.food.cells_mut().iter_mut().find(|crumbs| **crumbs > 0).unwrap() -= 1;
    assert!(robbed.validate().unwrap_err().contains("crumbs were spawned"));
    assert!(robbed.checksum() != world.checksum() && world.difference(&robbed).contains("crumbs, not"));
    let short = World::from_parts(world.ground.clone(), world.ants[1..].iter().copied());
    assert!(short.validate().unwrap_err().contains("ant 0 is missing"));
}
