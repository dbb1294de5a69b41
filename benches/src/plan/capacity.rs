//! Searches for the capacity of each case, with a new input for each trial, and verifies the size that it finds.

use swarmbench_reports::{Capacity, Verified, units};

use super::{Fit, RunPlan};
use crate::{
    contract::{Error, Failure, Footprint, Request, Source},
    host::machine,
    measure::{
        CaseRun, Harness, MadeInput, Settings,
        capacity::{self, Budget, Found, Limit, Tail, Trial, Verdict},
    },
    protocol::Cache,
    subject::Group,
    verify,
};

/// Where a search begins unless it is told: quick for any variant, and past most fixed costs.
const FIRST_SIZE: usize = 1000;

/// The share of the budget that the low end leaves spare under `--cache frame`. A game's workers sleep longer than
/// a trial's, and its caches are dirty: in `examples/game_loop.rs` the tail was up to a quarter longer.
const FRAME_SPARE: f64 = 0.2;

/// How closely a search brackets its size. With time to spare, closer would only cost trials.
const TOLERANCE: f64 = 1.05;
const SPARING_TOLERANCE: f64 = 1.1;

/// More items than a file holds. An input that can have so many generates them, as on a terrain alone.
const UNHELD_SIZE: usize = 1 << 30;

/// It ends the search on a workload whose time and memory do not grow with its size.
const MOST_SIZE: usize = usize::MAX / 64;

/// What came of one variant or contestant on one thread count.
pub(crate) struct Searched {
    pub(crate) capacity: Capacity,
    /// The passes of the trial that confirmed the low end.
    pub(crate) tail: Option<Tail>,
}

impl RunPlan<'_> {
    /// Refuses files that leave a search no size to vary.
    pub(crate) fn check_that_sizes_vary(&self) -> Result<(), Error> {
        for planned in &self.groups {
            planned.bad_map.clone().map_or(Ok(()), Err)?;
            let request = &planned.group.requests[0];
            let held = (planned.group.workload.footprint)(&request.with_size(UNHELD_SIZE));
            let is_fixed = held.is_ok_and(|footprint| footprint.size.is_some_and(|size| size != UNHELD_SIZE));
            // The queries beside the maps of a folder are thinned to any smaller size.
            let source =
                [Source::Scen, Source::Input].into_iter().find(|&source| request.file(source).is_some());
            if let Some(source) = source.filter(|_| is_fixed && request.folder.is_none()) {
                return Err(Error::new(format!("capacity varies the size, which {} fixes", source.option())));
            }
        }
        Ok(())
    }

    /// Searches for each case in turn, and hands it to `keep` as it ends.
    pub(crate) fn find_capacities(
        &self,
        budget: Budget,
        mut keep: impl FnMut(Searched) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let count: usize = self
            .groups
            .iter()
            .map(|planned| planned.group.names().count() * planned.settings.threads.len())
            .sum();
        let mut number = 0;
        for planned in &self.groups {
            for &threads in &planned.settings.threads {
                let harness =
                    Harness::new(Settings { threads: vec![threads], ..Settings::clone(&planned.settings) })?;
                for name in planned.group.names() {
                    number += 1;
                    let search =
                        Search { harness: &harness, group: alone(&planned.group, name, threads), budget };
                    let mut searched = search.searched(name, &format!("{number}/{count}"))?;
                    searched.capacity.case.group = planned.number;
                    keep(searched)?;
                }
            }
        }
        Ok(())
    }
}

/// `group` with only the variant or contestant `name`, on so many `threads`.
fn alone<'a>(group: &Group<'a>, name: &str, threads: usize) -> Group<'a> {
    let variants = vec![name.to_owned()];
    let request = Request { threads: threads.max(machine::cores()), variants, ..group.requests[0].clone() };
    let mut alone = Group { is_named: true, ..group.on_input(&request) };
    alone.variants.retain(|variant| variant.name == name);
    alone.contestants.retain(|contestant| contestant.name() == name);
    alone
}

/// A search on the harness's one thread count.
struct Search<'a> {
    harness: &'a Harness,
    /// It has one variant or contestant, and one request.
    group: Group<'a>,
    budget: Budget,
}

impl Search<'_> {
    /// `place` says how far the whole command is.
    fn searched(&self, name: &str, place: &str) -> Result<Searched, Error> {
        let Self { harness, group, budget } = self;
        let threads = harness.settings.most_threads();
        let mut capacity = Capacity::default();
        capacity.case = harness.blank_case(group, &group.requests[0], name, threads);
        capacity.case.size = 0;
        capacity.case.target_ns = None;
        capacity.budget_ns = budget.time.as_nanos() as u64;
        capacity.percentile = budget.percent;
        capacity.spare = self.spare();

        let label = format!("{name}, threads {threads}, {place}");
        let mut tail = None;
        match harness.progress.during(label, || harness.unpaused(|| self.run())) {
            Ok((found, verified)) => {
                tail = found.best.map(|(_, tail)| tail);
                record(&found, &mut capacity);
                capacity.case.verified = verified;
            }
            Err(Failure::Case(fault)) => fault.mark(&mut capacity.case),
            Err(Failure::Input(error)) => return Err(error),
        }
        Ok(Searched { capacity, tail })
    }

    fn run(&self) -> Result<(Found<Tail>, Option<Verified>), Failure> {
        let first = self.group.requests[0].asked_size.unwrap_or(FIRST_SIZE);
        let spare = self.spare();
        let tolerance = if spare > 0.0 { SPARING_TOLERANCE } else { TOLERANCE };
        let strict = Budget { time: self.budget.time.mul_f64(1.0 - spare), ..self.budget };
        let near = capacity::scout(first, |size| self.trial(size, Trial::scouting(strict)))?;
        let mut found = capacity::search(near, tolerance, |size| self.trial(size, Trial::full(strict)))?;
        if spare > 0.0 && found.limit == Limit::Time {
            let first = (found.above as f64 / (1.0 - spare)) as usize;
            (found.above, found.limit) =
                capacity::first_unfit(first, tolerance, |size| self.trial(size, Trial::full(self.budget)))?;
        }
        let verified = found.best.map(|(size, _)| self.verify_at(size)).transpose()?;
        Ok((found, verified.flatten()))
    }

    fn spare(&self) -> f64 {
        if self.harness.settings.cache == Cache::Frame { FRAME_SPARE } else { 0.0 }
    }

    fn at_size(&self, size: usize) -> Result<(Request, Footprint, Fit), Error> {
        let request = self.group.requests[0].with_size(size);
        let footprint = (self.group.workload.footprint)(&request)?;
        let (fit, _) = Fit::of(self.group.workload, &[footprint], self.harness.settings.memory_bytes);
        Ok((request, footprint, fit))
    }

    fn trial(&self, size: usize, trial: Trial) -> Result<Verdict<Tail>, Failure> {
        let harness = self.harness;
        let (request, footprint) = match self.at_size(size) {
            _ if size > MOST_SIZE => return Ok(Verdict::Refused(Limit::Size)),
            Ok((_, _, Fit::Not(_))) => return Ok(Verdict::Refused(Limit::Memory)),
            Ok((request, footprint, _)) => (request, footprint),
            // The size is to blame only if the same request is good at the smallest.
            Err(_) => return Ok(self.at_size(1).map(|_| Verdict::Refused(Limit::Size))?),
        };
        if !request.files.is_empty() && footprint.size.is_some_and(|held| held < size) {
            return Ok(Verdict::Refused(Limit::Size));
        }
        let show = || harness.progress.show(0.0, format!("trying {}", units::count(size as u64)));
        if let Some(variant) = self.group.variants.first() {
            let mut input = MadeInput::new(harness, self.group.workload, &request, &footprint)?.input;
            show();
            let method = harness.pools.untimed(|| variant.prepare(&input))??;
            Ok(trial.of_variant(harness, &*method, &mut input)?)
        } else {
            // A contestant gets its input with its check.
            let mut run = self.verified(&request, &footprint)?;
            show();
            let verdict = trial.of_contestant(harness, &run)?;
            verify::check_again(harness, &mut run)?;
            Ok(verdict)
        }
    }

    /// Gives the case the check of any run, at `size` if the check's copies fit in memory.
    fn verify_at(&self, size: usize) -> Result<Option<Verified>, Failure> {
        let sizes = std::iter::successors(Some(size), |size| Some(size / 4).filter(|&size| size > 0));
        let mut inputs = sizes.filter_map(|size| self.at_size(size).ok());
        let (request, footprint, _) =
            inputs.find(|(.., fit)| matches!(fit, Fit::Whole)).map_or_else(|| self.at_size(1), Ok)?;
        Ok(self.verified(&request, &footprint)?.case.verified)
    }

    fn verified(&self, request: &Request, footprint: &Footprint) -> Result<CaseRun, Failure> {
        let run = verify::check(self.harness, &self.group, request, footprint)?.runs.remove(0);
        run.subject()?;
        Ok(run)
    }
}

fn record(found: &Found<Tail>, capacity: &mut Capacity) {
    let limit = match found.limit {
        Limit::Time => "time",
        Limit::Memory => "memory",
        Limit::Size => "size",
    };
    capacity.limit = limit.to_owned();
    capacity.agents_high = Some(found.above as u64);
    if let Some((size, tail)) = found.best {
        capacity.agents = size as u64;
        capacity.case.size = size as u64;
        capacity.p50_ns = Some(tail.p50.as_nanos() as u64);
        capacity.percentile_ns = Some(tail.asked.as_nanos() as u64);
        capacity.max_ns = Some(tail.max.as_nanos() as u64);
        capacity.passes = tail.passes as u64;
    }
}
