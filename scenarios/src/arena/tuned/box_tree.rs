//! Finds the few blocks that reach into an area.
//!
//! Ids run plot by plot, so the points of a block lie close together, and so do those of the next few blocks.
//! The tree therefore needs no sorting: each of its boxes is around a fixed run of boxes one level down.

use rayon::prelude::*;
use swarmbench_engine::{Split, job};

use super::bounds::Bounds;

/// The boxes under one box.
const FAN_OUT: usize = 16;

/// The groups for some microseconds of work in a job. Only a world of over half a million units shares them.
const REFIT: Split = Split::at_least(64).per_thread(1).shared_from(512);

/// Enough levels for 2³² points.
const MOST_LEVELS: usize = 7;

#[derive(Debug)]
pub(super) struct BoxTree {
    /// From the boxes of the blocks up to a level of one group. The last group of a level is padded.
    levels: Vec<Vec<[Bounds; FAN_OUT]>>,
    blocks: usize,
}

impl BoxTree {
    /// A tree over so many empty `blocks`.
    pub(super) fn new(blocks: usize) -> Self {
        let above = |&groups: &usize| (groups > 1).then(|| groups.div_ceil(FAN_OUT));
        let groups = std::iter::successors(Some(blocks.div_ceil(FAN_OUT)), above);
        Self { levels: groups.map(|groups| vec![[Bounds::EMPTY; FAN_OUT]; groups]).collect(), blocks }
    }

    /// The box of each block, which may be too large. Call [`Self::refit`] after a change.
    pub(super) fn leaves_mut(&mut self) -> &mut [Bounds] {
        &mut self.levels[0].as_flattened_mut()[..self.blocks]
    }

    pub(super) fn refit(&mut self) {
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            let groups = &below[level - 1];
            let length = REFIT.length(groups.len());
            let parts = above[0].as_flattened_mut().par_chunks_mut(length).zip(groups.par_chunks(length));
            parts.for_each(|(boxes, groups)| job(|| join_each(groups, boxes)));
        }
    }

    /// Visits the blocks whose box meets `area`, in rising order.
    #[inline(always)]
    pub(super) fn for_each_block(&self, area: Bounds, mut visit: impl FnMut(usize)) {
        // For each level down to the current one, the boxes of its group that are yet to be visited.
        let mut waiting = [0; MOST_LEVELS];
        let mut level = self.levels.len() - 1;
        let mut group = 0;
        waiting[level] = meeting(&self.levels[level][group], area);
        while level < self.levels.len() {
            if waiting[level] == 0 {
                level += 1;
                group /= FAN_OUT;
                continue;
            }
            let index = group * FAN_OUT + waiting[level].trailing_zeros() as usize;
            waiting[level] &= waiting[level] - 1;
            if level == 0 {
                visit(index);
            } else {
                level -= 1;
                group = index;
                waiting[level] = meeting(&self.levels[level][group], area);
            }
        }
    }
}

/// Makes each of `boxes` the one around its group. It is not vectorised, because that would gather each side.
fn join_each(groups: &[[Bounds; FAN_OUT]], boxes: &mut [Bounds]) {
    for (bounds, group) in boxes.iter_mut().zip(groups) {
        *bounds = group.iter().copied().fold(Bounds::EMPTY, Bounds::joined);
    }
}

/// A bit for each box of `group` that meets `area`.
#[inline(always)]
fn meeting(group: &[Bounds; FAN_OUT], area: Bounds) -> u32 {
    let mut mask = 0;
    for (nth, bounds) in group.iter().enumerate() {
        mask |= u32::from(bounds.meets(area)) << nth;
    }
    mask
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use swarmbench_engine::Random;

    use super::*;

    #[test]
    fn it_finds_what_a_scan_of_all_boxes_finds_at_any_depth() {
        for blocks in [1, 16, 17, 256, 257, 5000] {
            let mut random = Random::new(1, blocks as u64, 0);
            let mut any_box = |x: usize| {
                let corner = vec2(x as f32, 0.0) + 100.0 * vec2(random.unit() as f32, random.unit() as f32);
                Bounds::of([corner, corner + 30.0].into_iter())
            };
            let leaves: Vec<_> = (0..blocks).map(&mut any_box).collect();
            let mut tree = BoxTree::new(blocks);
            tree.leaves_mut().copy_from_slice(&leaves);
            tree.refit();
            for area in (0..blocks).step_by(37).map(any_box).chain([leaves[blocks - 1]]) {
                let mut found = Vec::new();
                tree.for_each_block(area, |block| found.push(block));
                assert!(found.into_iter().eq((0..blocks).filter(|&block| leaves[block].meets(area))));
            }
        }
    }
}
