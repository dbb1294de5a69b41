use std::io::BufReader;

use proptest::prelude::*;

use super::*;

/// Two frames in no order, in the second of which agent 2 has gone and agent 10 has come.
const CLEAN: &str = "id,frame,x,y\n10,8,-5,6e1\n2,7,1.5,2\n1,8,3,4.25\n1,7,0,-0.5\n";
const ORDERED: &str = "7: 1 [0.0, -0.5] 2 [1.5, 2.0]; 8: 1 [3.0, 4.25] 10 [-5.0, 60.0]";

/// Each frame with its ids and positions, or the fault. The buffer is tiny, so that lines straddle it.
fn shown(text: impl AsRef<[u8]>, columns: Option<&str>) -> String {
    let columns: Option<Columns> = columns.map(|names| names.parse().unwrap());
    let table = match read_table(BufReader::with_capacity(3, text.as_ref()), columns.as_ref(), 3) {
        Ok(table) => table,
        Err(error) => return format!("line {}: {error}", error.line()),
    };
    let order = &table.order;
    let position = order.arrange(table.coordinates.chunks(table.axes).collect());
    let row = |row: usize| match order.agent_of_row.get(row) {
        Some(&agent) => format!(" {} {:?}", order.ids[agent as usize], position[row]),
        None => format!(" {:?}", position[row]),
    };
    let frame = |(frame, ends): (usize, &[usize])| {
        let name = order.frames.get(frame).map_or("all".to_owned(), ToString::to_string);
        format!("{name}:{}", (ends[0]..ends[1]).map(row).collect::<String>())
    };
    order.starts.windows(2).enumerate().map(frame).collect::<Vec<_>>().join("; ")
}

fn rows() -> &'static str {
    CLEAN.split_once('\n').unwrap().1
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let rows = rows();
    let tabs = rows.replace(',', "\t");
    for text in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n,,,\n  \n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n# a \"remark, on x\n"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', " \t  ").replace('\n', " \n  "),
        CLEAN.replace(',', "\t\t"),
        CLEAN.replace(',', ";").replace('.', ",").replace('-', "−"),
        CLEAN.replace(',', " ").replace('.', ","),
        format!("\"{}", CLEAN.replace(',', "\",\"").replace('\n', "\"\n\"").replace('.', ",")) + "\"",
        format!("sep=,\nx y positions of run 3,,,\nExported by a tool\n\n{CLEAN}"),
        format!("Taken on 17 May 2024 at 25 fps\n{CLEAN}"),
        format!("#X,Y: where\n# framerate: 25\n\n#ID\tFR\tX\tY\n\n{tabs}"),
        format!("# id frame x/m y/m\n# x y are metres\n{rows}"),
        format!("# PersID, Frame, posX, posY\n{tabs}"),
        format!("#\tid\tframe\tx\ty\n{tabs}"),
        format!("% agent_id t [s] x [m] y / m\n{tabs}"),
        format!("Track ID\tTime (s)\tPosition.X\ty_cm\n-\ts\tm\tcm\n----\n{tabs}"),
        CLEAN.replace("1,8,3", "id,frame,x,y\n1,8,3"),
    ] {
        assert_eq!(shown(&text, None), ORDERED, "{text}");
    }
}

#[test]
fn given_columns_stand_for_any_header_or_none() {
    let rows = rows();
    for text in [rows.to_owned(), format!("Run 3\nwer,wann,a,b\n{rows}"), format!("# y x frame id\n{rows}")] {
        assert_eq!(shown(&text, Some("id, t,x,y")), ORDERED, "{text}");
    }
    let padded = "  7.8e+02  1.0e+00  8.5  0  3.5  \"a b\"\n  7.8e+02  0.0e+00  1  0  2  c\n";
    assert_eq!(shown(padded, Some("frame,id,x,_,y")), "780: 0 [1.0, 2.0] 1 [8.5, 3.5]");
    assert!("id,x".parse::<Columns>().unwrap_err().contains("there is no column y"));
    assert!("x,y,X".parse::<Columns>().unwrap_err().contains("both \"x\" and \"X\""));
}

#[test]
fn the_best_name_wins_and_other_columns_may_hold_anything() {
    let text =
        b",Time,vx,pos_x,x,yCenter,note,trackId,frame\n0,9,?,?,1,2,\"a,\nb\",5,3\n1,9,,,3,4,\xe9,4,3\n";
    assert_eq!(shown(text, None), "3: 4 [3.0, 4.0] 5 [1.0, 2.0]");
    let read = |most_axes| read_table(&b"X,py,z,T,kind\n1,2,3,4,5"[..], None, most_axes).unwrap();
    assert_eq!(read(3).coordinates, [1.0, 2.0, 3.0]);
    assert_eq!(read(2).coordinates, [1.0, 2.0]);
    assert_eq!(read(2).columns_read, "x, y from \"py\", frame from \"T\"; not read: \"z\", \"kind\"");
}

#[test]
fn frames_and_ids_lose_no_digit_and_sort_by_value() {
    let order = |column: &str, values: &str| {
        let rows: String = values.split(',').map(|value| format!("{value},0,0\n")).collect();
        shown(format!("{column},x,y\n{rows}"), None).replace(" [0.0, 0.0]", "")
    };
    assert_eq!(order("t", "10,9.5,-0.0,0,1e1,-2"), "-2:; 0:; 9.5:; 10:");
    assert_eq!(order("t", "9007199254740993,9007199254740992"), "9007199254740992:; 9007199254740993:");
    assert_eq!(
        order("t", "2024-05-17T13:45:00.25Z,2024-05-17 13:45:00"),
        "2024-05-17T13:45:00Z:; 2024-05-17T13:45:00.250000000Z:"
    );
    assert_eq!(order("t", "13:45:01,13:45:00").matches("13:45:0").count(), 2);
    assert_eq!(order("id", "car,1.10,10,1.1,9.0"), "all: 9 10 \"1.1\" \"1.10\" \"car\"");
    assert_eq!(shown("t,x,y\n1,5,0\n0,0,0\n1,4,0\n", None), "0: [0.0, 0.0]; 1: [5.0, 0.0] [4.0, 0.0]");
}

#[test]
fn a_fault_has_its_line_and_cause() {
    for (text, fault) in [
        ("x,y\n1,2\n\n# remark\nNaN,2\n", "line 5: x is \"NaN\", but a finite number is expected"),
        ("x,y\r\n1,2\r\n\r\n1,1e999\r\n", "line 4: y is \"1e999\""),
        ("x,y\nNA,NA\n1,2\n", "line 2: x is \"NA\""),
        ("x,y\n1,2\n#N/A,2\n", "line 3: x is \"#N/A\""),
        ("x,y,z\n1,2,3\n1,,3\n", "line 3: y is empty"),
        ("x,y,z\n1,2,\n", "line 2: z is empty, but a finite number is expected. With --set dimensions=2"),
        (
            "x;y\n1.234,5;2\n",
            "line 2: x is \"1.234,5\", but a finite number is expected. Save numbers with no",
        ),
        ("id,x,y\n1,2,3\nTotal,2,3\n", "line 3: this row holds totals"),
        ("x,y,id\n1,2,nan\n", "line 2: id is \"nan\""),
        ("x,y,t\n1,2,01/02/2024\n", "line 2: frame is \"01/02/2024\""),
        (
            "Run 1\nid,frame,x,v\n1,2,3,4\n",
            "line 2: there is no column y among \"id\", \"frame\", \"x\", \"v\"",
        ),
        ("lat;lon\n1;2\n", "line 1: there is no column x among \"lat\", \"lon\""),
        ("1,2,3\n4,5,6\n# x y z\n7,8,9\n", "line 1: there is no header"),
        ("# x y in metres\n1 2 3 4\n", "line 2: this row has 4 values, but the header on line 1 has 2"),
        ("", "line 1: there is no header"),
        ("\nx,y\n\n", "line 2: there are no rows"),
        ("Local_X,Local_Y,Global_X\n1,2,3\n", "line 1: both \"Local_X\" and \"Global_X\" could be"),
        ("x,y,v\n1,2,3\n1,2\n", "line 3: this row has 2 values, but the header has 3"),
        ("x,y\n1,5,2,5\n", "line 2: this row has 4 values, but the header on line 1 has 2"),
        ("x,y,v\n1,2,\"a\nb\"\n1,2,\"c\n3,4,d\n", "line 4: a quote in this row is never closed"),
        (
            "x,y,t,id\n0,0,4,7\n\n0,0,5,7\n# c\n0,0,4,7.0\n",
            "line 6: id 7 is twice in frame 4: it is on line 2",
        ),
        ("x,y,when,id\n0,0,4,7\n0,0,5,7\n", "line 3: id 7 is on line 2 too, and no column is the frame"),
        ("x\ty\n2.5\t3\n1,234\t4\n", "line 3: \"1,234\" may have decimals or thousands"),
        ("x;y;t\n2,5;3;999\n2;4;1.000\n", "line 3: \"1.000\" may have decimals or thousands"),
        ("PK\u{3}\u{4}\0\0", "line 1: it is not text"),
        (&format!("x,y\n1,2\n{}", "1".repeat(1_000_001)), "line 3: a line holds at most 1 MB"),
    ] {
        let found = shown(text, None);
        assert!(found.starts_with(fault), "expected: {fault}\nfound: {found}");
    }
    assert!(
        shown("1 2 3\n4 5\n", Some("x,y")).starts_with("line 2: this row has 2 values, but the first has 3")
    );
    assert!(
        shown("1 2\n", Some("x,y,z")).starts_with("line 1: this row has 2 values, but --columns names 3")
    );
    assert!(shown("1,2,?,4\n1,3,5,6\n", Some("id,t,x,y")).starts_with("line 1: x is \"?\""));
    assert_eq!(shown("x;y\n1,234;2,500\n", None), "all: [1.234, 2.5]");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn rows_in_any_order_come_out_by_frame_and_id(
        rows in prop::collection::btree_set((-3..12, -3..12), 1..40)
            .prop_flat_map(|rows| Just(Vec::from_iter(rows)).prop_shuffle())
    ) {
        let text: String = rows.iter().map(|(frame, id)| format!("{frame},{id},{frame},{id}\n")).collect();
        let table = read_table(text.as_bytes(), Some(&"frame,id,x,y".parse().unwrap()), 3).unwrap();
        let mut sorted = rows.clone();
        sorted.sort_unstable();
        prop_assert_eq!(&table.order.arrange(rows), &sorted);
        let lengths = sorted.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len);
        prop_assert!(lengths.eq(table.order.starts.windows(2).map(|ends| ends[1] - ends[0])));
    }

    #[test]
    fn a_damaged_table_is_read_or_refused_at_one_of_its_lines(
        edits in prop::collection::vec((0..CLEAN.len(), prop::sample::select(&b"\"\n\r\t ,;#.-x0\xff"[..])), 1..6)
    ) {
        let mut text = CLEAN.as_bytes().to_vec();
        edits.into_iter().for_each(|(at, byte)| text[at] = byte);
        let lines = text.split(|byte| b"\r\n".contains(byte)).count();
        match read_table(&text[..], None, 3) {
            Ok(table) => prop_assert!((1..lines).contains(&(table.coordinates.len() / 2))),
            Err(error) => prop_assert!((1..=lines).contains(&error.line())),
        }
    }
}
