//! Finds the greatest size that fits, from trials that are dear and may be disturbed.

use std::collections::BTreeMap;

/// The most by which one trial is larger or smaller than the last, since time may not be linear.
const MAX_GROWTH: f64 = 8.0;

/// Short trials lead the way until one takes this share of the budget. They aim at the second share.
const NEAR_LOAD: f64 = 0.5;
const AIMED_LOAD: f64 = 0.7;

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
pub(crate) enum Verdict<T> {
    Fits { load: f64, figures: T },
    Late { load: f64 },
    Refused(Limit),
}

pub(crate) struct Found<T> {
    /// The size with the figures of its confirming run, unless not even 1 fits.
    pub(crate) best: Option<(usize, T)>,
    /// The least size that does not fit, and why.
    pub(crate) above: usize,
    pub(crate) limit: Limit,
}

struct Known<T> {
    verdict: Verdict<T>,
    /// Whether a second, fresh trial said the same.
    is_confirmed: bool,
}

/// A size from `first` up at which a [`search`] can begin, found with short trials.
pub(crate) fn scout<T, E>(
    first: usize,
    mut trial: impl FnMut(usize) -> Result<Verdict<T>, E>,
) -> Result<usize, E> {
    let mut size = rounded(first.max(1));
    loop {
        match trial(size)? {
            Verdict::Fits { load, .. } if load < NEAR_LOAD => {
                size = rounded((size as f64 * (AIMED_LOAD / load).min(MAX_GROWTH)) as usize)
                    .max(step_up(size, 1.0));
            }
            _ => return Ok(size),
        }
    }
}

/// The first size from `first` up that does not fit, in steps of at least `tolerance`, and why.
pub(crate) fn first_unfit<T, E>(
    first: usize,
    tolerance: f64,
    mut trial: impl FnMut(usize) -> Result<Verdict<T>, E>,
) -> Result<(usize, Limit), E> {
    let mut size = rounded(first);
    loop {
        match trial(size)? {
            Verdict::Fits { load, .. } => size = step_up(size, (tolerance / load).min(MAX_GROWTH)),
            Verdict::Late { .. } => return Ok((size, Limit::Time)),
            Verdict::Refused(limit) => return Ok((size, limit)),
        }
    }
}

/// It ends when a size at most `tolerance` times the answer, or the next round size, is known not to fit. Only
/// round sizes are tried, since no trial can tell a third digit.
///
/// Both ends of the last bracket are tried twice. A size that fits once and then does not is taken
/// not to fit. One that is late at first is given the doubt, since a stall of the machine can only
/// add time, and it must then fit twice.
pub(crate) fn search<T: Copy, E>(
    first: usize,
    tolerance: f64,
    mut trial: impl FnMut(usize) -> Result<Verdict<T>, E>,
) -> Result<Found<T>, E> {
    let mut known = BTreeMap::<usize, Known<T>>::new();
    let mut size = rounded(first.max(1));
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
            (Some((&high, above)), below) if high <= step_up(low, tolerance) => {
                match (above.is_confirmed, below) {
                    (false, _) => high,
                    (true, Some((_, below))) if !below.is_confirmed => low,
                    (true, _) => {
                        return Ok(found(below.map(|(_, below)| (low, below.verdict)), high, above.verdict));
                    }
                }
            }
            _ => guess(size, verdict, low, above.map(|(&size, _)| size), tolerance),
        };
    }
}

/// What the second digit of `size` is worth.
fn grain(size: usize) -> usize {
    10_usize.pow(size.max(10).ilog10() - 1)
}

/// `size` rounded down to two digits.
fn rounded(size: usize) -> usize {
    size - size % grain(size)
}

fn step_up(size: usize, factor: f64) -> usize {
    rounded((size as f64 * factor) as usize).max(size + grain(size))
}

/// A size between `low`, which fits, and `high`, which does not, given the `verdict` on the `last`.
fn guess<T>(last: usize, verdict: Verdict<T>, low: usize, high: Option<usize>, tolerance: f64) -> usize {
    let step_up = |size| step_up(size, tolerance);
    let linear = match verdict {
        // A little short of the budget, so that the next step up is likely to close the bracket.
        Verdict::Fits { load, .. } | Verdict::Late { load } => {
            Some((last as f64 * (0.98 / load).clamp(1.0 / MAX_GROWTH, MAX_GROWTH)) as usize)
        }
        Verdict::Refused(_) => None,
    };
    let Some(high) = high else { return rounded(linear.unwrap_or(0)).max(step_up(low)) };
    let middle = (low.max(1) as f64 * high as f64).sqrt() as usize;
    // Past a cliff, such as a cache running out, the line keeps pointing outside the bracket.
    let guess =
        linear.filter(|&size| low as f64 / tolerance < size as f64 && size < step_up(high)).unwrap_or(middle);
    rounded(guess.min((high as f64 / tolerance).ceil() as usize).max(step_up(low)).min(high - 1))
}

fn found<T>(below: Option<(usize, Verdict<T>)>, above: usize, verdict: Verdict<T>) -> Found<T> {
    let best = match below {
        Some((size, Verdict::Fits { figures, .. })) => Some((size, figures)),
        _ => None,
    };
    Found { best, above, limit: if let Verdict::Refused(limit) = verdict { limit } else { Limit::Time } }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answer, its limit and the sizes tried, where `load` is given the size and the trial's number.
    fn run(most: usize, load: impl Fn(f64, usize) -> f64) -> (usize, Limit, Vec<usize>) {
        let mut tried = Vec::new();
        let Ok(found) = search(1000, 1.05, |size| {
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
        size <= truth && truth < step_up(size, 1.05)
    }

    #[test]
    fn it_ends_at_a_round_size_within_one_step_under_any_law() {
        let laws: [fn(f64) -> f64; 4] =
            [|x| x, |x| x * x, |x| 0.6 + 0.4 * x, |x| if x > 1.0 { 50.0 * x } else { x / 3.0 }];
        for law in laws {
            for truth in [1, 2, 19, 1000, 31_415, 27_182_818] {
                let (size, limit, tried) = run(usize::MAX, |size, _| law(size / truth as f64));
                assert!(is_near(size, truth) && limit == Limit::Time, "{truth}: {tried:?}");
                assert_eq!(tried.iter().filter(|&&other| other == size).count(), 2, "{tried:?}");
                assert!(
                    tried.iter().all(|size| size.to_string().trim_end_matches('0').len() <= 2),
                    "{tried:?}"
                );
                assert!(tried.len() <= 36, "{truth}: {tried:?}");
            }
        }
    }

    #[test]
    fn scouting_stops_near_the_budget_or_at_a_refusal() {
        let first = |most: usize| {
            let Ok(size) = scout(1000, |size| {
                Ok::<_, std::convert::Infallible>(match size as f64 / 5e5 {
                    _ if size > most => Verdict::Refused(Limit::Size),
                    load => Verdict::Fits { load, figures: () },
                })
            });
            size
        };
        assert!((250_000..=500_000).contains(&first(usize::MAX)));
        assert_eq!(first(5000), 8000);
    }

    #[test]
    fn the_high_end_is_a_size_that_was_tried_and_late() {
        let Ok(found) = first_unfit(1234, 1.1, |size| {
            Ok::<_, std::convert::Infallible>(match size as f64 / 2000.0 {
                load if load <= 1.0 => Verdict::Fits { load, figures: () },
                load => Verdict::Late { load },
            })
        });
        assert_eq!(found, (2200, Limit::Time));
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
