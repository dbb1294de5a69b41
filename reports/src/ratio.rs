//! How many times longer one series of rounds took than another, and how sure that is.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance that an interval misses the true ratio.
const MISS: f64 = 0.01;

/// So many resamples give the standard error to within about 4%.
const RESAMPLES: usize = 300;

/// From this many rounds on, a fifth at each end is left out, so that a stall does not decide.
/// With fewer, trimming would leave too little to judge the spread by.
pub(crate) const TRIM_FROM: usize = 10;

/// A ratio of times with its uncertainty: a trimmed geometric mean and its bootstrap standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    /// The best estimate, and the middle of the interval, as logarithms.
    estimate: f64,
    log: f64,
    log_error: f64,
    freedom: f64,
}

impl Ratio {
    /// `over / under` within each round. `None` unless both have the same rounds, at least two, with
    /// times above zero.
    pub fn paired(over: &[f64], under: &[f64]) -> Option<Self> {
        let ratios = over.iter().zip(under).map(|(over, under)| over / under);
        Self::of(ratios).filter(|_| over.len() == under.len())
    }

    /// `over / under` for samples that were taken apart, which cannot allow for drift between them.
    pub(crate) fn unpaired(over: &[f64], under: &[f64]) -> Option<Self> {
        let over = Self::of(over.iter().copied())?;
        let under = Self::of(under.iter().copied())?;
        Some(Self {
            estimate: over.log - under.log,
            log: over.log - under.log,
            log_error: over.log_error.hypot(under.log_error),
            freedom: over.freedom.min(under.freedom),
        })
    }

    /// The geometric mean of independent ratios. Its interval covers their noise, and not the choice
    /// of what was measured.
    pub(crate) fn mean(ratios: &[Self]) -> Option<Self> {
        let count = ratios.len() as f64;
        Some(Self {
            freedom: ratios.iter().map(|ratio| ratio.freedom).reduce(f64::min)?,
            estimate: ratios.iter().map(|ratio| ratio.estimate).sum::<f64>() / count,
            log: ratios.iter().map(|ratio| ratio.log).sum::<f64>() / count,
            log_error: ratios.iter().map(|ratio| ratio.log_error.powi(2)).sum::<f64>().sqrt() / count,
        })
    }

    /// The best estimate.
    pub fn value(&self) -> f64 {
        self.estimate.exp()
    }

    /// The same interval with `value` as its estimate, if it holds that.
    pub(crate) fn estimated_at(self, value: f64) -> Self {
        let (low, high) = self.interval();
        if (low..=high).contains(&value) { Self { estimate: value.ln(), ..self } } else { self }
    }

    /// The ends of the 99% interval.
    pub fn interval(&self) -> (f64, f64) {
        self.interval_among(1)
    }

    /// The ends of an interval so wide that, of `count` such, all hold 99 times in 100.
    pub fn interval_among(&self, count: usize) -> (f64, f64) {
        let reach = self.log_error * student(self.freedom).inverse_cdf(upper_share(count));
        ((self.log - reach).exp(), (self.log + reach).exp())
    }

    /// Whether the 99% interval leaves out 1.
    pub(crate) fn is_clear(&self) -> bool {
        let (low, high) = self.interval();
        low > 1.0 || high < 1.0
    }

    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut logs: Vec<f64> = values.map(f64::ln).collect();
        let count = logs.len();
        if count < 2 || !logs.iter().all(|log| log.is_finite()) {
            return None;
        }
        logs.sort_by(f64::total_cmp);
        let trim = if count < TRIM_FROM { 0 } else { count / 5 };
        let mut draws = vec![1; count];
        let log = trimmed_mean(&logs, &draws, trim);

        // Seeded, so that one run file always gives one report.
        let mut random = fastrand::Rng::with_seed(1);
        let mut squares = 0.0;
        for _ in 0..RESAMPLES {
            draws.fill(0);
            (0..count).for_each(|_| draws[random.usize(..count)] += 1);
            squares += (trimmed_mean(&logs, &draws, trim) - log).powi(2);
        }
        // A bootstrap's own percentiles are too narrow for a few rounds, so its standard error is
        // corrected for their number and used with Student's t.
        let variance = squares / RESAMPLES as f64 * count as f64 / (count - 1) as f64;
        Some(Self { estimate: log, log, log_error: variance.sqrt(), freedom: (count - 2 * trim - 1) as f64 })
    }
}

/// The standard error of the logarithm of the typical one of `times`. `None` for fewer than two.
pub(crate) fn log_error(times: &[f64]) -> Option<f64> {
    Ratio::of(times.iter().copied()).map(|typical| typical.log_error)
}

/// The factor within which the typical one of `times` is known, 99 times in 100.
pub(crate) fn reach(times: &[f64]) -> Option<f64> {
    Ratio::of(times.iter().copied()).map(|typical| typical.interval().1 / typical.value())
}

/// The standard deviations that `count` intervals must reach for all to hold 99 times in 100.
pub(crate) fn deviations_among(count: usize) -> f64 {
    Normal::standard().inverse_cdf(upper_share(count))
}

/// The share of a distribution below the upper end of one of `count` intervals, after Bonferroni.
fn upper_share(count: usize) -> f64 {
    1.0 - MISS / 2.0 / count.max(1) as f64
}

fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom).expect("two rounds leave one degree of freedom")
}

/// The mean of `sorted`, each taken `draws` times, without the `trim` lowest and highest.
fn trimmed_mean(sorted: &[f64], draws: &[usize], trim: usize) -> f64 {
    let end = sorted.len() - trim;
    let mut seen = 0;
    let mut sum = 0.0;
    for (value, drawn) in sorted.iter().zip(draws) {
        sum += value * (seen + drawn).min(end).saturating_sub(seen.max(trim)) as f64;
        seen += drawn;
    }
    sum / (end - trim) as f64
}

/// The least of `times`, infinite if there is none.
pub(crate) fn shortest(times: &[f64]) -> f64 {
    times.iter().copied().fold(f64::INFINITY, f64::min)
}

pub(crate) fn median(values: &[f64]) -> Option<f64> {
    quantile(values, 0.5)
}

/// The value below which `share` of `values` lie, by straight lines between neighbours.
pub(crate) fn quantile(values: &[f64], share: f64) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = share * sorted.len().checked_sub(1)? as f64;
    let [below, above] = [place.floor(), place.ceil()].map(|index| sorted[index as usize]);
    Some(below + (above - below) * place.fract())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rounds with shared drift, 3% of jitter, and now and then a stall.
    fn rounds(random: &mut fastrand::Rng, count: usize, ratio: f64) -> (Vec<f64>, Vec<f64>) {
        let mut round = |_| {
            let drift = 1.0 + random.f64();
            let mut time = || {
                let stall = if random.f64() < 0.05 { 1.0 + 2.0 * random.f64() } else { 1.0 };
                drift * stall * (0.06 * (random.f64() + random.f64() + random.f64())).exp()
            };
            (ratio * time(), time())
        };
        (0..count).map(&mut round).unzip()
    }

    fn share_clear(count: usize, ratio: f64) -> f64 {
        let mut random = fastrand::Rng::with_seed(count as u64);
        let clear = (0..2000).filter(|_| {
            let (over, under) = rounds(&mut random, count, ratio);
            Ratio::paired(&over, &under).unwrap().is_clear()
        });
        clear.count() as f64 / 2000.0
    }

    #[test]
    fn equal_code_is_told_apart_about_once_in_a_hundred() {
        for count in [5, 7, 10, 20, 50] {
            let share = share_clear(count, 1.0);
            assert!(share < 0.018, "{share} with {count} rounds");
        }
    }

    #[test]
    fn five_percent_is_found_through_drift_and_stalls() {
        assert!(share_clear(50, 1.05) > 0.95);
    }

    #[test]
    fn rounds_that_cannot_be_paired_give_no_ratio() {
        assert_eq!(Ratio::paired(&[1.0, 2.0], &[1.0, 2.0, 3.0]), None);
        assert_eq!(Ratio::paired(&[1.0], &[1.0]), None);
        assert_eq!(Ratio::paired(&[1.0, 1.0], &[1.0, 0.0]), None);
        assert!((Ratio::paired(&[2.0, 8.0], &[1.0, 1.0]).unwrap().value() - 4.0).abs() < 1e-12);
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!([&[][..], &[3.0], &[9.0, 1.0, 2.0, 4.0]].map(median), [None, Some(3.0), Some(3.0)]);
    }
}
