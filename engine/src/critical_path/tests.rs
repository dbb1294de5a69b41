//! Made-up ticks on a made-up clock, whose bounds are known.

use std::{cell::Cell, time::Duration};

use rayon::prelude::*;

use super::{alone, marks::record_by};
use crate::{Phase, Phases, Split, job};

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn spend(micros: u64) {
    NOW.set(NOW.get() + Duration::from_micros(micros));
}

fn parallel(jobs: usize, micros: u64) {
    (0..jobs).into_par_iter().for_each(|_| job(|| spend(micros)));
}

/// The work and the least time of a phase on 16 threads, in microseconds.
fn times(body: impl FnOnce(Phase) + Send) -> (u128, u128) {
    let tick = || record_by(|| NOW.get(), || Phases::default().run("only", body));
    let phases = alone(16, Duration::from_secs(600), tick).unwrap();
    let only = phases.iter().find(|time| time.phase == "only").unwrap();
    (only.work.as_micros(), only.least.as_micros())
}

#[test]
fn even_jobs_are_shared_by_all_threads() {
    for jobs in [16, 17, 64, 1000] {
        assert_eq!(times(|_| parallel(jobs, 160)), (160 * jobs as u128, 10 * jobs as u128));
    }
}

#[test]
fn work_is_cut_as_for_all_threads() {
    assert_eq!(times(|_| parallel(Split::at_least(1).per_thread(1).count(1000), 5)), (80, 5));
}

#[test]
fn a_loop_takes_at_least_its_longest_job() {
    let uneven = |phase: Phase| (1..=8).into_par_iter().for_each(|micros| phase.job(|| spend(micros)));
    assert_eq!(times(uneven), (36, 8));
}

#[test]
fn a_loop_waits_for_the_one_before_and_for_the_code_between() {
    let body = |_: Phase| {
        spend(3);
        parallel(4, 100);
        parallel(2, 50);
        spend(7);
        parallel(64, 4);
        job(|| spend(9));
    };
    assert_eq!(times(body), (3 + 400 + 100 + 7 + 256 + 9, 3 + 100 + 50 + 7 + 16 + 9));
}

#[test]
fn both_sides_of_a_join_run_together() {
    assert_eq!(times(|_| _ = rayon::join(|| job(|| spend(30)), || job(|| spend(20)))), (50, 30));
}

#[test]
fn jobs_in_a_plain_loop_and_unmarked_jobs_are_serial() {
    assert_eq!(times(|_| (0..32).for_each(|_| job(|| spend(2)))), (64, 64));
    assert_eq!(times(|_| (0..32).into_par_iter().for_each(|_| spend(2))), (64, 64));
}

#[test]
fn a_job_within_a_job_is_part_of_it() {
    assert_eq!(times(|_| (0..2).into_par_iter().for_each(|_| job(|| parallel(8, 5)))), (80, 40));
}

#[test]
fn work_that_needs_every_thread_ends_without_a_result() {
    assert_eq!(alone(4, Duration::from_millis(20), || rayon::broadcast(|_| ())), None);
}
