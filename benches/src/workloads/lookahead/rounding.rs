//! Which other blockers an honest program may name, if it rounds or breaks ties in another way.

use rayon::prelude::*;

use super::Lookahead;
use crate::workloads::columns::ROUNDING;

/// The first row in which `actual` is further from `expected` than rounding can explain.
pub(super) fn first_fault(input: &Lookahead, expected: &[i32], actual: &[i32]) -> Option<String> {
    let differing = (0..expected.len()).into_par_iter().filter(|&row| expected[row] != actual[row]);
    let row = differing.find_first(|&row| {
        let frame = input.timeline.frame_of(row);
        let vehicle = row - input.timeline.rows_of(frame).start;
        !is_as_good(&input.frame(frame), vehicle, expected[row], actual[row])
    })?;
    Some(format!(
        "{} is {}, not {}, and no rounding or tie explains it",
        input.blocker_name(row),
        actual[row],
        expected[row]
    ))
}

fn is_as_good(input: &Lookahead, vehicle: usize, expected: i32, actual: i32) -> bool {
    let reach = f64::from(input.rule.ahead) * input.heading()[vehicle].as_dvec2();
    let probe = input.position()[vehicle].as_dvec2() + reach;
    let radius = f64::from(input.rule.radius);
    // The probe is rounded at the size of its coordinates, however short the distances from it.
    let slop = ROUNDING * probe.abs().max(reach.abs()).max_element().max(radius);
    let distance = |other: i32| {
        let other = usize::try_from(other).ok().filter(|&other| other != vehicle)?;
        Some(input.position().get(other)?.as_dvec2().distance(probe))
    };
    let best = distance(expected).unwrap_or(radius);
    match actual {
        -1 => best >= radius - slop,
        _ => distance(actual).is_some_and(|own| own <= best + slop),
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};
    use swarmbench_kernels::lookahead::Rule;

    use super::*;
    use crate::workloads::{lookahead::input, recording::Timeline};

    #[test]
    fn ties_and_the_very_edge_are_free_and_nothing_else_is() {
        let position = [(0.0, 0.0), (1.0, 1.0), (1.0, -1.0), (1.0, 1.01), (2.5, 0.0), (2.51, 0.0)];
        let position = position.map(Vec2::from).to_vec();
        let input = input::whole(position, vec![vec2(1.0, 0.0); 6], Timeline::single(6), Rule::new(1.0, 1.5));
        let admitted =
            |expected| (-2..7).filter(|&actual| is_as_good(&input, 0, expected, actual)).collect::<Vec<_>>();
        assert_eq!(admitted(1), [1, 2]);
        assert_eq!(admitted(4), [-1, 1, 2, 3, 4]);
    }
}
