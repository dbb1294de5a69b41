//! No wrong answer is ranked, and no fault stops the other cases.

use std::{
    process::ExitCode,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread::sleep,
    time::Duration,
};

use rayon::prelude::*;
use swarmbench::{Bench, Checksum, Description, Error, Footprint, Request, Variant, Workload};
use swarmbench_reports::{Status, terminal};

use crate::{
    batch::{Squares, honest, variants},
    run,
};

#[test]
fn a_variant_wrong_on_one_query_is_never_ranked() {
    variants!(Liar, true: honest("reference"), Variant::from_fn("liar", |input: &Squares<_>| input.wrong_at(777)), honest("tuned"));
    let ran = run::<Squares<Liar>>("run --size 1000 --time 5ms --threads 1,3");
    assert_eq!(ran.status, ExitCode::from(1));
    for case in &ran.cases {
        let is_liar = case.variant == "liar";
        assert_eq!(case.status, if is_liar { Status::Wrong } else { Status::Ok });
        assert_eq!((case.median_ns.is_none(), case.samples_ns.len() < 5), (is_liar, is_liar));
    }
    assert_eq!(ran.reason("liar"), "the square of 777 is not 603730");
    assert!(terminal::timings(&ran.cases).contains("wrong: liar (threads 1, 3): the square of 777"));
}

#[test]
fn a_variant_wrong_at_one_thread_count_is_ranked_at_none() {
    variants!(Racy: honest("reference"), Variant::from_fn("racy", |input: &Squares<_>| {
        if rayon::current_num_threads() == 3 { input.wrong_at(1) } else { input.right() }
    }));
    let ran = run::<Squares<Racy>>("run --time 1ms --threads 1,3");
    assert_eq!((ran.case("racy").threads, ran.case("racy").status), (1, Status::Wrong));
    assert!(ran.reason("racy").starts_with("with --threads 3, the square of 1"));
}

#[test]
fn a_variant_right_only_at_first_is_caught_while_timed() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    variants!(Tiring: honest("reference"), Variant::from_fn("tiring", |input: &Squares<_>| {
        if CALLS.fetch_add(1, Relaxed) == 0 { input.right() } else { input.wrong_at(5) }
    }));
    let ran = run::<Squares<Tiring>>("run --time 1ms --threads 1");
    assert_eq!(ran.case("tiring").status, Status::Wrong);
    assert!(ran.reason("tiring").starts_with("in a timed pass"));
}

#[test]
fn a_panic_on_a_worker_fails_only_its_own_cases() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    variants!(Panicky:
        honest("reference"),
        Variant::from_fn("at-once", |input: &Squares<_>| {
            input.numbers.par_iter().map(|&n| if n == 99 { panic!("no square of {n}") } else { n * n }).collect()
        }),
        Variant::from_fn("later", |input: &Squares<_>| if CALLS.fetch_add(1, Relaxed) < 9 { input.right() } else { panic!("worn out") }),
        honest("tuned"),
    );
    let ran = run::<Squares<Panicky>>("run --time 5ms --threads 2");
    assert_eq!(ran.status, ExitCode::from(1));
    let statuses: Vec<_> = ran.cases.iter().map(|case| case.status).collect();
    assert_eq!(statuses, [Status::Ok, Status::Failed, Status::Failed, Status::Ok]);
    assert_eq!(
        [ran.reason("at-once"), ran.reason("later")],
        ["it panicked: no square of 99", "it panicked: worn out"]
    );
    assert_eq!(ran.case("tuned").samples_ns.len(), ran.case("reference").samples_ns.len());
}

#[test]
fn a_variant_selected_alone_still_meets_the_reference() {
    variants!(Alone: honest("reference"), Variant::from_fn("tuned", |input: &Squares<_>| input.wrong_at(3)));
    let ran = run::<Squares<Alone>>("verify --variant tuned --threads 1");
    assert_eq!((ran.cases.len(), ran.case("tuned").status), (1, Status::Wrong));
}

#[test]
fn agreeing_with_itself_is_no_check() {
    variants!(Lonely: honest("reference"));
    variants!(Witnessed: honest("reference"), honest("tuned"));
    assert_eq!(run::<Squares<Lonely>>("verify --threads 1,2").verified("reference"), "none");
    assert_eq!(run::<Squares<Witnessed>>("verify --variant reference").verified("reference"), "full");

    variants!(Orphans: Variant::from_fn("reference", |_| panic!("broken")), honest("one"), honest("other"));
    assert_eq!(run::<Squares<Orphans>>("verify").verified("one"), "independent");
    assert_eq!(
        run::<Squares<Orphans>>("verify --variant one --threads 1,2").case("one").status,
        Status::Skipped
    );
}

#[test]
fn past_the_reference_a_variant_must_equal_it_at_a_smaller_size_and_the_others_at_full_size() {
    variants!(Huge:
        Variant::from_fn("reference", |input: &Squares<_>| {
            sleep(Duration::from_micros(500) * input.numbers.len() as u32);
            input.right()
        }),
        Variant::from_fn("wrong-early", |input: &Squares<_>| input.wrong_at(3)),
        Variant::from_fn("wrong-late", |input: &Squares<_>| input.wrong_at(500_000)),
        honest("plain"),
        honest("tuned"),
    );
    let ran = run::<Squares<Huge>>("run --size 512k --time 1ms --threads 1");
    assert_eq!(ran.case("reference").status, Status::Skipped);
    assert!(ran.reason("reference").contains("judged from size 500"), "{}", ran.reason("reference"));
    assert_eq!(ran.reason("wrong-early"), "at size 500, the square of 3 is not 10");
    assert!(ran.reason("wrong-late").contains("comes from plain, tuned"));
    assert_eq!((ran.case("tuned").status, ran.verified("tuned")), (Status::Ok, "invariants".to_owned()));
}

#[test]
fn a_case_that_cannot_fit_is_refused_and_the_rest_of_a_sweep_runs() {
    variants!(Pair: honest("reference"), honest("tuned"));
    let ran = run::<Squares<Pair>>("verify --size 1e15,10 --threads 1 --variant tuned");
    assert_eq!(ran.cases.iter().map(|case| case.status).collect::<Vec<_>>(), [Status::Skipped, Status::Ok]);
    assert!(ran.reason("tuned").starts_with("it needs about 24.0 PB"), "{}", ran.reason("tuned"));
    assert_eq!(run::<Squares<Pair>>("verify --size 1M --max-memory 20MB").status, ExitCode::from(2));
}

#[test]
fn listing_and_filtering_build_no_input() {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    struct Costly;
    impl Workload for Costly {
        type Answer = ();
        fn describe() -> Description {
            Description::kernel("costly", "Counts how often it is made").size(1)
        }
        fn variants() -> Vec<Variant<Self>> {
            vec![Variant::from_fn("reference", |_| ()), Variant::from_fn("tuned", |_| ())]
        }
        fn footprint(_: &Request) -> Result<Footprint, Error> {
            Ok(Footprint::new(1.0, 1.0))
        }
        fn make(_: &Request) -> Result<Self, Error> {
            MADE.fetch_add(1, Relaxed);
            Ok(Self)
        }
        fn items(&self) -> usize {
            1
        }
        fn digest(&self) -> Checksum {
            Checksum::default()
        }
        fn checksum((): &()) -> Checksum {
            Checksum::default()
        }
    }
    variants!(Pair: honest("reference"), honest("tuned"));
    let _turn = crate::TURN.lock();
    let bench = Bench::new().workload::<Costly>().workload::<Squares<Pair>>();
    for line in ["test list", "test list --json", "test verify squares"] {
        assert_eq!(bench.main_with(line.split(' ')), ExitCode::SUCCESS);
    }
    let mut timers = bench.timers();
    assert_eq!((timers[0].name(), MADE.load(Relaxed)), ("costly/reference/1/1".to_owned(), 0));
    assert!(timers[0].time(10).is_ok() && timers[0].time(10).is_ok());
    assert_eq!(MADE.load(Relaxed), 1);
}

#[test]
fn a_timer_refuses_a_wrong_variant() {
    variants!(Liar: honest("reference"), Variant::from_fn("liar", |input: &Squares<_>| input.wrong_at(7)));
    let _turn = crate::TURN.lock();
    let bench = Bench::new().workload::<Squares<Liar>>();
    let refusal = bench.timers().pop().unwrap().time(1).unwrap_err();
    assert!(refusal.to_string().contains("is marked wrong: the square of 7"));
}
