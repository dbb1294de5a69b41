//! The same cases over several builds, and the steps at which a variant became slower or faster.
//!
//! `readings` turns each run into one number for a pair of variants, `series` takes the machine's state out of
//! those numbers and splits them into stretches, and `steps` says which variant of a pair moved.

mod readings;
mod segments;
mod series;
mod steps;
mod words;

use self::steps::{Shared, Step};
pub(crate) use self::words::lines;
use crate::{
    Case,
    gather::{distinct, gather},
    machines::{Machines, started},
    ranking::{Group, variant_label},
    ratio::median,
};

/// One piece of work on one machine and thread count, in the order in which its runs started.
pub(crate) struct History<'a> {
    /// A case of the last run, which stands for what all share.
    pub(crate) case: &'a Case,
    /// The size, threads and conditions in words.
    pub(crate) conditions: String,
    pub(crate) variants: Vec<String>,
    pub(crate) points: Vec<Point<'a>>,
    /// By their point.
    pub(crate) steps: Vec<Step>,
    /// Large changes of all variants at once.
    shared: Vec<Shared>,
}

/// One run of a history.
pub(crate) struct Point<'a> {
    /// Its index among the groups that the history was made from.
    group: usize,
    build: usize,
    pub(crate) label: String,
    /// The case of each of the history's variants, if it has a time.
    pub(crate) cases: Vec<Option<&'a Case>>,
}

/// The timed cases of one group and thread count.
struct Timed<'a> {
    group: usize,
    cases: Vec<&'a Case>,
}

/// A history for each piece of work in `groups` of which several builds timed a variant.
pub(crate) fn histories<'a>(groups: &[Group<'a>], machines: &Machines) -> Vec<History<'a>> {
    let mut timed = Vec::new();
    for (group, own) in groups.iter().enumerate() {
        let cases = own.by_threads().map(|rows| rows.iter().map(|row| row.case).collect());
        timed.extend(cases.map(|cases| Timed { group, cases }));
    }
    // Runs of older releases can share a second, and then the order of their files decides.
    timed.sort_by_cached_key(|run| (started(machines.entry(run.cases[0])), run.cases[0].machine));
    let same_work = gather(timed, |run| {
        let first = groups[run.group].first;
        let work = (&first.workload, first.workload_version, first.size, &first.input.digest);
        (work, first.conditions(first.across.as_deref()), run.cases[0].threads, machines.of(first))
    });
    let mut histories: Vec<History> =
        same_work.iter().filter_map(|runs| History::new(runs, machines)).collect();
    let count = histories.len();
    histories.iter_mut().for_each(|history| history.find_steps(count));
    histories
}

impl<'a> History<'a> {
    /// `None` unless two builds timed one variant.
    fn new(runs: &[Timed<'a>], machines: &Machines) -> Option<Self> {
        let all = || runs.iter().flat_map(|run| run.cases.iter().copied());
        let spans_builds =
            |own: &Vec<&Case>| own.iter().any(|case| machines.build_of(case) != machines.build_of(own[0]));
        if !gather(all(), |case| variant_label(case)).iter().any(spans_builds) {
            return None;
        }
        let mut variants = distinct(all().map(variant_label));
        variants.sort();
        let point = |run: &Timed<'a>| Point {
            group: run.group,
            build: machines.build_of(run.cases[0]),
            label: machines.build_name(run.cases[0]).to_owned(),
            cases: variants
                .iter()
                .map(|name| run.cases.iter().copied().find(|case| variant_label(case) == *name))
                .collect(),
        };
        let points = runs.iter().map(point).collect();
        let case = runs.last()?.cases[0];
        let conditions = machines.with_machine(case.sized(case.across.as_deref()), case);
        Some(Self { case, conditions, variants, points, steps: Vec::new(), shared: Vec::new() })
    }

    /// The groups of all builds but the last, by their indices.
    pub(crate) fn superseded_groups(&self) -> impl Iterator<Item = usize> {
        let last = self.points.last().map(|point| point.build);
        self.points.iter().filter(move |point| Some(point.build) != last).map(|point| point.group)
    }

    /// For each variant, its time at each point as a multiple of its usual time before any step. What the
    /// variants of a run share is taken out, where there are several.
    pub(crate) fn course(&self) -> Vec<Vec<Option<f64>>> {
        let residuals: Vec<_> = (0..self.variants.len()).map(|variant| self.residuals(variant)).collect();
        let drift = |point: usize| {
            let present: Vec<f64> = residuals.iter().filter_map(|own| own[point]).collect();
            median(&present).filter(|_| present.len() > 1).unwrap_or(0.0)
        };
        let drifts: Vec<f64> = (0..self.points.len()).map(drift).collect();
        let line = |(variant, own): (usize, &Vec<Option<f64>>)| {
            let at = |point: usize| Some((own[point]? - drifts[point] + self.stepped(variant, point)).exp());
            (0..own.len()).map(at).collect()
        };
        residuals.iter().enumerate().map(line).collect()
    }

    /// The logarithm of a variant's time at each point, without its steps, less the median of those.
    fn residuals(&self, variant: usize) -> Vec<Option<f64>> {
        let level = |point: usize| {
            Some(readings::level(self.points[point].cases[variant]?) - self.stepped(variant, point))
        };
        let levels: Vec<Option<f64>> = (0..self.points.len()).map(level).collect();
        let usual = median(&Vec::from_iter(levels.iter().flatten().copied())).unwrap_or(0.0);
        levels.into_iter().map(|level| Some(level? - usual)).collect()
    }

    /// The sum of a variant's steps up to `point`, as a logarithm.
    fn stepped(&self, variant: usize, point: usize) -> f64 {
        let own = self.steps.iter().filter(|step| step.variant == variant && step.point <= point);
        own.map(|step| step.change).sum()
    }
}
