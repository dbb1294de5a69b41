//! How fast the built-in workloads run, roughly. Only `--dry-run` and `--shard` read this; no result does.
//!
//! The figures are one core's of docs/performance.md, rounded. Changing one moves groups between shards.

pub(crate) struct Pace {
    workload: &'static str,
    /// Making the input, for each unit of size.
    make_ns: f64,
    /// Settling, for each agent, and the most agents that are settled rather than copied.
    settling: (f64, f64),
    /// Set-up for the default map.
    setup_s: f64,
    /// A pass or a window of ticks: a variant's nanoseconds for each unit of size, and for its square.
    /// The first stands for any variant that is not listed.
    variants: &'static [(&'static str, f64, f64)],
    /// Whether slow variants are timed on slices.
    pub(crate) is_batch: bool,
    /// Whether more threads gain nothing.
    pub(crate) is_serial: bool,
}

const fn pace(workload: &'static str, make_ns: f64, variants: &'static [(&'static str, f64, f64)]) -> Pace {
    Pace {
        workload,
        make_ns,
        settling: (0.0, 0.0),
        setup_s: 0.0,
        variants,
        is_batch: false,
        is_serial: false,
    }
}

/// A user's workload is taken to be quick, so that its cases take their `--time`.
const UNKNOWN: Pace = pace("", 0.0, &[("", 0.0, 0.0)]);

const PACES: &[Pace] = &[
    pace("decay", 5.0, &[("tuned", 0.15, 0.0)]),
    pace("spread", 10.0, &[("tuned", 0.4, 0.0), ("reference", 5.0, 0.0)]),
    pace("scan", 10.0, &[("tuned", 0.1, 0.0), ("summed-area", 8.0, 0.0), ("reference", 25.0, 0.0)]),
    pace(
        "lookahead",
        400.0,
        &[
            ("tuned", 22.0, 0.0),
            ("peer-kiddo", 330.0, 0.0),
            ("peer-rstar", 470.0, 0.0),
            ("reference", 0.0, 1.0),
        ],
    ),
    Pace {
        is_serial: true,
        ..pace(
            "nearest",
            200.0,
            &[("tuned", 25.0, 0.0), ("peer-rstar", 500.0, 0.0), ("reference", 0.0, 0.14)],
        )
    },
    pace("ability", 60.0, &[("tuned", 1.6, 0.0), ("reference", 20.0, 0.0)]),
    Pace {
        is_serial: true,
        ..pace("schedule", 30.0, &[("tuned", 6.0, 0.0), ("cached-sort", 50.0, 0.06), ("reference", 0.0, 5.0)])
    },
    Pace {
        setup_s: 0.1,
        is_batch: true,
        ..pace(
            "path",
            100.0,
            &[
                ("tuned", 2.5e3, 0.0),
                ("jps", 1.2e4, 0.0),
                ("astar", 4e5, 0.0),
                ("weighted-astar", 4e5, 0.0),
                ("reference", 1.2e6, 0.0),
                ("peer-pathfinding", 1.3e6, 0.0),
            ],
        )
    },
    Pace {
        settling: (3e4, 1.6e4),
        ..pace("ants", 300.0, &[("tuned", 180.0, 0.0), ("reference", 1e3, 0.0), ("peer-hecs", 1e3, 0.0)])
    },
    Pace { settling: (6e4, 1.6e4), ..pace("carts", 1e3, &[("tuned", 300.0, 0.0), ("reference", 6e3, 0.0)]) },
    Pace {
        settling: (4e4, 1e7),
        ..pace("hunters", 0.0, &[("tuned", 1.3e3, 0.0), ("reference", 1.3e4, 0.0)])
    },
    Pace { settling: (6e4, 8e3), ..pace("arena", 1e3, &[("tuned", 600.0, 0.0), ("reference", 2.7e3, 0.0)]) },
    Pace {
        settling: (4e5, 8e3),
        ..pace(
            "creeps",
            3e3,
            &[("tuned", 3.3e3, 0.0), ("cached-sort", 4.2e3, 0.0), ("reference", 1.6e4, 0.0)],
        )
    },
];

impl Pace {
    pub(crate) fn of(workload: &str) -> &'static Self {
        PACES.iter().find(|pace| pace.workload == workload).unwrap_or(&UNKNOWN)
    }

    pub(crate) fn make_s(&self, size: f64, effort: f64) -> f64 {
        let (settling_ns, most_settled) = self.settling;
        (self.make_ns * size + settling_ns * size.min(most_settled)) / 1e9 + self.setup_s * effort
    }

    pub(crate) fn sample_s(&self, variant: &str, size: f64) -> f64 {
        let (_, linear, square) =
            self.variants.iter().find(|known| known.0 == variant).unwrap_or(&self.variants[0]);
        (linear + square * size) * size / 1e9
    }
}
