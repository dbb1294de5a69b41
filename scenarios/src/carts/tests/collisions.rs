//! Halting, reservations and jams.

use super::*;

/// Two roads that cross at `x`, with a cart on each, so many tiles before it.
fn crossing(policy: &str, [red, blue]: [f64; 2], edits: &str) -> Carts {
    let layout = format!(
        "point = [
            {{ name = 'w', at = [-20, 0], red = 'x' }},
            {{ name = 'n', at = [0, -20], blue = 'x' }},
            {{ name = 'x', at = [0, 0], red = 'e', blue = 's' }},
            {{ name = 'e', at = [20, 0] }},
            {{ name = 's', at = [0, 20] }},
        ]
        vehicle = [{{ at = 'w', ahead = {} }}, {{ at = 'n', colour = 'blue', ahead = {} }}]
        edit = [{edits}]",
        20.0 - red,
        20.0 - blue
    );
    staged(policy, &layout)
}

#[test]
fn a_vehicle_halts_short_of_a_wall_for_thirty_ticks_at_a_time() {
    for policy in POLICIES {
        let edits = "edit = [{ tick = 0, wall = [6, 0] }, { tick = 400, clear = [6, 0] }]";
        let world = staged(policy, &format!("{ROAD}vehicle = [{{ at = 'a' }}]\n{edits}")).after(200);
        let x = world.place(0).x;
        let queries = world.metric("spatial_queries");
        assert!((4.0..6.0 - 1.25).contains(&x), "{policy}: {x}");
        let world = world.after(180);
        assert_eq!((world.place(0).x, world.metric("spatial_queries")), (x, queries + 6.0));
        assert!(world.after(200).place(0).x > 10.0);
    }
}

#[test]
fn a_truck_stays_behind_a_cart() {
    for policy in POLICIES {
        let vehicles = "vehicle = [{ at = 'a', kind = 'truck' }, { at = 'a', ahead = 8 }]";
        let world = staged(policy, &format!("{ROAD}{vehicles}")).after(1000);
        assert!((1.875..5.0).contains(&(world.place(1).x - world.place(0).x)), "{policy}");
    }
}

#[test]
fn a_thing_waits_to_be_placed_until_the_vehicle_on_its_spot_has_gone() {
    let layout =
        format!("{ROAD}vehicle = [{{ at = 'a', ahead = 5 }}]\nedit = [{{ tick = 0, tree = [5.5, 0] }}]");
    let world = staged("periodic", &layout).after(20);
    assert_eq!(world.metric("trees_standing"), 0.0);
    let world = world.after(100);
    assert_eq!((world.metric("trees_standing"), world.metric("active_share")), (1.0, 1.0));
}

#[test]
fn the_closest_applicant_gets_the_lease_and_a_tie_goes_to_the_lowest_id() {
    for (distances, first) in [([2.0, 2.2], 0), ([2.2, 2.0], 1), ([6.0, 6.0], 0)] {
        for policy in POLICIES {
            let world = crossing(policy, distances, "")
                .until(|world| (0..2).any(|id| world.place(id).max_element() > 0.0));
            assert!(
                world.place(first).max_element() > 0.0 && world.place(1 - first).length() > 2.0,
                "{distances:?}"
            );
            let world = world.after(300);
            assert!(world.place(0).x > 5.0 && world.place(1).y > 5.0);
        }
    }
}

#[test]
fn a_halted_holder_renews_its_lease_and_that_of_one_who_is_gone_lapses() {
    let edits =
        "{ tick = 0, wall = [0.5, 1.0] }, { tick = 500, clear = [0.5, 1.0] }, { tick = 500, remove = 0 }";
    let world = crossing("periodic", [2.3, 9.0], edits).after(500);
    let gate = world.place(1);
    assert!(world.place(0).x < 0.0 && (2.4..2.6).contains(&gate.length()), "{gate}");
    let until = world.factory.point_states[2].lease.until;
    assert!((501..=530).contains(&until));
    let set_off = world.until(|world| world.place(1) != gate).factory.now;
    assert!((until + 2..until + 12).contains(&set_off), "{set_off} after {until}");
}

#[test]
fn lanes_that_merge_at_a_sharp_angle_take_turns() {
    let layout = "point = [
        { name = 'a', at = [-40, -6], red = 'x' }, { name = 'b', at = [-40, 6], red = 'x' },
        { name = 'x', at = [0, 0], red = 'c' }, { name = 'c', at = [500, 0] },
    ]
    vehicle = [{ at = 'a', count = 5, kind = 'truck' }, { at = 'b', count = 5, kind = 'truck' }]";
    for policy in POLICIES {
        let world = staged(policy, layout).after(2500);
        assert!((0..10).all(|id| world.place(id).x > 0.0) && world.notes().is_empty(), "{policy}");
    }
}

#[test]
fn vehicles_that_meet_head_on_stay_stopped_and_the_place_is_reported() {
    for policy in POLICIES {
        let layout = format!("{}\n[[edit]]\ntick = 1000\nremove = 1", Carts::PRESETS[3].1);
        let world = staged(policy, &layout).after(1000);
        assert_eq!((world.metric("head_on_blocked"), world.metric("active_share")), (2.0, 0.0));
        let place = world.place(0);
        let notes = world.notes();
        let expected = format!(
            r#"Vehicle 0 (cart from "west" to "east") at ({:.1}, 0.0) has met another vehicle head-on."#,
            place.x
        );
        assert_eq!((&notes[0], notes.len()), (&expected, 2));
        assert!((8.5..9.3).contains(&place.x));
        assert_eq!(world.after(500).place(0), place);
    }
}

#[test]
fn vehicles_that_block_each_other_where_roads_cross_without_a_point_are_reported() {
    let layout = "point = [
        { name = 'w', at = [-9, 0], red = 'e' }, { name = 'e', at = [9, 0] },
        { name = 'n', at = [0, -9], red = 's' }, { name = 's', at = [0, 9] },
    ]
    vehicle = [{ at = 'w' }, { at = 'n' }]";
    let world = staged("every-tick", layout).after(600);
    assert_eq!(world.metric("head_on_blocked"), 2.0);
    assert!(world.notes().iter().all(|note| note.ends_with("block each other.")), "{:?}", world.notes());
}
