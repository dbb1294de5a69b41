//! Targets on whole coordinates: a bit for each, under a bit for each block that holds any.

use glam::UVec2;
use swarmbench_engine::{Grid, ones};

/// A word holds a square of this side, row after row.
const SIDE: u32 = 8;

/// The first square that is searched reaches this far, and each later one [`GROWTH`] times as far.
const FIRST_REACH: u32 = 8;
const GROWTH: u32 = 3;

/// A set of tiles of a map, searched by distance.
///
/// Where targets stand on tiles and come and go often, it beats a [`TargetIndex`](crate::nearest::TargetIndex):
/// a change is two writes, and nothing is ever allocated or rebuilt. It takes a bit for each tile.
///
/// ```
/// use glam::uvec2;
/// use swarmbench_kernels::nearest::LatticeIndex;
///
/// let mut nests = LatticeIndex::new(1000, 1000);
/// nests.set(uvec2(900, 10), true);
/// assert_eq!(nests.nearest(uvec2(0, 10), 900), Some(uvec2(900, 10)));
/// assert_eq!(nests.nearest(uvec2(0, 10), 899), None);
/// ```
#[derive(Clone, Debug)]
pub struct LatticeIndex {
    size: UVec2,
    /// Each region of 8×8 blocks has its blocks together, so that a search reads few cache lines.
    blocks: Vec<[u64; 64]>,
    /// A bit for each block that is not empty.
    regions: Grid<u64>,
}

impl LatticeIndex {
    /// An empty map of so many tiles, at most 65,536 each way.
    ///
    /// # Panics
    ///
    /// If the map is larger.
    pub fn new(width: u32, height: u32) -> Self {
        assert!(width.max(height) <= 1 << 16, "a map of {width}x{height} tiles is too large");
        let [across, down] = [width, height].map(|tiles| tiles.div_ceil(SIDE * SIDE) as usize);
        let size = UVec2::new(width, height);
        Self { size, blocks: vec![[0; 64]; across * down], regions: Grid::filled(across, down, 0) }
    }

    /// Puts a target on `tile`, or takes it away.
    ///
    /// # Panics
    ///
    /// If the tile is off the map.
    #[inline]
    pub fn set(&mut self, tile: UVec2, is_target: bool) {
        assert!(tile.cmplt(self.size).all(), "{tile} is off the map");
        let region = self.number(tile / (SIDE * SIDE));
        let put =
            |word: &mut u64, bit: u32, is_set: bool| *word = *word & !(1 << bit) | u64::from(is_set) << bit;
        let block = &mut self.blocks[region][bit_of(tile / SIDE) as usize];
        put(block, bit_of(tile), is_target);
        put(&mut self.regions.cells_mut()[region], bit_of(tile / SIDE), *block != 0);
    }

    /// The target nearest to `seeker`, among those at most `range` away. Ties go to the lowest row,
    /// and then to the lowest column.
    ///
    /// # Panics
    ///
    /// If the seeker is off the map.
    pub fn nearest(&self, seeker: UVec2, range: u32) -> Option<UVec2> {
        self.nearest_among(seeker, range, |_| true)
    }

    /// As [`Self::nearest`], among the targets that `accept` passes. It may be asked of a target twice.
    ///
    /// # Panics
    ///
    /// If the seeker is off the map.
    pub fn nearest_among(&self, seeker: UVec2, range: u32, accept: impl Fn(UVec2) -> bool) -> Option<UVec2> {
        assert!(seeker.cmplt(self.size).all(), "{seeker} is off the map");
        let range = range.min(self.size.element_sum());
        let none = rank(u64::from(range).pow(2), UVec2::splat(u16::MAX.into())) + 1;
        let mut best = none;
        let mut reach = FIRST_REACH.min(range);
        loop {
            self.search(seeker, reach, &accept, &mut best);
            let needed = (distance_squared(best) as f64).sqrt() as u32;
            if needed <= reach || reach == range {
                return (best < none).then(|| UVec2::new(best as u32 & 0xffff, best as u32 >> 16));
            }
            reach = if best < none { needed } else { range.min(reach * GROWTH) };
        }
    }

    /// Lowers `best` to the rank of any better target in the blocks within `reach` along both axes.
    #[inline]
    fn search(&self, seeker: UVec2, reach: u32, accept: impl Fn(UVec2) -> bool, best: &mut u128) {
        let low = seeker.saturating_sub(UVec2::splat(reach)) / SIDE;
        let high = (seeker + reach).min(self.size - 1) / SIDE;
        for y in low.y / SIDE..=high.y / SIDE {
            for x in low.x / SIDE..=high.x / SIDE {
                let region = self.number(UVec2::new(x, y));
                let first = SIDE * UVec2::new(x, y);
                let wanted = rectangle(low.saturating_sub(first), (high - first).min(UVec2::splat(SIDE - 1)));
                for block in ones(self.regions.cells()[region] & wanted) {
                    let corner = SIDE * (first + place_of(block));
                    if distance_squared_between(seeker, seeker.clamp(corner, corner + (SIDE - 1)))
                        <= distance_squared(*best)
                    {
                        for tile in ones(self.blocks[region][block]).map(|bit| corner + place_of(bit)) {
                            if accept(tile) {
                                *best = rank(distance_squared_between(seeker, tile), tile).min(*best);
                            }
                        }
                    }
                }
            }
        }
    }

    #[inline]
    fn number(&self, region: UVec2) -> usize {
        region.y as usize * self.regions.width() + region.x as usize
    }
}

#[inline]
fn bit_of(place: UVec2) -> u32 {
    place.y % SIDE * SIDE + place.x % SIDE
}

#[inline]
fn place_of(bit: usize) -> UVec2 {
    UVec2::new(bit as u32 % SIDE, bit as u32 / SIDE)
}

/// The bits of a word from `low` to `high`, both included.
#[inline]
fn rectangle(low: UVec2, high: UVec2) -> u64 {
    let columns = (0xff << low.x) & (0xff >> (SIDE - 1 - high.x));
    (columns * 0x0101_0101_0101_0101)
        & (u64::MAX << (SIDE * low.y))
        & (u64::MAX >> (SIDE * (SIDE - 1 - high.y)))
}

#[inline]
fn distance_squared_between(a: UVec2, b: UVec2) -> u64 {
    (a.as_i64vec2() - b.as_i64vec2()).length_squared() as u64
}

/// A lower rank is better: the squared distance, then the row, then the column.
#[inline]
fn rank(distance_squared: u64, tile: UVec2) -> u128 {
    u128::from(distance_squared) << 64 | u128::from(tile.y << 16 | tile.x)
}

#[inline]
fn distance_squared(rank: u128) -> u64 {
    (rank >> 64) as u64
}
