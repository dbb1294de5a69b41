//! The readers on clean, untidy and bad files, and the generators.

use glam::IVec2;
use serde_json::json;
use swarmbench_kernels::path::{Batch, Map, Paths, Query, Reference};
use swarmbench_scenarios::{
    ParseError,
    maps::{self, Layout},
};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

fn costs(map: &Map, queries: &[Query]) -> Vec<f64> {
    let reference = Reference::new(map);
    let mut paths = Paths::default();
    Batch::new(&reference).run(&reference, queries, &mut paths);
    paths.iter().map(|path| path.cost()).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, ParseError>, line: usize, cause: &str) {
    let error = result.err().expect("the text is bad");
    assert!(error.line() == line && error.to_string().contains(cause), "line {}: {error}", error.line());
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let expected = Map::grid(4, 2, &[true, true, true, false, false, false, false, true]).unwrap().checksum();
    let untidy = [
        MAP.to_owned(),
        MAP.replace('\n', "\r\n"),
        MAP.replace('\n', "\r"),
        MAP.replace('\n', " \t\n\n  "),
        MAP.replace(' ', "\t "),
        MAP.replace("height 2\nwidth 4", "width 4\nheight 2"),
        MAP.trim_end().to_owned(),
        MAP.to_uppercase(),
        MAP.to_lowercase(),
    ];
    for text in untidy {
        assert_eq!(maps::parse(&text).unwrap().checksum(), expected, "{text:?}");
    }
}

#[test]
fn a_bad_map_is_refused_with_its_line_and_cause() {
    let cases = [
        ("OTW.\n", "", 5, "after 1 of the 2 rows"),
        ("OTW.", "OT", 6, "has 2 tiles"),
        (".GS@", ".GS@.", 5, "has 5 tiles"),
        ("OTW.", "OTé.", 6, "unknown tile 'é' at x = 2"),
        ("OTW.", "OTW.\n\n....", 8, "more rows"),
        ("height 2", "height 1000000", 6, "after 2 of the 1000000 rows"),
        ("height 2", "height 4000000000", 2, "too large"),
        ("height 2", "height -2", 2, "whole number"),
        ("height 2", "width 4", 3, "twice"),
        ("height 2\n", "", 3, "no height"),
        ("map\n", "", 4, "no header line"),
        ("map\n.GS@\nOTW.\n", "", 3, "ends in the header"),
        (MAP, "\n", 1, "empty"),
    ];
    for (from, to, line, cause) in cases {
        assert_refused(maps::parse(&MAP.replace(from, to)), line, cause);
    }
}

#[test]
fn published_lengths_have_the_tolerance_of_their_digits() {
    let map = maps::parse(MAP).unwrap();
    let read = |text: &str| maps::parse_scen(text, &map).unwrap()[0];
    let (query, fine) = read("version 1\r\n\r\n0\tmy maps/a b.map\t4\t2\t0\t0\t2\t0\t2.00001\r\n");
    assert_eq!((query, fine.line()), (Query { start: IVec2::ZERO, goal: IVec2::new(2, 0) }, 3));
    assert!(fine.admits(2.0) && !fine.admits(2.004) && !fine.admits(f64::INFINITY));
    for version in ["Version 1.0", "version 1", "version 1.00"] {
        for rows in ["2.00", "200e-2", "2\n0 a.map 4 2 0 0 1 1 1.41"] {
            let coarse = read(&format!("{version}\n0 a.map 4 2 0 0 2 0 {rows}")).1;
            assert!(coarse.admits(2.004) && !coarse.admits(2.007), "{version} {rows}");
        }
        let fine = read(&format!("{version}\n0 a.map 4 2 0 0 2 0 2.00000000")).1;
        assert!(fine.admits(2.000019) && !fine.admits(2.000021));
    }
    let no_path = read("version 1\n0 a.map 4 2 0 0 3 1 0").1;
    assert!(no_path.admits(f64::INFINITY) && !no_path.admits(0.0));
    assert!(!read("version 1\n0 a.map 4 2 0 0 2 1 2.41421").1.is_checkable());
}

#[test]
fn a_bad_scen_is_refused_with_its_line_and_cause() {
    let map = maps::parse(MAP).unwrap();
    let cases = [
        ("0 a 2 4 0 0 1 0 1", "another map: it says 2x4"),
        ("0 a 4 2 0 0 4 0 1", "goal (4, 0) is off the map"),
        ("0 a 4 2 0 -1 1 0 1", "start (0, -1) is off the map"),
        ("0 a 4 2 0 0 1 0", "8 of the 9 fields"),
        ("0 a 4 2 0.5 0 1 0 1", "\"0.5\" in the start"),
        ("0 a 4 2 0 0 1 0 1,5", "length \"1,5\""),
        ("0 a 4 2 0 0 1 0 NaN", "length \"NaN\""),
    ];
    for (row, cause) in cases {
        assert_refused(maps::parse_scen(&format!("version 1\n0 a 4 2 0 0 1 0 1\n{row}"), &map), 3, cause);
    }
    assert_refused(maps::parse_scen("0 a 4 2 0 0 1 0 1", &map), 1, "starts with `version 1`");
}

#[test]
fn a_scen_for_another_map_of_the_same_size_is_refused() {
    let [own, other] = [Layout::Rooms, Layout::Maze].map(|layout| maps::generate(layout, 64, 1).unwrap());
    let queries = maps::random_queries(&own, 60, 1);
    let row = |(Query { start, goal }, cost): (&Query, f64)| {
        format!(
            "0 a 64 64 {} {} {} {} {}\n",
            start.x,
            start.y,
            goal.x,
            goal.y,
            if cost.is_finite() { cost } else { 0.0 }
        )
    };
    let text =
        "version 1\n".to_owned() + &queries.iter().zip(costs(&own, &queries)).map(row).collect::<String>();
    assert_eq!(maps::parse_scen(&(text.clone() + "0 a 64 64 15 15 0 0 9"), &own).unwrap().len(), 61);
    assert!(
        maps::parse_scen(&text, &other).unwrap_err().to_string().contains("another map of the same size")
    );
}

/// A room with a wall at (3, 4), a swamp at (5, 4), and both at (7, 4).
fn digits() -> String {
    let digit = |index| match index {
        203 => '1',
        205 => '2',
        207 => '3',
        _ => '0',
    };
    (0..2500).map(digit).collect()
}

#[test]
fn the_four_shapes_of_screeps_terrain_give_one_map() {
    let names = ["W0N0", "e0s1"];
    let encoded = names.map(|room| json!({"room": room, "terrain": digits(), "type": "terrain"}));
    let tiles = [(3, "wall"), (5, "swamp"), (7, "wall"), (7, "swamp")];
    let by_tile =
        names.map(|room| tiles.map(|(x, kind)| json!({"room": room, "x": x, "y": 4, "type": kind}))).concat();
    let objects = json!({"name": "rooms.objects", "data": [{"room": "W9N9", "x": 1.5, "type": "source"}]});
    let shapes = [
        json!({"collections": [objects, {"name": "rooms.terrain", "data": encoded}]}),
        json!({"rooms": encoded}),
        json!({"ok": 1, "terrain": encoded}),
        json!({"ok": 1, "terrain": by_tile}),
    ];
    let maps = shapes.map(|shape| maps::parse(&format!("{shape:#}")).unwrap());
    assert!(maps.iter().all(|map| map.checksum() == maps[0].checksum()));
    assert_eq!(maps[0].size(), IVec2::new(100, 150));
    let down_onto = |x, y| Query { start: IVec2::new(x, y - 1), goal: IVec2::new(x, y) };
    let queries = [down_onto(3, 4), down_onto(55, 104), down_onto(7, 4), down_onto(9, 4), down_onto(59, 4)];
    assert_eq!(costs(&maps[0], &queries), [f64::INFINITY, 5.0, f64::INFINITY, 1.0, f64::INFINITY]);
}

#[test]
fn bad_screeps_terrain_is_refused_with_its_line_and_cause() {
    let cases = [
        (json!({"room": "W1N1", "terrain": &digits()[1..]}), "W1N1: its terrain has 2499 digits"),
        (json!({"room": "W1N1", "terrain": digits().replace('3', "7")}), "unknown tile '7' at (7, 4)"),
        (json!({"room": "W0N0", "terrain": digits().replace('2', "0")}), "twice"),
        (json!({"room": "W-1N1", "terrain": digits()}), "no room name"),
        (json!({"room": "W1N1", "x": 50, "y": 0, "type": "wall"}), "(50, 0) is off the room"),
        (json!({"room": "W1N1", "x": 5, "y": 0, "type": "lava"}), "lava"),
        (json!({"room": "W1N1"}), "neither"),
        (json!({"terrain": digits()}), "missing field `room`"),
    ];
    let good = json!({"room": "W0N0", "terrain": digits()});
    for (entry, cause) in cases {
        assert_refused(maps::parse(&format!("{{\"rooms\": [\n{good},\n{entry}]}}")), 3, cause);
    }
    assert_refused(maps::parse("{\n\"rooms\": [{\"room\""), 2, "EOF");
    assert_refused(maps::parse("{\"error\": \"invalid room\"}"), 1, "no Screeps terrain");
}

#[test]
fn generated_maps_follow_their_seed_and_are_mostly_connected() {
    for layout in [Layout::Rooms, Layout::Maze, Layout::Random, Layout::Screeps, Layout::Patches] {
        for side in [0, 1, 2, 16, 17, 51] {
            assert!(maps::generate(layout, side, 1).unwrap().size().x >= side as i32);
        }
        let [map, same, other] = [1, 1, 2].map(|seed| maps::generate(layout, 200, seed).unwrap());
        assert!(map.checksum() == same.checksum() && map.checksum() != other.checksum());
        let joined = costs(&map, &maps::random_queries(&map, 100, 1))
            .into_iter()
            .filter(|cost| cost.is_finite())
            .count();
        assert!(joined >= 75, "{layout:?}: {joined} of 100 queries have a path");
    }
}

#[test]
fn patches_cover_their_share_and_leave_the_walls() {
    let rooms = maps::generate(Layout::Rooms, 100, 1).unwrap();
    let mask = rooms.edited(rooms.tiles().map(|tile| (tile, 255 * rooms.weight_at(tile)))).unwrap();
    for share in [0.2, 1.0] {
        let map = maps::with_patches(&rooms, share, 7).unwrap();
        assert!(map.open_nodes().eq(rooms.open_nodes()));
        let heavy = map.tiles().filter(|&tile| (2..=5).contains(&map.weight_at(tile))).count();
        assert_eq!(heavy, (share * rooms.open_count() as f64).round() as usize);
        assert_eq!(maps::with_patches(&mask, share, 7).unwrap().checksum(), map.checksum());
    }
    assert_eq!(mask.edited(maps::random_edits(&mask, 500, 1)).unwrap().common_weight(), Some(255));
}

#[test]
fn queries_share_exactly_so_many_goals() {
    let map = maps::generate(Layout::Random, 8, 1).unwrap();
    for (goals, expected) in [(1, 1), (7, 7), (40, 40), (1000, map.open_count())] {
        let mut queries = maps::random_queries(&map, 100, 1);
        maps::share_goals(&map, &mut queries, goals, 1);
        let distinct: std::collections::HashSet<IVec2> = queries.iter().map(|query| query.goal).collect();
        assert_eq!(distinct.len(), expected);
        assert!(distinct.into_iter().all(|goal| map.node(goal).is_some()));
    }
}
