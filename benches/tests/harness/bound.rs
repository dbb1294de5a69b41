//! A made-up tick whose bound on 16 cores is known. Its work is sleep, which a busy machine hardly stretches.

use std::{thread::sleep, time::Duration};

use rayon::prelude::*;
use swarmbench::{Checksum, Description, Error, Footprint, Method, Probe, Request, Variant, Workload};
use swarmbench_engine::Split;
use swarmbench_reports::Case;

use crate::run;

struct World;

/// A serial phase of so many milliseconds, and then 64 ms that are shared by at most so many jobs.
struct Ticker {
    serial_ms: u64,
    most_jobs: usize,
}

impl Method<World> for Ticker {
    type State = ();

    fn start(&self, _: &World) {}

    fn pass(&self, _: &World, (): &mut (), probe: &Probe) {
        probe.phases().run("plan", |_| sleep(Duration::from_millis(self.serial_ms)));
        probe.phases().run("move", |phase| {
            let jobs = Split::at_least(1).at_most(self.most_jobs).count(64);
            let share = Duration::from_millis(64) / jobs as u32;
            (0..jobs).into_par_iter().for_each(|_| phase.job(|| sleep(share)));
        });
    }

    fn answer(&self, _: &World, (): ()) {}
}

impl Workload for World {
    type Answer = ();

    fn describe() -> Description {
        Description::scenario("world", "Sleeps").size(1)
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new("reference", Ticker { serial_ms: 24, most_jobs: 8 }),
            Variant::new("tuned", Ticker { serial_ms: 0, most_jobs: 2 }),
        ]
    }

    fn footprint(_: &Request) -> Result<Footprint, Error> {
        Ok(Footprint::new(0.0, 0.0))
    }

    fn make(_: &Request) -> Result<Self, Error> {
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

#[test]
fn a_run_on_one_thread_finds_the_bound_and_the_phase_that_limits_it() {
    let ran = run::<World>("run --time 1ms --threads 1");
    for (variant, known, phase) in
        [("reference", (24.0 + 64.0) / (24.0 + 8.0), "plan"), ("tuned", 2.0, "move")]
    {
        let case = ran.case(variant);
        let bound = case.metrics[Case::BOUND].as_f64().unwrap();
        assert!((0.7..1.3).contains(&(bound / known)), "{variant} has {bound}");
        assert_eq!(case.limiting_phase.as_deref(), Some(phase));
    }
}
