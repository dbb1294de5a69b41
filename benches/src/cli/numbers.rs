//! Numbers as people type them.

use std::time::Duration;

const MAX_THREADS: u64 = 1024;

/// A whole number in decimal: `1M`, `250k`, `1.5M`, `1e6` or `1_000_000`.
pub(crate) fn count(text: &str) -> Result<u64, String> {
    let digits = text.trim().replace('_', "").to_ascii_lowercase();
    let scaled = || {
        // As an exponent, the suffix keeps 4.1M exact, where a product would not.
        let number: f64 =
            digits.replace('k', "e3").replace('m', "e6").replace(['g', 'b'], "e9").parse().ok()?;
        (number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&number)).then_some(number as u64)
    };
    digits
        .parse()
        .ok()
        .or_else(scaled)
        .ok_or_else(|| "expected a whole number such as 500, 250k, 1M or 1e6".into())
}

pub(super) fn size(text: &str) -> Result<usize, String> {
    usize::try_from(count(text)?).map_err(|error| error.to_string())
}

pub(super) fn threads(text: &str) -> Result<usize, String> {
    let threads = count(text).ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads
        .map(|threads| threads as usize)
        .ok_or_else(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

/// A time with its unit: `1s`, `0.5s`, `16.6ms`, `2min`.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text.trim())
        .map_err(|error| format!("{error}; expected a time such as 1s or 200ms"))
}

/// A percentage as a share. The sign is needed, since 0.05 could mean either.
pub(super) fn percent(text: &str) -> Result<f64, String> {
    let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let number = number.or_else(|| text.trim().parse().ok().filter(|&zero| zero == 0.0));
    let share = number.filter(|number| number.is_finite() && *number >= 0.0).map(|number| number / 100.0);
    share.ok_or_else(|| "expected a percentage from 0 up with its sign, such as 5%".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_decimal_and_whole() {
        for text in ["4100000", "4.1M", "4.1m", "4100k", "41e5", "4_100_000", " 0.0041G "] {
            assert_eq!(count(text), Ok(4_100_000), "{text}");
        }
        assert_eq!(count("18446744073709551615"), Ok(u64::MAX));
        for text in ["", "k", "-1", "1.5", "1e30", "nan", "inf", "1kk", "1MB", "1Mi"] {
            assert!(count(text).is_err(), "{text}");
        }
    }
}
