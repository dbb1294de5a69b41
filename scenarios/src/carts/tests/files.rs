//! Presets, and what is said of a bad layout.

use super::*;

#[test]
fn the_outpost_preset_uses_its_detour_its_engineer_and_its_edits() {
    let world = Carts::new(&setup(1, 1, "follow-leader").with_preset(Carts::PRESETS[2].1).unwrap())
        .unwrap()
        .after(9000);
    assert_eq!((world.agents(), world.notes(), world.metric("trees_felled")), (10, Vec::new(), 1.0));
    assert!(world.metric("redirects") > 4.0 && world.metric("deliveries") > 15.0);
}

#[test]
fn every_preset_makes_a_world() {
    for (name, preset) in Carts::PRESETS {
        let world = Carts::new(&setup(60, 1, "periodic").with_preset(preset).unwrap()).unwrap();
        assert!(world.after(100).metric("active_share") > 0.5, "{name}");
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let start = "[[point]]\nname = 'a'\nat = [0, 0]\nred = 'b'\n[[vehicle]]\nat = 'a'\n[[point]]\nname = 'b'\nat = [9, 0]\n";
    let cases = [
        ("blue = 'aa'", r#"there is no point "aa"; did you mean "a"?"#),
        ("blue = 'b'", "a link must be 0.5 to 10000 tiles long"),
        ("purple = 'a'", "unknown field `purple`"),
        ("wait = 'forever'", "expected one of `full`, `empty`, `inactivity`"),
        ("depot = { capacity = 5, stock = 6 }", "stock must be a whole number from 0 to 5, not 6"),
        ("depot = {}\nturret = {}", "a depot or a turret, not both"),
        ("turret = { signal = 'x' }", "the layout declares no signals"),
        ("redirect = [{ at-least = 1, colour = 'red' }]", "`signal` goes with"),
        ("redirect = [{ signal = 'x', at-least = 2, at-most = 1, colour = 'red' }]", "could never match"),
        ("[[point]]\nat = [1, 1]\nname = 'a'", r#"already a point "a""#),
        ("[[point]]\nname = 'c'\nat = [1, nan]", "a place must be [x, y]"),
        ("[[point]]\nname = 'c'\nat = [1, 2, 3]", "a place must be [x, y]"),
        ("[[point]]\nname = 'c'\nat = [2e6, 0]", "from -1000000 to 1000000"),
        ("[[vehicle]]\nat = 'b'\ncargo = 21", "from 0 to 20, not 21"),
        ("[[vehicle]]\nat = 'b'\ncount = 1_000_000_000", "from 1 to 100000"),
        ("[[vehicle]]\nat = 'b'\nspacing = 1", "spacing must be from 1.5"),
        ("[[edit]]\ntick = 1\nremove = 1", "from 0 to 0, not 1"),
        ("[[edit]]\nwall = [0, 0]\ntick = -1", "tick must be a whole number"),
    ];
    let in_tables = [
        ("[[vehicle]]\nat = 'a'\nahead = 1", "vehicle 1 would start on top of vehicle 0, at (1.0, 0.0)"),
        ("[[vehicle]]\nat = 'a'\nahead = 10", r#"the red route ends at "b""#),
        ("[[edit]]\ntick = 1", "an edit needs"),
    ];
    let lines = cases.iter().map(|case @ (ending, _)| (case, 9 + ending.lines().count()));
    for (&(ending, cause), line) in lines.chain(in_tables.iter().map(|case| (case, 10))) {
        let fault = Carts::new(&setup(1, 1, "periodic").with_preset(&format!("{start}{ending}")).unwrap())
            .unwrap_err();
        assert!(
            fault.line() == line && fault.to_string().contains(cause),
            "{ending}: {}: {fault}",
            fault.line()
        );
    }
    let empty = Carts::new(&setup(1, 1, "periodic").with_preset(ROAD).unwrap()).unwrap_err();
    assert_eq!(empty.to_string(), "a layout needs at least one [[vehicle]]");
}
