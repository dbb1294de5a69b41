//! What a map knows of all its weights together, kept up to date one tile at a time.

/// Sums over the open nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct WeightSums {
    pub(super) count: u64,
    pub(super) sum: u64,
    squares: u64,
}

impl WeightSums {
    pub(super) fn of(weights: &[u8]) -> Self {
        let mut sums = Self::default();
        weights.iter().for_each(|&weight| sums.replace(0, weight));
        sums
    }

    #[inline]
    pub(super) fn replace(&mut self, old: u8, new: u8) {
        let [old, new] = [old, new].map(u64::from);
        self.count = self.count + new.min(1) - old.min(1);
        self.sum = self.sum + new - old;
        self.squares = self.squares + new * new - old * old;
    }

    /// The weight of every open node, if they have no variance. It is 1 if none is open.
    pub(super) fn common_weight(&self) -> Option<u8> {
        let mean = self.sum.checked_div(self.count).unwrap_or(1);
        (self.sum == mean * self.count && self.squares == mean * self.sum).then_some(mean as u8)
    }
}
