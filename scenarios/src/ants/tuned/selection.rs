//! Finds the few ants of a batch that pass a test, without a branch for each.

use super::batches::BATCH;

/// The rows that are written before asking whether there are more. Few words have more bits set.
const BURST: usize = 4;

/// Rows of the table, in no order.
pub(super) struct Selection {
    rows: [u32; 2 * BATCH + BURST],
    len: usize,
}

impl Selection {
    pub(super) const fn new() -> Self {
        Self { rows: [0; 2 * BATCH + BURST], len: 0 }
    }

    /// Whether the rows of another batch are sure to fit.
    #[inline(always)]
    pub(super) const fn has_room(&self) -> bool {
        self.len <= BATCH
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> &[u32] {
        &self.rows[..self.len]
    }

    /// Takes the last `count` rows out.
    #[inline(always)]
    pub(super) fn take(&mut self, count: usize) -> &[u32] {
        self.len -= count;
        &self.rows[self.len..][..count]
    }

    /// Adds the rows whose `values` pass `test`, of a batch that begins at `first_row`.
    #[inline(always)]
    pub(super) fn add(&mut self, first_row: usize, values: &[u16; BATCH], test: impl Fn(u16) -> bool) {
        let mut flags = [0_u8; BATCH];
        for (flag, &value) in flags.iter_mut().zip(values) {
            *flag = test(value).into();
        }
        for (first, flags) in (first_row as u32..).step_by(64).zip(flags.as_chunks::<64>().0) {
            // Bit `8 × a + b` of the word is flag `8 × b + a`.
            let eights = flags.as_chunks().0.iter().rev();
            let mut word = eights.fold(0, |word, &eight| word << 1 | u64::from_le_bytes(eight));
            let mut end = self.len;
            self.len += word.count_ones() as usize;
            loop {
                for row in &mut self.rows[end..end + BURST] {
                    let bit = word.trailing_zeros();
                    *row = first + bit % 8 * 8 + bit / 8;
                    word &= word.wrapping_sub(1);
                }
                end += BURST;
                if word == 0 {
                    break;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use swarmbench_engine::Random;

    use super::*;

    #[test]
    fn two_batches_give_the_rows_that_pass_however_many_do() {
        for limit in [0, 1, 8, 100, 256] {
            let mut random = Random::new(1, limit.into(), 0);
            let values: [u16; 2 * BATCH] = std::array::from_fn(|_| random.below(256) as u16);
            let mut selection = Selection::new();
            for (batch, values) in values.as_chunks().0.iter().enumerate() {
                assert!(selection.has_room());
                selection.add(batch * BATCH, values, |value| value < limit);
            }
            let mut rows = selection.rows().to_vec();
            rows.sort_unstable();
            assert!(rows.into_iter().eq((0..).take(2 * BATCH).filter(|&row| values[row as usize] < limit)));
        }
    }
}
