//! What is shown of an input: its line, its picture in `dump`, and its picture in the report.

use std::{collections::HashSet, fs, io::Cursor};

use crate::{Sandbox, npy};

/// The width, and the colour of each pixel.
fn pixels(sandbox: &Sandbox, name: &str) -> (usize, Vec<[u8; 3]>) {
    let mut decoder = png::Decoder::new(Cursor::new(fs::read(sandbox.path(name)).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    (width, bytes.as_chunks().0.to_vec())
}

#[test]
fn a_line_says_what_was_read() {
    let sandbox = Sandbox::new();
    let line = |options: &str| sandbox.cases(&format!("verify {options} --threads 1"))[0]["notes"][0].clone();
    assert_eq!(
        line("path --map a.map --scen a.scen"),
        "The map: 5×3 tiles, 60.0% open, all of weight 1; 1 of 3 queries have no path."
    );
    let points = [0.0, 0.0, 1.0, 0.0, 2.0, 0.0, 9.0, -4.5].map(f32::to_le_bytes).concat();
    for name in ["position", "heading"] {
        sandbox.write(&format!("in/{name}.npy"), npy("<f4", false, "4, 2", points.clone()));
    }
    assert_eq!(
        line("lookahead --input in"),
        "The points: 4 vehicles, x from 0 to 9, y from -4.5 to 0, with a mean of 1.00 neighbours within 1.5."
    );
    assert!(line("lookahead --size 4").is_null());
}

#[test]
fn dump_draws_a_map_with_its_paths() {
    let sandbox = Sandbox::new();
    sandbox.write("b.scen", "version 1\n0 m 5 3 0 0 2 0 2\n");
    sandbox.stdout("dump path --map a.map --scen b.scen --png a.png", 0);
    let (width, colours) = pixels(&sandbox, "a.png");
    let tile = width / 5;
    let centre = |x: usize, y: usize| colours[(y * tile + tile / 2) * width + x * tile + tile / 2];
    let [path, wall, ground] = [centre(1, 0), centre(1, 1), centre(1, 2)];
    assert!(wall.iter().all(|&part| part < 64) && ground.iter().all(|&part| part > 192));
    assert!(path[2] > 128 && path[0] < 64, "{path:?}");
    sandbox.refuses("dump path --map a.png --png a.png", "it is an input of this command");
    sandbox.refuses("dump path --png a.map", "something other than a PNG picture");
}

#[test]
fn dump_draws_points_and_fields_at_any_size() {
    let sandbox = Sandbox::new();
    for kernel in ["decay", "lookahead", "nearest", "scan", "spread"] {
        for size in [0, 1, 3000] {
            sandbox.stdout(&format!("dump {kernel} --size {size} --png a.png"), 0);
        }
        assert!(pixels(&sandbox, "a.png").1.into_iter().collect::<HashSet<_>>().len() > 2, "{kernel}");
    }
    sandbox.refuses("dump schedule --size 5 --png a.png", "schedule has nothing to draw");
}

#[test]
fn a_run_file_holds_one_picture_for_each_input_and_the_report_shows_it() {
    let sandbox = Sandbox::new();
    let run = |options: &str| sandbox.json(&format!("run {options} --threads 1,2 --time 1ms --json"));
    let pictures = |run: &serde_json::Value| run["pictures"].as_object().unwrap().len();
    assert_eq!(pictures(&run("path --map a.map --size 3 --out a.json")), 1);
    assert_eq!(pictures(&run("lookahead --size 10,20 --variant tuned --out b.json")), 2);
    sandbox.stdout("merge a.json b.json --out c.json", 0);
    fs::remove_file(sandbox.path("a.map")).unwrap();
    let page = sandbox.stdout("report c.json --format html", 0);
    assert_eq!(page.matches("<img src=\"data:image/png;base64,iVBOR").count(), 3);
    assert!(page.contains("<figcaption>generated, size 20</figcaption>"));
}

#[test]
fn replan_counts_each_query_in_its_own_frame_and_draws_the_last() {
    let sandbox = Sandbox::new();
    let table =
        |shape, values: &[i32]| npy("<i4", false, shape, values.iter().flat_map(|value| value.to_le_bytes()));
    sandbox.write("a.csv", "0,0,0,1\n");
    sandbox.write("in/edits.npy", table("1, 4", &[1, 1, 0, 0]));
    sandbox.write("in/queries.npy", table("2, 5", &[0, 0, 0, 2, 0, 1, 0, 0, 2, 0]));
    let options = "replan --map a.csv --walls 1 --input in --variant reference --threads 1";
    assert_eq!(
        sandbox.cases(&format!("verify {options}"))[0]["notes"][0],
        "The map: 4×1 tiles, 75.0% open, all of weight 1; 1 of 2 queries have no path."
    );
    sandbox.stdout(&format!("dump {options} --png a.png"), 0);
    let (width, colours) = pixels(&sandbox, "a.png");
    let [open, built, wall] = [0, 1, 3].map(|x| colours[x * width / 4]);
    assert!(built == wall && open != wall);

    sandbox.write("a.npy", npy("|u1", false, "30, 30", (0..900).map(|tile| u8::from(tile % 41 == 0))));
    sandbox.refuses("verify replan --map a.npy --set frames=2 --set edits=0", "may be inside out");
}
