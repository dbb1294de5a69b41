//! Judges a contestant's step by the same step in `f64`.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3, Vec3};
use rayon::prelude::*;

use crate::workloads::columns::ROUNDING;

/// How far each coordinate may lie from the step in `f64`. An agent within as much of the radius may count
/// or not.
const TOLERANCE: f64 = 1e-4;

/// From this coordinate on, the tolerance grows with the steps of `f32`.
const NEAR_ORIGIN: f64 = 1000.0;

/// The model's own value for π.
#[expect(clippy::approx_constant, reason = "the model is defined with it")]
const MODEL_PI: f64 = 3.141;

/// The first agent whose `actual` result is neither the `expected` one nor near the step in `f64`.
pub(super) fn first_fault(
    position: &[[f32; 3]],
    radius: f32,
    expected: &[[f32; 3]],
    actual: &[[f32; 3]],
) -> Option<String> {
    let cells = Cells::new(position, radius.into());
    let differing = (0..position.len()).into_par_iter().filter(|&agent| expected[agent] != actual[agent]);
    let agent = differing.find_first(|&agent| !cells.admit(wide(position[agent]), wide(actual[agent])))?;
    Some(format!(
        "result[{agent}] is {:?}, not {:?}, and is over {TOLERANCE:e} from the step in float64",
        actual[agent], expected[agent]
    ))
}

/// The pull of an agent at a `share` of the radius.
fn force(share: f64) -> f64 {
    0.05 * (-2.0 * MODEL_PI * share).sin()
}

fn wide(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

/// A hashed grid that shares nothing with the variants.
struct Cells {
    radius: f64,
    /// Half the width of the band around the radius in which either verdict is right.
    edge: f64,
    agents: HashMap<I64Vec3, Vec<[f32; 3]>>,
}

impl Cells {
    fn new(position: &[[f32; 3]], radius: f64) -> Self {
        let edge = TOLERANCE.min(radius / 100.0).max(ROUNDING * radius);
        let mut cells = Self { radius, edge, agents: HashMap::new() };
        for &point in position {
            cells.agents.entry(cells.cell_of(wide(point))).or_default().push(point);
        }
        cells
    }

    fn cell_of(&self, point: DVec3) -> I64Vec3 {
        (point / (self.radius + self.edge))
            .floor()
            .clamp(DVec3::splat(-1e18), DVec3::splat(1e18))
            .as_i64vec3()
    }

    /// Whether the agent at `own` may end at `end`.
    fn admit(&self, own: DVec3, end: DVec3) -> bool {
        let home = self.cell_of(own);
        let cells = (0..27).map(|place| home + I64Vec3::new(place % 3, place / 3 % 3, place / 9) - 1);
        let mut sum = DVec3::ZERO;
        let mut inside = 0;
        let mut at_edge = 0;
        for &other in cells.filter_map(|cell| self.agents.get(&cell)).flatten() {
            let delta = wide(other) - own;
            let distance = delta.length();
            if (distance - self.radius).abs() <= self.edge {
                at_edge += 1;
            } else if 0.0 < distance && distance < self.radius {
                inside += 1;
                sum += delta / distance * force(distance / self.radius);
            }
        }
        // One at the edge adds next to nothing to the sum, but changes the mean.
        let edge_force = if at_edge > 0 { force(1.0 - self.edge / self.radius).abs() } else { 0.0 };
        let tolerance = TOLERANCE * (own.abs().max_element() / NEAR_ORIGIN).max(1.0) + edge_force;
        (inside..=inside + at_edge)
            .any(|count: i32| end.abs_diff_eq(own + sum / f64::from(count.max(1)), tolerance))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_admitted_within_the_tolerance_and_with_either_verdict_at_the_edge() {
        let admitted = |third: f32| {
            let cells = Cells::new(&[[0.0; 3], [0.0; 3], [-0.5, 0.0, 0.0], [0.0, 0.0, third]], 2.0);
            [0.05, 0.050_09, 0.050_3, 0.025, 0.0].map(|x| cells.admit(DVec3::ZERO, DVec3::new(x, 0.0, 0.0)))
        };
        assert_eq!(admitted(2.001), [true, true, false, false, false]);
        assert_eq!(admitted(2.000_05), [true, true, false, true, false]);
        assert_eq!(admitted(-1.999_95), [true, true, false, true, false]);
        assert_eq!(admitted(1.0), [false, false, false, true, false]);
    }
}
