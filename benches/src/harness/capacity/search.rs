//! Finds the greatest size that fits, from trials that are dear and may be disturbed.

use std::collections::BTreeMap;

/// The search ends when a size at most this many times the answer is known not to fit.
const TOLERANCE: f64 = 1.05;

/// The most by which one trial is larger or smaller than the last, since time may not be linear.
const MAX_GROWTH: f64 = 8.0;

/// Why a size does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Time,
    Memory,
    /// The workload has no input so large.
    Size,
}

/// What came of one size. A load is the time as a multiple of the budget.
#[derive(Clone, Copy, Debug)]
pub(super) enum Verdict<T> {
    Fits { load: f64, figures: T },
    Late { load: f64 },
    Refused(Limit),
}

pub(super) struct Found<T> {
    /// The size with the figures of its confirming run, unless not even 1 fits.
    pub(super) best: Option<(usize, T)>,
    pub(super) limit: Limit,
}

struct Known<T> {
    verdict: Verdict<T>,
    /// Whether a second, fresh trial said the same.
    is_confirmed: bool,
}

/// Both ends of the last bracket are tried twice. A size that fits once and then does not is taken
/// not to fit. One that is late at first is given the doubt, since a stall of the machine can only
/// add time, and it must then fit twice.
pub(super) fn search<T: Copy, E>(
    first: usize,
    mut trial: impl FnMut(usize) -> Result<Verdict<T>, E>,
) -> Result<Found<T>, E> {
    let mut known = BTreeMap::<usize, Known<T>>::new();
    let mut size = first.max(1);
    loop {
        let verdict = trial(size)?;
        let is_confirmed = match (verdict, known.get(&size).map(|before| before.verdict)) {
            (Verdict::Refused(_), _) | (Verdict::Late { .. }, Some(_)) => true,
            (Verdict::Fits { .. }, before) => matches!(before, Some(Verdict::Fits { .. })),
            (Verdict::Late { .. }, None) => false,
        };
        known.insert(size, Known { verdict, is_confirmed });

        let above = known.iter().find(|(_, known)| !matches!(known.verdict, Verdict::Fits { .. }));
        let below = known.range(..above.map_or(usize::MAX, |(&size, _)| size)).next_back();
        let low = below.map_or(0, |(&size, _)| size);
        size = match (above, below) {
            (Some((&high, above)), below) if high <= step_up(low) => match (above.is_confirmed, below) {
                (false, _) => high,
                (true, Some((_, below))) if !below.is_confirmed => low,
                (true, _) => return Ok(found(below.map(|(_, below)| (low, below.verdict)), above.verdict)),
            },
            _ => guess(size, verdict, low, above.map(|(&size, _)| size)),
        };
    }
}

fn step_up(size: usize) -> usize {
    ((size as f64 * TOLERANCE) as usize).max(size + 1)
}

/// A size between `low`, which fits, and `high`, which does not, given the `verdict` on the `last`.
fn guess<T>(last: usize, verdict: Verdict<T>, low: usize, high: Option<usize>) -> usize {
    let linear = match verdict {
        // A little short of the budget, so that the next step up is likely to close the bracket.
        Verdict::Fits { load, .. } | Verdict::Late { load } => {
            Some((last as f64 * (0.98 / load).clamp(1.0 / MAX_GROWTH, MAX_GROWTH)) as usize)
        }
        Verdict::Refused(_) => None,
    };
    let Some(high) = high else { return linear.unwrap_or(0).max(step_up(low)) };
    let middle = (low.max(1) as f64 * high as f64).sqrt() as usize;
    // Past a cliff, such as a cache running out, the line keeps pointing outside the bracket.
    let guess =
        linear.filter(|&size| low as f64 / TOLERANCE < size as f64 && size < step_up(high)).unwrap_or(middle);
    guess.min((high as f64 / TOLERANCE).ceil() as usize).max(step_up(low)).min(high - 1)
}

fn found<T>(below: Option<(usize, Verdict<T>)>, above: Verdict<T>) -> Found<T> {
    let best = match below {
        Some((size, Verdict::Fits { figures, .. })) => Some((size, figures)),
        _ => None,
    };
    Found { best, limit: if let Verdict::Refused(limit) = above { limit } else { Limit::Time } }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answer, its limit and the sizes tried, where `load` is given the size and the trial's number.
    fn run(most: usize, load: impl Fn(f64, usize) -> f64) -> (usize, Limit, Vec<usize>) {
        let mut tried = Vec::new();
        let Ok(found) = search(1000, |size| {
            tried.push(size);
            Ok::<_, std::convert::Infallible>(match load(size as f64, tried.len()) {
                _ if size > most => Verdict::Refused(Limit::Memory),
                load if load <= 1.0 => Verdict::Fits { load, figures: () },
                load => Verdict::Late { load },
            })
        });
        (found.best.map_or(0, |best| best.0), found.limit, tried)
    }

    fn is_near(size: usize, truth: usize) -> bool {
        size <= truth && truth < step_up(size)
    }

    #[test]
    fn it_ends_within_five_percent_under_any_law() {
        let laws: [fn(f64) -> f64; 4] =
            [|x| x, |x| x * x, |x| 0.6 + 0.4 * x, |x| if x > 1.0 { 50.0 * x } else { x / 3.0 }];
        for law in laws {
            for truth in [1, 2, 19, 1000, 31_415, 27_182_818] {
                let (size, limit, tried) = run(usize::MAX, |size, _| law(size / truth as f64));
                assert!(is_near(size, truth) && limit == Limit::Time, "{truth}: {tried:?}");
                assert_eq!(tried.iter().filter(|&&other| other == size).count(), 2, "{tried:?}");
                assert!(tried.len() <= 36, "{truth}: {tried:?}");
            }
        }
    }

    #[test]
    fn one_stall_in_any_trial_costs_at_most_one_step() {
        for stalled in 1..10 {
            let (size, _, tried) =
                run(usize::MAX, |size, trial| if trial == stalled { 30.0 } else { size / 5e5 });
            assert!((450_000..=500_000).contains(&size), "{tried:?}");
        }
    }

    #[test]
    fn it_tells_memory_from_time_and_may_find_nothing() {
        let (size, limit, _) = run(70_000, |size, _| size / 1e6);
        assert!(is_near(size, 70_000) && limit == Limit::Memory);
        assert!(matches!(run(usize::MAX, |_, _| 1.5), (0, Limit::Time, _)));
    }
}
