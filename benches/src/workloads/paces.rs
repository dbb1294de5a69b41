//! How fast the built-in workloads run, roughly. Only `--dry-run` and `--shard` read this; no result does.
//!
//! The figures are one core's of docs/performance.md, rounded. Changing one moves groups between shards.

pub(crate) struct Pace {
    workload: &'static str,
    /// Making or settling the input, for each unit of size.
    make_ns: f64,
    /// Set-up for the default map.
    setup_s: f64,
    /// A pass or a window of ticks: a variant's nanoseconds for each unit of size, and for its square.
    /// The first stands for any variant that is not listed.
    variants: &'static [(&'static str, f64, f64)],
    /// Whether slow variants are timed on slices.
    pub(crate) is_batch: bool,
}

const fn pace(workload: &'static str, make_ns: f64, variants: &'static [(&'static str, f64, f64)]) -> Pace {
    Pace { workload, make_ns, setup_s: 0.0, variants, is_batch: false }
}

/// A user's workload is taken to be quick, so that its cases take their `--time`.
const UNKNOWN: Pace = pace("", 0.0, &[("", 0.0, 0.0)]);

const PACES: &[Pace] = &[
    pace("decay", 5.0, &[("tuned", 0.5, 0.0)]),
    Pace {
        setup_s: 0.1,
        is_batch: true,
        ..pace("path", 100.0, &[("reference", 1e6, 0.0), ("tuned", 5e3, 0.0)])
    },
];

impl Pace {
    pub(crate) fn of(workload: &str) -> &'static Self {
        PACES.iter().find(|pace| pace.workload == workload).unwrap_or(&UNKNOWN)
    }

    pub(crate) fn make_s(&self, size: f64, effort: f64) -> f64 {
        self.make_ns * size / 1e9 + self.setup_s * effort
    }

    pub(crate) fn sample_s(&self, variant: &str, size: f64) -> f64 {
        let (_, linear, square) =
            self.variants.iter().find(|known| known.0 == variant).unwrap_or(&self.variants[0]);
        (linear + square * size) * size / 1e9
    }
}
