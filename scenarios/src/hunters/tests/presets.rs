//! Timed events in presets.

use super::*;

#[test]
fn every_built_in_preset_runs_at_any_size() {
    for (_, preset) in World::PRESETS {
        for size in [1, 50] {
            World::new(&setup(size, 1, preset)).unwrap().after(9100);
        }
    }
}

#[test]
fn events_apply_in_the_order_of_their_ticks_and_build_on_each_other() {
    let preset = "[[event]]\ntick = 20\nset = { freq-state = 7 }\nadd-homebase = [5, 5]\n\
                  [[event]]\ntick = 10\nset = { pf-radius = 99 }\nremove-homebase = [0, 0]";
    let state = |ticks| {
        let Ground { parameters, homes, .. } = World::new(&setup(1, 1, preset)).unwrap().after(ticks).ground;
        (parameters.pf_radius, parameters.freq_state, homes.cells().len())
    };
    assert_eq!([10, 11, 21].map(state), [(16, 30, 1), (99, 30, 0), (99, 7, 1)]);
}

#[test]
fn a_bad_event_is_named_with_its_line() {
    for (line, cause) in [
        ("set = { freq-state = 0 }", "freq-state must be a whole number from 1"),
        ("set = { freq-stat = 5 }", "did you mean `freq-state`"),
        ("add-homebase = [5, 1024]", "from 0 to below 1024 tiles"),
        ("remove-homebase = [nan, 1]", "a place is [x, y]"),
        ("aside = { killer = 3, to = [1, 1] }", "there is no killer 3"),
        ("home = [1, 1]", "unknown field `home`"),
    ] {
        let fault = World::new(&setup(3, 1, &format!("[[event]]\ntick = 5\n{line}"))).unwrap_err();
        assert!(fault.line() == 3 && fault.to_string().contains(cause), "{line}: {fault:?}");
    }
    assert!(
        World::new(&setup(3, 1, "[[event]]\ntick = 5")).unwrap_err().to_string().contains("an event needs")
    );
}
