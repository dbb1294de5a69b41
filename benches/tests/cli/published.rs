//! `.scen` files whose lengths do not fit their maps, and folders with a bad map.

use crate::{MAP, SCEN, Sandbox, fields};

#[test]
fn a_length_that_the_reference_and_other_code_contradict_is_the_files_fault() {
    let sandbox = Sandbox::new();
    for length in ["3", "7"] {
        sandbox.write("a.scen", SCEN.replace("2\t2\t4", &format!("2\t2\t{length}")));
        let select = "path --map a.map --scen a.scen --variant reference,tuned --threads 1";
        let cases = sandbox.cases(&format!("run {select} --time 1ms"));
        for case in &cases {
            assert!(
                case["median_ns"].is_number() && case["notes"].to_string().contains("a.scen:2: "),
                "{case}"
            );
        }
        let message = sandbox.stderr(&format!("verify {select}"), 2);
        assert!(
            message.contains("a.scen:2: the published length is") && message.contains("(lines 2)"),
            "{message}"
        );
    }
}

#[test]
fn one_bad_map_does_not_end_a_folders_run() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/a.map", MAP.replace(".T.@@", ".T"));
    sandbox.write("maps/b.map", MAP);
    sandbox.write("maps/b.scen", SCEN.replace("\t4\t0\t0", "\t5\t0\t0"));
    sandbox.write("maps/c.map", MAP);
    sandbox.write("maps/c.scen", SCEN);
    let line = "run path --map maps --variant tuned --threads 1 --time 1ms --out run.json --resume";
    for _ in 0..2 {
        let errors = sandbox.stderr(line, 2);
        assert!(errors.contains("a.map:6: ") && errors.contains("b.scen:4: "), "{errors}");
        let mut verdicts = fields(&sandbox.saved("run.json"), &["input/name", "status"]);
        verdicts.sort();
        assert_eq!(verdicts, ["a.map skipped", "b.map + b.scen skipped", "c.map + c.scen ok"]);
    }
}
