//! An exact priority queue for keys that mostly lie just above the last one popped.
//!
//! Near keys wait unsorted in a ring of buckets, and a bucket is sorted when its turn comes. A key
//! that ties with the last popped, as most do on a grid, goes on top of that sorted stack and comes
//! straight back. A binary heap takes what fits nowhere else, so any key is allowed.

use std::{cmp::Reverse, collections::BinaryHeap};

const RING: usize = 256;
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: u64,
    node: u32,
    /// The next entry in the same bucket, or in the free list.
    next: u32,
}

#[derive(Clone, Debug)]
pub(in crate::path) struct Queue {
    /// A key's bucket is `key >> shift`.
    shift: u32,
    /// The ring holds only buckets in `base + 1..base + RING`.
    base: u64,
    heads: [u32; RING],
    occupied: [u64; RING / 64],
    entries: Vec<Entry>,
    free: u32,
    /// Keys of buckets up to `base`, the least last.
    sorted: Vec<(u64, u32)>,
    rest: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Queue {
    /// A queue whose buckets span about `width` keys. The width changes the speed, not the order of keys.
    pub(in crate::path) fn new(width: u64) -> Self {
        Self {
            shift: width.max(1).ilog2(),
            base: 0,
            heads: [END; RING],
            occupied: [0; RING / 64],
            entries: Vec::new(),
            free: END,
            sorted: Vec::new(),
            rest: BinaryHeap::new(),
        }
    }

    pub(in crate::path) fn reserve(&mut self, keys: usize) {
        self.entries.reserve(keys.saturating_sub(self.entries.len()));
        self.sorted.reserve(keys.saturating_sub(self.sorted.len()));
        self.rest.reserve(keys.saturating_sub(self.rest.len()));
    }

    /// Empties the queue for a search whose keys start at `least`.
    #[inline]
    pub(in crate::path) fn reset(&mut self, least: u64) {
        self.base = least >> self.shift;
        self.occupied = [0; RING / 64];
        self.entries.clear();
        self.free = END;
        self.sorted.clear();
        self.rest.clear();
    }

    /// As [`Self::reset`], with buckets of another `width`.
    pub(in crate::path) fn reset_to_width(&mut self, least: u64, width: u64) {
        self.shift = width.max(1).ilog2();
        self.reset(least);
    }

    #[inline(always)]
    pub(in crate::path) fn push(&mut self, key: u64, node: u32) {
        let bucket = key >> self.shift;
        if bucket > self.base && bucket - self.base < RING as u64 {
            let slot = bucket as usize % RING;
            let word = &mut self.occupied[slot / 64];
            let bit = 1 << (slot % 64);
            let entry = Entry { key, node, next: if *word & bit == 0 { END } else { self.heads[slot] } };
            *word |= bit;
            if let Some(vacant) = self.entries.get_mut(self.free as usize) {
                self.heads[slot] = self.free;
                self.free = std::mem::replace(vacant, entry).next;
            } else {
                self.heads[slot] = self.entries.len() as u32;
                self.entries.push(entry);
            }
        } else if bucket <= self.base && self.sorted.last().is_none_or(|least| key <= least.0) {
            self.sorted.push((key, node));
        } else {
            self.rest.push(Reverse((key, node)));
        }
    }

    /// The least key and its node.
    #[inline]
    pub(in crate::path) fn pop(&mut self) -> Option<(u64, u32)> {
        if self.sorted.is_empty() {
            self.open_next_bucket();
        }
        match (self.sorted.last(), self.rest.peek()) {
            (Some(near), Some(Reverse(other))) if near.0 <= other.0 => self.sorted.pop(),
            (_, Some(_)) => self.rest.pop().map(|Reverse(least)| least),
            (_, None) => self.sorted.pop(),
        }
    }

    /// Moves `base` up to the bucket of the least key, and sorts that bucket.
    fn open_next_bucket(&mut self) {
        let in_heap = self.rest.peek().map(|least| least.0.0 >> self.shift);
        let Some(bucket) = self.next_in_ring().filter(|&bucket| in_heap.is_none_or(|other| bucket <= other))
        else {
            self.base = self.base.max(in_heap.unwrap_or(0));
            return;
        };
        self.base = bucket;
        let slot = bucket as usize % RING;
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        let mut index = self.heads[slot];
        while let Some(entry) = self.entries.get_mut(index as usize) {
            self.sorted.push((entry.key, entry.node));
            let next = std::mem::replace(&mut entry.next, self.free);
            self.free = index;
            index = next;
        }
        // Newest on top, so that ties go to the node that has come farthest.
        self.sorted.reverse();
        self.sorted.sort_unstable_by_key(|&(key, _)| Reverse(key));
    }

    fn next_in_ring(&self) -> Option<u64> {
        let mut ahead = 0;
        while ahead < RING {
            let slot = (self.base as usize % RING + ahead) % RING;
            let bits = self.occupied[slot / 64] >> (slot % 64);
            if bits != 0 {
                return Some(self.base + ahead as u64 + u64::from(bits.trailing_zeros()));
            }
            ahead += 64 - slot % 64;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use swarmbench_engine::Random;

    use super::*;

    #[test]
    fn pops_in_the_order_of_a_heap_whatever_the_keys_and_the_width() {
        for seed in 0..200 {
            let mut random = Random::new(seed, 0, 0);
            let mut queue = Queue::new(1 << random.below(8));
            let spread = 1 << random.below(16);
            let mut heap = BinaryHeap::new();
            let mut last = 5000_u64;
            queue.reset(last);
            for node in 0..2000 {
                if random.below(5) < 3 {
                    let key = (last + random.below(spread)).saturating_sub(spread / 8);
                    queue.push(key, node);
                    heap.push(Reverse(key));
                } else {
                    let least = heap.pop().map(|Reverse(key)| key);
                    assert_eq!(queue.pop().map(|(key, _)| key), least, "seed {seed}");
                    last = least.unwrap_or(last);
                }
            }
        }
    }
}
