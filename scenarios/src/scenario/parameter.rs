//! The parameters of scenarios and kernels alike, and the values that they take.

use std::{collections::BTreeMap, fmt, ops::RangeInclusive};

use serde::Serialize;
use serde_json::Value;

/// Something that changes an input or its answer. A scenario's has its default in the first preset.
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
    pub fn admit(&self, value: &Value) -> Option<Value> {
        let number = value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.clone(), json_number);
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
            Self::Number(range) => {
                write!(f, "a number from {} to {}", json_number(*range.start()), json_number(*range.end()))
            }
            Self::Choice(words) => write!(f, "one of \"{}\"", words.join("\", \"")),
            Self::Flag => f.write_str("true or false"),
        }
    }
}

/// `number` as presets and run files hold it: an integer if it is whole.
pub fn json_number(number: f64) -> Value {
    const EXACT_BELOW: f64 = (1_u64 << 53) as f64;
    if number.fract() == 0.0 && number.abs() < EXACT_BELOW { (number as i64).into() } else { number.into() }
}

/// The values of some parameters, by name. The getters panic for a name that has no value of their type.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Values(BTreeMap<&'static str, Value>);

impl Values {
    /// Gives the parameter `name` a `value` that its domain has [admitted](Domain::admit).
    pub fn set(&mut self, name: &'static str, value: Value) {
        self.0.insert(name, value);
    }

    /// Leaves the parameter `name` without a value.
    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Every parameter with its value, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.0.iter().map(|(&name, value)| (name, value))
    }

    /// The value of a [`Domain::Integer`].
    pub fn integer(&self, name: &str) -> u64 {
        self.typed(name, Value::as_u64)
    }

    /// The value of a [`Domain::Number`].
    pub fn number(&self, name: &str) -> f64 {
        self.typed(name, Value::as_f64)
    }

    /// The value of a [`Domain::Choice`].
    pub fn choice(&self, name: &str) -> &str {
        self.typed(name, Value::as_str)
    }

    /// The value of a [`Domain::Flag`].
    pub fn flag(&self, name: &str) -> bool {
        self.typed(name, Value::as_bool)
    }

    fn typed<'a, T>(&'a self, name: &str, read: impl Fn(&'a Value) -> Option<T>) -> T {
        self.0.get(name).and_then(read).unwrap_or_else(|| panic!("no parameter {name} of this type"))
    }
}

impl FromIterator<(&'static str, Value)> for Values {
    fn from_iter<I: IntoIterator<Item = (&'static str, Value)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}
