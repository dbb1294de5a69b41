//! A group's cases in order of speed, with what follows from comparing them.

use std::collections::{BTreeMap, HashMap};

use crate::{Case, Ratio, units};

/// The cases that were sampled together.
pub(crate) struct Group<'a> {
    /// The first case, which stands for what all share.
    pub(crate) first: &'a Case,
    /// By thread count, and fastest first within each.
    pub(crate) rows: Vec<Row<'a>>,
    /// Those without a time: wrong, failed or skipped.
    pub(crate) unranked: Vec<&'a Case>,
}

pub(crate) struct Row<'a> {
    pub(crate) case: &'a Case,
    /// Counted from 1 among the cases with as many threads.
    pub(crate) rank: usize,
    pub(crate) time_ns: f64,
    pub(crate) baseline: &'a Case,
    /// `None` for the baseline itself.
    pub(crate) speed_up: Option<Ratio>,
    /// The gain over this variant's fewest threads, as a share of the ideal gain.
    pub(crate) efficiency: Option<f64>,
    /// The share of its time on one thread that more threads do not shorten, after Karp and Flatt.
    pub(crate) serial_share: Option<f64>,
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

/// Splits `items` into those with equal keys, keeping their order.
pub(crate) fn gather<T, K: std::hash::Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut places, mut parts) = (HashMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(parts.len());
        if place == parts.len() {
            parts.push(Vec::new());
        }
        parts[place].push(item);
    }
    parts
}

/// How many times as fast `case` is as `other`.
pub(crate) fn speed_up(case: &Case, other: &Case) -> Option<Ratio> {
    let ratio = if case.unpaired || other.unpaired { Ratio::unpaired } else { Ratio::paired };
    ratio(&other.samples_ns, &case.samples_ns)
}

impl<'a> Group<'a> {
    fn new(cases: Vec<&'a Case>) -> Self {
        let mut by_threads = BTreeMap::<usize, Vec<(&Case, f64)>>::new();
        for &case in &cases {
            if let Some(time) = case.time_ns() {
                by_threads.entry(case.threads).or_default().push((case, time));
            }
        }
        let (mut rows, mut fewest_threads) = (Vec::new(), HashMap::new());
        for mut timed in by_threads.into_values() {
            let named = |name: &str| timed.iter().map(|&(case, _)| case).find(|case| case.variant == name);
            let chosen = cases[0].baseline.as_deref().and_then(named).or_else(|| named("reference"));
            timed.sort_by(|a, b| a.1.total_cmp(&b.1));
            let baseline = chosen.unwrap_or(timed[timed.len() - 1].0);
            for (rank, (case, time_ns)) in (1..).zip(timed) {
                let fewest: &Case = fewest_threads.entry((&case.variant, &case.params)).or_insert(case);
                let gain = (fewest.threads < case.threads).then(|| speed_up(case, fewest)).flatten();
                let efficiency = gain.map(|gain| gain.value() * fewest.threads as f64 / case.threads as f64);
                let speed_up = (!std::ptr::eq(case, baseline)).then(|| speed_up(case, baseline)).flatten();
                let ideal = 1.0 / case.threads as f64;
                let serial_share = (gain.filter(|_| fewest.threads == 1))
                    .map(|gain| ((1.0 / gain.value() - ideal) / (1.0 - ideal)).clamp(0.0, 1.0));
                rows.push(Row { case, rank, time_ns, baseline, speed_up, efficiency, serial_share });
            }
        }
        let unranked = cases.iter().copied().filter(|case| case.time_ns().is_none()).collect();
        Self { first: cases[0], rows, unranked }
    }

    /// The rows of each thread count.
    pub(crate) fn by_threads(&self) -> impl DoubleEndedIterator<Item = &[Row<'a>]> {
        self.rows.chunk_by(|a, b| a.case.threads == b.case.threads)
    }

    /// The workload, size, input and parameters in one line.
    pub(crate) fn title(&self) -> String {
        let case = self.first;
        format!(
            "{}: size {}, {}",
            case.workload,
            units::count(case.size),
            case.conditions(case.across.as_deref())
        )
    }
}

impl Row<'_> {
    pub(crate) fn is_baseline(&self) -> bool {
        std::ptr::eq(self.case, self.baseline)
    }

    /// The speed-up with its interval, or what stands in its place.
    pub(crate) fn speed_up_text(&self) -> String {
        let Some(ratio) = self.speed_up else {
            return if self.is_baseline() { "baseline" } else { "-" }.to_owned();
        };
        units::speed_up(&ratio)
    }

    /// The items after which set-up has paid for itself against `other`, infinite if it never
    /// does. `None` where it costs no more than the other's.
    pub(crate) fn payoff_against(&self, other: &Case) -> Option<f64> {
        let extra_ns = self.case.setup_ns?.saturating_sub(other.setup_ns.unwrap_or(0));
        let saved_ns = other.time_per_item_ns()? - self.case.time_per_item_ns()?;
        (extra_ns > 0).then(|| (extra_ns as f64 / saved_ns.max(0.0)).ceil())
    }
}

/// The variant's name, with the value that `--across` gave it.
pub(crate) fn contestant(case: &Case) -> String {
    match (&case.across, case.across_value()) {
        (Some(name), Some(value)) => format!("{} {name}={}", case.variant, units::value(value)),
        _ => case.variant.clone(),
    }
}
