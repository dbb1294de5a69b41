//! `flock` on generated agents and on arrays of one frame.

use serde_json::Value;

use crate::{Sandbox, fields, npy};

impl Sandbox {
    /// Writes `in/position.npy`.
    pub(crate) fn write_position<const D: usize>(&self, points: impl IntoIterator<Item = [f32; D]>) {
        let bytes: Vec<u8> = points.into_iter().flatten().flat_map(f32::to_le_bytes).collect();
        self.write("in/position.npy", npy("<f4", false, &format!("{}, {D}", bytes.len() / 4 / D), bytes));
    }

    /// Demands that every variant gives the reference's answer, but for the one that has no third dimension.
    pub(crate) fn all_agree(&self, selection: &str) -> Vec<Value> {
        let cases = self.cases(&format!("verify {selection} --threads 1,3"));
        for case in &cases {
            let is_flat_only = case["reason"] == "it has only two dimensions";
            assert!(case["verified"] == "full" || is_flat_only, "{selection}: {case}");
        }
        cases
    }
}

/// Points that defeat a grid or a tree, by their index.
pub(crate) const DEGENERATE: [fn(f32) -> [f32; 3]; 6] = [
    |_| [-3.0, 7.0, 1.0],
    |index| [0.0, index * 0.25, 0.0],
    |index| [index % 2.0 * 1e6 + index % 7.0, -(index % 11.0), index % 2.0 * -1e6],
    |index| [index % 7.0 - 3.0, (index / 7.0).floor() % 7.0 - 3.0, (index / 49.0).floor()],
    |index| [index % 3.0 * 1e18, index % 5.0, 0.0],
    |index| [index * 1e-25, index % 3.0 * 1e-19, 0.0],
];

#[test]
fn the_answer_is_as_defined() {
    let sandbox = Sandbox::new();
    sandbox.write_position([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.3, 0.0, 2.0]]);
    let answer = |options: &str| {
        sandbox.stdout(&format!("dump flock --input in --out d{options}"), 0);
        (sandbox.array::<i32>("d/count.npy").1, sandbox.array::<i32>("d/offset.npy"))
    };
    let offset = vec![512, -512, 0, -1024, -512, 0, 512, 1024, 0, 0, 0, 0];
    assert_eq!(answer(""), (vec![2, 2, 2, 0], (vec![4, 3], offset)));
    assert_eq!(answer(" --set k=1").1.1[..3], [512, 0, 0]);
    let flat = answer(" --set k=1 --set dimensions=2");
    assert_eq!(flat, (vec![1; 4], (vec![4, 2], vec![153, 0, -358, 0, 0, 512, -153, 0])));
}

#[test]
fn every_variant_agrees_on_generated_agents() {
    let sandbox = Sandbox::new();
    let both = "flock --set dimensions=2,3";
    sandbox.all_agree(&format!("{both} --size 0,1,2,65 --set k=0,1,64 --set frames=1,3"));
    let cases = sandbox.all_agree(&format!("{both} --size 1100 --set k=0,3,10 --set layout=clustered"));
    let skipped = cases.iter().filter(|case| case["status"] != "ok");
    assert!(skipped.clone().all(|case| case["params"]["dimensions"] == 3));
    assert_eq!(skipped.count(), if cfg!(feature = "peers") { 6 } else { 0 });
    sandbox.all_agree("flock --size 300 --set radius=1e-18,0.01,1e15 --set k=0,5 --set frames=4");
}

#[test]
fn degenerate_points_are_exact_in_every_variant() {
    let sandbox = Sandbox::new();
    for point in DEGENERATE {
        sandbox.write_position((0..150).map(|index| point(index as f32)));
        sandbox.all_agree("flock --input in --set dimensions=2,3 --set k=0,4 --set radius=1e-18,2,1e38");
    }
    // More on one spot than a peer holds of an agent's candidates at once.
    sandbox.write_position((0..1100).map(|index| [(index / 1090) as f32, 0.0]));
    sandbox.all_agree("flock --input in --set k=3");
}

#[test]
fn a_dump_read_back_is_the_same_input_with_the_same_answer() {
    let sandbox = Sandbox::new();
    for generated in ["flock --set dimensions=3", "flock --set frames=5", "circles"] {
        let workload = generated.split(' ').next().unwrap();
        sandbox.stdout(&format!("dump {generated} --size 700 --out d --png d.png"), 0);
        let [made, read] =
            [format!("{generated} --size 700"), format!("{workload} --input d")].map(|input| {
                let cases = sandbox.cases(&format!("verify {input} --variant tuned --threads 1"));
                fields(&cases, &["input/digest", "checksum", "size", "items"])
            });
        assert_eq!(made, read);
    }
}

#[test]
fn checksums_are_pinned_within_a_workload_version() {
    let selections = [
        "flock --size 3000 --set dimensions=2,3 --set layout=uniform,clustered --set k=0,10",
        "flock --size 500 --set frames=50 --set layout=uniform,clustered",
        "circles --size 3000 --set ticks=1,5",
    ];
    let sandbox = Sandbox::new();
    let cases =
        selections.map(|selection| sandbox.cases(&format!("verify {selection} --variant tuned --threads 1")));
    let pinned = [
        "69aa8f57f4ccef50 0e62fb3af3c5fe92",
        "a1a9d867a1dd62a3 49f7246e53ae7c38",
        "36d75a4a79d6f166 6898f178a7f9ee3c",
        "614eeff7b463882f 0b8e07fc61c88457",
        "69aa8f57f4ccef50 4d2ecf5d5fa28a65",
        "a1a9d867a1dd62a3 5893fec79fb2bd53",
        "36d75a4a79d6f166 210323d6d34a8eb8",
        "614eeff7b463882f d9334439428709b0",
        "93afd499cd578012 adaa825743f06ca3",
        "9b60153c94c1d46e 2cc31354a6d48399",
        "b0c76d96998b22bf ee43cbac17bf0382",
        "b0c76d96998b22bf 8b815613fe8f150e",
    ];
    assert_eq!(fields(&cases.concat(), &["input/digest", "checksum"]), pinned);
}

#[test]
fn a_pile_is_forecast_and_skipped_with_the_reason() {
    let sandbox = Sandbox::new();
    sandbox.write_position([[1.0, 2.0]].repeat(2_000_000));
    sandbox.write("suite.toml", "[[run]]\nworkload = 'flock'\ninput = 'in'\nthreads = 1\n");
    let output = sandbox.output("run suite.toml --json");
    let run: Value = serde_json::from_slice(&output.stdout).unwrap();
    for case in run["cases"].as_array().unwrap() {
        assert!(case["reason"].as_str().unwrap().starts_with("one pass would take about"), "{case}");
        assert!(case["notes"].to_string().contains("million pairs lie within the radius"), "{case}");
    }
}

#[test]
fn memory_estimates_hold() {
    let sandbox = Sandbox::new();
    for selection in [
        "flock --size 1100 --set neighbours=0.01 --variant peer-rstar,peer-flat-spatial,peer-kiddo",
        "flock --size 1100 --set dimensions=3 --set k=1 --set neighbours=1 --variant peer-rstar",
        "flock --size 1100 --set dimensions=3 --set k=10 --variant typical,columns,tuned",
        "flock --size 1100 --set frames=6 --variant typical,tuned",
        "circles --size 1100 --set ticks=2 --variant typical,peer-kiddo,tuned",
    ] {
        if selection.contains("peer") && !cfg!(feature = "peers") {
            continue;
        }
        let line = format!("{selection} --threads 5");
        let estimate = sandbox.cases(&format!("run {line} --dry-run"))[0]["memory_bytes"].as_u64().unwrap();
        let most = sandbox
            .cases(&format!("verify {line}"))
            .iter()
            .map(|case| case["heap_bytes"].as_u64().unwrap())
            .max()
            .unwrap();
        assert!((estimate / 10..=estimate).contains(&most), "{selection}: {most} of {estimate}");
    }
    let long = "run flock --size 100k --set frames=600 --set dimensions=3 --dry-run";
    assert!(sandbox.cases(long)[0]["memory_bytes"].as_f64().unwrap() < 3e9);
}

#[test]
fn capacity_counts_the_agents_of_one_frame() {
    let sandbox = Sandbox::new();
    // Memory ends the search, so that the machine's speed does not matter.
    let [one, many, circles] = ["flock", "flock --set frames=5", "circles"].map(|selection| {
        let line = format!("capacity {selection} --variant tuned --budget 10s --threads 1 --size 100 --max-memory 60kB --cache warm --json");
        sandbox.json(&line)[0]["agents"].as_u64().unwrap()
    });
    assert!(10 < many && many < one / 2 && one < 1000 && circles > 100, "{one} {many} {circles}");
}

#[test]
fn bad_parameters_and_arrays_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run flock --set radius=0", "radius must be");
    sandbox.refuses("run flock --set k=65", "k must be");
    sandbox.refuses("run flock --set dimensions=1", "dimensions must be 2 or 3");
    sandbox.refuses("run flock --size 9k --set radius=1e38", "the world is too wide for float32");
    sandbox.write_position([[0.0, 1.0]]);
    sandbox.refuses("run flock --input in --set dimensions=3", "position.npy: dimensions is 3, but");
    sandbox.refuses("run flock --input in --set frames=2", "frames shapes generated input");
    sandbox.refuses("run flock --input in/position.npy", "it is a file, but a folder");
    sandbox.write_position([[0.0; 4]]);
    sandbox.refuses("run flock --input in", "its shape is [1, 4], but [n, 2 or 3] is expected");
    sandbox.write_position([[0.0, 1.0], [f32::NAN, 1.0]]);
    sandbox.refuses("run flock --input in", "position.npy: row 1 holds NaN");
}
