//! Scenarios on the command line, with `ants` as the example: `simulate`, presets and phases.

use std::{collections::BTreeSet, fs, io::Cursor};

use serde_json::Value;

use crate::Sandbox;

#[test]
fn every_variant_tells_one_story_in_which_food_is_conserved() {
    let sandbox = Sandbox::new();
    let simulate = |more: &str| sandbox.json(&format!("simulate ants --size 1501 --ticks 400 --json {more}"));
    let story = simulate("--threads 1");
    let listed = sandbox.json("list --json");
    let ants = listed.as_array().unwrap().iter().find(|workload| workload["name"] == "ants").unwrap();
    for variant in ants["variants"].as_array().unwrap() {
        assert_eq!(simulate(&format!("--threads 3 --variant {}", variant.as_str().unwrap())), story);
    }
    assert_ne!(simulate("--seed 2")["checksum"], story["checksum"]);

    let count = |name: &str| story["metrics"][name].as_u64().unwrap();
    let found: u64 = ["food_on_ground", "food_carried", "food_stored", "food_eaten"].map(count).iter().sum();
    assert_eq!((count("food_spawned"), &story["ticks"]), (found, &400.into()));
    assert!(count("food_delivered") > 0 && count("tiles_visited") > 0);
    assert!(sandbox.stdout("simulate ants --size 1 --ticks 0", 0).contains("food_spawned"));
}

#[test]
fn pictures_decode_and_a_trace_nests_phases_in_ticks() {
    let sandbox = Sandbox::new();
    let outputs = "--png a.png --gif a.gif --trace a.json --pixels 200 --frames 5";
    sandbox
        .stdout(&format!("simulate ants --variant typical --size 200 --ticks 100 --threads 2 {outputs}"), 0);

    let mut still =
        png::Decoder::new(Cursor::new(fs::read(sandbox.path("a.png")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; still.output_buffer_size().unwrap()];
    still.next_frame(&mut pixels).unwrap();
    let film = gif::Decoder::new(fs::File::open(sandbox.path("a.gif")).unwrap()).unwrap();
    let frames: Vec<_> = film.into_iter().map(|frame| frame.unwrap().buffer.into_owned()).collect();
    assert!(frames.len() == 5 && frames[0] != pixels && frames[4] == pixels);

    let trace: Value = serde_json::from_str(&sandbox.read("a.json")).unwrap();
    let of = |category| {
        trace["traceEvents"].as_array().unwrap().iter().filter(move |event| event["cat"] == category)
    };
    let names: BTreeSet<_> = of("phase").map(|event| event["name"].as_str().unwrap()).collect();
    assert_eq!(Vec::from_iter(names), ["claim", "decay", "deposit", "food", "sort", "walk"]);
    let span =
        |event: &Value| [0.0, event["dur"].as_f64().unwrap()].map(|by| event["ts"].as_f64().unwrap() + by);
    let holds = |outer: &Value, inner: &Value| {
        span(outer)[0] <= span(inner)[0] && span(inner)[1] <= span(outer)[1] + 1e-3
    };
    assert!(of("tick").count() == 100 && of("phase").all(|phase| of("tick").any(|tick| holds(tick, phase))));
    assert!(of("job").count() >= 200 && of("job").all(|job| of("phase").any(|phase| holds(phase, job))));
}

#[test]
fn set_overrides_a_preset_which_overrides_the_defaults() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.toml",
        "\u{feff}# mine\r\nexplore = 'random'\r\nfollow-trails = false\r\npiles = 1e0\r\n",
    );
    let checksum = |more: &str| {
        sandbox.json(&format!("simulate ants --size 99 --ticks 99 --json{more}"))["checksum"].clone()
    };
    assert_eq!(checksum(" --preset mine.toml"), checksum(" --preset milling --set piles=1"));
    assert_eq!(checksum(" --preset circling --set break-cycles=TRUE"), checksum(""));
    assert_ne!(checksum(" --preset milling"), checksum(""));
}

#[test]
fn a_bad_preset_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("piles = 1\n\noutput-lo = 3", "p.toml:3: there is no key \"output-lo\"; did you mean `output-low`?"),
        ("\ndecay-every = 0", "p.toml:2: decay-every must be a whole number from 1 to 1000, not 0"),
        ("piles = -1", "p.toml:1: piles must be a whole number from 0 to 100, not -1"),
        ("piles = 99999999999999999999", "p.toml:1: piles must be a whole number"),
        ("piles = nan", "p.toml:1: piles must be a whole number"),
        ("explore = 'far'", "p.toml:1: explore must be one of \"low-chemical\", \"random\", not 'far'"),
        ("break-cycles = 1", "p.toml:1: break-cycles must be true or false, not 1"),
        ("piles = 1\npiles = 2", "p.toml:2: duplicate key"),
        ("\n\n[layout]\nx = 1", "p.toml:3: there is no key \"layout\""),
        ("piles = 1\nexplore = ", "p.toml:2: "),
    ] {
        sandbox.write("p.toml", text);
        sandbox.refuses("simulate ants --preset p.toml", message);
    }
    sandbox.refuses("run ants --preset miling", "did you mean `milling`?");
    sandbox.refuses("run ants --preset gone.toml", "gone.toml: cannot be read");
    sandbox.refuses("run path --preset milling", "no workload selected takes --preset");
}

#[test]
fn a_simulation_that_cannot_end_well_does_not_begin() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", "piles = 2\n");
    let endless = "simulate ants --ticks 1e12";
    sandbox.refuses(&format!("{endless} --png a.map/a.png"), "cannot be written");
    sandbox.refuses(&format!("{endless} --png a --gif ./a"), "named for two outputs");
    sandbox.refuses(&format!("{endless} --preset p.toml --gif p.toml"), "it is an input");
    sandbox.refuses(&format!("{endless} --trace a.json"), "at most 100,000 ticks");
    sandbox.refuses(&format!("{endless} --size 0"), "must be from 1 to 100000000");
    sandbox.refuses(&format!("{endless} --size 1e12"), "must be from 1 to 100000000");
    sandbox.refuses(&format!("{endless} --size 1M --max-memory 1MB"), "does not fit");
    sandbox.refuses(&format!("{endless} --set piles=1,2"), "simulate runs one world");
    sandbox.refuses("simulate path", "has no world to simulate");
}

#[test]
fn a_run_has_phases_whether_or_not_a_snapshot_fits() {
    let sandbox = Sandbox::new();
    for (memory, is_unpaired) in [("1GB", false), ("270kB", true)] {
        let line = format!("run ants --size 900 --threads 1 --time 10ms --max-memory {memory}");
        for case in sandbox.cases(&line) {
            assert_eq!((&case["status"], case["unpaired"] == true), (&"ok".into(), is_unpaired));
            let phases = case["phases"].as_array().unwrap();
            let has = |name| {
                phases.iter().any(|phase| phase["name"] == name && phase["ns"].as_f64().unwrap() > 0.0)
            };
            let expected: &[&str] = match case["variant"].as_str().unwrap() {
                "tuned" => &["sweep", "food"],
                "typical" | "columns" => &["walk", "food", "decay", "sort"],
                _ => &["walk", "food", "decay"],
            };
            let names = ["sweep", "walk", "food", "decay", "sort"];
            assert_eq!(Vec::from_iter(names.into_iter().filter(|&name| has(name))), expected);
        }
    }
    let table = sandbox.stdout("run ants --size 300 --threads 1 --time 10ms", 0);
    for head in ["tick p50", "tick max", "bytes per ant", "share of a tick", "active_share"] {
        assert!(table.contains(head), "{head}\n{table}");
    }
}
