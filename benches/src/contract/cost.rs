//! How long some work takes, roughly.

/// About what some work takes on one core, for an input of any size. Only `--dry-run` and `--shard`
/// read it, and no result does, so the right order of magnitude is enough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    item_ns: f64,
    pair_ns: f64,
    most_items: f64,
    is_serial: bool,
}

impl Cost {
    /// So many nanoseconds for each unit of size.
    pub const fn per_item(ns: f64) -> Self {
        Self { item_ns: ns, pair_ns: 0.0, most_items: f64::INFINITY, is_serial: false }
    }

    /// So many nanoseconds times the square of the size.
    pub const fn per_pair(ns: f64) -> Self {
        Self { pair_ns: ns, ..Self::per_item(0.0) }
    }

    /// Says that the cost stops growing at this size.
    pub const fn up_to(self, size: usize) -> Self {
        Self { most_items: size as f64, ..self }
    }

    /// Says that more threads gain nothing.
    pub const fn serial(self) -> Self {
        Self { is_serial: true, ..self }
    }

    /// Shards are cut by this on different machines, so it uses only arithmetic that all round alike.
    pub(crate) fn seconds(self, size: usize, cores: usize) -> f64 {
        let items = (size as f64).min(self.most_items);
        let busy_cores = if self.is_serial { 1 } else { cores };
        (self.item_ns + self.pair_ns * items) * items / 1e9 / busy_cores as f64
    }
}
