//! The nominal charge for work, and the bucket that saves what is not spent.

/// One CPU, which is kept in thousandths.
pub(super) const ONE: u32 = 1000;

/// What the game charges for a creep's intent, and about what a node costs on its servers.
pub(super) const PROCESS_COST: u32 = 200;
pub(super) const NODE_COST: u64 = 1;

const FULL: u32 = 10_000 * ONE;
const HALF: u32 = FULL / 2;
const TICK_LIMIT: u32 = 500 * ONE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bucket(pub(super) u32);

impl Bucket {
    pub(super) const NEW: Self = Self(HALF);

    /// The CPU that a tick may start processes with: half of `limit` with an empty bucket, `limit` with
    /// a half full one, and 500 with a full one.
    pub(super) fn allowance(self, limit: u32) -> u64 {
        let between = |low: u32, high: u32, level: u32| {
            u64::from(low) + u64::from(high - low) * u64::from(level) / u64::from(HALF)
        };
        if self.0 < HALF {
            between(limit / 2, limit, self.0)
        } else {
            between(limit, TICK_LIMIT, self.0 - HALF)
        }
    }

    /// Ends a tick, and gives its charge. The last process may have run over, but is not charged
    /// past what a tick can spend.
    pub(super) fn settle(&mut self, limit: u32, spent: u64) -> u32 {
        let charge = spent.min(TICK_LIMIT.min(self.0 + limit).into()) as u32;
        self.0 = (self.0 + limit - charge).min(FULL);
        charge
    }
}
