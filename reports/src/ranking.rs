//! A group's cases in order of speed, with what follows from comparing them.

use std::collections::{BTreeMap, HashMap};

use crate::{Case, Ratio, contention::Doubt, gather::gather, ratio::TRIM_FROM, units};

/// A ratio of medians within this factor of the paired one reads as the same figure.
const AGREES: f64 = 1.05;

/// The cases that were sampled together.
pub(crate) struct Group<'a> {
    /// The first case, which stands for what all cases share.
    pub(crate) first: &'a Case,
    /// The timed cases by thread count, and fastest first within each count.
    pub(crate) rows: Vec<Row<'a>>,
    /// The cases without a time: wrong, failed or skipped.
    pub(crate) unranked: Vec<&'a Case>,
    /// What the parameter of `--across` changes, if its values do different work.
    pub(crate) trade: Option<Trade<'a>>,
    /// Why its times say nothing about threads.
    pub(crate) doubt: Option<Doubt>,
}

pub(crate) struct Row<'a> {
    pub(crate) case: &'a Case,
    /// The place from 1 among the cases with as many threads. `None` where they did different work.
    pub(crate) rank: Option<usize>,
    /// The time of a pass as it is shown: the usual one, unless that [`Self::is_levelled`].
    pub(crate) time_ns: f64,
    /// Whether the medians contradicted the speed-ups, so that the time follows from the fastest row's.
    pub(crate) is_levelled: bool,
    pub(crate) baseline: &'a Case,
    /// The speed-up over the baseline, `None` for the baseline itself.
    pub(crate) speed_up: Option<Ratio>,
    /// The gain over this variant's fewest threads.
    pub(crate) scaling: Option<Scaling>,
    /// That gain as a share of the ideal one. `None` where the machine may have decided it.
    pub(crate) efficiency: Option<f64>,
    /// `None` where no other variant has less set-up.
    pub(crate) payoff: Option<Payoff<'a>>,
}

/// What more threads gave a variant.
#[derive(Clone, Copy)]
pub(crate) struct Scaling {
    pub(crate) gain: Ratio,
    /// How many times as many threads it had.
    pub(crate) ideal: f64,
}

/// When a variant has made up for its set-up against every variant that has less.
#[derive(Clone, Copy)]
pub(crate) struct Payoff<'a> {
    /// The best rival: the variant that stays ahead longest.
    pub(crate) rival: &'a Case,
    /// The items that it takes to draw level, infinite if the rival is also faster.
    pub(crate) items: f64,
}

/// A parameter whose values do different work, so that the fastest value is not the best.
pub(crate) struct Trade<'a> {
    pub(crate) parameter: &'a str,
    /// `the input`, `the answer`, or both.
    pub(crate) changes: &'static str,
}

/// The groups of `cases`, in the order in which they first appear.
pub(crate) fn groups(cases: &[Case]) -> Vec<Group<'_>> {
    // The number alone would do for our own files. The rest keeps a ratio from spanning two inputs
    // or machines in a file that was put together by other means.
    let same = gather(cases, |case| {
        let input = case.across.is_none().then_some((&case.input, &case.params, case.size));
        (case.machine, case.group, &case.workload, case.seed, input)
    });
    same.into_iter().map(Group::new).collect()
}

/// How many times as fast `case` is as `other`.
pub(crate) fn speed_up(case: &Case, other: &Case) -> Option<Ratio> {
    let ratio = if case.unpaired || other.unpaired { Ratio::unpaired } else { Ratio::paired };
    let ratio = ratio(&other.samples_ns, &case.samples_ns)?;
    // Of a few rounds none is left out, so that one stall moves their mean, and not the medians.
    let of_medians = other.usual_ns()? / case.usual_ns()?;
    let is_moved = case.samples_ns.len() < TRIM_FROM && !agree(ratio.value(), of_medians);
    Some(if is_moved { ratio.estimated_at(of_medians) } else { ratio })
}

fn agree(ratio: f64, other: f64) -> bool {
    (ratio / other).ln().abs() <= AGREES.ln()
}

/// The variant's name, with the value that `--across` gave it.
pub(crate) fn variant_label(case: &Case) -> String {
    match (&case.across, case.across_value()) {
        (Some(name), Some(value)) => format!("{} {name}={}", case.variant, units::value(value)),
        _ => case.variant.clone(),
    }
}

impl<'a> Group<'a> {
    fn new(cases: Vec<&'a Case>) -> Self {
        let (timed, unranked): (Vec<&Case>, _) = cases.iter().partition(|case| case.time_ns().is_some());
        let trade = Trade::among(&timed);
        let mut by_threads = BTreeMap::<usize, Vec<&Case>>::new();
        timed.iter().for_each(|case| by_threads.entry(case.threads).or_default().push(case));

        let time_ns = |case: &Case| case.usual_ns().unwrap_or_default();
        let mut rows = Vec::new();
        let mut fewest_threads = HashMap::new();
        for mut rivals in by_threads.into_values() {
            let named = |name: &str| rivals.iter().copied().find(|case| case.variant == name);
            let wanted = [cases[0].baseline.as_deref(), cases[0].typical.as_deref(), Some("reference")];
            let chosen = wanted.into_iter().flatten().find_map(named);
            rivals.sort_by(|a, b| time_ns(a).total_cmp(&time_ns(b)));
            let baseline = chosen.unwrap_or(rivals[rivals.len() - 1]);
            let start = rows.len();
            for &case in &rivals {
                let fewest: &Case = fewest_threads.entry((&case.variant, &case.params)).or_insert(case);
                let gain = (fewest.threads < case.threads).then(|| speed_up(case, fewest)).flatten();
                let scaling =
                    gain.map(|gain| Scaling { gain, ideal: case.threads as f64 / fewest.threads as f64 });
                rows.push(Row {
                    case,
                    rank: None,
                    time_ns: time_ns(case),
                    is_levelled: false,
                    baseline,
                    speed_up: (!std::ptr::eq(case, baseline)).then(|| speed_up(case, baseline)).flatten(),
                    scaling,
                    efficiency: scaling.map(Scaling::efficiency),
                    payoff: Payoff::of(case, &rivals),
                });
            }
            level(&mut rows[start..]);
            for (rank, row) in (1..).zip(&mut rows[start..]) {
                row.rank = trade.is_none().then_some(rank);
            }
        }
        let mut group = Self { first: cases[0], rows, unranked, trade, doubt: None };
        group.set_doubt(Doubt::among(&group.rows));
        group
    }

    /// Takes the efficiency from the rows that `doubt` applies to.
    pub(crate) fn set_doubt(&mut self, doubt: Option<Doubt>) {
        self.doubt = doubt;
        let is_doubted = |row: &&mut Row| doubt.is_some_and(|doubt| row.case.threads >= doubt.from_threads);
        self.rows.iter_mut().filter(is_doubted).for_each(|row| row.efficiency = None);
    }

    /// The rows of the fewest threads, and of each other count that had its cores.
    pub(crate) fn by_trusted_threads(&self) -> impl DoubleEndedIterator<Item = &[Row<'a>]> {
        self.by_threads().filter(|rows| {
            let threads = rows[0].case.threads;
            threads == self.rows[0].case.threads
                || self.doubt.is_none_or(|doubt| threads < doubt.from_threads)
        })
    }

    /// The timed cases in the order of the rows, and then the others.
    pub(crate) fn cases(&self) -> impl Iterator<Item = &'a Case> {
        self.rows.iter().map(|row| row.case).chain(self.unranked.iter().copied())
    }

    /// The rows of each thread count.
    pub(crate) fn by_threads(&self) -> impl DoubleEndedIterator<Item = &[Row<'a>]> {
        self.rows.chunk_by(|a, b| a.case.threads == b.case.threads)
    }

    /// The workload, size, input and parameters in one line.
    pub(crate) fn title(&self) -> String {
        let case = self.first;
        let conditions = case.conditions(case.across.as_deref());
        format!("{}: size {}, {conditions}", case.workload, units::count(case.size))
    }
}

/// Makes the times of one thread count agree with their speed-ups, and sorts them again. A machine that changes
/// pace can leave two medians in different states, while a speed-up compares like with like in each round.
fn level(rows: &mut [Row]) -> Option<()> {
    let gains: Vec<f64> = rows.iter().map(Row::gain).collect::<Option<_>>()?;
    let baseline_ns = rows[0].baseline.usual_ns()?;
    let agrees = |(row, gain): (&Row, &f64)| agree(*gain, baseline_ns / row.time_ns);
    if rows.iter().zip(&gains).all(agrees) {
        return None;
    }
    // The fastest keeps its median, since it is the one that a verdict quotes.
    let fastest = (0..rows.len()).max_by(|&a, &b| gains[a].total_cmp(&gains[b]))?;
    let baseline_ns = rows[fastest].time_ns * gains[fastest];
    for (index, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != fastest) {
        row.time_ns = baseline_ns / gains[index];
        row.is_levelled = true;
    }
    rows.sort_by(|a, b| a.time_ns.total_cmp(&b.time_ns));
    Some(())
}

impl Scaling {
    pub(crate) fn efficiency(self) -> f64 {
        self.gain.value() / self.ideal
    }
}

impl Row<'_> {
    /// The time for an item, as it is shown.
    pub(crate) fn item_ns(&self) -> Option<f64> {
        (self.case.items > 0).then(|| self.time_ns / self.case.items as f64)
    }

    /// How many times as fast it is as the baseline, which may be itself.
    pub(crate) fn gain(&self) -> Option<f64> {
        self.speed_up.map(|ratio| ratio.value()).or(self.is_baseline().then_some(1.0))
    }

    pub(crate) fn is_baseline(&self) -> bool {
        std::ptr::eq(self.case, self.baseline)
    }
}

impl<'a> Payoff<'a> {
    /// `rivals` are fastest first, so of two that stay ahead equally long the faster one is named.
    fn of(case: &Case, rivals: &[&'a Case]) -> Option<Self> {
        let against = |&rival: &&'a Case| {
            let extra_ns = case.setup_ns?.saturating_sub(rival.setup_ns.unwrap_or(0));
            let saved_ns = rival.time_per_item_ns()? - case.time_per_item_ns()?;
            (extra_ns > 0).then(|| Self { rival, items: (extra_ns as f64 / saved_ns.max(0.0)).ceil() })
        };
        let same_work = rivals.iter().filter(|rival| rival.params == case.params);
        same_work.filter_map(against).reduce(|best, next| if next.items > best.items { next } else { best })
    }
}

impl<'a> Trade<'a> {
    /// Values do the same work only if they turn the same input into the same answer.
    fn among(timed: &[&'a Case]) -> Option<Self> {
        let first = timed.first()?;
        let parameter = first.across.as_deref()?;
        let same_input = timed.iter().all(|case| case.input.digest == first.input.digest);
        // An inexact variant has an answer of its own, whatever the value.
        let by_variant = gather(timed, |case| &case.variant);
        let same_answer =
            by_variant.iter().all(|own| own.iter().all(|case| case.checksum == own[0].checksum));
        let same_counts = by_variant.iter().all(|own| own.iter().all(|case| case.counts_the_same_as(own[0])));
        let changes = match (same_input, same_answer) {
            _ if same_counts => return None,
            (true, true) => return None,
            (true, false) => "the answer",
            (false, true) => "the input",
            (false, false) => "the input and the answer",
        };
        Some(Self { parameter, changes })
    }
}
