//! A reference that nobody named costs a run little. Its time is counted as the sleep that it asks for.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread::sleep,
    time::Duration,
};

use swarmbench::Variant;
use swarmbench_reports::Status;

use crate::{
    batch::{Squares, Variants, honest, variants},
    run,
};

/// A reference that sleeps so many microseconds an item, and adds them to `slept_us`.
fn sleepy<C: Variants>(item_us: u64, slept_us: &'static AtomicU64) -> Variant<Squares<C>> {
    Variant::from_fn("reference", move |input: &Squares<C>| {
        let time_us = item_us * input.numbers.len() as u64;
        slept_us.fetch_add(time_us, Relaxed);
        sleep(Duration::from_micros(time_us));
        input.right()
    })
}

#[test]
fn a_reference_of_ten_seconds_checks_a_smaller_input_or_a_slice() {
    static SLEPT_US: AtomicU64 = AtomicU64::new(0);
    variants!(Whole: sleepy(100, &SLEPT_US), honest("tuned"));
    variants!(Batch, true: sleepy(100, &SLEPT_US), honest("tuned"));
    let ran = run::<Squares<Whole>>("run --size 100k --time 1ms --threads 1");
    assert!(ran.case("reference").too_slow && ran.verified("tuned") == "invariants");
    assert!(SLEPT_US.swap(0, Relaxed) < 3_000_000);

    let ran = run::<Squares<Batch>>("run --size 100k --time 1ms --threads 1");
    assert_eq!((ran.case("reference").status, ran.verified("tuned").as_str()), (Status::Ok, "sampled"));
    assert!(SLEPT_US.swap(0, Relaxed) < 3_500_000);
}

#[test]
fn one_that_can_check_but_not_be_timed_answers_once_unless_it_is_named() {
    static SLEPT_US: AtomicU64 = AtomicU64::new(0);
    variants!(Slow: sleepy(300, &SLEPT_US), honest("tuned"));
    let ran = run::<Squares<Slow>>("run --size 1000 --time 1ms --threads 1");
    assert!(ran.case("reference").too_slow && ran.verified("tuned") == "full");
    assert_eq!(SLEPT_US.load(Relaxed), 300_000);
    let ran = run::<Squares<Slow>>("run --size 1000 --time 1ms --threads 1 --baseline reference");
    assert!(ran.case("reference").median_ns.is_some());
}
