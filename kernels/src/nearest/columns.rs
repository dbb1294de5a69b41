//! For a few seekers, read every target in vectors and build nothing.

use glam::Vec2;

use crate::point::{Point, Rank};

/// Ten seekers among 100 targets are served faster without a grid. The break-even point is an estimate.
pub(super) const MOST_SEEKERS: usize = 12;

/// The targets' coordinates. One that is gone has NaN for its `x`, whose distance beats nothing.
#[derive(Debug, Default)]
pub(super) struct Columns {
    x: Vec<f32>,
    y: Vec<f32>,
}

impl Columns {
    #[inline(always)]
    pub(super) fn serve(&mut self, targets: &[Vec2], seekers: &[Vec2], clear: f32, taken: &mut [i32]) {
        let Self { x, y } = self;
        x.clear();
        x.extend(targets.iter().map(|target| target.x));
        y.clear();
        y.extend(targets.iter().map(|target| target.y));
        for (&seeker, taken) in seekers.iter().zip(taken) {
            let mut best = Rank::ANYWHERE;
            for (id, (&x, &y)) in x.iter().zip(&*y).enumerate() {
                best = best.min(Point { position: Vec2::new(x, y), id: id as u32 }.rank(seeker));
            }
            *taken = best.answer();
            let Some(centre) = best.id().map(|id| targets[id as usize]) else { continue };
            for (x, &y) in x.iter_mut().zip(&*y) {
                *x = if Vec2::new(*x, y).distance_squared(centre) > clear * clear { *x } else { f32::NAN };
            }
        }
    }
}
