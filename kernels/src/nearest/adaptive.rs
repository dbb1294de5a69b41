//! Serve each seeker from a grid, a tree over that grid, or a scan, whichever is cheapest.
//!
//! The grid serves seekers who stand among their targets. The tree that crosses holes is built only when
//! a seeker first needs it: until then a removal touches nothing but the cache lines that the search has
//! just read. Scans serve the rest: too few turns to pay for an index, and seekers from whom many targets
//! are about equally far, as at the centre of a ring, where no box can be ruled out.

use glam::Vec2;
use swarmbench_engine::vectorised;

use super::{assert_one_row_a_seeker, batches, columns::Columns, costs, list};
use crate::spatial::{
    box_tree::BoxTree,
    cells::Cells,
    point::{Point, Rank},
};

/// The boxes that any search may open: a way down the tree and some neighbours.
const LEAST_STEPS: usize = 12;

/// Working memory for [`tuned`](super::tuned): about 30 bytes a target. Keep it between passes.
#[derive(Debug, Default)]
pub struct Scratch {
    tree: BoxTree,
    columns: Columns,
}

/// Hands out `targets` from an index that it builds anew, or by scans where those are faster.
///
/// # Panics
///
/// If `seekers` and `taken` differ in length, or there are 2³¹ targets or more.
pub fn adaptive(targets: &[Vec2], seekers: &[Vec2], clear: f32, taken: &mut [i32], scratch: &mut Scratch) {
    assert_one_row_a_seeker(targets, seekers, taken);
    if targets.len() <= list::MOST_TARGETS {
        return list::serve(targets, seekers, clear, taken);
    }
    Turns { seekers, taken, clear, next: 0, work: 0 }.serve_all(targets, scratch);
}

/// The seekers of one pass, and how far it has come.
struct Turns<'a> {
    seekers: &'a [Vec2],
    taken: &'a mut [i32],
    clear: f32,
    /// The first seeker that has not been served.
    next: usize,
    /// What the scans and the tree have cost so far, in the unit of [`costs`].
    work: usize,
}

impl Turns<'_> {
    fn serve_all(&mut self, targets: &[Vec2], scratch: &mut Scratch) {
        let Scratch { tree, columns } = scratch;
        let count = targets.len();
        let fill = |columns: &mut Columns| {
            vectorised(
                #[inline(always)]
                || columns.fill(targets),
            );
        };
        if costs::is_too_small_to_index(count, self.left()) {
            fill(columns);
            return self.serve_by_scans(columns, usize::MAX);
        }
        let turns_to_clear = vectorised(
            #[inline(always)]
            || costs::turns_to_clear(targets, self.clear),
        );
        if turns_to_clear <= costs::CELLS / costs::SCANNED_TURN {
            fill(columns);
            self.try_scans(columns, costs::CELLS * count, &mut tree.cells);
        } else {
            tree.cells
                .rebuild_in_parallel(count, |ids| Point::numbered(ids.start, targets[ids].iter().copied()));
        }
        self.serve_from_cells(&mut tree.cells);
        if self.left() == 0 {
            return;
        }

        let tree_cost = costs::BOXES * count + costs::CROWDED * tree.crowded_points();
        let turns = self.left().min(turns_to_clear);
        let dearer_turn = (costs::SCANNED_TURN * tree.len()).saturating_sub(costs::TREE_TURN);
        if dearer_turn.saturating_mul(turns) < tree_cost - costs::COLUMNS * count {
            columns.fill_with_left(count, tree.points());
            self.try_scans(columns, tree_cost + costs::TREE_TURN * turns, &mut tree.cells);
        }
        if self.left() > 0 {
            tree.stack_boxes();
            self.work += tree_cost;
            self.serve_from_tree(tree, columns, count);
        }
    }

    /// Scans in place of an index that would cost `index_cost`. A sample can mislead, as a pile does that
    /// no seeker comes near. So at twice that cost it stops, and sorts what is left into `cells`.
    fn try_scans(&mut self, columns: &mut Columns, index_cost: usize, cells: &mut Cells) {
        self.serve_by_scans(columns, self.work + 2 * index_cost);
        if self.left() > 0 {
            columns.compact();
            cells.rebuild(columns.live(), |rows| rows.map(|row| columns.point(row)));
        }
    }

    /// The seekers that have not been served.
    fn left(&self) -> usize {
        self.seekers.len() - self.next
    }

    /// Gives the next seeker the target `id`, or −1.
    #[inline(always)]
    fn give(&mut self, id: i32) {
        self.taken[self.next] = id;
        self.next += 1;
    }

    fn give_none_to_the_rest(&mut self) {
        self.taken[self.next..].fill(-1);
        self.next = self.seekers.len();
    }

    /// Stops once the work of the pass is past `most_work`.
    fn serve_by_scans(&mut self, columns: &mut Columns, most_work: usize) {
        vectorised(
            #[inline(always)]
            || {
                while let Some(&seeker) = self.seekers.get(self.next)
                    && self.work <= most_work
                {
                    self.work += costs::SCANNED_TURN * columns.live();
                    let Some(target) = columns.nearest(seeker) else { return self.give_none_to_the_rest() };
                    self.give(target.id as i32);
                    if self.left() > 0 {
                        columns.remove_within(target.position, self.clear);
                    }
                }
            },
        );
    }

    fn serve_from_cells(&mut self, cells: &mut Cells) {
        let seekers = &self.seekers[self.next..];
        let taken = &mut self.taken[self.next..];
        let clear = Rank::limit(self.clear);
        self.next += vectorised(
            #[inline(always)]
            || batches::serve(cells, seekers, clear, taken),
        );
    }

    /// A search that would cost more than a scan is given up for one. `targets` counts those that are gone too.
    fn serve_from_tree(&mut self, tree: &mut BoxTree, columns: &mut Columns, targets: usize) {
        let clear = Rank::limit(self.clear);
        // Searches may overrun until that has cost as much as filling the columns would.
        let mut spare_steps = costs::COLUMNS * targets / costs::STEP;
        let mut has_columns = false;
        let mut backoff = Backoff::default();
        vectorised(
            #[inline(always)]
            || {
                while let Some(&seeker) = self.seekers.get(self.next) {
                    tree.cells.prefetch(|ahead| self.seekers.get(self.next + ahead).copied());
                    let mut best = None;
                    if backoff.is_due() {
                        let allowed = LEAST_STEPS + tree.len() / costs::STEP + spare_steps;
                        let mut steps = allowed;
                        best = tree.try_nearest(seeker, Rank::ANYWHERE, Rank::NO_ID, &mut steps);
                        backoff.note(best.is_some());
                        spare_steps = spare_steps.min(steps);
                        self.work += costs::STEP * (allowed - steps);
                    }
                    let target = if let Some(best) = best {
                        best.rank.id().map(|_| tree.cells.points[best.index])
                    } else {
                        if !has_columns {
                            columns.fill_with_left(targets, tree.points());
                            has_columns = true;
                        }
                        self.work += columns.live();
                        columns.nearest(seeker)
                    };
                    let Some(target) = target else { return self.give_none_to_the_rest() };
                    tree.remove(target.position, clear, &mut |id| {
                        if has_columns {
                            columns.remove(id);
                        }
                        true
                    });
                    self.give(target.id as i32);
                }
            },
        );
    }
}

/// After each search that is given up, more seekers go straight to a scan, until a search succeeds.
#[derive(Default)]
struct Backoff {
    failures: usize,
    to_skip: usize,
}

impl Backoff {
    #[inline(always)]
    fn is_due(&mut self) -> bool {
        let is_due = self.to_skip == 0;
        self.to_skip = self.to_skip.saturating_sub(1);
        is_due
    }

    #[inline(always)]
    fn note(&mut self, has_succeeded: bool) {
        if has_succeeded {
            self.failures = 0;
        } else {
            self.to_skip = self.failures;
            self.failures += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use glam::vec2;
    use swarmbench_engine::Random;

    use super::*;
    use crate::nearest::reference;

    /// Makes a point from two random numbers in `0..1`.
    type Shape = fn(f32, f32) -> Vec2;

    const RING: Shape = |angle, _| 1000.0 * Vec2::from_angle(angle * TAU);
    const FIELD: Shape = |x, y| 1000.0 * vec2(x, y);

    fn points(count: usize, seed: u64, shape: Shape) -> Vec<Vec2> {
        let mut random = Random::new(seed, 0, 0);
        (0..count).map(|_| shape(random.unit() as f32, random.unit() as f32)).collect()
    }

    /// Checks the answer, and gives the work as a multiple of scanning every turn.
    fn relative_work(targets: &[Vec2], seekers: &[Vec2], clear: f32) -> f64 {
        let mut expected = vec![7; seekers.len()];
        reference(targets, seekers, clear, &mut expected);
        let mut taken = vec![7; seekers.len()];
        let mut turns = Turns { seekers, taken: &mut taken, clear, next: 0, work: 0 };
        turns.serve_all(targets, &mut Scratch::default());
        let mut columns = Columns::default();
        columns.fill(targets);
        let mut scans = Turns { seekers, taken: &mut vec![7; seekers.len()], clear, next: 0, work: 0 };
        scans.serve_by_scans(&mut columns, usize::MAX);
        let ratio = turns.work as f64 / scans.work as f64;
        assert_eq!(taken, expected);
        ratio
    }

    /// A turn of scans takes about a fifth as long as a turn of the reference.
    #[test]
    fn equally_far_targets_cost_little_more_than_scans() {
        let layouts: [(Shape, Shape); 6] = [
            (RING, |_, _| Vec2::ZERO),
            (RING, |x, y| vec2(x, y) - 0.5),
            (RING, |angle, share| if share < 0.1 { Vec2::ZERO } else { RING(angle, 0.0) }),
            (|angle, _| RING(0.05 + angle / 6.0, 0.0), |_, _| Vec2::ZERO),
            (|along, _| FIELD(along, along), |x, y| vec2(1e6 + x, y - 1e6)),
            (FIELD, |angle, _| 1e5 * RING(angle, 0.0)),
        ];
        for (layout, (targets, seekers)) in layouts.into_iter().enumerate() {
            for (target_count, seeker_count) in [(400, 500), (3000, 40), (6000, 1000)] {
                let targets = points(target_count, 1, targets);
                let seekers = points(seeker_count, 2, seekers);
                for clear in [0.0, 2.0, 16.0, 300.0] {
                    let work = relative_work(&targets, &seekers, clear);
                    assert!(work < 2.5, "layout {layout}, {target_count} targets, clear {clear}: {work}");
                }
            }
        }
    }

    #[test]
    fn seekers_at_the_edge_of_even_targets_need_no_tree() {
        let at_right_edge: Shape = |_, y| FIELD(1.0, y);
        for seed in 0..20 {
            let work =
                relative_work(&points(10_000, seed, FIELD), &points(100, seed + 20, at_right_edge), 8.0);
            assert_eq!(work, 0.0, "seed {seed}");
        }
    }

    #[test]
    fn a_hole_a_pile_or_a_few_hard_seekers_do_not_make_every_turn_a_scan() {
        let layouts: [(Shape, Shape); 3] = [
            (FIELD, |x, y| vec2(x, y) + 500.0),
            (|x, y| if x < 0.5 { Vec2::splat(-500.0) } else { FIELD(x, y) }, |x, y| FIELD(0.5 + x / 2.0, y)),
            (RING, |angle, share| if share < 0.01 { Vec2::ZERO } else { RING(angle, 0.0) }),
        ];
        for (layout, (targets, seekers)) in layouts.into_iter().enumerate() {
            let work = relative_work(&points(20_000, 1, targets), &points(3000, 2, seekers), 0.0);
            assert!(work < 0.25, "layout {layout}: {work}");
        }
    }
}
