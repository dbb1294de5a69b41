//! Splits noisy values into level stretches at the least cost, by dynamic programming over the levels.

use std::ops::Range;

/// The degrees of freedom of the noise, whose tails are heavy: a whole run is now and then far off.
const FREEDOM: f64 = 4.0;

/// Levels are tried at the values themselves, rounded to this, which keeps their number small.
const LEVEL_SPACING: f64 = 0.0025;

/// About one case in a hundred runs up to 40% apart in all its samples, so a lone value within this logarithm
/// never pays for the two breaks around it.
const LONE_REACH: f64 = 0.4;

/// One value, as a logarithm.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub(super) at: f64,
    /// Its standard deviation, above zero.
    pub(super) noise: f64,
    /// Whether a stretch may begin with it.
    pub(super) may_begin: bool,
}

/// The cheapest way to end on one level.
#[derive(Clone, Copy)]
struct Ending {
    level: f64,
    cost: f64,
    start: usize,
}

impl Value {
    /// How much it counts in a mean near `level`.
    pub(super) fn weight(&self, level: f64) -> f64 {
        (FREEDOM + 1.0) / (FREEDOM * self.noise.powi(2) + (self.at - level).powi(2))
    }

    /// The negative logarithm of its likelihood at `level`, under Student's t.
    fn cost(&self, level: f64, penalty: f64) -> f64 {
        let distance = self.at - level;
        let cost = (FREEDOM + 1.0) / 2.0 * ((distance / self.noise).powi(2) / FREEDOM).ln_1p();
        if distance.abs() < LONE_REACH { cost.min(1.9 * penalty) } else { cost }
    }
}

/// The stretches of `values` in order, where each break costs `penalty`.
pub(super) fn stretches(values: &[Value], penalty: f64) -> Vec<Range<usize>> {
    let mut levels: Vec<f64> =
        values.iter().map(|value| (value.at / LEVEL_SPACING).round() * LEVEL_SPACING).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    let mut endings: Vec<Ending> =
        levels.into_iter().map(|level| Ending { level, cost: 0.0, start: 0 }).collect();

    // For each value, the cheapest of all ways to end with it.
    let mut best: Vec<Ending> = Vec::new();
    for (index, value) in values.iter().enumerate() {
        let after_break =
            best.last().filter(|_| value.may_begin).map_or(f64::INFINITY, |best| best.cost + penalty);
        for ending in &mut endings {
            if after_break < ending.cost {
                ending.cost = after_break;
                ending.start = index;
            }
            ending.cost += value.cost(ending.level, penalty);
        }
        best.extend(endings.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)));
    }

    let mut stretches = Vec::new();
    let mut end = values.len();
    while end > 0 {
        let start = best[end - 1].start;
        stretches.push(start..end);
        end = start;
    }
    stretches.reverse();
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(levels: &[f64], may_begin: impl Fn(usize) -> bool) -> Vec<usize> {
        let value = |(index, &at): (usize, &f64)| Value { at, noise: 0.01, may_begin: may_begin(index) };
        let values: Vec<Value> = levels.iter().enumerate().map(value).collect();
        stretches(&values, 5.0).iter().map(|stretch| stretch.start).collect()
    }

    #[test]
    fn a_lone_value_is_noise_unless_it_is_far_off() {
        assert_eq!(starts(&[0.0, 0.01, 0.3, 0.0, -0.01], |_| true), [0]);
        assert_eq!(starts(&[0.0, 0.01, 0.7, 0.0, -0.01], |_| true), [0, 2, 3]);
        assert_eq!(starts(&[0.0, 0.01, 0.2, 0.21, 0.0, -0.01], |_| true), [0, 2, 4]);
    }

    #[test]
    fn a_stretch_begins_only_where_it_may() {
        assert_eq!(starts(&[0.0, 0.0, 0.0, 0.2, 0.2, 0.2, 0.2], |index| index == 4), [0, 4]);
    }
}
