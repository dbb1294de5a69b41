//! Stops, containers and engineers.

use super::*;

/// A vehicle at a stop, from which a link leads on.
fn at_stop(stop: &str, vehicle: &str) -> Carts {
    let points = format!("{{ name = 'a', at = [0, 0], red = 'b', {stop} }}, {{ name = 'b', at = [90, 0] }}");
    staged("periodic", &format!("point = [{points}]\nvehicle = [{{ at = 'a', {vehicle} }}]"))
}

fn has_left(world: &Carts) -> bool {
    world.place(0).x > 0.0
}

#[test]
fn a_full_stop_holds_a_vehicle_until_the_depot_has_filled_it() {
    for (kind, capacity) in [("cart", 20), ("truck", 60)] {
        let world =
            at_stop("wait = 'full', depot = { rate = 5 }", &format!("kind = '{kind}'")).until(has_left);
        assert_eq!(
            (world.metric("ammo_in_vehicles"), world.metric("ammo_produced")),
            (capacity.into(), capacity.into())
        );
        assert_eq!(world.factory.now / 60, capacity / 5 - 1 + u32::from(world.factory.now % 60 < 30));
        assert_eq!(world.metric("deliveries"), 0.0);
    }
}

#[test]
fn an_empty_stop_holds_a_vehicle_until_the_turret_has_taken_all() {
    let blocked = at_stop("wait = 'empty', turret = { capacity = 15, rate = 0 }", "cargo = 20").after(2000);
    assert!(!has_left(&blocked));
    assert_eq!(
        ["ammo_in_vehicles", "ammo_in_turrets", "deliveries"].map(|name| blocked.metric(name)),
        [5.0, 15.0, 0.0]
    );

    let firing =
        at_stop("wait = 'empty', turret = { capacity = 15, rate = 1 }", "cargo = 20").until(has_left);
    assert_eq!((firing.metric("ammo_in_vehicles"), firing.metric("deliveries")), (0.0, 1.0));
    assert!(firing.metric("ammo_fired") >= 5.0);
}

#[test]
fn an_inactivity_stop_lets_go_three_seconds_after_the_last_item_moved() {
    let world =
        at_stop("wait = 'inactivity', turret = { capacity = 50, rate = 0 }", "kind = 'truck', cargo = 60");
    let filled = world.until(|world| world.metric("ammo_in_turrets") == 50.0);
    let last_item = filled.factory.now;
    assert!(last_item > 1);
    // The vehicle sets off in one tick, and has moved in the next.
    assert_eq!(filled.until(has_left).factory.now, last_item + 180 + 1);
}

#[test]
fn a_signal_is_what_its_containers_lack_on_top_of_what_was_set() {
    let layout = |at_least: u32| {
        format!(
            "signals = {{ demand = 7 }}
            point = [
                {{ name = 'a', at = [0, 0], red = 'b' }},
                {{ name = 'b', at = [9, 0], redirect = [{{ signal = 'demand', at-least = {at_least}, colour = 'blue' }}] }},
                {{ name = 'c', at = [0, 50], turret = {{ capacity = 30, stock = 10, rate = 0, signal = 'demand' }} }},
                {{ name = 'd', at = [9, 50], turret = {{ capacity = 100, rate = 0, signal = 'demand' }} }},
            ]
            vehicle = [{{ at = 'a' }}]"
        )
    };
    assert_eq!(
        [127, 128].map(|least| staged("periodic", &layout(least)).after(300).metric("redirects")),
        [1.0, 0.0]
    );
}

#[test]
fn an_engineer_serves_and_repairs_what_is_in_range_without_stopping() {
    let layout = |kind: &str| {
        format!(
            "point = [
                {{ name = 'a', at = [0, 0], red = 'b' }},
                {{ name = 'b', at = [100, 0] }},
                {{ name = 'depot', at = [10, 5], depot = {{ stock = 100, rate = 0 }} }},
                {{ name = 'too far', at = [30, 8.5], turret = {{ stock = 5 }} }},
                {{ name = 'near', at = [50, -5], turret = {{ stock = 5 }} }},
            ]
            vehicle = [{{ at = 'a', kind = '{kind}' }}]"
        )
    };
    let world = staged("periodic", &layout("engineer")).after(2001);
    assert!((world.place(0).x - 2000.0 * 0.0463).abs() < 1e-6);
    let [depot, too_far, near] = world.factory.container_states[..] else { panic!() };
    assert_eq!((depot.stock, too_far.total, too_far.wear), (80, 5, 5));
    assert_eq!(near.total + u64::from(near.stock), 25);
    assert!(u64::from(near.wear) < near.total && world.metric("repairs") > 0.0);
    assert_eq!(world.metric("drone_deliveries"), 1.0);

    let cart = staged("periodic", &layout("cart")).after(2001);
    assert_eq!((cart.metric("ammo_in_depots"), cart.metric("repairs")), (100.0, 0.0));
}

#[test]
fn a_worn_turret_fires_at_half_its_rate() {
    let turret = "turret = { capacity = 100_000, stock = 100_000, rate = 100 }";
    let world = at_stop(turret, "cargo = 0").after(300 * 60);
    // Ten seconds at 100 wear it out, and 290 at 50 follow.
    assert!((14_000.0..17_000.0).contains(&world.metric("ammo_fired")), "{}", world.metric("ammo_fired"));
}

#[test]
fn drones_fell_a_tree_in_range_but_never_a_wall() {
    for (thing, kind, range, is_felled) in [
        ("tree", "engineer", 50, true),
        ("tree", "engineer", 2, false),
        ("tree", "cart", 50, false),
        ("wall", "engineer", 50, false),
    ] {
        let vehicles = format!("vehicle = [{{ at = 'a', ahead = 4 }}, {{ at = 'a', kind = '{kind}' }}]");
        let layout =
            format!("drone-range = {range}\n{ROAD}{vehicles}\nedit = [{{ tick = 0, {thing} = [9, 0] }}]");
        let world = staged("follow-leader", &layout).after(900);
        assert_eq!(
            (world.metric("trees_felled") == 1.0, world.place(0).x > 9.0),
            (is_felled, is_felled),
            "{layout}"
        );
    }
}

#[test]
fn the_invariants_catch_a_lost_round_a_stray_vehicle_and_an_overlap() {
    let world = advanced::<_, Tuned>(Carts::new(&setup(100, 1, "periodic")).unwrap(), 50);
    let fault = |spoil: fn(&mut Carts)| {
        let mut world = world.clone();
        spoil(&mut world);
        assert_ne!(world.validate(), Ok(()));
        world.validate().unwrap_err()
    };
    assert!(fault(|world| world.factory.container_states[0].stock += 1).contains("accounted for"));
    assert!(fault(|world| world.vehicles[3].position.0.y += 1 << 30).contains("off its course"));
    let twin = |world: &mut Carts| {
        let own = world.vehicles[4].trip;
        world.vehicles[4] = world.vehicles[3];
        world.vehicles[4].trip.id = own.id;
        world.vehicles[4].trip.cargo = own.cargo;
    };
    assert!(fault(twin).contains("overlaps"));

    let mut spoilt = world.clone();
    twin(&mut spoilt);
    let mut stepper = Tuned::load(spoilt);
    (0..3).for_each(|_| stepper.audit());
    assert_eq!(stepper.world().metric("overlaps"), 3.0);
}
