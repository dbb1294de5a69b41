//! All that decides a new world: size, seed, and the parameters and tables of a TOML preset.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use toml::{
    Spanned,
    de::{DeTable, Deserializer, ValueDeserializer},
};

use super::{Parameter, Scenario};
use crate::{ParseError, parse_error::quoted};

/// What a world is made from. Every value in it is within its range.
///
/// The getters of parameters panic for a name that the scenario does not declare with that type.
#[derive(Clone, Debug)]
pub struct Setup {
    size: usize,
    seed: u64,
    parameters: &'static [Parameter],
    table_keys: &'static [&'static str],
    values: BTreeMap<&'static str, Value>,
    /// The last preset that was applied.
    preset: Arc<str>,
    map: Option<Arc<str>>,
}

impl Setup {
    /// The defaults of `S`, or why it cannot have `size` agents.
    pub fn new<S: Scenario>(size: usize, seed: u64) -> Result<Self, String> {
        if !(1..=S::MAX_SIZE).contains(&size) {
            return Err(format!("the size of {} must be from 1 to {}, not {size}", S::NAME, S::MAX_SIZE));
        }
        let (parameters, table_keys) = (S::PARAMETERS, S::TABLES);
        let (values, preset) = (BTreeMap::new(), "".into());
        let bare = Self { size, seed, parameters, table_keys, values, preset, map: None };
        Ok(bare.with_preset(S::PRESETS[0].1).expect("the built-in defaults are valid"))
    }

    /// The same, with the values of a preset in place of those so far, and with only its tables.
    pub fn with_preset(mut self, toml: &str) -> Result<Self, ParseError> {
        self.preset = toml.into();
        let table = DeTable::parse(toml).map_err(|error| self.toml_fault(&error))?;
        let mut entries: Vec<_> = table.into_inner().into_iter().collect();
        entries.retain(|(key, _)| !self.table_keys.contains(&key.get_ref().as_ref()));
        entries.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in entries {
            let parameter = self.parameter(key.get_ref()).map_err(|cause| self.fault(key.span(), cause))?;
            let typed = toml.get(value.span()).unwrap_or_default();
            let read = Value::deserialize(ValueDeserializer::from(value)).unwrap_or_default();
            self.put(parameter, &read, typed).map_err(|cause| self.fault(key.span(), cause))?;
        }
        Ok(self)
    }

    /// The same, with the parameter `name` at `value`, or why it cannot be.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Result<Self, String> {
        let value = value.into();
        self.put(self.parameter(name)?, &value, &value.to_string()).map(|()| self)
    }

    /// The same, with the text of a map file, for a scenario that can run on one.
    pub fn with_map(self, text: &str) -> Self {
        Self { map: Some(text.into()), ..self }
    }

    /// The text of the map file, if there is one.
    pub fn map(&self) -> Option<&str> {
        self.map.as_deref()
    }

    /// The number of agents.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The seed of every random number.
    pub const fn seed(&self) -> u64 {
        self.seed
    }

    /// Every parameter with its value, by name.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.values.iter().map(|(&name, value)| (name, value))
    }

    /// The value of a [`Domain::Integer`](super::Domain::Integer).
    pub fn integer(&self, name: &str) -> u64 {
        self.value(name, Value::as_u64)
    }

    /// The value of a [`Domain::Number`](super::Domain::Number).
    pub fn number(&self, name: &str) -> f64 {
        self.value(name, Value::as_f64)
    }

    /// The value of a [`Domain::Choice`](super::Domain::Choice).
    pub fn choice(&self, name: &str) -> &str {
        self.value(name, Value::as_str)
    }

    /// The value of a [`Domain::Flag`](super::Domain::Flag).
    pub fn flag(&self, name: &str) -> bool {
        self.value(name, Value::as_bool)
    }

    /// The preset's [tables](Scenario::TABLES), as the fields of a `T`. Any of them may be absent.
    /// A field that is a [`toml::Spanned`] can be blamed with [`Self::fault`].
    pub fn tables<T: DeserializeOwned>(&self) -> Result<T, ParseError> {
        let mut table: Spanned<DeTable> = DeTable::parse(&self.preset).map_err(|e| self.toml_fault(&e))?;
        for parameter in self.parameters {
            table.get_mut().remove(parameter.name);
        }
        T::deserialize(Deserializer::from(table)).map_err(|error| self.toml_fault(&error))
    }

    /// A fault in these bytes of the preset.
    pub fn fault(&self, span: Range<usize>, cause: impl ToString) -> ParseError {
        let breaks = self.preset.bytes().take(span.start).filter(|&byte| byte == b'\n');
        ParseError::new(breaks.count() + 1, cause)
    }

    fn toml_fault(&self, error: &toml::de::Error) -> ParseError {
        self.fault(error.span().unwrap_or_default(), error.message().trim())
    }

    fn parameter(&self, name: &str) -> Result<&'static Parameter, String> {
        self.parameters.iter().find(|parameter| parameter.name == name).ok_or_else(|| {
            let keys = self.parameters.iter().map(|known| known.name).chain(self.table_keys.iter().copied());
            let likeness = |key: &&str| strsim::jaro_winkler(&name.to_lowercase(), key);
            let nearest = keys.clone().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
            let keys = keys.collect::<Vec<_>>().join(", ");
            format!("there is no key {}; did you mean `{nearest}`? The keys are {keys}", quoted(name))
        })
    }

    /// `typed` is the value as the user wrote it.
    fn put(&mut self, parameter: &'static Parameter, value: &Value, typed: &str) -> Result<(), String> {
        let Parameter { name, domain, .. } = parameter;
        let refuse = || {
            let shown = typed.chars().take(40).map(|c| if c.is_control() { ' ' } else { c });
            format!("{name} must be {domain}, not {}", shown.collect::<String>())
        };
        self.values.insert(name, domain.admit(value).ok_or_else(refuse)?);
        Ok(())
    }

    fn value<'a, T>(&'a self, name: &str, read: impl Fn(&'a Value) -> Option<T>) -> T {
        self.values.get(name).and_then(read).unwrap_or_else(|| panic!("no parameter {name} of this type"))
    }
}
