//! Targets that come and go.
//!
//! A tree takes no new points, so the index keeps several, each under half the size of the one
//! before, and merges the small ones as they fill (Bentley and Saxe's logarithmic method).

use glam::Vec2;
use swarmbench_engine::vectorised;

use crate::spatial::{
    box_tree::BoxTree,
    point::{Point, Rank, assert_ids_fit},
};

/// New targets wait in a list until there are this many: a search reads it as fast as a tree.
const MOST_UNINDEXED: usize = 64;

/// A set of targets, each an id at a finite position, searched by distance.
///
/// Answers depend only on which targets it holds. Memory follows their number, not their spread.
///
/// ```
/// use glam::vec2;
/// use swarmbench_kernels::nearest::TargetIndex;
///
/// let mut nests = TargetIndex::default();
/// nests.insert(7, vec2(10.0, 0.0));
/// nests.insert(3, vec2(-500.0, 0.0));
/// assert_eq!(nests.nearest(vec2(0.0, 0.0)), Some((7, vec2(10.0, 0.0))));
/// assert!(nests.remove(7, vec2(10.0, 0.0)));
/// assert_eq!(nests.nearest(vec2(0.0, 0.0)), Some((3, vec2(-500.0, 0.0))));
/// ```
#[derive(Clone, Debug, Default)]
pub struct TargetIndex {
    trees: Vec<BoxTree>,
    unindexed: Vec<Point>,
}

impl TargetIndex {
    /// Replaces the targets with `positions`, each with its index as its id. Much faster than
    /// inserting them one by one, and it reuses the index's memory.
    ///
    /// # Panics
    ///
    /// If there are 2³¹ positions or more.
    pub fn rebuild(&mut self, positions: &[Vec2]) {
        assert_ids_fit(positions.len());
        self.unindexed.clear();
        self.trees.resize_with(1, BoxTree::default);
        let tree = &mut self.trees[0];
        tree.cells
            .rebuild(positions.len(), |range| Point::numbered(range.start, positions[range].iter().copied()));
        tree.stack_boxes();
    }

    /// The number of targets.
    pub fn len(&self) -> usize {
        self.unindexed.len() + self.trees.iter().map(BoxTree::len).sum::<usize>()
    }

    /// Whether there are no targets.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a target, in amortised logarithmic time. The caller keeps ids distinct.
    ///
    /// # Panics
    ///
    /// If `id` is `u32::MAX`, or `position` is not finite.
    pub fn insert(&mut self, id: u32, position: Vec2) {
        assert!(id != Rank::NO_ID && position.is_finite(), "target {id} at {position} cannot be indexed");
        self.unindexed.push(Point { position, id });
        if self.unindexed.len() < MOST_UNINDEXED {
            return;
        }
        let mut merged = BoxTree::default();
        while let Some(tree) = self.trees.pop_if(|tree| tree.len() <= 2 * self.unindexed.len()) {
            self.unindexed.extend(tree.points());
            merged = tree;
        }
        merged.rebuild(&self.unindexed);
        self.trees.push(merged);
        self.unindexed.clear();
        self.unindexed.shrink_to(MOST_UNINDEXED);
    }

    /// Removes the target `id`, which was put at `position`, and says whether it was there.
    pub fn remove(&mut self, id: u32, position: Vec2) -> bool {
        let before = self.len();
        self.remove_if(position, Rank::new(0.0, id.saturating_add(1)), |other| other == id);
        self.len() < before
    }

    /// Removes every target with `dx² + dy² ≤ radius²` from `centre`, and tells `removed` each id.
    #[inline]
    pub fn remove_within(&mut self, centre: Vec2, radius: f32, mut removed: impl FnMut(u32)) {
        self.remove_if(centre, Rank::limit(radius), |id| {
            removed(id);
            true
        });
    }

    /// The id and position of the target nearest to `seeker`. Ties go to the lowest id.
    #[inline]
    pub fn nearest(&self, seeker: Vec2) -> Option<(u32, Vec2)> {
        let mut best =
            self.unindexed.iter().map(|&point| (point.rank(seeker), point)).min_by_key(|best| best.0);
        vectorised(
            #[inline(always)]
            || {
                for tree in &self.trees {
                    best = tree.nearest(seeker, best.map_or(Rank::ANYWHERE, |best| best.0)).or(best);
                }
            },
        );
        best.map(|(_, point)| (point.id, point.position))
    }

    #[inline]
    fn remove_if(&mut self, centre: Vec2, limit: Rank, mut should_remove: impl FnMut(u32) -> bool) {
        self.unindexed.retain(|point| !(point.rank(centre) < limit && should_remove(point.id)));
        vectorised(
            #[inline(always)]
            || {
                for tree in &mut self.trees {
                    tree.remove(centre, limit, &mut should_remove);
                }
            },
        );
    }
}
