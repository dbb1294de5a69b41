//! `--cache frame`, `--budget` and `capacity`, as a variant sees them.

use std::{
    collections::HashSet,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread::{self, ThreadId},
    time::{Duration, Instant},
};

use swarmbench::{Method, Probe, Variant};
use swarmbench_reports::Status;

use crate::{
    batch::{Squares, Variants, honest, variants},
    run,
};

#[test]
fn a_frame_sleeps_before_each_pass_and_all_of_a_variant_stays_in_its_pool() {
    /// The time from the end of each pass to the start of the next on the same state.
    static GAPS: Mutex<Vec<Duration>> = Mutex::new(Vec::new());
    static THREADS: Mutex<Vec<(Option<usize>, usize, ThreadId)>> = Mutex::new(Vec::new());
    fn note_thread() {
        let thread = (rayon::current_thread_index(), rayon::current_num_threads(), thread::current().id());
        THREADS.lock().unwrap().push(thread);
    }
    struct Watching;
    impl<C: Variants> Method<Squares<C>> for Watching {
        type State = Option<Instant>;
        const NEEDS_RESTORE: bool = true;
        fn start(&self, _: &Squares<C>) -> Option<Instant> {
            note_thread();
            None
        }
        fn restore(&self, _: &Squares<C>, _: &mut Option<Instant>) {
            note_thread();
        }
        fn pass(&self, _: &Squares<C>, ended: &mut Option<Instant>, _: &Probe) {
            note_thread();
            GAPS.lock().unwrap().extend(ended.map(|ended| ended.elapsed()));
            *ended = Some(Instant::now());
        }
        fn answer(&self, input: &Squares<C>, _: Option<Instant>) -> Vec<u64> {
            input.right()
        }
    }
    variants!(Watched: honest("reference"), Variant::new("watching", Watching));
    let ran = run::<Squares<Watched>>("run --time 1ms --threads 3 --variant watching --cache frame");
    let case = ran.case("watching");
    assert_eq!((case.status, case.cache_mode()), (Status::Ok, "frame"));

    let gaps = GAPS.lock().unwrap();
    assert!(gaps.len() >= 5 && gaps.iter().all(|&gap| gap >= Duration::from_millis(2)), "{gaps:?}");
    let threads = THREADS.lock().unwrap();
    assert!(threads.iter().all(|&(index, count, _)| index.is_some() && count == 3), "{threads:?}");
    assert!(HashSet::<ThreadId>::from_iter(threads.iter().map(|&(.., id)| id)).len() <= 3);
}

#[test]
fn a_panic_in_a_frame_fails_only_its_case() {
    static PASSES: AtomicUsize = AtomicUsize::new(0);
    variants!(Tiring: honest("reference"), Variant::from_fn("tiring", |input: &Squares<_>| {
        assert!(PASSES.fetch_add(1, Relaxed) < 6, "worn out");
        input.right()
    }));
    let ran = run::<Squares<Tiring>>("run --time 1ms --threads 1 --cache frame");
    assert_eq!((ran.case("reference").status, ran.reason("tiring")), (Status::Ok, "it panicked: worn out"));
}

#[test]
fn a_budget_gets_the_passes_that_its_p99_needs_unless_none_would_fit() {
    fn dozing<C: Variants>() -> Variant<Squares<C>> {
        Variant::from_fn("dozing", |input: &Squares<C>| {
            thread::sleep(Duration::from_micros(200));
            input.right()
        })
    }
    variants!(Single: honest("reference"), dozing());
    variants!(Batch, true: honest("reference"), dozing());
    let line =
        |budget: &str| format!("run --time 0s --size 9 --threads 1 --variant dozing --budget {budget}");

    let single = |budget: &str| run::<Squares<Single>>(&line(budget)).case("dozing").clone();
    assert_eq!(single("1us").budget_ns, Some(1000));
    assert!(single("1us").latency.unwrap().count < 300 && single("1min").latency.unwrap().count >= 300);
    let passes = run::<Squares<Batch>>(&line("1min")).case("dozing").pass_latency.clone().unwrap();
    assert!(passes.of == "pass" && passes.at(99.0) >= Some(200_000), "{passes:?}");
}
