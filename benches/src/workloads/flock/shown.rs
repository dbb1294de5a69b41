//! What results say and draw of a flock.

use glam::Vec2;
use swarmbench_kernels::neighbours;
use swarmbench_reports::units;
use swarmbench_scenarios::scenario::Picture;

use super::{Flock, Tallies};
use crate::workloads::{drawing::points::PointPicture, points};

/// From so many neighbours an agent, the index no longer matters beside the pairs.
const PILE_NEIGHBOURS: f64 = 10_000.0;

pub(super) fn notes<const D: usize>(flock: &Flock) -> Vec<String> {
    let position = flock.position::<D>();
    let radius = flock.rule.radius();
    let summary = || format!("The points: {}.", points::summary(position, &flock.timeline, "agents", radius));
    let fullest = &position[flock.timeline.rows_of(flock.timeline.fullest())];
    let pile = pile_note(fullest, radius, "Set k, or a smaller radius").filter(|_| flock.rule.k() == 0);
    flock.is_from_file.then(summary).into_iter().chain(flock.remarks.clone()).chain(pile).collect()
}

/// Says why every variant is slow on agents that crowd within one `radius`, if they do, and gives `advice`.
pub(crate) fn pile_note<const D: usize>(position: &[[f32; D]], radius: f32, advice: &str) -> Option<String> {
    let pairs = neighbours::estimate_pairs(position, radius);
    (pairs > PILE_NEIGHBOURS * position.len() as f64).then(|| {
        let millions = units::count((pairs / 1e6) as u64);
        format!("About {millions} million pairs lie within the radius, and every variant must visit each. {advice}.")
    })
}

/// The fullest frame from above. A line goes from an agent to the centre of its neighbours.
pub(super) fn draw(flock: &Flock, answer: Option<&Tallies>, side: usize) -> Picture {
    let frame = flock.timeline.fullest();
    let own = flock.frame(frame);
    let points: Vec<Vec2> = own.coordinates().chunks(flock.axes).map(Vec2::from_slice).collect();
    let mut drawn = PointPicture::new(&points, &[], side);
    let answer = answer.filter(|answer| answer.check_lengths(&flock.timeline, flock.axes).is_ok());
    drawn.add_links(points.len(), |agent| {
        let (count, offset) = answer?.of(frame, agent);
        let mean = Vec2::new(offset[0] as f32, offset[1] as f32) / count as f32 / 1024.0;
        // A wrong answer is drawn too, and must not lead a line far out of the picture.
        let centre = points[agent] + mean.clamp_length_max(1.0) * flock.rule.radius();
        (count > 0).then_some((points[agent], Some(centre)))
    });
    drawn.picture
}
