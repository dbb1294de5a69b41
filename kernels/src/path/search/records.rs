//! What a search remembers of each node that it has reached.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::path) struct Record {
    pub(in crate::path) cost: u64,
    pub(in crate::path) parent: u32,
    /// The search that wrote this record, in the upper bits, and its flags in the lowest four.
    stamp: u32,
}

impl Record {
    const CLOSED: u32 = 8;
    const FLAGS: u32 = 15;

    /// Marks the node as expanded, and says whether it was still open.
    #[inline]
    pub(in crate::path) fn close(&mut self) -> bool {
        let open = self.stamp & Self::CLOSED == 0;
        self.stamp |= Self::CLOSED;
        open
    }

    /// The three bits given to [`Records::improve`].
    #[inline]
    pub(in crate::path) fn heading(&self) -> usize {
        (self.stamp & 7) as usize
    }
}

/// Records that are forgotten all at once by changing the stamp, without touching the map.
#[derive(Clone, Debug)]
pub(in crate::path) struct Records {
    /// Nodes below its length live here, and all others in `sparse`.
    dense: Vec<Record>,
    sparse: FxHashMap<u32, Record>,
    stamp: u32,
}

impl Records {
    pub(in crate::path) fn new(dense_nodes: usize) -> Self {
        Self { dense: vec![Record::default(); dense_nodes], sparse: FxHashMap::default(), stamp: 0 }
    }

    /// Sets aside records for at least so many nodes.
    #[inline]
    pub(in crate::path) fn grow(&mut self, dense_nodes: usize) {
        if self.dense.len() < dense_nodes {
            *self = Self::new(dense_nodes);
        }
    }

    pub(in crate::path) fn reserve(&mut self, nodes: usize) {
        self.sparse.reserve(nodes.saturating_sub(self.sparse.len()));
    }

    #[inline]
    pub(in crate::path) fn forget(&mut self) {
        self.sparse.clear();
        self.stamp = self.stamp.checked_add(Record::FLAGS + 1).unwrap_or_else(|| {
            self.dense.fill(Record::default());
            Record::FLAGS + 1
        });
    }

    #[inline]
    pub(in crate::path) fn get_mut(&mut self, node: u32) -> &mut Record {
        #[cold]
        fn hashed(sparse: &mut FxHashMap<u32, Record>, node: u32) -> &mut Record {
            sparse.entry(node).or_default()
        }
        self.dense.get_mut(node as usize).unwrap_or_else(|| hashed(&mut self.sparse, node))
    }

    #[inline(always)]
    pub(in crate::path) fn prefetch(&self, node: u32) {
        swarmbench_engine::prefetch(&self.dense, node as usize);
    }

    /// The record of `node`, if this search has reached it.
    #[inline]
    pub(in crate::path) fn get(&self, node: u32) -> Option<&Record> {
        let record = self.dense.get(node as usize).or_else(|| self.sparse.get(&node))?;
        (record.stamp > 0 && record.stamp & !Record::FLAGS == self.stamp).then_some(record)
    }

    /// Takes the new way to `node` if it is the first, or cheaper and in time, and says so.
    #[inline]
    pub(in crate::path) fn improve(&mut self, node: u32, cost: u64, parent: u32, heading: usize) -> bool {
        let stamp = self.stamp;
        let record = self.get_mut(node);
        let better = (record.stamp < stamp) | ((cost < record.cost) & (record.stamp & Record::CLOSED == 0));
        if better {
            *record = Record { cost, parent, stamp: stamp | heading as u32 };
        }
        better
    }

    /// `node`, its parent and so on to the start, which is its own parent.
    #[inline]
    pub(in crate::path) fn trace(&self, node: u32) -> impl Iterator<Item = u32> {
        let first = self.get(node).map(|_| node);
        std::iter::successors(first, |&at| {
            self.get(at).map(|record| record.parent).filter(|&next| next != at)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_remembered_when_the_stamp_wraps() {
        let mut records = Records::new(2);
        records.stamp = u32::MAX - 2 * Record::FLAGS - 1;
        for _ in 0..3 {
            records.forget();
            assert!(records.get(1).is_none());
            assert!(records.improve(1, 9, 0, 7));
            assert!(!records.improve(1, 9, 0, 7));
        }
        assert!(records.stamp < 100);
    }
}
