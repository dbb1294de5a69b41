//! Paths shared between the creeps of a player.

use std::ops::Range;

use swarmbench_engine::{Checksum, prefetch};

use super::{creep::Goal, path::Path, tile::Tile};

/// A trip's path can lie in any of this many places, and evicts the path that was used longest ago.
const WAYS: usize = 8;

#[derive(Clone, Copy, Debug, Hash)]
struct Label {
    from: Tile,
    goal: Goal,
    used_at: u32,
}

/// A set-associative cache, which never grows.
#[derive(Clone, Debug, Hash)]
pub(super) struct PathCache {
    labels: Vec<Label>,
    paths: Vec<Path>,
}

impl Label {
    /// The label of an unused place. No tile has this number.
    const FREE: Self = Self { from: Tile(u32::MAX), goal: Goal { tile: Tile(0), range: 0 }, used_at: 0 };
}

impl PathCache {
    pub(super) const PATH_BYTES: usize = size_of::<Label>() + size_of::<Path>();

    pub(super) fn new(paths: usize) -> Self {
        Self { labels: vec![Label::FREE; paths], paths: vec![Path::EMPTY; paths] }
    }

    fn places(&self, from: Tile, goal: Goal) -> Range<usize> {
        let hash = Checksum::of_row(from.0.into(), goal.tile.0.into()).to_bits() >> 32;
        let first = ((hash * self.labels.len().div_ceil(WAYS) as u64) >> 32) as usize * WAYS;
        first..self.labels.len().min(first + WAYS)
    }

    fn find(&self, from: Tile, goal: Goal) -> Option<usize> {
        self.places(from, goal).find(|&at| (self.labels[at].from, self.labels[at].goal) == (from, goal))
    }

    /// Starts loading the labels that [`Self::get`] will compare.
    pub(super) fn prefetch_labels(&self, from: Tile, goal: Goal) {
        let first = self.places(from, goal).start;
        [0, WAYS / 2, WAYS - 1].into_iter().for_each(|way| prefetch(&self.labels, first + way));
    }

    /// Starts loading the path that [`Self::get`] will give, which may lie across two cache lines.
    pub(super) fn prefetch_path(&self, from: Tile, goal: Goal) {
        if let Some(place) = self.find(from, goal) {
            prefetch(&self.paths, place);
            prefetch(&self.paths, place + 1);
        }
    }

    pub(super) fn get(&mut self, from: Tile, goal: Goal, now: u32) -> Option<Path> {
        let place = self.find(from, goal)?;
        self.labels[place].used_at = now + 1;
        Some(self.paths[place])
    }

    pub(super) fn put(&mut self, from: Tile, goal: Goal, path: Path, now: u32) {
        if let Some(place) = self.places(from, goal).min_by_key(|&at| self.labels[at].used_at) {
            self.labels[place] = Label { from, goal, used_at: now + 1 };
            self.paths[place] = path;
        }
    }

    /// Drops each path for which `is_cut` holds, given its first tile, and counts them.
    pub(super) fn drop_paths(&mut self, is_cut: impl Fn(Tile, &Path) -> bool) -> u64 {
        let held = self.labels.iter_mut().zip(&self.paths).filter(|(label, _)| label.used_at > 0);
        held.filter(|(label, path)| is_cut(label.from, path)).map(|(label, _)| *label = Label::FREE).count()
            as u64
    }
}
