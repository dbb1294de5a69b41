//! A workload's parameters, and the values that they take.

use std::ops::RangeInclusive;

use serde_json::Value;
use swarmbench_scenarios::scenario::{self, Parameter, Setup};

use crate::{Error, Source, cli::numbers};

/// Something that `--set` changes, and that changes the input or the answer.
#[derive(Clone, Debug)]
pub struct Param {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) default: Value,
    pub(crate) replaced_by: Option<Source>,
    /// Arrays of which any one in the folder of `--input` leaves the parameter without effect.
    pub(crate) replaced_by_arrays: &'static [&'static str],
    domain: Domain,
}

#[derive(Clone, Debug)]
enum Domain {
    Integer(RangeInclusive<u64>),
    Number(RangeInclusive<f64>),
    Choice(&'static [&'static str]),
    Flag,
}

impl Param {
    fn new(name: &'static str, about: &'static str, default: Value, domain: Domain) -> Self {
        Self { name, about, default, replaced_by: None, replaced_by_arrays: &[], domain }
    }

    /// A whole number.
    pub fn integer(
        name: &'static str,
        default: u64,
        range: RangeInclusive<u64>,
        about: &'static str,
    ) -> Self {
        Self::new(name, about, default.into(), Domain::Integer(range))
    }

    /// A finite number.
    pub fn number(name: &'static str, default: f64, range: RangeInclusive<f64>, about: &'static str) -> Self {
        Self::new(name, about, json_number(default), Domain::Number(range))
    }

    /// One of some words, of which the first is the default.
    pub fn choice(name: &'static str, words: &'static [&'static str], about: &'static str) -> Self {
        Self::new(name, about, words[0].into(), Domain::Choice(words))
    }

    /// A scenario's parameter, with its value among the `defaults`.
    pub(crate) fn of_scenario(parameter: &Parameter, defaults: &Setup) -> Self {
        let (name, about) = (parameter.name, parameter.about);
        let default = defaults.values().find(|value| value.0 == name).expect("the first preset is complete");
        let domain = match parameter.domain.clone() {
            scenario::Domain::Integer(range) => Domain::Integer(range),
            scenario::Domain::Number(range) => Domain::Number(range),
            scenario::Domain::Choice(words) => Domain::Choice(words),
            scenario::Domain::Flag => Domain::Flag,
            other => unreachable!("--set cannot read {other}"),
        };
        Self::new(name, about, default.1.clone(), domain)
    }

    /// Says that the parameter steers a generator, and so does not apply when `source` is given.
    pub fn replaced_by(self, source: Source) -> Self {
        Self { replaced_by: Some(source), ..self }
    }

    pub(crate) fn replaced_by_arrays(self, replaced_by_arrays: &'static [&'static str]) -> Self {
        Self { replaced_by_arrays, ..self }
    }

    /// The values allowed, in words.
    pub(crate) fn allowed(&self) -> String {
        match &self.domain {
            Domain::Integer(range) => format!("a whole number from {} to {}", range.start(), range.end()),
            Domain::Number(range) => {
                format!("a number from {} to {}", json_number(*range.start()), json_number(*range.end()))
            }
            Domain::Choice(words) => words.join(", "),
            Domain::Flag => "true or false".to_owned(),
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value, Error> {
        let text = text.trim();
        let value = match &self.domain {
            Domain::Integer(range) => {
                numbers::count(text).ok().filter(|n| range.contains(n)).map(Value::from)
            }
            Domain::Number(range) => text.parse().ok().filter(|n| range.contains(n)).map(json_number),
            Domain::Choice(words) => {
                let word = words.iter().find(|word| word.eq_ignore_ascii_case(text));
                let unknown = || Error::unknown(self.name, text, words.iter().copied());
                Some((*word.ok_or_else(unknown)?).into())
            }
            Domain::Flag => text.to_ascii_lowercase().parse::<bool>().ok().map(Value::from),
        };
        value.ok_or_else(|| Error::new(format!("{} must be {}, not {text:?}", self.name, self.allowed())))
    }
}

/// `number` as run files hold it: an integer if it is whole.
pub(crate) fn json_number(number: f64) -> Value {
    const EXACT_BELOW: f64 = (1_u64 << 53) as f64;
    if number.fract() == 0.0 && number.abs() < EXACT_BELOW { (number as i64).into() } else { number.into() }
}
