//! Numbers as people type them. What could mean two things is refused, with the way to write each.

use std::time::Duration;

const MAX_THREADS: u64 = 1024;

/// A whole number in decimal: `1M`, `250k`, `1.5M`, `1e6` or `1_000_000`.
pub(crate) fn count(text: &str) -> Result<u64, String> {
    refuse_thousands_point(text)?;
    let digits = text.trim().replace('_', "").to_ascii_lowercase();
    let scaled = || {
        // As an exponent, the suffix keeps 4.1M exact, where a product would not.
        let number: f64 =
            digits.replace('k', "e3").replace('m', "e6").replace(['g', 'b'], "e9").parse().ok()?;
        (number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&number)).then_some(number as u64)
    };
    let number = digits.parse().ok().or_else(scaled);
    number.ok_or_else(|| "expected a whole number such as 500, 250k, 1M or 1e6".into())
}

/// Refuses a count such as `250.000`, which is 250 in some countries and 250 thousand in others.
pub(crate) fn refuse_thousands_point(text: &str) -> Result<(), String> {
    let text = text.trim();
    match text.rsplit_once('.') {
        Some((_, last)) if last.len() == 3 && text.chars().all(|c| c == '.' || c.is_ascii_digit()) => {
            let joined = text.replace('.', "");
            Err(format!(
                "the point in {text} may separate thousands: write {joined} for that, and no point otherwise"
            ))
        }
        _ => Ok(()),
    }
}

/// The items of a list with commas. One such as `000` or `050` is taken for a part of one number.
pub(crate) fn list(text: &str) -> Result<Vec<&str>, String> {
    let items: Vec<&str> = text.split(',').collect();
    let is_padded = |item: &&str| matches!(item.trim().as_bytes(), [b'0', b'0'..=b'9', ..]);
    if items.len() > 1 && items.iter().any(is_padded) {
        let joined = text.replace([',', ' '], "");
        return Err(format!(
            "a comma separates the items of a list, so {text} is not one number: write {joined} for \
             thousands, a point for a fraction, and a list without leading zeros"
        ));
    }
    Ok(items)
}

/// A list of sizes.
pub(crate) fn sizes(text: &str) -> Result<Vec<usize>, String> {
    let size = |item| usize::try_from(count(item)?).map_err(|error| error.to_string());
    list(text)?.into_iter().map(size).collect()
}

/// A list of thread counts.
pub(crate) fn thread_counts(text: &str) -> Result<Vec<usize>, String> {
    let threads = |item| {
        refuse_thousands_point(item)?;
        let threads = count(item).ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
        threads.map(|threads| threads as usize).ok_or(format!("expected a number from 1 to {MAX_THREADS}"))
    };
    list(text)?.into_iter().map(threads).collect()
}

/// A time with its unit, in any letter case: `1s`, `.5s`, `16.6ms`, `250µs`, `2min`.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
        return Err("a capital M could be months, minutes or milliseconds: write 1min or 1ms".to_owned());
    }
    // The micro sign and the Greek mu look alike, and keyboards give either.
    let plain = text.to_lowercase().replace(['\u{b5}', '\u{3bc}'], "u");
    let leading_zero = if plain.starts_with('.') { "0" } else { "" };
    humantime::parse_duration(&format!("{leading_zero}{plain}"))
        .map_err(|error| format!("{error}; expected a time such as 1s or 200ms"))
}

/// The time that a pass may take. A trial of `capacity` is 300 passes, so at a minute each takes five hours.
pub(crate) fn budget(text: &str) -> Result<Duration, String> {
    let time = Some(duration(text)?).filter(|time| !time.is_zero() && *time <= Duration::from_secs(60));
    time.ok_or_else(|| "expected a time above 0 and up to a minute".to_owned())
}

/// A number of bytes with its unit: `8GB`, `512MiB`.
pub(crate) fn bytes(text: &str) -> Result<u64, String> {
    refuse_thousands_point(text)?;
    let size: Result<bytesize::ByteSize, String> = text.trim().parse();
    size.map(|size| size.as_u64()).map_err(|_| "expected a size such as 500MB or 1.5GB".to_owned())
}

/// A percentage as a share. The sign is needed, since 0.05 could mean either.
pub(crate) fn percent(text: &str) -> Result<f64, String> {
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
        for text in ["4100000", "4.1M", "4.1m", "4.100M", "4100k", "41e5", "4_100_000", " 0.0041G "] {
            assert_eq!(count(text), Ok(4_100_000), "{text}");
        }
        assert_eq!(count("18446744073709551615"), Ok(u64::MAX));
        for text in ["", "k", "-1", "1.5", "1e30", "nan", "inf", "1kk", "1MB", "1Mi"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn separators_of_thousands_are_refused_with_the_way_to_write_them() {
        for (text, advice) in [
            ("10,000", "write 10000"),
            ("1,050", "write 1050"),
            ("1, 000, 000", "write 1000000"),
            ("250.000", "write 250000"),
            ("1.000.000", "write 1000000"),
            ("5,1.500", "write 1500"),
        ] {
            assert!(sizes(text).unwrap_err().contains(advice), "{text}");
        }
        assert_eq!(sizes("20,128,0"), Ok(vec![20, 128, 0]));
        assert_eq!(list("1,0.01"), Ok(vec!["1", "0.01"]));
    }

    #[test]
    fn times_take_any_case_and_either_mu_but_no_capital_m() {
        for text in [".5s", "0.5S", "500MS", "500ms", "500000\u{b5}s", "500000\u{3bc}s", "500000us"] {
            assert_eq!(duration(text), Ok(Duration::from_millis(500)), "{text}");
        }
        for text in ["1m", "1min", "1MIN", "1Min"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(60)), "{text}");
        }
        for text in ["1M", "1 M", "1M30s"] {
            assert!(duration(text).unwrap_err().contains("write 1min or 1ms"), "{text}");
        }
    }
}
