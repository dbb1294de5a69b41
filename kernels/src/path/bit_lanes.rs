//! A grid as bits, laid out so that a straight scan in any direction reads towards higher bits.

use glam::IVec2;

use super::{Edit, Map, MapError, leg::STEPS};

/// Bits that one unaligned load is sure to hold.
const BITS_PER_LOAD: u32 = 56;

/// Rows of bits, padded to whole words.
#[derive(Clone, Debug)]
pub(super) struct BitRows {
    words: Vec<u64>,
    row_words: usize,
}

impl BitRows {
    /// The walls of a grid with its border, padded with wall to a multiple of 64 each way.
    fn walls(map: &Map) -> Self {
        let [row_words, bands] = (map.size() + 2).to_array().map(|side| (side as usize).div_ceil(64));
        let mut words = vec![u64::MAX; row_words * bands * 64];
        for (words, row) in words.chunks_mut(row_words).zip(map.padded_rows()) {
            for (word, tiles) in words.iter_mut().zip(row.chunks(64)) {
                let mut padded = [0; 64];
                padded[..tiles.len()].copy_from_slice(tiles);
                let padded = padded.map(|weight: u8| weight.min(1));
                // The product gathers the lowest bits of eight bytes in its top byte.
                let gather = |eight: [u8; 8]| {
                    (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
                };
                *word = !u64::from_le_bytes(std::array::from_fn(|byte| gather(padded.as_chunks().0[byte])));
            }
        }
        Self { words, row_words }
    }

    fn transposed(&self) -> Self {
        let bands = self.words.len() / self.row_words / 64;
        let mut words = vec![0; self.words.len()];
        for band in 0..bands {
            for column in 0..self.row_words {
                let mut block: [u64; 64] =
                    std::array::from_fn(|row| self.words[(band * 64 + row) * self.row_words + column]);
                transpose(&mut block);
                for (row, word) in block.into_iter().enumerate() {
                    words[(column * 64 + row) * bands + band] = word;
                }
            }
        }
        Self { words, row_words: bands }
    }

    /// The same bits from last to first, which turns the grid by half a circle.
    fn reversed(&self) -> Self {
        Self {
            words: self.words.iter().rev().map(|word| word.reverse_bits()).collect(),
            row_words: self.row_words,
        }
    }

    /// The word at `index`, shifted so that each bit tells of the tile `ahead` (-1 to 1) along its
    /// row and `aside` (-1 to 1) rows away. Beyond the array is wall.
    #[inline]
    pub(super) fn shifted(&self, index: usize, ahead: isize, aside: isize) -> u64 {
        let word = |by: isize| {
            let index = index.wrapping_add_signed(aside * self.row_words as isize + by);
            self.words.get(index).copied().unwrap_or(u64::MAX)
        };
        match ahead {
            -1 => word(0) << 1 | word(-1) >> 63,
            0 => word(0),
            _ => word(0) >> 1 | word(1) << 63,
        }
    }
}

/// Transposes 64×64 bits by swapping ever smaller squares across the diagonal.
fn transpose(block: &mut [u64; 64]) {
    let mut mask = u64::MAX;
    for side in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << side;
        for rows in block.chunks_exact_mut(2 * side) {
            let (upper, lower) = rows.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differ = (*upper >> side ^ *lower) & mask;
                *upper ^= differ << side;
                *lower ^= differ;
            }
        }
    }
}

/// The tiles at which a scan in one straight direction stops: every wall, and some marked tiles.
#[derive(Clone, Debug)]
pub(super) struct Lane {
    stops: Vec<u8>,
    /// A tile's bit is `origin + tile · pitch`.
    origin: i32,
    pitch: IVec2,
}

impl Lane {
    /// The lanes of a grid for up, right, down and left. `marks` gives one word of the tiles to stop
    /// at besides walls, from the walls as that lane sees them.
    pub(super) fn all(map: &Map, marks: impl Fn(&BitRows, usize) -> u64) -> [Self; 4] {
        let rows = BitRows::walls(map);
        let columns = rows.transposed();
        let last = (rows.words.len() * 64 - 1) as i32;
        let by_row = IVec2::new(1, rows.row_words as i32 * 64);
        let by_column = IVec2::new(columns.row_words as i32 * 64, 1);
        let lane = |walls: &BitRows, border_corner: i32, pitch: IVec2| {
            let mut stops = vec![u8::MAX; walls.words.len() * 8 + 8];
            for (index, (bytes, wall)) in stops.as_chunks_mut().0.iter_mut().zip(&walls.words).enumerate() {
                *bytes = (wall | marks(walls, index)).to_le_bytes();
            }
            Self { stops, origin: border_corner + pitch.element_sum(), pitch }
        };
        [
            lane(&columns.reversed(), last, -by_column),
            lane(&rows, 0, by_row),
            lane(&columns, 0, by_column),
            lane(&rows.reversed(), last, -by_row),
        ]
    }

    /// Applies `edit` to `map` and to its `lanes`. `is_marked` says whether a scan in a direction stops at
    /// an open node, and may look one tile away.
    #[inline]
    pub(super) fn edit_all(
        lanes: &mut [Self; 4],
        map: &mut Map,
        edit: Edit,
        is_marked: impl Fn(&Map, u32, usize) -> bool,
    ) -> Result<(), MapError> {
        map.set(edit.tile, edit.weight)?;
        let first = (map.first_position_over(edit.tile) - 1).max(IVec2::ZERO);
        let last = (edit.tile + 1).min(map.size() - 1);
        for tile in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            let node = map.grid_node(tile);
            for (index, lane) in lanes.iter_mut().enumerate() {
                let is_stop = !map.is_open(node) || is_marked(map, node, 2 * index);
                let bit = lane.bit(tile) as usize;
                let byte = &mut lane.stops[bit / 8];
                *byte = *byte & !(1 << (bit % 8)) | u8::from(is_stop) << (bit % 8);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn bit(&self, tile: IVec2) -> i32 {
        self.origin + tile.dot(self.pitch)
    }

    /// What one step in `direction` adds to a tile's bit.
    #[inline]
    pub(super) fn pitch(&self, direction: usize) -> i32 {
        STEPS[direction & 7].dot(self.pitch)
    }

    #[inline]
    pub(super) fn is_stop(&self, bit: i32) -> bool {
        self.stops[bit as usize / 8] >> (bit % 8) & 1 != 0
    }

    /// The steps from the tile with this bit to the next stop, at least one.
    #[inline]
    pub(super) fn steps_to_stop(&self, bit: i32) -> u32 {
        let mut steps = 1;
        loop {
            let from = bit as usize + steps as usize;
            let bytes = self.stops[from / 8..from / 8 + 8].try_into().expect("the range is eight bytes");
            let stops = u64::from_le_bytes(bytes) >> (from % 8);
            if stops != 0 {
                return steps + stops.trailing_zeros();
            }
            steps += BITS_PER_LOAD;
        }
    }
}
