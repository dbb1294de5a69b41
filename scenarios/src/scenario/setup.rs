//! All that decides a new world: size, seed, and the parameters and tables of a TOML preset.

use std::{cmp::max_by_key, ops::Range, sync::Arc};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use toml::{
    Spanned,
    de::{DeTable, Deserializer, ValueDeserializer},
};

use super::{Parameter, Scenario, Values, spelling};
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
    values: Values,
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
        let bare = Self {
            size,
            seed,
            parameters: S::PARAMETERS,
            table_keys: S::TABLES,
            values: Values::default(),
            preset: "".into(),
            map: None,
        };
        Ok(bare.with_preset(S::PRESETS[0].1).expect("the built-in defaults are valid"))
    }

    /// This setup, with the values of a preset in place of those so far, and with only its tables.
    pub fn with_preset(mut self, toml: &str) -> Result<Self, ParseError> {
        self.preset = toml.into();
        let table = DeTable::parse(toml).map_err(|error| self.toml_fault(&error))?;
        let mut entries: Vec<_> = table.into_inner().into_iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut seen = Vec::new();
        for (key, value) in entries {
            let table_key = self.table_key(key.get_ref());
            let name = table_key.map_or_else(|| self.parameter(key.get_ref()).map(|known| known.name), Ok);
            let name = name.map_err(|cause| self.fault(key.span(), cause))?;
            if seen.contains(&name) {
                return Err(self.fault(key.span(), format!("{name} is given twice, spelled in two ways")));
            }
            seen.push(name);
            if table_key.is_some() {
                continue;
            }
            let parameter = self.parameter(key.get_ref()).map_err(|cause| self.fault(key.span(), cause))?;
            let typed = toml.get(value.span()).unwrap_or_default();
            let read = Value::deserialize(ValueDeserializer::from(value)).unwrap_or_default();
            self.put(parameter, &read, typed).map_err(|cause| self.fault(key.span(), cause))?;
        }
        Ok(self)
    }

    /// This setup, with the parameter `name` at `value`, or why it cannot be.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Result<Self, String> {
        let value = value.into();
        self.put(self.parameter(name)?, &value, &value.to_string()).map(|()| self)
    }

    /// This setup, with the text of a map file, for a scenario that can run on one.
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
    pub const fn values(&self) -> &Values {
        &self.values
    }

    /// The value of a [`Domain::Integer`](super::Domain::Integer).
    pub fn integer(&self, name: &str) -> u64 {
        self.values.integer(name)
    }

    /// The value of a [`Domain::Number`](super::Domain::Number).
    pub fn number(&self, name: &str) -> f64 {
        self.values.number(name)
    }

    /// The value of a [`Domain::Choice`](super::Domain::Choice).
    pub fn choice(&self, name: &str) -> &str {
        self.values.choice(name)
    }

    /// The value of a [`Domain::Flag`](super::Domain::Flag).
    pub fn flag(&self, name: &str) -> bool {
        self.values.flag(name)
    }

    /// The preset's [tables](Scenario::TABLES), as the fields of a `T`. Any of them may be absent.
    /// A field that is a [`toml::Spanned`] can be blamed with [`Self::fault`].
    pub fn tables<T: DeserializeOwned>(&self) -> Result<T, ParseError> {
        let whole: Spanned<DeTable> = DeTable::parse(&self.preset).map_err(|e| self.toml_fault(&e))?;
        let mut tables = Spanned::new(whole.span(), DeTable::new());
        for (key, value) in whole.into_inner() {
            if let Some(name) = self.table_key(key.get_ref()) {
                tables.get_mut().insert(Spanned::new(key.span(), name.into()), value);
            }
        }
        // A scenario's own fields may be spelled in any way, so the keys are first tried as they stand.
        let read = T::deserialize(Deserializer::from(tables.clone())).or_else(|as_typed| {
            tables.get_mut().iter_mut().for_each(|(_, value)| spelling::respell_rows(value.get_mut(), false));
            let start = |error: &toml::de::Error| error.span().map(|span| span.start);
            T::deserialize(Deserializer::from(tables))
                .map_err(|respelled| max_by_key(as_typed, respelled, start))
        });
        read.map_err(|error| self.toml_fault(&error))
    }

    /// A fault in these bytes of the preset.
    pub fn fault(&self, span: Range<usize>, cause: impl ToString) -> ParseError {
        let breaks = self.preset.bytes().take(span.start).filter(|&byte| byte == b'\n');
        ParseError::new(breaks.count() + 1, cause)
    }

    fn toml_fault(&self, error: &toml::de::Error) -> ParseError {
        self.fault(error.span().unwrap_or_default(), error.message().trim())
    }

    fn table_key(&self, name: &str) -> Option<&'static str> {
        self.table_keys.iter().copied().find(|known| spelling::is_key(known, name))
    }

    fn parameter(&self, name: &str) -> Result<&'static Parameter, String> {
        self.parameters.iter().find(|parameter| spelling::is_key(parameter.name, name)).ok_or_else(|| {
            let keys = self.parameters.iter().map(|known| known.name).chain(self.table_keys.iter().copied());
            let near = spelling::near_name(name, keys.clone());
            let hint = near.map_or_else(|| ".".to_owned(), |near| format!("; did you mean `{near}`?"));
            let keys = keys.collect::<Vec<_>>().join(", ");
            format!("there is no key {}{hint} The keys are {keys}", quoted(name))
        })
    }

    /// Stores a value that its parameter allows. `typed` is the value as the user wrote it.
    fn put(&mut self, parameter: &'static Parameter, value: &Value, typed: &str) -> Result<(), String> {
        let Parameter { name, domain, .. } = parameter;
        let refuse = || {
            let shown = typed.chars().take(40).map(|c| if c.is_control() { ' ' } else { c });
            format!("{name} must be {domain}, not {}", shown.collect::<String>())
        };
        self.values.set(name, domain.admit(value).ok_or_else(refuse)?);
        Ok(())
    }
}
