//! Presets as people type them.

use crate::Sandbox;

/// `preset` with its keys, tables and quoted words in upper case, and `_` for `-` in its keys.
fn shouted(preset: &str) -> String {
    let line = |line: &str| match line.split_once('=') {
        Some((key, value)) => {
            let value = value.to_uppercase().replace("TRUE", "true").replace("FALSE", "false");
            format!("{}={value}\n", key.to_uppercase().replace('-', "_"))
        }
        None => line.to_uppercase() + "\n",
    };
    preset.lines().map(line).collect()
}

#[test]
fn a_preset_takes_any_letter_case() {
    let sandbox = Sandbox::new();
    let presets = [
        ("arena", "grenades", include_str!("../../../scenarios/presets/arena/grenades.toml")),
        ("carts", "outpost", include_str!("../../../scenarios/presets/carts/outpost.toml")),
        ("hunters", "upheaval", include_str!("../../../scenarios/presets/hunters/upheaval.toml")),
    ];
    for (scenario, name, text) in presets {
        sandbox.write("loud.toml", shouted(text));
        let [built_in, loud] = [&name.to_uppercase(), "loud.toml"].map(|preset| {
            let size = if scenario == "carts" { "" } else { " --size 20" };
            sandbox.stdout(&format!("simulate {scenario} --preset {preset}{size} --ticks 30 --png a.png"), 0);
            std::fs::read(sandbox.path("a.png")).unwrap()
        });
        assert!(built_in == loud, "{scenario}");
    }
}

#[test]
fn an_empty_preset_and_a_key_in_two_spellings_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", " \n");
    sandbox.refuses("run ants --preset p.toml", "p.toml: the preset is empty");
    sandbox.write("p.toml", "[[point]]\n[[Point]]\n");
    sandbox.refuses("run carts --preset p.toml", "p.toml:2: point is given twice");
}
