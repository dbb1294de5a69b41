//! A toy recording: each frame is one number, and its answer is the sum so far.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread::sleep,
    time::Duration,
};

use swarmbench::{Checksum, Description, Error, Footprint, Method, Probe, Request, Variant, Workload};
use swarmbench_reports::Status;

use crate::run;

/// If `IS_COMPLETE`, it says that its checksum covers all of an answer.
struct Numbers<const IS_COMPLETE: bool = false>(Vec<u64>);

/// Keeps the sum from frame to frame. Its function may tamper with that, given the frame's number and how often
/// the state has been restored.
struct RunningSum(fn(u64, &mut u64, usize));

struct Sum {
    value: u64,
    replays: usize,
}

impl<const IS_COMPLETE: bool> Method<Numbers<IS_COMPLETE>> for RunningSum {
    type State = Sum;

    fn start(&self, first: &Numbers<IS_COMPLETE>) -> Sum {
        assert_eq!(first.0, [0], "a start sees the first frame alone");
        Sum { value: 0, replays: 0 }
    }

    fn restore(&self, _: &Numbers<IS_COMPLETE>, sum: &mut Sum) {
        *sum = Sum { value: 0, replays: sum.replays + 1 };
    }

    fn pass(&self, frame: &Numbers<IS_COMPLETE>, sum: &mut Sum, _: &Probe) {
        let [number] = frame.0[..] else { panic!("a pass sees its own frame alone") };
        sum.value += number;
        self.0(number, &mut sum.value, sum.replays);
    }

    fn frame_answer(&self, _: &Numbers<IS_COMPLETE>, sum: &mut Sum) -> Option<Vec<u64>> {
        Some(vec![sum.value])
    }

    fn answer(&self, _: &Numbers<IS_COMPLETE>, sum: Sum) -> Vec<u64> {
        vec![sum.value]
    }
}

/// Makes the sum one too high in frame 7, and right again in the next.
fn slip(number: u64, sum: &mut u64) {
    *sum = *sum + u64::from(number == 7) - u64::from(number == 8);
}

impl<const IS_COMPLETE: bool> Workload for Numbers<IS_COMPLETE> {
    type Answer = Vec<u64>;

    fn describe() -> Description {
        Description::sequence("sums", "Adds up").size(20)
    }

    fn variants() -> Vec<Variant<Self>> {
        let rebuild =
            |number, _: &mut u64, _| sleep(Duration::from_millis(if number == 13 { 20 } else { 0 }));
        vec![
            Variant::new("reference", RunningSum(|_, _, _| {})),
            Variant::from_fn("stateless", |frame: &Self| vec![(0..=frame.0[0]).sum()]),
            Variant::new("rebuilding", RunningSum(rebuild)),
            Variant::new("slipping", RunningSum(|number, sum, _| slip(number, sum))),
            Variant::new(
                "slipping-once",
                RunningSum(|number, sum, _| {
                    static HAS_SLIPPED: AtomicBool = AtomicBool::new(false);
                    *sum += u64::from(IS_COMPLETE && number == 7 && !HAS_SLIPPED.swap(true, Relaxed));
                }),
            ),
            Variant::new(
                "slipping-later",
                RunningSum(|number, sum, replays| slip(number * replays.min(1) as u64, sum)),
            ),
        ]
    }

    fn footprint(_: &Request) -> Result<Footprint, Error> {
        Ok(Footprint::new(1e3, 1e3))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        Ok(Self((0..request.size() as u64).collect()))
    }

    fn frames(&self) -> Vec<Self> {
        self.0.iter().map(|&number| Self(vec![number])).collect()
    }

    fn join(&self, sums: Vec<Vec<u64>>) -> Option<Vec<u64>> {
        Some(sums.concat())
    }

    fn is_checksum_complete(&self) -> bool {
        IS_COMPLETE
    }

    fn items(&self) -> usize {
        1
    }

    fn digest(&self) -> Checksum {
        Self::checksum(&self.0)
    }

    fn checksum(sums: &Vec<u64>) -> Checksum {
        Checksum::of_rows(sums.iter().copied())
    }
}

#[test]
fn every_frame_is_verified_and_a_rare_rebuild_shows_as_the_worst_frame() {
    let ran = run::<Numbers>("run --time 1ms --threads 1");
    let sums: Vec<u64> = (0..20).map(|last| (0..=last).sum()).collect();
    for variant in ["reference", "stateless", "rebuilding"] {
        assert_eq!(
            ran.case(variant).checksum,
            Some(Numbers::<false>::checksum(&sums).to_string()),
            "{variant}"
        );
    }
    assert_eq!(ran.case("slipping").status, Status::Wrong);
    assert!(ran.reason("slipping-later").starts_with("in a timed pass, the checksum of frame 7 is"));

    let case = ran.case("rebuilding");
    let frames = case.frames.as_ref().unwrap();
    assert!(frames.worst == 13 && frames.worst_ns >= 20e6 && frames.ns.len() == 20, "{frames:?}");
    assert!((1e6..frames.worst_ns / 2.0).contains(&case.median_ns.unwrap()), "{case:?}");
}

#[test]
fn replays_that_are_judged_by_their_checksums_get_the_same_verdicts() {
    let ran = run::<Numbers<true>>("verify --threads 1,2");
    let in_full = run::<Numbers>("verify --threads 1,2");
    for variant in ["reference", "stateless", "slipping"] {
        let [case, expected] = [ran.case(variant), in_full.case(variant)];
        assert_eq!((&case.checksum, &case.verified), (&expected.checksum, &expected.verified), "{variant}");
        assert_eq!(case.reason, expected.reason);
    }
    assert_eq!(ran.case("slipping").status, Status::Wrong);
    assert!(
        ran.reason("slipping-once").contains("its answer to frame 7 differs from one replay to the next")
    );
}

#[test]
fn a_sequence_of_one_frame_is_ordinary_and_one_of_none_fails_with_the_cause() {
    let ran = run::<Numbers>("run --size 1 --time 1ms --threads 1 --variant stateless");
    assert_eq!(ran.case("stateless").frames.as_ref().unwrap().ns.len(), 1);
    let ran = run::<Numbers>("verify --size 0 --threads 1 --variant stateless");
    assert!(ran.reason("stateless").contains("at least one"));
}
