//! The harness against variants that lie, panic and stall.
//!
//! Times are asserted only against sleeps, with margins of a hundredfold where a busy machine could
//! stretch them.

mod batch;
mod bound;
mod checks;
mod frame;
mod ration;
mod sequence;
mod timing;
mod world;

use std::{
    process::ExitCode,
    sync::{Mutex, PoisonError},
};

use swarmbench::{Bench, CountingAllocator, Workload};
use swarmbench_reports::{Case, Run};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// The allocator counts for the whole process, so runs take turns.
static TURN: Mutex<()> = Mutex::new(());

struct Ran {
    status: ExitCode,
    cases: Vec<Case>,
}

/// Runs a command line on `W` alone, and reads its run file if it wrote one.
fn run<W: Workload>(line: &str) -> Ran {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("run.json");
    let args = ["test"].into_iter().chain(line.split(' ')).chain(["--out", out.to_str().unwrap()]);
    let status = Bench::new().workload::<W>().main_with(args);
    let cases = std::fs::read_to_string(out).map(|text| Run::from_json(&text).unwrap().cases);
    Ran { status, cases: cases.unwrap_or_default() }
}

impl Ran {
    /// The variant's case with the fewest threads.
    fn case(&self, variant: &str) -> &Case {
        self.cases.iter().find(|case| case.variant == variant).unwrap()
    }

    fn reason(&self, variant: &str) -> &str {
        self.case(variant).reason.as_deref().unwrap_or_default()
    }

    fn verified(&self, variant: &str) -> String {
        self.case(variant).verified.as_ref().unwrap().to_string()
    }
}
