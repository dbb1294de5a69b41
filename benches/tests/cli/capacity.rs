//! `capacity`, in ways that do not depend on how fast this machine is.

use crate::Desk;

#[test]
fn memory_can_be_the_limit() {
    let line = "capacity ants --budget 10s --variant tuned --threads 1 --size 100 --max-memory 12kB --json";
    let rows = Desk::new().json(line);
    let [row] = &rows.as_array().unwrap()[..] else { panic!("{rows}") };
    assert_eq!(
        (&row["variant"], &row["threads"], &row["limit"]),
        (&"tuned".into(), &1.into(), &"memory".into())
    );
    // A stepper takes about 106 bytes an ant, and the walls of so small a world a little more.
    assert!((95..=113).contains(&row["agents"].as_u64().unwrap()), "{row}");
    assert!(row["p99_ns"].as_u64().unwrap() > 0 && row["passes"].as_u64().unwrap() >= 300);
}

#[test]
fn a_kernel_has_a_row_for_each_case_even_if_nothing_fits() {
    let (desk, line) =
        (Desk::new(), "capacity path --map a.map --budget 1ns --variant astar,tuned --threads 1,2");
    let rows = desk.json(&format!("{line} --json"));
    assert_eq!(rows.as_array().unwrap().len(), 4);
    assert!(rows.as_array().unwrap().iter().all(|row| row["agents"] == 0 && row["limit"] == "time"));
    assert!(desk.stdout(line, 0).contains("query count"));
}

#[test]
fn a_search_that_makes_no_sense_is_refused() {
    let desk = Desk::new();
    desk.refuses("capacity ants --budget 0s", "above 0");
    desk.refuses("capacity ants --budget 16.6", "expected a time");
    desk.refuses("capacity ants --budget 1ms --percentile 101", "from 1 to 99.99");
    desk.refuses("capacity ants --budget 1ms --size 1,2", "finds the size itself");
    desk.refuses("capacity path --budget 1ms --map a.map --scen a.scen", "which --scen fixes");
}
