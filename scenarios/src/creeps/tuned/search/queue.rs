//! The order of the kernels' queue, ties included, for keys that rise by at most one step.
//!
//! Keys beyond the current bucket wait unsorted in a ring of buckets. Of the others, one that is no more than
//! the top of the stack goes on it, and the rest go to a heap, which loses a tie. A push chooses its list
//! by arithmetic, since no processor could predict the choice.

use std::{array, cmp::Reverse, collections::BinaryHeap, hint::select_unpredictable};

use super::MOST_STEP_COST;
use crate::creeps::{
    leg::{BUCKET_WIDTH, STEP_ESTIMATE},
    tile::{Direction, ROOM_TILES},
};

const RING: u32 = u32::BITS;
const _: () = assert!((MOST_STEP_COST + STEP_ESTIMATE + 1) / BUCKET_WIDTH + 1 < RING);

/// The lists that follow the ring's: the stack, the entries bound for the heap, and those of barred tiles.
const STACK: usize = RING as usize;
const UNHEAPED: usize = STACK + 1;
const BARRED: usize = STACK + 2;

/// More entries than a bucket of a settled world gathers, so that no tick allocates.
const BUCKET_CAPACITY: usize = 1000;

/// A key, a node, and the step that reached it. Entries sort by key, and then by node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u64);

impl Entry {
    const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    pub(super) fn new(key: u32, node: u32, heading: Direction, terrain_cost: u8) -> Self {
        Self(u64::from(key) << 32 | u64::from(node << 12 | u32::from(heading) << 8 | u32::from(terrain_cost)))
    }

    pub(super) const fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub(super) const fn node(self) -> u32 {
        self.0 as u32 >> 12
    }

    pub(super) const fn heading(self) -> Direction {
        (self.0 >> 8) as u8 & 15
    }

    pub(super) const fn terrain_cost(self) -> u32 {
        self.0 as u8 as u32
    }
}

#[derive(Debug)]
pub(super) struct Queue {
    lists: [Vec<Entry>; BARRED + 1],
    /// A bit for each list that may hold entries.
    used: u64,
    /// The current bucket. The ring holds only later ones.
    bucket: u32,
    /// The least key on the stack, and the least in the heap or bound for it. `u32::MAX` stands for none.
    least_stacked: u32,
    least_heaped: u32,
    heap: BinaryHeap<Reverse<Entry>>,
    /// A bucket, in the very type that the kernels' queue sorts, so that the same ties come out.
    sorting: Vec<(u64, u32)>,
}

impl Queue {
    pub(super) fn new() -> Self {
        Self {
            lists: array::from_fn(|list| {
                Vec::with_capacity(if list < STACK { BUCKET_CAPACITY } else { ROOM_TILES })
            }),
            used: 0,
            bucket: 0,
            least_stacked: u32::MAX,
            least_heaped: u32::MAX,
            heap: BinaryHeap::with_capacity(ROOM_TILES),
            sorting: Vec::with_capacity(BUCKET_CAPACITY),
        }
    }

    /// Empties the queue but for `first`.
    pub(super) fn start(&mut self, first: Entry) {
        self.lists.iter_mut().for_each(Vec::clear);
        self.heap.clear();
        self.used = 0;
        self.bucket = first.key() / BUCKET_WIDTH;
        self.least_stacked = first.key();
        self.least_heaped = u32::MAX;
        self.lists[STACK].push(first);
    }

    /// Adds `entry` if its tile `is_open`.
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry, is_open: bool) {
        let key = entry.key();
        let bucket = key / BUCKET_WIDTH;
        let near = select_unpredictable(key <= self.least_stacked, STACK, UNHEAPED);
        let list = select_unpredictable(bucket > self.bucket, (bucket % RING) as usize, near);
        let list = select_unpredictable(is_open, list, BARRED);
        self.least_stacked = select_unpredictable(list == STACK, key, self.least_stacked);
        self.least_heaped = self.least_heaped.min(select_unpredictable(list == UNHEAPED, key, u32::MAX));
        self.used |= 1 << list;
        self.lists[list].push(entry);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Entry> {
        if self.least_heaped < self.least_stacked {
            return self.pop_heap();
        }
        if self.lists[STACK].is_empty() {
            self.open_next_bucket();
        }
        let least = self.lists[STACK].pop();
        self.least_stacked = self.lists[STACK].last().unwrap_or(&Entry::NONE).key();
        least
    }

    /// Many searches end before they need the heap, so entries go into it only now.
    #[inline(never)]
    fn pop_heap(&mut self) -> Option<Entry> {
        for entry in self.lists[UNHEAPED].drain(..) {
            self.heap.push(Reverse(entry));
        }
        let least = self.heap.pop().map(|Reverse(entry)| entry);
        self.least_heaped = self.heap.peek().map_or(u32::MAX, |next| next.0.key());
        least
    }

    /// Sorts the next bucket that has entries onto the empty stack.
    #[inline(never)]
    fn open_next_bucket(&mut self) {
        let ahead = (self.used as u32).rotate_right(self.bucket);
        if ahead == 0 {
            return;
        }
        self.bucket += ahead.trailing_zeros();
        let slot = (self.bucket % RING) as usize;
        self.used &= !(1 << slot);
        self.lists[BARRED].clear();
        self.sorting.clear();
        self.sorting.extend(self.lists[slot].drain(..).map(|entry| (u64::from(entry.key()), entry.0 as u32)));
        self.sorting.sort_unstable_by_key(|&(key, _)| Reverse(key));
        self.lists[STACK].extend(self.sorting.iter().map(|&(key, rest)| Entry(key << 32 | u64::from(rest))));
    }
}
