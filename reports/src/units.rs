//! Numbers as people read them.

use serde_json::Value;

use crate::Ratio;

/// A time to three digits, in the unit that suits it: `1.25 ms`.
pub fn time(ns: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units.into_iter().find(|(scale, _)| ns >= scale * 0.9995).unwrap_or((1.0, "ns"));
    format!("{} {unit}", digits(ns / scale))
}

/// An amount of memory in decimal units: `1.5 MB`.
pub fn bytes(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}

/// A whole number with its thousands set apart: `1,250,000`.
pub fn count(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

/// Three significant digits, or all of the whole part.
pub(crate) fn digits(number: f64) -> String {
    if number >= 999.5 {
        return count(number.round() as u64);
    }
    // The factor keeps 9.996 from showing as 10.00.
    let magnitude = if number == 0.0 { 2.0 } else { (number.abs() * 1.0005).log10().floor() };
    format!("{number:.*}", (2.0 - magnitude).clamp(0.0, 9.0) as usize)
}

pub(crate) fn times(ratio: f64) -> String {
    format!("{}×", digits(ratio))
}

pub(crate) fn interval(ratio: &Ratio) -> String {
    let (low, high) = ratio.interval();
    format!("[{}, {}]", digits(low), digits(high))
}

/// A ratio with its interval, or the words for one that could be 1.
pub(crate) fn speed_up(ratio: &Ratio) -> String {
    let lead = if ratio.is_clear() { times(ratio.value()) } else { "no clear difference".into() };
    format!("{lead} {}", interval(ratio))
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// A ratio of new to old time as a change: `+5.2%`.
pub(crate) fn change(ratio: f64) -> String {
    format!("{:+.1}%", (ratio - 1.0) * 100.0)
}

pub(crate) fn threads(count: usize) -> String {
    format!("{count} thread{}", if count == 1 { "" } else { "s" })
}

/// A parameter as it is typed.
pub fn value(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A metric, rounded for reading.
pub fn metric(metric: &Value) -> String {
    metric.as_u64().map(count).or_else(|| metric.as_f64().map(digits)).unwrap_or_else(|| value(metric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_unit() {
        let shown = [0.0, 0.0123, 9.996, 999.4, 999.6, 1.25e6, 4e12].map(time);
        assert_eq!(shown, ["0 ns", "0.0123 ns", "10.0 ns", "999 ns", "1.00 µs", "1.25 ms", "4,000 s"]);
        assert_eq!([0, 1000, 1_002_030].map(count), ["0", "1,000", "1,002,030"]);
    }
}
