//! Links, redirects and edits.

use glam::dvec2;

use super::*;
use crate::carts::vehicle::Colour;

const FORK: &str = r#"
    [signals]
    alarm = 0
    [[point]]
    name = "start"
    at = [-5, 0]
    red = "fork"
    [[point]]
    name = "east"
    at = [5, 0]
    [[point]]
    name = "south"
    at = [0, 5]
    [[point]]
    name = "north"
    at = [0, -5]
    [[point]]
    name = "fork"
    at = [0, 0]
    red = "east"
    blue = "south"
    green = "north"
"#;

#[test]
fn each_kind_drives_at_its_speed() {
    for (kind, speed) in [("cart", 0.0463), ("truck", 0.0926), ("engineer", 0.0463)] {
        for policy in POLICIES {
            // The first tick goes to looking ahead.
            let world =
                staged(policy, &format!("{ROAD}vehicle = [{{ at = 'a', kind = '{kind}' }}]")).after(501);
            assert!((world.place(0).x - 500.0 * speed).abs() < 1e-6, "{kind}, {policy}: {}", world.place(0));
            assert_eq!(world.metric("active_share"), 1.0);
        }
    }
}

#[test]
fn far_from_the_origin_a_vehicle_keeps_its_line_and_snaps_to_the_point() {
    let layout = |x: f64| {
        let a = format!("[{x}, {x}]");
        let b = format!("[{}, {}]", x + 300.0, x + 70.0);
        format!(
            "point = [{{ name = 'a', at = {a}, red = 'b' }}, {{ name = 'b', at = {b} }}]\nvehicle = [{{ at = 'a' }}]"
        )
    };
    let [near, far] = [0.0, 999_000.0].map(|x| staged("periodic", &layout(x)).after(6001));
    let exact = dvec2(300.0, 70.0).normalize() * 6000.0 * 0.0463;
    assert!(near.place(0).distance(exact) < 1e-5);
    assert_eq!(far.place(0) - 999_000.0, near.place(0));
    assert_eq!(far.after(700).place(0), dvec2(999_300.0, 999_070.0));
}

#[test]
fn a_vehicle_takes_the_link_of_its_colour() {
    for (colour, end) in [("red", dvec2(5.0, 0.0)), ("blue", dvec2(0.0, 5.0)), ("green", dvec2(0.0, -5.0))] {
        let world = staged("periodic", &format!("{FORK}[[vehicle]]\nat = 'fork'\ncolour = '{colour}'"));
        assert_eq!(world.after(200).place(0), end);
    }
}

#[test]
fn the_first_redirect_that_matches_wins() {
    let rules = "redirect = [
        { signal = 'alarm', at-least = 3, at-most = 5, colour = 'green' },
        { cargo = 'full', colour = 'red' },
        { cargo = 'not-empty', colour = 'blue' },
    ]";
    let red = (Colour::Red, 0.0);
    let blue = (Colour::Blue, 1.0);
    let green = (Colour::Green, 1.0);
    let cases = [(0, 0, red), (1, 2, blue), (20, 0, red), (1, 3, green), (20, 5, green), (19, 6, blue)];
    for (cargo, alarm, expected) in cases {
        let edit = format!("[[edit]]\ntick = 50\nsignal = {{ name = 'alarm', value = {alarm} }}");
        let layout = format!("{FORK}{rules}\n[[vehicle]]\nat = 'start'\ncargo = {cargo}\n{edit}");
        let world = staged("follow-leader", &layout).after(150);
        assert_eq!((world.vehicle(0).trip.colour, world.metric("redirects")), expected, "{cargo}, {alarm}");
    }
}

#[test]
fn a_vehicle_carries_on_to_its_point_and_takes_the_new_link_there() {
    let edits = "[[vehicle]]\nat = 'start'
        [[edit]]\ntick = 20\nlink = { from = 'start', to = 'south' }
        [[edit]]\ntick = 20\nlink = { from = 'fork', to = 'north' }";
    let world = staged("follow-leader", &format!("{FORK}{edits}")).after(100);
    assert_eq!(world.place(0).y, 0.0);
    assert_eq!(world.after(200).place(0), dvec2(0.0, -5.0));
}

#[test]
fn without_a_link_of_its_colour_a_vehicle_waits_and_is_reported_until_there_is_one() {
    let edits = "[[vehicle]]\nat = 'start'
        [[edit]]\ntick = 0\nlink = { from = 'fork' }
        [[edit]]\ntick = 400\nlink = { from = 'fork', to = 'east' }";
    let world = staged("periodic", &format!("{FORK}{edits}")).after(400);
    assert_eq!(world.metric("stranded"), 1.0);
    assert_eq!(
        world.notes(),
        [r#"Vehicle 0 (cart at "fork") at (0.0, 0.0) waits where there is no red link."#]
    );
    let world = world.after(60);
    assert!(world.place(0).x > 1.0 && world.notes().is_empty());
}
