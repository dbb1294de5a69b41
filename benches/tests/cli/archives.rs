//! An `.npz` file in the place of a folder of arrays.

use std::{
    fs,
    io::{Cursor, Write},
};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{Sandbox, fields, npy};

fn archive(members: impl IntoIterator<Item = (String, Vec<u8>)>, method: CompressionMethod) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn every_kernel_reads_an_archive_as_it_reads_the_folder() {
    for kernel in
        ["ability", "circles", "decay", "flock", "lookahead", "nearest", "path", "scan", "schedule", "spread"]
    {
        let sandbox = Sandbox::new();
        let small = if kernel == "path" { " --set side=20" } else { "" };
        sandbox.stdout(&format!("dump {kernel} --size 30{small} --variant reference --out in"), 0);
        let member = |entry: std::io::Result<fs::DirEntry>| {
            let entry = entry.unwrap();
            (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
        };
        let members = fs::read_dir(sandbox.path("in")).unwrap().map(member);
        sandbox.write("in.npz", archive(members, CompressionMethod::Deflated));
        let [of_folder, of_archive] = ["in", "in.npz"].map(|input| {
            let cases =
                sandbox.cases(&format!("verify {kernel} --input {input} --variant reference --threads 1"));
            fields(&cases, &["input/digest", "checksum", "params"])
        });
        assert_eq!(of_archive, of_folder, "{kernel}");
    }
}

#[test]
fn a_bad_archive_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let field =
        |name: &str, method| archive([(name.to_owned(), npy("|u1", false, "2, 2", *b"WXYZ"))], method);
    let claiming = |bytes: u32| {
        let mut file = field("field.npy", CompressionMethod::Deflated);
        let directory = file.windows(4).position(|word| word == b"PK\x01\x02").unwrap();
        file[directory + 24..][..4].copy_from_slice(&bytes.to_le_bytes());
        file
    };
    let mut damaged = field("field.npy", CompressionMethod::Stored);
    let value = damaged.windows(4).position(|word| word == b"WXYZ").unwrap();
    damaged[value] = 0;
    let bad = [
        (
            field("arr_0.npy", CompressionMethod::Stored),
            r#"in.npz: it has no array "field"; it holds "arr_0""#,
        ),
        (claiming(4_000_000_000), "the limit for a compressed array is"),
        (claiming(900_000_000), "which the file cannot hold"),
        (damaged, "checksum"),
        (b"text".to_vec(), "in.npz: cannot be read as a .npz archive"),
    ];
    for (bytes, message) in bad {
        sandbox.write("in.npz", bytes);
        sandbox.refuses("verify decay --input in.npz", message);
    }
}
