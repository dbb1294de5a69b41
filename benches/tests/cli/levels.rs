//! Levels as people have them: pictures, Tiled maps, tables, arrays and Moving AI's dialects.

use std::io::Write;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};
use png::{BitDepth, ColorType};

use crate::{MAP, Sandbox, fields, npy};

/// The open tiles of `MAP`, which is 5 wide and 3 high.
const OPEN: [u8; 15] = [1, 1, 1, 0, 1, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0];

const QUICK: &str = "--size 6 --threads 1 --variant reference";

impl Sandbox {
    /// The width and the weights of the map that `options` select.
    fn terrain(&self, options: &str) -> (u64, Vec<u8>) {
        self.stdout(&format!("dump path {options} {QUICK} --out out"), 0);
        let (shape, weights) = self.array("out/terrain.npy");
        (shape[1], weights)
    }

    fn reads_the_map(&self, options: &str) {
        assert_eq!(self.terrain(options), (5, OPEN.to_vec()), "{options}");
    }

    fn refuses_map(&self, options: &str, message: &str) {
        self.refuses(&format!("verify path --map {options} {QUICK}"), message);
    }
}

/// `wall` or `open` for each tile.
fn tiles<T: Copy>(wall: T, open: T) -> [T; 15] {
    OPEN.map(|is_open| if is_open == 1 { open } else { wall })
}

fn rows(wall: &str, open: &str, separator: &str, end: &str) -> String {
    tiles(wall, open).chunks(5).map(|row| row.join(separator) + end).collect()
}

fn picture(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 5, 3);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[0, 0, 0, 0, 0, 0][..]);
        encoder.set_trns(&[255, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

/// A grey picture whose header and data need not agree.
fn raw_picture(width: u32, height: u32, is_interlaced: bool, filtered: &[u8]) -> Vec<u8> {
    let mut info = png::Info::with_size(width, height);
    info.interlaced = is_interlaced;
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &zlib(filtered)).unwrap();
    drop(writer);
    bytes
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tmx(attributes: &str, layers: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map version=\"1.10\" {attributes} width=\"5\" height=\"3\" tilewidth=\"8\" \
         tileheight=\"8\">\n<tileset firstgid=\"1\" source=\"absent.tsx\"/>\n{layers}\n\
         <objectgroup name=\"Things\"><object template=\"absent.tx\"/></objectgroup></map>\n"
    )
}

fn layer(name: &str, encoding: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="5" height="3"><data {encoding}>{data}</data></layer>"#)
}

fn csv_layer(name: &str, wall: &str, open: &str) -> String {
    layer(name, r#"encoding="csv""#, &tiles(wall, open).join(",\n"))
}

const ZLIB: &str = r#"encoding="base64" compression="zlib""#;

#[test]
fn a_picture_of_any_colour_type_has_its_dark_pixels_for_walls() {
    use {BitDepth::*, ColorType::*};
    let sandbox = Sandbox::new();
    let pictures = [
        picture(Grayscale, Eight, &tiles(127, 128)),
        picture(Grayscale, Sixteen, tiles([127, 255], [128, 0]).as_flattened()),
        picture(Grayscale, One, &[0b1110_1000, 0b1010_0000, 0b1110_0000]),
        picture(GrayscaleAlpha, Eight, tiles([0, 128], [0, 127]).as_flattened()),
        picture(Rgb, Eight, tiles([255, 0, 255], [0, 255, 0]).as_flattened()),
        picture(Rgba, Eight, tiles([0, 0, 0, 255], [0; 4]).as_flattened()),
        picture(Indexed, Eight, &OPEN),
    ];
    for bytes in pictures {
        sandbox.write("a.PNG", bytes);
        sandbox.reads_the_map("--map a.PNG");
    }
    sandbox.write("a.png", picture(GrayscaleAlpha, Eight, tiles([255, 255], [255, 0]).as_flattened()));
    sandbox.reads_the_map("--map a.png --walls light");
    sandbox.refuses_map("a.png --walls 1", "a.png: for a picture, --walls takes light or dark");
    sandbox.refuses_map("a.png --layer Walls", "a.png: it has no layers");

    // Of a 2×2 picture, the passes hold the first pixel, the second, and the lower row.
    sandbox.write("a.png", raw_picture(2, 2, true, &[0, 255, 0, 0, 0, 255, 255]));
    assert_eq!(sandbox.terrain("--map a.png"), (2, vec![1, 0, 1, 1]));
}

#[test]
fn a_tiled_layer_reads_the_same_in_every_encoding_without_its_tilesets() {
    let sandbox = Sandbox::new();
    let bytes = tiles(0xa000_0007_u32, 0).map(u32::to_le_bytes).concat();
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&bytes).unwrap();
    let layers = [
        csv_layer("Walls", "7", "0"),
        layer("Walls", r#"encoding="base64""#, &format!("\n  {}\n", STANDARD.encode(&bytes))),
        layer("Walls", ZLIB, &STANDARD.encode(zlib(&bytes))),
        layer("Walls", &ZLIB.replace("zlib", "gzip"), &STANDARD.encode(gzip.finish().unwrap())),
        layer("Walls", "", &tiles(r#"<tile gid="7"/>"#, "<tile/>").concat()),
    ];
    for layer in &layers {
        sandbox.write("a.tmx", tmx(r#"orientation="isometric""#, layer));
        sandbox.reads_the_map("--map a.tmx");
    }
    sandbox.write("a.tmx", tmx("", &layers[2]));
    sandbox.reads_the_map("--map a.tmx --walls 7");

    let bad = [
        (tmx(r#"orientation="hexagonal""#, &layers[0]), "a.tmx:2: its orientation is \"hexagonal\""),
        (tmx(r#"orientation="staggered""#, &layers[0]), "its orientation is \"staggered\""),
        (tmx("", &layers[2].replace("zlib", "zstd")), "a.tmx:4: layer \"Walls\": its format \"base64 zstd\""),
        (tmx("", &layer("Walls", r#"encoding="csv""#, "1,0")), "holds 2 of the 15 tiles"),
        (tmx("", &layers[0]).replace("</map>", ""), "cut off"),
        (tmx("", ""), "no tile layer"),
    ];
    for (text, message) in bad {
        sandbox.write("a.tmx", text);
        sandbox.refuses_map("a.tmx", message);
    }
}

fn two_layers() -> String {
    tmx(
        "",
        &format!(
            r#"{}<group name="Town">{}</group>"#,
            csv_layer("Ground", "2", "1"),
            csv_layer("Walls", "3", "0")
        ),
    )
}

#[test]
fn a_layer_is_chosen_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("a.tmx", two_layers());
    for options in ["--layer Walls", "--layer town/walls", "--layer Ground --walls 2"] {
        sandbox.reads_the_map(&format!("--map a.tmx {options}"));
    }
    sandbox.refuses_map("a.tmx", r#"--layer must name the walls: "Ground", "Town/Walls""#);
    sandbox.refuses_map("a.tmx --layer Things", r#"its tile layers are "Ground", "Town/Walls""#);
    sandbox.refuses_map("a.tmx --layer Ground", "may be inside out");
}

#[test]
fn an_infinite_map_spans_the_tiles_of_all_its_layers() {
    let sandbox = Sandbox::new();
    let chunk = |x, data| format!(r#"<chunk x="{x}" y="-2" width="2" height="2">{data}</chunk>"#);
    let ground = layer("Ground", r#"encoding="csv""#, &(chunk(-2, "0,1,0,1") + &chunk(0, "1,1,1,1")));
    let walls = layer("Walls", r#"encoding="csv""#, &chunk(0, "0,0,5,0"));
    sandbox.write("a.tmx", tmx(r#"infinite="1""#, &(ground + &walls)));
    assert_eq!(sandbox.terrain("--map a.tmx --layer Walls"), (3, vec![1, 1, 1, 1, 0, 1]));
    let shown = sandbox.stdout(&format!("verify path --map a.tmx --layer Walls {QUICK}"), 0);
    assert!(shown.contains("3×2 tiles from the editor's (-1, -2)"), "{shown}");

    let far = layer("Walls", r#"encoding="csv""#, &(chunk(0, "1,1,1,1") + &chunk(i32::MAX, "1,1,1,1")));
    sandbox.write("a.tmx", tmx(r#"infinite="1""#, &far));
    sandbox.refuses_map("a.tmx", "it spans 2147483649×2 tiles, but a map may have at most");
}

#[test]
fn what_would_unpack_past_the_limits_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", raw_picture(60_000, 60_000, false, &[0; 100]));
    sandbox.refuses_map("a.png", "it has 60000×60000 pixels, but a map may have at most");
    let flood = layer("Walls", ZLIB, &STANDARD.encode(zlib(&[0; 100_000])));
    sandbox.write("a.tmx", tmx("", &flood));
    sandbox.refuses_map("a.tmx", "holds more than the 15 tiles");
    sandbox.write(
        "a.tmx",
        tmx("", &flood.replace("\"5\"", "\"4000000000\"").replace("\"3\"", "\"4000000000\"")),
    );
    sandbox.refuses_map("a.tmx", "but a map may have at most");
}

#[test]
fn a_table_says_which_numbers_are_walls_or_is_asked() {
    let sandbox = Sandbox::new();
    let exports = [
        rows("12", "-1", ",", "\n"),
        rows("0", "-1", ",", ",\r\n") + ",,,,\r\n\r\n",
        format!("\u{feff}sep=;\n{}", rows("2,0", "−1,0", ";", "\n")),
        rows("\"3\"", "\"-1\"", "\t", "\r"),
        format!("# a level\n{}", rows(" 1.0e+00", "-1.0e+00", " ", "\n")),
    ];
    for text in exports {
        sandbox.write("a.csv", text);
        sandbox.reads_the_map("--map a.csv");
    }
    sandbox.write("a.csv", rows("7", "0", ",", "\n"));
    sandbox.refuses_map("a.csv", "it holds 0 (60.0%), 7 (40.0%). Name the walls, as in --walls 1");
    sandbox.reads_the_map("--map a.csv --walls nonzero");
    sandbox.reads_the_map("--map a.csv --walls -3,7");
    sandbox.refuses_map("a.csv --walls light", "for a grid of numbers, --walls takes");

    let bad = [
        ("1,0\n\n1\n", "a.csv:3: this row has 1 tiles, but the first has 2"),
        ("x,y\n1,0\n", "a.csv:1: column 1 holds \"x\""),
        ("0,1,2,3\n1,0,0,1\n", "a.csv:1: this row numbers the columns"),
        ("1,0\n#N/A,1\n", "a.csv:2: column 1 holds \"#N/A\""),
        ("\n", "no rows"),
    ];
    for (text, message) in bad {
        sandbox.write("a.csv", text);
        sandbox.refuses_map("a.csv --walls 1", message);
    }
}

#[test]
fn an_array_keeps_its_weights_unless_other_walls_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.npy", npy("|u1", false, "3, 5", tiles(0, 4)));
    for options in ["--map a.npy", "--map a.npy --walls 0"] {
        assert_eq!(sandbox.terrain(options).1, tiles(0, 4));
    }
    sandbox.reads_the_map("--map a.npy --walls 0,9");
    sandbox
        .write("in/terrain.npy", npy("<f4", false, "3, 5", tiles(-1.0, 0.5).map(f32::to_le_bytes).concat()));
    sandbox.reads_the_map("--input in --walls -1");
    sandbox.refuses("run path --input in", "name the walls with --walls");
    sandbox.refuses("run path --walls 1", "--walls needs a grid to read");
    sandbox.refuses("run decay --walls 1", "no workload selected takes --walls");
}

#[test]
fn a_grid_that_may_be_inside_out_asks_for_its_walls() {
    let sandbox = Sandbox::new();
    let pillars = (0..900).map(|tile| u8::from(tile % 41 == 0));
    sandbox.write("in/terrain.npy", npy("|u1", false, "30, 30", pillars));
    let verify = "verify path --input in --size 40 --variant reference --threads 1";
    sandbox.refuses(verify, "only 2.4% of its tiles are open");
    assert!(sandbox.stdout(&format!("{verify} --walls 1"), 0).contains("97.6% open"));
    assert!(sandbox.stdout(&format!("{verify} --walls 0"), 0).contains("2.4% open"));
    // One corridor is as narrow, and has all its paths.
    sandbox.write("in/terrain.npy", npy("|u1", false, "30, 30", (0..900).map(|tile| u8::from(tile < 30))));
    assert!(sandbox.stdout(verify, 0).contains("0 of 40 queries have no path"));
}

#[test]
fn moving_ai_dialects_are_read() {
    let sandbox = Sandbox::new();
    sandbox.write("b.map", MAP.replace("octile", "unknown").replace("...@.", "SE.@E"));
    sandbox.reads_the_map("--map b.map");
    sandbox.write("b.map", MAP.replace('T', "X").replace("...@.", "AB.@é"));
    sandbox.refuses_map("b.map", "with --walls, and other letters are then open. A weighted terrain map");
    sandbox.reads_the_map("--map b.map --walls x");
}

#[test]
fn a_folder_holds_levels_of_every_kind_and_each_takes_the_options_that_fit() {
    let sandbox = Sandbox::new();
    let grey = picture(ColorType::Grayscale, BitDepth::Eight, &tiles(0, 255));
    sandbox.write("set/a.map", MAP);
    sandbox.write("set/b.png", &grey);
    sandbox.write("set/c.tmx", two_layers());
    sandbox.write("set/d.csv", rows("3", "0", ",", "\n"));
    sandbox.write("set/e.npy", npy("|u1", false, "3, 5", tiles(3, 0)));
    sandbox.write("set/tiles.tsx", r#"<tileset><image source="tiles.png"/></tileset>"#);
    sandbox.write("set/tiles.png", &grey);
    sandbox.write("set/a.png", &grey);
    sandbox.write("set/results.csv", "workload,variant\n");
    let cases = sandbox.cases(&format!("verify path --map set --walls nonzero --layer Walls {QUICK}"));
    assert_eq!(
        fields(&cases, &["input/name"]),
        [
            "a.map",
            "b.png",
            "c.tmx --walls nonzero --layer Walls",
            "d.csv --walls nonzero",
            "e.npy --walls nonzero"
        ]
    );
    assert!(cases.iter().all(|case| case["input"]["digest"] == cases[0]["input"]["digest"]));
    sandbox.refuses_map(". --layer Walls", "none of its maps takes --layer Walls");
}

#[test]
fn a_folder_finds_the_scenarios_of_the_mapf_set() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/random-5-3.map", MAP);
    sandbox.write("maps/room.map", MAP);
    for name in
        ["random-5-3-random-1", "random-5-3-even-10", "random-5-3-even-2", "room-random-1", "room-2-even-1"]
    {
        sandbox.write(&format!("scens/{name}.scen"), crate::SCEN);
    }
    let names = |map| {
        fields(
            &sandbox.cases(&format!("verify path --map {map} --scen scens --variant reference --threads 1")),
            &["input/name"],
        )
    };
    assert_eq!(names("maps"), ["random-5-3.map + random-5-3-even-2.scen", "room.map + room-random-1.scen"]);
    assert_eq!(names("maps/room.map"), ["room.map + room-random-1.scen"]);
    sandbox.refuses_map("maps --scen .", "its .scen files match no map");
    sandbox.write("b.scen", "version 1\n");
    sandbox
        .refuses("verify path --map a.map --scen b.scen", "b.scen:1: the file is empty but for its version");
}

#[test]
fn the_options_hold_in_suites_resumed_runs_capacity_and_other_builds() {
    let sandbox = Sandbox::new();
    sandbox.write("a.tmx", two_layers());
    let runs = "[[run]]\nLayer = 'Ground'\nwalls = [2, 9]\n[[run]]\nlayer = 'Ground'\nwalls = 1\n";
    sandbox.write("s.toml", format!("workload = 'path'\nmap = 'a.tmx'\n{runs}"));
    let cases = sandbox.cases(&format!("run s.toml {QUICK} --time 1ms --out run.json"));
    assert!(cases[0]["notes"][0].as_str().unwrap().contains("60.0% open"));
    assert!(cases[1]["notes"][0].as_str().unwrap().contains("40.0% open"));

    let resume = |walls| {
        let options = format!("--map a.tmx --layer Ground --walls {walls} {QUICK} --time 1ms");
        sandbox.cases(&format!("run path {options} --out run.json --resume")).len()
    };
    assert_eq!([resume("9,2"), resume("2")], [2, 3]);

    let options = "--map a.tmx --layer Ground --walls 2 --variant reference --threads 1";
    sandbox.stdout(&format!("capacity path {options} --budget 100us --size 4"), 0);
    let compare = format!("compare path {options} --size 6 --time 5ms --format json --exe");
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("swarmbench");
    command.current_dir(&sandbox.0).args(compare.split(' ')).arg(env!("CARGO_BIN_EXE_swarmbench"));
    let compared: serde_json::Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert_eq!(compared["cases"][0]["answer_changed"], false, "{compared}");
}
