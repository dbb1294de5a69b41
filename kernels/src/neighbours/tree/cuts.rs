//! Cuts space into bands with about as many agents each, wherever they crowd: a k-d tree over a sample.

use std::hint::select_unpredictable;

use swarmbench_engine::{Random, vectorised};

use crate::neighbours::lanes::{ordered, range};

/// The mean band is at most this long, so that it is sorted within L2, unless there are too many.
const BAND_AGENTS: usize = 1 << 12;

/// With more bands, each chunk's piece of one is too short to pay for the cache miss at its start.
pub(super) const MOST_BANDS: usize = 1 << 10;

/// The sample is cut on one thread. With so many of it in each band, bands differ by a third.
const SAMPLES_PER_BAND: usize = 8;

/// The agents that go down the tree level by level, so that their loads overlap.
const BLOCK: usize = 256;

/// In the levels with up to so many cuts, it is faster to put each cut to a vector of agents than to look up
/// each agent's own.
const FEW_CUTS: usize = 16;

/// An agent goes to the second half when its [`ordered`] coordinate on `axis` is above `at`.
#[derive(Clone, Copy, Debug, Default)]
struct Cut {
    at: u32,
    axis: u8,
}

#[derive(Debug, Default)]
pub(super) struct Cuts<const D: usize> {
    /// The root is at 1, and the halves of `i` are at `2i` and `2i + 1`. It is as long as there are bands.
    cuts: Vec<Cut>,
    sample: Vec<[f32; D]>,
}

impl<const D: usize> Cuts<D> {
    pub(super) fn choose(&mut self, position: &[[f32; D]]) {
        let bands = position.len().div_ceil(BAND_AGENTS).next_power_of_two().min(MOST_BANDS);
        self.cuts.resize(bands, Cut::default());
        if bands > 1 {
            let mut random = Random::new(0, 0, 0);
            let draw = |_| position[random.below(position.len() as u64) as usize];
            self.sample.clear();
            self.sample.extend((0..bands * SAMPLES_PER_BAND).map(draw));
            halve(&mut self.sample, &mut self.cuts, 1);
        }
    }

    pub(super) fn bands(&self) -> usize {
        self.cuts.len()
    }

    /// Writes the band of each of `position`.
    pub(super) fn find_bands(&self, position: &[[f32; D]], bands: &mut [u16]) {
        vectorised(
            #[inline(always)]
            || {
                let mut keys = [[0; BLOCK]; D];
                for (position, bands) in position.chunks(BLOCK).zip(bands.chunks_mut(BLOCK)) {
                    for (agent, position) in (0..BLOCK).zip(position) {
                        (0..D).for_each(|axis| keys[axis][agent] = ordered(position[axis]));
                    }
                    let nodes = self.descend(&keys);
                    bands
                        .iter_mut()
                        .zip(nodes)
                        .for_each(|(band, node)| *band = (node - self.bands() as u32) as u16);
                }
            },
        );
    }

    #[inline(always)]
    fn descend(&self, keys: &[[u32; BLOCK]; D]) -> [u32; BLOCK] {
        let top = self.bands().min(2 * FEW_CUTS);
        let mut nodes = [1; BLOCK];
        for (cut, index) in self.cuts[1..top].iter().zip(1..) {
            for (node, &key) in nodes.iter_mut().zip(&keys[usize::from(cut.axis)]) {
                // Under an `if` the key would be gathered, which takes ten times as long on Intel's processors.
                *node += select_unpredictable(*node == index, index + u32::from(key > cut.at), 0);
            }
        }
        for _ in top.ilog2()..self.bands().ilog2() {
            for (agent, node) in nodes.iter_mut().enumerate() {
                let cut = self.cuts[*node as usize];
                *node = 2 * *node + u32::from(keys[usize::from(cut.axis)][agent] > cut.at);
            }
        }
        nodes
    }
}

/// Cuts `sample` at the median of its longest axis, and then each half.
fn halve<const D: usize>(sample: &mut [[f32; D]], cuts: &mut [Cut], node: usize) {
    if node >= cuts.len() {
        return;
    }
    let extents: [f32; D] = std::array::from_fn(|axis| {
        let (low, high) = range(sample.iter().map(|position| position[axis]));
        high - low
    });
    let axis = (0..D).max_by(|&a, &b| extents[a].total_cmp(&extents[b])).unwrap_or(0);
    let middle = sample.len() / 2;
    sample.select_nth_unstable_by(middle - 1, |a, b| a[axis].total_cmp(&b[axis]));
    cuts[node] = Cut { at: ordered(sample[middle - 1][axis]), axis: axis as u8 };
    let (first, second) = sample.split_at_mut(middle);
    halve(first, cuts, 2 * node);
    halve(second, cuts, 2 * node + 1);
}
