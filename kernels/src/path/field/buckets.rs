//! The queue of a search that fills a field: a ring of buckets that need no sorting.
//!
//! A bucket is narrower than the cheapest step, so no node in it can lower the cost of another
//! (after Dial, and Dinitz).

use crate::path::cost::{DIAGONAL, STRAIGHT};

const SHIFT: u32 = STRAIGHT.ilog2();
const RING: usize = 512;
const END: u32 = u32::MAX;

// The dearest single step lands within the ring.
const _: () = assert!((u8::MAX as u64 * DIAGONAL) >> SHIFT < RING as u64 - 1);

#[inline]
pub(super) fn bucket_of(cost: u64) -> u64 {
    cost >> SHIFT
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    node: u32,
    /// The next entry in the same bucket, or in the free list.
    next: u32,
}

/// All buckets share one pool of entries, so memory follows the frontier and not the ring.
#[derive(Clone, Debug)]
pub(super) struct Buckets {
    heads: [u32; RING],
    entries: Vec<Entry>,
    free: u32,
    waiting: usize,
    current: u64,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { heads: [END; RING], entries: Vec::new(), free: END, waiting: 0, current: 0 }
    }
}

impl Buckets {
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        *self = Self { entries: std::mem::take(&mut self.entries), ..Self::default() };
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>()
    }

    /// The bucket that [`Self::pop`] takes from. Costs in it and below it are final.
    #[inline]
    pub(super) fn current(&self) -> u64 {
        self.current
    }

    /// Queues `node` for a later bucket. One past the ring comes back early, to be pushed again.
    #[inline]
    pub(super) fn push(&mut self, bucket: u64, node: u32) {
        let head = &mut self.heads[bucket.min(self.current + RING as u64 - 1) as usize % RING];
        let entry = Entry { node, next: *head };
        if let Some(vacant) = self.entries.get_mut(self.free as usize) {
            *head = self.free;
            self.free = std::mem::replace(vacant, entry).next;
        } else {
            *head = self.entries.len() as u32;
            self.entries.push(entry);
        }
        self.waiting += 1;
    }

    /// Any node of the current bucket.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        let head = &mut self.heads[self.current as usize % RING];
        let index = *head;
        let entry = self.entries.get_mut(index as usize)?;
        *head = std::mem::replace(&mut entry.next, self.free);
        self.free = index;
        self.waiting -= 1;
        Some(entry.node)
    }

    /// Moves on to the next bucket that holds a node, and says whether there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> bool {
        while self.waiting > 0 && self.heads[self.current as usize % RING] == END {
            self.current += 1;
        }
        self.waiting > 0
    }
}
