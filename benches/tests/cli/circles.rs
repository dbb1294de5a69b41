//! `circles`: its steps, and the rule by which a contestant's step is valid.

use crate::{Sandbox, flock::DEGENERATE};

#[test]
fn every_variant_agrees_on_generated_and_degenerate_agents() {
    let sandbox = Sandbox::new();
    sandbox.all_agree("circles --size 0,1,2,65,1100 --set ticks=1,2");
    for point in DEGENERATE {
        sandbox.write_position((0..150).map(|index| point(index as f32)));
        sandbox.all_agree("circles --input in --set radius=1e-18,2,1e38 --set ticks=2");
    }
}

#[test]
fn three_ticks_are_two_and_then_one() {
    let sandbox = Sandbox::new();
    sandbox.stdout("dump circles --size 500 --set ticks=3 --out three", 0);
    sandbox.stdout("dump circles --size 500 --set ticks=2 --out two", 0);
    sandbox.write_position(sandbox.array::<f32>("two/result.npy").1.as_chunks::<3>().0.to_vec());
    sandbox.stdout("dump circles --input in --out last", 0);
    assert_eq!(sandbox.array::<f32>("last/result.npy"), sandbox.array("three/result.npy"));
    assert_ne!(sandbox.array::<f32>("two/result.npy"), sandbox.array("three/result.npy"));
    sandbox.write("in/frame.npy", "");
    sandbox.refuses("run circles --input in", "frame.npy: circles starts from one frame");
}

#[test]
#[cfg(unix)]
fn a_step_in_float64_is_valid_and_one_that_is_a_little_off_is_not() {
    use glam::{DVec3, Vec3};

    use crate::{contestants, fields, npy};

    let sandbox = Sandbox::new();
    sandbox.stdout("dump circles --size 600 --out d", 0);
    let position = sandbox.array::<f32>("d/position.npy").1;
    let position: Vec<DVec3> = position.chunks(3).map(|point| Vec3::from_slice(point).as_dvec3()).collect();
    #[expect(clippy::approx_constant, reason = "the model is defined with it")]
    let moved = |&own: &DVec3| {
        let near =
            position.iter().map(|&other| other - own).filter(|to| to.length() > 0.0 && to.length() < 2.0);
        let pulls: Vec<_> = near.map(|to| to.normalize() * 0.05 * (-3.141 * to.length()).sin()).collect();
        own + pulls.iter().sum::<DVec3>() / pulls.len().max(1) as f64
    };
    let mut result: Vec<f64> = position.iter().map(moved).flat_map(|point| point.to_array()).collect();
    let own = contestants::script(&sandbox, "own", r#"cp own.npy "$out/result.npy"; echo ok"#, "");
    let verdict = |result: &[f64], options: &str, status| {
        sandbox.write("own.npy", npy("<f8", false, "600, 3", result.iter().flat_map(|at| at.to_le_bytes())));
        let line = format!("verify circles --size 600 --variant tuned --threads 1 {own}{options} --json");
        let run: serde_json::Value = serde_json::from_str(&sandbox.stdout(&line, status)).unwrap();
        fields(run["cases"].as_array().unwrap(), &["verified", "reason"]).pop().unwrap()
    };
    assert!(verdict(&result, "", 1).contains("--check valid would accept it"));
    assert_eq!(verdict(&result, " --check valid", 0), "valid null");
    assert!(verdict(&result, " --check valid --set ticks=2", 1).contains("only one step may differ"));
    result[3 * 77 + 2] += 3e-4;
    assert!(verdict(&result, " --check valid", 1).contains("result[77] is"));
}
