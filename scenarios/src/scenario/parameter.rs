//! A scenario's parameters, and the values that they take.

use std::{fmt, ops::RangeInclusive};

use serde_json::Value;

/// Something that changes a scenario's answer. Its default stands in the first preset.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in presets and on the command line.
    pub name: &'static str,
    /// What it means, in a few words.
    pub about: &'static str,
    /// The values that it may take.
    pub domain: Domain,
}

/// The values that a [`Parameter`] may take. It displays as a phrase that says so.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Domain {
    /// Whole numbers.
    Integer(RangeInclusive<u64>),
    /// Finite numbers.
    Number(RangeInclusive<f64>),
    /// Some words.
    Choice(&'static [&'static str]),
    /// `true` and `false`.
    Flag,
}

impl Parameter {
    /// A parameter that takes the values of `domain`.
    pub const fn new(name: &'static str, domain: Domain, about: &'static str) -> Self {
        Self { name, about, domain }
    }
}

impl Domain {
    /// `value` in its one spelling, if it is allowed: whole numbers as integers, words as declared.
    pub(super) fn admit(&self, value: &Value) -> Option<Value> {
        const EXACT_BELOW: f64 = (1_u64 << 53) as f64;
        let whole = value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < EXACT_BELOW).map(|n| n as i64);
        let number = whole.map_or_else(|| value.clone(), Value::from);
        match self {
            Self::Integer(range) => range.contains(&number.as_u64()?).then_some(number),
            Self::Number(range) => range.contains(&number.as_f64()?).then_some(number),
            Self::Choice(words) => {
                let text = value.as_str()?;
                words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|&word| word.into())
            }
            Self::Flag => value.as_bool().map(Value::from),
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(range) => write!(f, "a whole number from {} to {}", range.start(), range.end()),
            Self::Number(range) => write!(f, "a number from {} to {}", range.start(), range.end()),
            Self::Choice(words) => write!(f, "one of \"{}\"", words.join("\", \"")),
            Self::Flag => f.write_str("true or false"),
        }
    }
}
