//! Imports run one way, so that each folder can be read with only those below it in mind.

use std::{fs, path::Path};

/// From the top down. A folder may import only those after it.
const LAYERS: [&str; 8] = ["cli", "plan", "verify", "measure", "subject", "protocol", "host", "contract"];

/// The first part of each path that `source` takes from the crate's root.
fn imports(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word =
        |text: &str| text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let mut found = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => found.push(first_word(&path[at + 1..])),
                _ => {}
            }
        }
        found.push(first_word(path));
    }
    found.retain(|word: &String| !word.is_empty());
    found
}

/// Calls `visit` with each file below `folder`, and each of its imports.
fn for_each_import(folder: &Path, visit: &mut impl FnMut(&Path, &str)) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        match path.is_dir() {
            true => for_each_import(&path, visit),
            false => {
                imports(&fs::read_to_string(&path).unwrap()).iter().for_each(|import| visit(&path, import))
            }
        }
    }
}

#[test]
fn no_layer_imports_one_above_it_and_workloads_see_only_the_contract() {
    assert_eq!(imports("use crate::{a::{B, C}, d};\n// crate::x\ncrate::e::f();"), ["a", "d", "e"]);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (level, layer) in LAYERS.iter().enumerate() {
        for_each_import(&source.join(layer), &mut |file, import| {
            assert!(LAYERS[level..].contains(&import), "{} imports {import}", file.display());
        });
    }
    for_each_import(&source.join("workloads"), &mut |file, import| {
        assert!(import == "contract" || !LAYERS.contains(&import), "{} imports {import}", file.display());
    });
}
