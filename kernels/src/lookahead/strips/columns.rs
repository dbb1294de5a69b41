//! Test a group of vehicles against those one row before and after each of them, then two, and so on.
//!
//! Every lane meets another candidate, which a plain unaligned load fetches. Nothing is gathered, and no
//! vehicle ever meets itself.

use glam::Vec2;

use super::layout::Layout;
use crate::spatial::slot_sort::first_items;

/// The vehicles in a group.
pub(super) const LANES: usize = 16;

/// The rows before and after a strip. A probe that would have to look further ends the pass.
pub(super) const PADDING: usize = 192;

/// The rows that a group may read.
const WINDOW: usize = PADDING + LANES + PADDING;

/// The id of padding, which loses every tie.
const NO_VEHICLE: i32 = i32::MAX;

/// A strip's vehicles in the order of their buckets, between rows of padding that lie infinitely far off.
#[derive(Debug, Default)]
pub(super) struct Columns {
    pub(super) ids: Vec<i32>,
    x: Vec<f32>,
    y: Vec<f32>,
    probe_x: Vec<f32>,
    probe_y: Vec<f32>,
    buckets: Vec<i16>,
}

/// A group of probes, each with the best blocker so far.
struct Group {
    x: [f32; LANES],
    y: [f32; LANES],
    /// The bits of a squared distance, which compare as it does.
    least: [i32; LANES],
    blocker: [i32; LANES],
}

impl Columns {
    /// Makes room for so many `vehicles`.
    pub(super) fn reserve(&mut self, vehicles: usize) {
        let rows = vehicles + WINDOW;
        for column in [&mut self.x, &mut self.y, &mut self.probe_x, &mut self.probe_y] {
            first_items(column, rows);
        }
        first_items(&mut self.ids, rows);
        first_items(&mut self.buckets, rows);
    }

    /// Fills all but the vehicles' `ids` from their positions and headings.
    #[inline(always)]
    pub(super) fn fill(&mut self, poses: &[[Vec2; 2]], layout: Layout) {
        let Self { ids, x, y, probe_x, probe_y, buckets } = self;
        let end = PADDING + poses.len();
        for (padding, bucket) in [(0..PADDING, -1), (end..end + LANES + PADDING, i16::MAX)] {
            ids[padding.clone()].fill(NO_VEHICLE);
            x[padding.clone()].fill(f32::INFINITY);
            y[padding.clone()].fill(0.0);
            buckets[padding].fill(bucket);
        }
        // The spare lanes of the last group look no further back than its last vehicle lies.
        probe_x[end..][..LANES].fill(f32::MAX);
        let [x, y, probe_x, probe_y] =
            [&mut x[PADDING..], &mut y[PADDING..], &mut probe_x[PADDING..], &mut probe_y[PADDING..]];
        transpose(poses, layout, x, y, probe_x, probe_y, &mut buckets[PADDING..]);
    }

    /// The blockers of the group whose first vehicle is `first`, unless one may lie past the padding.
    #[inline(always)]
    pub(super) fn search(&self, first: usize, layout: Layout) -> Option<[i32; LANES]> {
        let x = window(&self.x, first);
        let y = window(&self.y, first);
        let ids = window(&self.ids, first);
        let buckets = window(&self.buckets, first);
        let limit = layout.rule.radius * layout.rule.radius;
        let mut group = Group {
            x: *lanes(window(&self.probe_x, first), PADDING),
            y: *lanes(window(&self.probe_y, first), PADDING),
            least: [limit.to_bits() as i32; LANES],
            blocker: [NO_VEHICLE; LANES],
        };
        let mut lowest = [0; LANES];
        let mut highest = [0; LANES];
        for lane in 0..LANES {
            lowest[lane] = layout.buckets.cell(group.x[lane] - layout.reach) as i16;
            highest[lane] = layout.buckets.cell(group.x[lane] + layout.reach) as i16;
        }
        for step in 1..PADDING {
            for row in [PADDING - step, PADDING + step] {
                group.consider(lanes(x, row), lanes(y, row), lanes(ids, row));
            }
            let before = lanes(buckets, PADDING - step - 1);
            let after = lanes(buckets, PADDING + step + 1);
            let mut is_done = true;
            for lane in 0..LANES {
                is_done &= (before[lane] < lowest[lane]) & (after[lane] > highest[lane]);
            }
            if is_done {
                for blocker in &mut group.blocker {
                    *blocker = if *blocker == NO_VEHICLE { -1 } else { *blocker };
                }
                return Some(group.blocker);
            }
        }
        None
    }
}

impl Group {
    #[inline(always)]
    fn consider(&mut self, x: &[f32; LANES], y: &[f32; LANES], ids: &[i32; LANES]) {
        for lane in 0..LANES {
            let dx = self.x[lane] - x[lane];
            let dy = self.y[lane] - y[lane];
            let distance = (dx * dx + dy * dy).to_bits() as i32;
            // A lower id wins a tie, as if it were nearer by the last bit.
            let favoured = distance.wrapping_sub(i32::from(ids[lane] < self.blocker[lane]));
            self.blocker[lane] = if favoured < self.least[lane] { ids[lane] } else { self.blocker[lane] };
            self.least[lane] = self.least[lane].min(distance);
        }
    }
}

/// Each column is an argument, which tells the compiler that they do not overlap.
#[inline(always)]
fn transpose(
    poses: &[[Vec2; 2]],
    layout: Layout,
    x: &mut [f32],
    y: &mut [f32],
    probe_x: &mut [f32],
    probe_y: &mut [f32],
    buckets: &mut [i16],
) {
    let positions = x.iter_mut().zip(y);
    let probes = probe_x.iter_mut().zip(probe_y);
    for ((&[position, heading], bucket), ((x, y), (probe_x, probe_y))) in
        poses.iter().zip(buckets).zip(positions.zip(probes))
    {
        [*x, *y] = position.to_array();
        [*probe_x, *probe_y] = layout.rule.probe(position, heading).to_array();
        *bucket = layout.buckets.cell(position.x) as i16;
    }
}

#[inline(always)]
fn window<T>(column: &[T], first: usize) -> &[T; WINDOW] {
    column[first..].first_chunk().expect("the columns end in padding")
}

#[inline(always)]
fn lanes<T>(window: &[T; WINDOW], row: usize) -> &[T; LANES] {
    window[row..].first_chunk().expect("no step goes past the padding")
}
