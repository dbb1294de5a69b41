//! What must be seen in a generated factory, at a small size.

use super::*;
use crate::carts::{
    layout::generate::{BLOCK_DISTRICTS, DISTRICT_VEHICLES},
    vehicle::{Colour, Kind},
};

fn generated(size: usize, seed: u64, policy: &str) -> Carts {
    Carts::new(&setup(size, seed, policy)).unwrap()
}

/// So many ticks later, without the search for overlaps.
fn unaudited(world: Carts, ticks: u32) -> Carts {
    let mut stepper = Tuned::load(world);
    (0..ticks).for_each(|_| stepper.tick(Default::default()));
    stepper.into_world()
}

#[test]
fn any_size_has_that_many_vehicles_with_room_for_each() {
    for size in (1..150).chain([1000, 4097]) {
        let world = generated(size, size as u64, "periodic");
        assert_eq!((world.agents(), world.validate()), (size, Ok(())));
        let tiles: f32 = world.factory.routes.lanes.iter().map(|lane| lane.length).sum();
        // Points snap to whole tiles, and the last districts cannot shrink to fit their few vehicles.
        let snapped = 2.0 * size.div_ceil(DISTRICT_VEHICLES) as f32;
        assert!((-snapped..340.0).contains(&(tiles - 8.0 * size as f32)), "{size}: {tiles}");
    }
}

#[test]
fn a_district_has_every_colour_every_kind_and_shared_junctions() {
    let world = generated(48, 5, "periodic");
    for (kind, colour) in
        [(Kind::Cart, Colour::Blue), (Kind::Truck, Colour::Red), (Kind::Engineer, Colour::Green)]
    {
        assert!(
            world.vehicles.iter().any(|vehicle| (vehicle.trip.kind, vehicle.trip.colour) == (kind, colour))
        );
    }
    assert_eq!(world.factory.routes.is_junction.iter().filter(|&&is| is).count(), 3);
}

#[test]
fn nothing_overlaps_and_following_saves_two_thirds_of_the_queries() {
    let worlds = POLICIES.map(|policy| advanced::<_, Tuned>(generated(500, 7, policy), 5000));
    for world in &worlds {
        assert_eq!(["overlaps", "head_on_blocked", "stranded"].map(|name| world.metric(name)), [0.0; 3]);
        assert!(world.metric("active_share") >= 0.5);
        for name in ["deliveries", "redirects", "trees_felled", "repairs", "drone_deliveries", "ammo_fired"] {
            assert!(world.metric(name) > 20.0, "{name}");
        }
    }
    let [_, periodic, following] = &worlds;
    assert!(3.0 * following.metric("spatial_queries") <= periodic.metric("spatial_queries"));
    assert!(following.metric("deliveries") >= 0.95 * periodic.metric("deliveries"));
}

#[test]
fn there_is_no_creeping_gridlock() {
    let deliveries_in_1000 = |world: Carts| {
        let before = world.metric("deliveries");
        let world = unaudited(world, 1000);
        (world.metric("deliveries") - before, world)
    };
    let (early, world) = deliveries_in_1000(unaudited(generated(1500, 3, "follow-leader"), 5000));
    let (late, world) = deliveries_in_1000(unaudited(world, 43_000));
    assert!(late >= 0.8 * early && early > 100.0, "{early}, then {late}");
    assert_eq!((world.validate(), world.notes()), (Ok(()), Vec::new()));
}

#[test]
fn the_smallest_worlds_stay_busy_too() {
    for (size, policy) in [1, 2, 3, 9, 35, 49].into_iter().zip(POLICIES.into_iter().cycle()) {
        let world = unaudited(generated(size, 2, policy), 15_000);
        let before = world.metric("deliveries");
        let world = advanced::<_, Tuned>(world, 6000);
        assert!(world.metric("deliveries") > before && world.notes().is_empty(), "{size}");
    }
}

#[test]
fn a_tiled_world_is_sound_its_copies_drift_apart_and_its_work_is_steady() {
    let block = BLOCK_DISTRICTS * DISTRICT_VEHICLES;
    let size = block + 20 * DISTRICT_VEHICLES + 7;
    let world = Carts::settled(&setup(size, 4, "follow-leader"), &|_| ()).unwrap();
    assert_eq!((world.agents(), world.validate()), (size, Ok(())));
    let twin_districts = |world: &Carts| {
        let [first, copies] = [0, block].map(|id| world.vehicles[id..].chunks(DISTRICT_VEHICLES).take(19));
        let progress =
            |vehicles: &[Vehicle]| vehicles.iter().map(|v| (v.timer, v.trip.left)).collect::<Vec<_>>();
        first.zip(copies).filter(|(first, copy)| progress(first) == progress(copy)).count()
    };
    assert_eq!(twin_districts(&world), 19);

    let early = advanced::<_, Tuned>(world, 300);
    let mut late = unaudited(early.clone(), 5000);
    assert_eq!(twin_districts(&late), 0);
    late.factory.counters = crate::carts::factory::Counters::NONE;
    let late = unaudited(late, 300);
    assert_eq!((late.validate(), late.notes()), (Ok(()), Vec::new()));
    for name in ["spatial_queries", "active_share"] {
        assert!((0.9..1.1).contains(&(early.metric(name) / late.metric(name))), "{name}");
    }
}

#[test]
fn pictures_show_vehicles_at_any_scale() {
    for (size, side) in [(1, 1), (200, 800), (5000, 200)] {
        let world = generated(size, 1, "periodic");
        let before = world.draw(side);
        let after = unaudited(world, 100).draw(side);
        assert_eq!(before.pixels.width().max(before.pixels.height()), side);
        assert_eq!((&before.palette, before.pixels.height()), (&after.palette, after.pixels.height()));
        assert!(side == 1 || before != after);
    }
}
