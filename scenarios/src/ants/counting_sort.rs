//! Puts ants in spatial order.

use std::mem;

/// A counting sort, whose counters are kept from one sort to the next.
#[derive(Debug, Default)]
pub(super) struct CountingSort {
    /// After a sort: the place after the last item of each key.
    ends: Vec<u32>,
}

impl CountingSort {
    /// Gives `put` each of `items` with its place in the order of `key`, which is below `key_count`.
    #[inline(always)]
    pub(super) fn sort<T: Copy>(
        &mut self,
        items: impl Iterator<Item = T> + Clone,
        key_count: usize,
        key: impl Fn(T) -> u32,
        mut put: impl FnMut(usize, T),
    ) {
        self.ends.clear();
        self.ends.resize(key_count, 0);
        let cursors = &mut self.ends[..];
        for item in items.clone() {
            cursors[key(item) as usize] += 1;
        }
        cursors.iter_mut().fold(0, |before, count| before + mem::replace(count, before));
        for item in items {
            let cursor = &mut cursors[key(item) as usize];
            let place = *cursor as usize;
            *cursor += 1;
            put(place, item);
        }
    }

    /// The number of items that the last sort put before those of `key`.
    pub(super) fn start(&self, key: usize) -> usize {
        self.ends[..key].last().map_or(0, |&end| end as usize)
    }
}
