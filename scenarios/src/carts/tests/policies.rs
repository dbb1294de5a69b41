//! When the index is asked, and that no policy lets anything overlap.

use std::fmt::Write;

use swarmbench_engine::Random;

use super::*;

/// Three carts 6 tiles apart, of which vehicle 2 leads.
fn convoy(policy: &str, edits: &str) -> Carts {
    staged(policy, &format!("{ROAD}vehicle = [{{ at = 'a', count = 3, spacing = 6 }}]\nedit = [{edits}]"))
}

fn queries_in(world: Carts, ticks: u32) -> f64 {
    let before = world.metric("spatial_queries");
    world.after(ticks).metric("spatial_queries") - before
}

#[test]
fn each_policy_asks_as_often_as_it_says() {
    assert_eq!(POLICIES.map(|policy| queries_in(convoy(policy, "").after(300), 600)), [1800.0, 180.0, 60.0]);
    let layout = format!("lookahead-every = 25\n{ROAD}vehicle = [{{ at = 'a' }}]");
    assert_eq!(queries_in(staged("periodic", &layout), 500), 20.0);
}

#[test]
fn a_thing_placed_behind_the_leader_stops_the_follower() {
    // Vehicle 2 is then past 35, and vehicle 1 short of 30.
    let world = convoy("follow-leader", "{ tick = 500, wall = [32.2, 0] }").after(1000);
    assert!(world.place(1).x < 31.0 && world.place(2).x > 50.0);
}

#[test]
fn a_truck_looks_for_itself_where_its_leader_squeezed_past_something() {
    let vehicles = "vehicle = [{ at = 'a', kind = 'truck' }, { at = 'a', ahead = 12 }]";
    let world =
        staged("follow-leader", &format!("{ROAD}{vehicles}\nedit = [{{ tick = 0, wall = [20, 1.5] }}]"))
            .after(1000);
    assert!(world.place(0).x < 20.0 && world.place(1).x > 50.0);
}

#[test]
fn a_leader_that_is_gone_is_dropped() {
    let world = convoy("follow-leader", "{ tick = 300, remove = 2 }").after(300);
    assert_eq!(world.vehicle(1).log.leader.map(|leader| leader.vehicle), Some(2));
    let world = world.after(130);
    assert_eq!((world.vehicle(1).log.leader, world.agents()), (None, 2));
    assert_eq!(queries_in(world, 600), 60.0);
}

#[test]
fn a_leader_that_turns_off_is_dropped_and_one_that_carries_on_is_kept() {
    for (colour, is_kept) in [("red", true), ("blue", false)] {
        let layout = format!(
            "point = [
                {{ name = 'a', at = [0, 0], red = 'b', blue = 'b' }},
                {{ name = 'b', at = [40, 0], red = 'c', blue = 'd' }},
                {{ name = 'c', at = [90, 0] }},
                {{ name = 'd', at = [40, 50] }},
            ]
            vehicle = [{{ at = 'a', ahead = 1 }}, {{ at = 'a', ahead = 35, colour = '{colour}' }}]"
        );
        assert_eq!(staged("follow-leader", &layout).after(300).vehicle(0).log.leader.is_some(), is_kept);
    }
}

/// Loops that cross, share points and turn sharply as chance has it, with every kind of edit.
fn tangle(seed: u64) -> String {
    let mut random = Random::new(seed, 0, 0);
    let points = 4 + random.below(6);
    let side = 40 + random.below(160);
    let origin = [0, -900_000][seed as usize % 2];
    let places: Vec<_> = (0..points).map(|_| [0; 2].map(|_| origin + random.below(side) as i64)).collect();
    let mut text = format!("lookahead-every = {}\nplacements = 10_000\n", 1 + random.below(30));
    let colours = ["red", "blue", "green"];
    let orders = colours.map(|_| {
        let mut order: Vec<_> = (0..points).collect();
        random.shuffle(&mut order);
        order
    });
    for (point, place) in (0..).zip(&places) {
        writeln!(text, "[[point]]\nname = 'p{point}'\nat = {place:?}").unwrap();
        // Blue and green mostly keep to the red loop, so that some lanes are left alone.
        for (colour, own) in colours.iter().zip(&orders) {
            let order = if random.below(4) == 0 && *colour != "red" { own } else { &orders[0] };
            let next = order[(order.iter().position(|&at| at == point).unwrap() + 1) % order.len()];
            writeln!(text, "{colour} = 'p{next}'").unwrap();
        }
        match random.below(6) {
            0 => writeln!(text, "wait = 'inactivity'\ndepot = {{ stock = 30, rate = 0 }}").unwrap(),
            1 => {
                writeln!(text, "redirect = [{{ colour = '{}' }}]", colours[random.below(3) as usize]).unwrap()
            }
            _ => {}
        }
    }
    for (point, kind) in (0..points).zip(["engineer", "truck", "cart", "cart"].iter().cycle()) {
        let colour = colours[random.below(3) as usize];
        let ahead = 4 * random.below(2);
        writeln!(text, "[[vehicle]]\nat = 'p{point}'\nkind = '{kind}'\ncolour = '{colour}'").unwrap();
        writeln!(text, "ahead = {ahead}\ncount = 3\nspacing = {}", 3 + random.below(5)).unwrap();
    }
    for _ in 0..12 {
        let from = random.below(points);
        let to = random.below(points - 1);
        let to = (from + 1 + to) % points;
        let start = places[from as usize];
        let end = places[to as usize];
        let share = random.unit();
        let spot = [0, 1]
            .map(|axis| start[axis] as f64 + (end[axis] - start[axis]) as f64 * share + 3.0 * random.unit());
        let change = match random.below(8) {
            0 => format!("link = {{ from = 'p{from}', to = 'p{to}' }}"),
            1 | 2 => format!("remove = {}", random.below(3 * points)),
            _ => format!("tree = {spot:?}"),
        };
        writeln!(text, "[[edit]]\ntick = {}\n{change}", random.below(1500)).unwrap();
    }
    text
}

#[test]
fn in_any_tangle_nothing_overlaps_and_following_moves_as_periodic_does() {
    const TANGLES: u64 = 100;
    let mut tangles = 0;
    let mut skipped = 0.0;
    let mut jammed = 0.0;
    for seed in 0..TANGLES {
        let world = |policy| Carts::new(&setup(1, seed, policy).with_preset(&tangle(seed)).unwrap());
        // Some layouts put two vehicles or two points on one spot.
        let [Ok(every_tick), Ok(periodic), Ok(following)] = POLICIES.map(world) else { continue };
        advanced::<_, Tuned>(every_tick, 1000);
        let periodic = advanced::<_, Tuned>(periodic, 2000);
        let following = following.after(2000);
        let motion =
            |world: &Carts| world.vehicles.iter().map(|v| (v.position, v.trip.state)).collect::<Vec<_>>();
        assert_eq!(motion(&periodic), motion(&following), "seed {seed}");
        tangles += 1;
        skipped += 1.0 - following.metric("spatial_queries") / periodic.metric("spatial_queries");
        jammed += following.metric("head_on_blocked");
    }
    assert!(
        tangles > TANGLES / 2 && skipped > 0.1 * tangles as f64 && jammed > 0.0,
        "{tangles}, {skipped}, {jammed}"
    );
}
