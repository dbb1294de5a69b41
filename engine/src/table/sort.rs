//! A stable, parallel counting sort that needs no counters per thread.
//!
//! Each job owns a range of keys, and reads only the blocks of rows that hold one of them. Agents
//! move little between two sorts, so almost every block is read by one job alone. On shuffled rows
//! every job reads them all, and the sort is as fast as on one thread.

use rayon::prelude::*;

use super::JOB_ROWS;
use crate::{Split, vectorised};

/// Rows whose least and greatest key are noted together. Their keys take 16 KiB.
const BLOCK_ROWS: usize = 4096;

#[derive(Clone, Copy, Debug, Default)]
struct KeySpan {
    least: u32,
    most: u32,
}

#[derive(Debug, Default)]
pub(super) struct Sorter {
    keys: Vec<u32>,
    /// The keys that each block spans.
    spans: Vec<KeySpan>,
    /// After a sort: the first row of each key, then the number of rows.
    pub(super) starts: Vec<u32>,
    /// After a sort: the old row of each new row.
    pub(super) order: Vec<u32>,
}

impl Sorter {
    pub(super) fn sort(&mut self, rows: usize, key_count: usize, key: impl Fn(usize) -> u32 + Sync) {
        self.read_keys(rows, key);
        let Self { keys, spans, starts, order } = self;
        assert!(spans.iter().all(|span| (span.most as usize) < key_count), "a key is not below {key_count}");
        let blocks = Blocks { keys, spans };
        let jobs = Split::at_least(JOB_ROWS).per_thread(1).count(rows);
        let job_keys = key_count.div_ceil(jobs).max(1);

        starts.clear();
        starts.resize(key_count + 1, 0);
        // The cursors lie one place up, because placing moves each key's cursor on to the start of the next key.
        let cursors = &mut starts[1..];
        cursors.par_chunks_mut(job_keys).enumerate().for_each(|(job, counts)| {
            blocks.each_row(job * job_keys, counts, |_, count| *count += 1);
        });
        cursors.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        order.resize(rows, 0);
        blocks.place(0, cursors, order, job_keys);
    }

    fn read_keys(&mut self, rows: usize, key: impl Fn(usize) -> u32 + Sync) {
        self.keys.resize(rows, 0);
        self.spans.resize(rows.div_ceil(BLOCK_ROWS), KeySpan::default());
        let blocks = self.keys.par_chunks_mut(BLOCK_ROWS).zip(&mut self.spans).enumerate();
        blocks.with_min_len(JOB_ROWS / BLOCK_ROWS).for_each(|(block, (keys, span))| {
            *span = vectorised(
                #[inline(always)]
                || {
                    let rows = block * BLOCK_ROWS..block * BLOCK_ROWS + keys.len();
                    keys.iter_mut().zip(rows).for_each(|(slot, row)| *slot = key(row));
                    keys.iter().fold(KeySpan { least: u32::MAX, most: 0 }, |span, &key| KeySpan {
                        least: span.least.min(key),
                        most: span.most.max(key),
                    })
                },
            );
        });
    }
}

#[derive(Clone, Copy)]
struct Blocks<'a> {
    keys: &'a [u32],
    spans: &'a [KeySpan],
}

impl Blocks<'_> {
    /// Visits, in rising order, the rows whose keys have one of the `counters` from `first_key` on.
    #[inline]
    fn each_row(self, first_key: usize, counters: &mut [u32], mut visit: impl FnMut(usize, &mut u32)) {
        let end = first_key + counters.len();
        for (block, (keys, &KeySpan { least, most })) in
            self.keys.chunks(BLOCK_ROWS).zip(self.spans).enumerate()
        {
            if (least as usize) < end && most as usize >= first_key {
                for (row, &key) in (block * BLOCK_ROWS..).zip(keys) {
                    if let Some(counter) = counters.get_mut((key as usize).wrapping_sub(first_key)) {
                        visit(row, counter);
                    }
                }
            }
        }
    }

    /// Fills `order`, which is the stretch that belongs to the keys from `first_key` on.
    fn place(self, first_key: usize, cursors: &mut [u32], order: &mut [u32], job_keys: usize) {
        let Some(&first_row) = cursors.first() else { return };
        if cursors.len() <= job_keys {
            return self.each_row(first_key, cursors, |row, cursor| {
                order[(*cursor - first_row) as usize] = row as u32;
                *cursor += 1;
            });
        }
        let half = cursors.len().div_ceil(job_keys) / 2 * job_keys;
        let (low_order, high_order) = order.split_at_mut((cursors[half] - first_row) as usize);
        let (low, high) = cursors.split_at_mut(half);
        rayon::join(
            || self.place(first_key, low, low_order, job_keys),
            || self.place(first_key + half, high, high_order, job_keys),
        );
    }
}
