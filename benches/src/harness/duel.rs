//! Times two builds against each other, both as contestants, for `compare --exe`.
//!
//! Where a process's memory and code land is fixed for its life, and moves its times by more than a
//! gate would allow. So both processes are started anew for every round, and a round is one sample.

use std::{
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use swarmbench_engine::Random;
use swarmbench_reports::{Case, Ratio, Status};

use super::{Fault, Field, Harness, Plan, rounds};
use crate::{
    Error, Request,
    protocol::{self, Contestant, Facts},
};

/// Fewer leave Student's t too wide for any verdict.
const MIN_ROUNDS: usize = 6;

/// The rounds that `--time` is divided into, and the most that run in it.
const PLANNED_ROUNDS: u32 = 20;
const MAX_ROUNDS: usize = 40;

/// A round takes up to so many short samples of each side, in turns, and keeps the middle ratios.
const MOST_PAIRS: usize = 4;

/// A case that may or may not be above the gate's threshold has its rounds doubled, up to so often.
const DOUBLINGS: usize = 4;

const OLD: usize = 0;
const NEW: usize = 1;

pub(crate) struct Duel<'a> {
    pub(crate) harness: &'a Harness,
    /// The old and the new executable.
    pub(crate) programs: [&'a Path; 2],
    pub(crate) time: Duration,
    /// The gate's threshold, and the number of cases that it judges.
    pub(crate) above: Option<f64>,
    pub(crate) cases: usize,
}

/// One case on both sides.
struct Lane {
    cases: [Case; 2],
    samples_ns: [Vec<f64>; 2],
    stride: usize,
    pass_ns: f64,
}

pub(crate) fn start(program: &Path) -> Result<Contestant, Fault> {
    Contestant::start(Command::new(program).arg("contestant"))
}

impl Duel<'_> {
    /// The old and the new cases of a group with one input. This build is verified first.
    pub(crate) fn run(&self, plan: &Plan, label: String) -> Result<[Vec<Case>; 2], Error> {
        let (harness, request, begun) = (self.harness, &plan.requests[0], Instant::now());
        harness.begin(label);
        let mut lanes = match Field::checked(harness, plan, request)? {
            Ok(field) => self.lanes(field),
            Err(fault) => {
                harness.all_rejected(plan, &fault).into_iter().map(|case| Lane::new(case, 1, 0.0)).collect()
            }
        };
        let (load, patience) = (self.load_facts(plan, request)?, protocol::patience(begun.elapsed()));
        let mut random = Random::new(std::process::id().into(), 0, 0);

        let (mut rounds, mut begun) = (0, Instant::now());
        let target = self.time * 2 * lanes.iter().filter(|lane| lane.is_running()).count() as u32;
        while rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && begun.elapsed() < target) {
            let done =
                (begun.elapsed().as_secs_f64() / target.as_secs_f64()).min(rounds as f64 / MIN_ROUNDS as f64);
            harness.show((100.0 * done) as usize, 100, format!("round {}", rounds + 1));
            self.round(lanes.iter_mut(), &load, patience, &mut random);
            // The first round also fetches the old build's answers.
            (rounds, begun) = (rounds + 1, if rounds == 0 { Instant::now() } else { begun });
        }
        let mut unsettled: Vec<&mut Lane> = lanes.iter_mut().collect();
        for doubling in 0..DOUBLINGS {
            unsettled.retain(|lane| self.is_unsettled(lane));
            for round in 0..rounds << doubling {
                harness.show(round, rounds << doubling, "sampling the cases near the threshold".to_owned());
                self.round(unsettled.iter_mut().map(|lane| &mut **lane), &load, patience, &mut random);
            }
        }
        harness.end();
        Ok([OLD, NEW].map(|side| lanes.iter().map(|lane| lane.finished(side)).collect()))
    }

    fn lanes(&self, field: Field) -> Vec<Lane> {
        let shapes = (0..field.entrants.len())
            .map(|at| (rounds::stride(&field, at, self.time / 4), field.entrants[at].pass_ns));
        let shapes: Vec<_> = shapes.collect();
        field
            .into_cases()
            .into_iter()
            .zip(shapes)
            .map(|(case, (stride, pass_ns))| Lane::new(case, stride, pass_ns))
            .collect()
    }

    fn load_facts(&self, plan: &Plan, request: &Request) -> Result<Facts, Error> {
        let description = &plan.workload.description;
        let mut facts = Facts::default().with("workload", description.name).with("seed", request.seed);
        facts = facts.with("threads", request.threads);
        if let Some(size) = request.asked_size.or(request.files.is_empty().then_some(request.default_size)) {
            facts = facts.with("size", size);
        }
        for (source, file) in &request.files {
            let text = file.to_str().filter(|text| !text.contains(['\r', '\n']));
            facts = facts.with(
                &source.fact(),
                text.ok_or_else(|| Error::in_file(file, "its name does not fit on one line of text"))?,
            );
        }
        Ok(facts.with_params(description, request))
    }

    fn round<'l>(
        &self,
        lanes: impl Iterator<Item = &'l mut Lane>,
        load: &Facts,
        patience: Duration,
        random: &mut Random,
    ) {
        let mut lanes: Vec<&mut Lane> = lanes.filter(|lane| lane.is_running()).collect();
        if lanes.is_empty() {
            return;
        }
        random.shuffle(&mut lanes);
        let open = |side: usize| -> Result<(Contestant, String, u32), Fault> {
            let mut contestant = start(self.programs[side])?;
            let loaded = contestant.ask("load", load, patience)?;
            let (digest, version) = (loaded.required("digest"), loaded.required("workload_version"));
            Ok((contestant, digest.map_err(Fault::failed)?, version.map_err(Fault::failed)?))
        };
        // Together, so that neither always gets the memory that the last round has freed.
        let opened = thread::scope(|scope| {
            [OLD, NEW]
                .map(|side| scope.spawn(move || open(side)))
                .map(|side| side.join().expect("it does not panic"))
        });
        for (side, (_, digest, version)) in
            opened.iter().enumerate().filter_map(|(side, own)| Some((side, own.as_ref().ok()?)))
        {
            for case in lanes.iter_mut().map(|lane| &mut lane.cases[side]) {
                (case.input.digest, case.workload_version) = (digest.clone(), *version);
            }
        }
        let mut sides = opened.map(|side| side.map(|(contestant, ..)| contestant));
        for lane in lanes {
            let mut ask = |side: usize, verb: &str, facts: &Facts| {
                let contestant = sides[side].as_mut().map_err(|fault: &mut Fault| (side, fault.clone()))?;
                contestant.ask(verb, facts, patience).map_err(|fault| (side, fault))
            };
            if let Err((side, fault)) = self.sample(lane, &mut ask, random) {
                fault.mark(&mut lane.cases[side]);
            }
        }
    }

    fn sample(
        &self,
        lane: &mut Lane,
        ask: &mut impl FnMut(usize, &str, &Facts) -> Result<Facts, (usize, Fault)>,
        random: &mut Random,
    ) -> Result<(), (usize, Fault)> {
        let case = &lane.cases[NEW];
        let facts = Facts::default().with("variant", &case.variant).with("threads", case.threads);
        if lane.samples_ns[OLD].is_empty() && case.checksum.is_some() {
            lane.cases[OLD].checksum = ask(OLD, "answer", &facts)?.text("checksum").map(str::to_owned);
        }
        let round_ns = (self.time / PLANNED_ROUNDS).as_nanos() as f64;
        let pairs = ((round_ns * lane.stride as f64 / (2.0 * lane.pass_ns)) as usize).clamp(1, MOST_PAIRS);
        let facts = facts.with("budget_ns", (round_ns / pairs as f64) as u64).with("stride", lane.stride);
        let facts = facts.with("cache", if self.harness.settings.cold { "cold" } else { "warm" });

        // On shared hardware cores differ in speed from moment to moment, so both sides get the same.
        let facts = facts.with("first_core", random.below(u32::MAX.into()));

        let (mut side, mut times) = (random.below(2) as usize, Vec::new());
        for _ in 0..pairs {
            let facts =
                facts.clone().with("first", random.below(lane.stride as u64)).with("expect_ns", lane.pass_ns);
            let mut pair = [0.0; 2];
            for turn in [side, 1 - side] {
                let time = ask(turn, "time", &facts)?.pass_ns();
                pair[turn] = time.map_err(|cause| (turn, Fault::failed(cause)))? * lane.stride as f64;
            }
            (side, lane.pass_ns) = (1 - side, pair[NEW]);
            times.push(pair);
        }
        times.sort_by(|a, b| (a[NEW] / a[OLD]).total_cmp(&(b[NEW] / b[OLD])));
        let (lower, upper) = (times[(pairs - 1) / 2], times[pairs / 2]);
        for side in [OLD, NEW] {
            lane.samples_ns[side].push((lower[side] * upper[side]).sqrt());
        }
        Ok(())
    }

    /// Whether the case looks slower, and its interval holds the gate's threshold. The interval is
    /// widened for the number of looks, or looking again and again would end in a false alarm.
    fn is_unsettled(&self, lane: &Lane) -> bool {
        let Some((above, ratio)) =
            self.above.zip(Ratio::paired(&lane.samples_ns[NEW], &lane.samples_ns[OLD]))
        else {
            return false;
        };
        let (low, high) = ratio.interval_among(self.cases * DOUBLINGS);
        ratio.value() > 1.0 + above / 2.0 && (low..high).contains(&(1.0 + above))
    }
}

impl Lane {
    fn new(mut case: Case, stride: usize, pass_ns: f64) -> Self {
        case.sliced = (stride > 1).then(|| 1.0 / stride as f64);
        let mut old = case.clone();
        old.checksum = None;
        if case.status != Status::Ok {
            old.reject(Status::Skipped, "the new build has no time to set it against");
        }
        Self { cases: [old, case], samples_ns: [Vec::new(), Vec::new()], stride, pass_ns }
    }

    fn is_running(&self) -> bool {
        self.cases.iter().all(|case| case.status == Status::Ok)
    }

    fn finished(&self, side: usize) -> Case {
        let mut case = self.cases[side].clone();
        if self.is_running() {
            case.set_samples(self.samples_ns[side].clone());
        }
        case
    }
}
