//! Screeps rooms in the layouts of bots and tools.

use serde_json::{Value, json};

use crate::Sandbox;

/// A wall at (3, 4) and a swamp at (5, 4), row by row.
fn rows<T: Copy>([plain, wall, swamp]: [T; 3]) -> Vec<Vec<T>> {
    let mut rows = vec![vec![plain; 50]; 50];
    rows[4][3] = wall;
    rows[4][5] = swamp;
    rows
}

fn lines(tiles: [char; 3]) -> Vec<String> {
    rows(tiles).into_iter().map(String::from_iter).collect()
}

#[test]
fn every_layout_gives_the_same_room() {
    let sandbox = Sandbox::new();
    let digits = lines(['0', '1', '2']).concat();
    let tiles = json!([{"x": 3, "y": 4, "type": "wall"}, {"x": 5, "y": 4, "type": "swamp"}]);
    let layouts = [
        json!({"room": "W1N1", "terrain": digits}),
        json!([{"room": "sim", "terrain": digits}]),
        json!({"terrain": digits}),
        json!(digits),
        json!({"W1N1": digits}),
        json!({"W1N1": {"serial": digits, "objects": [{"type": "source", "x": 1, "y": 1}]}}),
        json!({"rooms": {"E2S7": {"layout": lines([' ', 'E', ','])}}}),
        json!({"name": "My base", "terrain": lines(['.', '#', '~'])}),
        json!({"roomName": "W1N1", "terrain": rows([0, 1, 2])}),
        json!({"room_name": "W1N1", "terrain": rows([0, 3, 2]).concat()}),
        json!(rows(["plain", "wall", "swamp"])),
        json!({"room": "W1N1", "terrain": tiles}),
    ];
    for text in layouts.iter().map(Value::to_string).chain([digits.clone()]) {
        sandbox.write("room.json", &text);
        sandbox.stdout("dump path --map room.json --size 1 --variant reference --out out", 0);
        let weights = sandbox.array::<u8>("out/rooms.npy").1;
        assert_eq!(weights[202..207], [1, 0, 1, 5, 1], "{text:.60}");
    }
}

#[test]
fn a_file_without_rooms_is_shown_a_layout_and_not_its_digits() {
    let sandbox = Sandbox::new();
    let digits = "0".repeat(2500);
    let bad = [
        (json!({"ground": digits}), r#"One layout that works is {"room": "W1N1", "terrain": "0012…"}"#),
        (json!({"rooms": digits}), "One layout that works"),
        (json!({"sim": digits, "W1N1": digits}), "the room sim has no place beside other rooms"),
        (json!({"W1N1": rows([0, 1, 9])}), "unknown tile '9' at (5, 4)"),
    ];
    for (layout, message) in bad {
        sandbox.write("room.json", layout.to_string());
        let said = sandbox.stderr("verify path --map room.json", 2);
        assert!(said.contains(message) && said.len() < 400, "{said}");
    }
}
