//! A workload's parameters: those of a scenario, with a default and a reader of typed text.

use std::ops::RangeInclusive;

use serde_json::Value;
use swarmbench_scenarios::scenario::{Domain, Parameter, json_number};

use super::{Error, Source, numbers};

/// Something that `--set` changes, and that changes the input or the answer.
#[derive(Clone, Debug)]
pub struct Param {
    pub(crate) parameter: Parameter,
    pub(crate) default: Value,
    pub(crate) replaced_by: Vec<Source>,
    /// Arrays of which any one in the folder of `--input` leaves the parameter without effect.
    pub(crate) replaced_by_arrays: &'static [&'static str],
}

impl Param {
    pub(crate) fn new(parameter: Parameter, default: Value) -> Self {
        Self { parameter, default, replaced_by: Vec::new(), replaced_by_arrays: &[] }
    }

    /// A whole number.
    pub fn integer(
        name: &'static str,
        default: u64,
        range: RangeInclusive<u64>,
        about: &'static str,
    ) -> Self {
        Self::new(Parameter::new(name, Domain::Integer(range), about), default.into())
    }

    /// A finite number.
    pub fn number(name: &'static str, default: f64, range: RangeInclusive<f64>, about: &'static str) -> Self {
        Self::new(Parameter::new(name, Domain::Number(range), about), json_number(default))
    }

    /// One of some words, of which the first is the default.
    pub fn choice(name: &'static str, words: &'static [&'static str], about: &'static str) -> Self {
        Self::new(Parameter::new(name, Domain::Choice(words), about), words[0].into())
    }

    /// Says that the parameter steers a generator, and so does not apply when `source` is given.
    pub fn replaced_by(mut self, source: Source) -> Self {
        self.replaced_by.push(source);
        self
    }

    pub(crate) fn replaced_by_arrays(self, replaced_by_arrays: &'static [&'static str]) -> Self {
        Self { replaced_by_arrays, ..self }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.parameter.name
    }

    /// The value that a user means by `text`.
    pub(crate) fn parse(&self, text: &str) -> Result<Value, Error> {
        let Parameter { name, domain, .. } = &self.parameter;
        let text = text.trim();
        let typed = match domain {
            Domain::Integer(_) => {
                numbers::refuse_thousands_point(text)
                    .map_err(|cause| Error::new(format!("{name}: {cause}")))?;
                numbers::count(text).ok().map(Value::from)
            }
            Domain::Number(_) => text.parse().ok().map(json_number),
            Domain::Flag => text.to_ascii_lowercase().parse::<bool>().ok().map(Value::from),
            _ => Some(Value::from(text)),
        };
        typed.and_then(|value| domain.admit(&value)).ok_or_else(|| match domain {
            Domain::Choice(words) => Error::unknown(name, text, words.iter().copied()),
            _ => Error::new(format!("{name} must be {domain}, not {text:?}")),
        })
    }
}
