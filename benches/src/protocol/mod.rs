//! The contestant protocol, by which one program times passes in another. docs/protocol.md defines
//! it. Released builds speak it for good, so nothing here may change its meaning.

mod client;
mod server;

use std::{collections::BTreeMap, fmt::Display, str::FromStr};

pub(crate) use self::{client::Contestant, server::serve};
use crate::Source;

const VERSION: u32 = 1;

/// The values that `set` lines have given, by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts(BTreeMap<String, String>);

impl Facts {
    pub(crate) fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.insert(name.to_owned(), value.to_string());
        self
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// A value that may be absent, but not malformed.
    fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        self.text(name).map(|text| text.parse().map_err(|_| format!("{name} cannot be {text:?}"))).transpose()
    }

    pub(crate) fn required<T: FromStr>(&self, name: &str) -> Result<T, String> {
        self.optional(name)?.ok_or_else(|| format!("{name} was not set"))
    }

    /// The rest of each name that begins with `prefix`, and its value.
    pub(crate) fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, value.as_str())))
    }

    /// Takes in `line` if it is a `set` or blank. Otherwise gives its word and the text after that.
    fn absorb<'a>(&mut self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let split = |text: &'a str| text.split_once(' ').unwrap_or((text, ""));
        match split(line.trim_end_matches(['\r', '\n'])) {
            ("set", rest) => {
                let (name, value) = split(rest);
                self.0.insert(name.to_owned(), value.to_owned());
                None
            }
            _ if line.trim().is_empty() => None,
            closing => Some(closing),
        }
    }

    /// The `set` lines, then `closing`. A line break within a value becomes a space.
    fn message(&self, closing: &str) -> String {
        let lines =
            self.0.iter().map(|(name, value)| format!("set {name} {value}")).chain([closing.to_owned()]);
        lines.map(|line| line.replace(['\r', '\n'], " ") + "\n").collect()
    }
}

impl Source {
    /// The name of the fact that carries this kind of file.
    pub(crate) fn fact(self) -> String {
        format!("file.{}", self.option().trim_start_matches('-'))
    }
}
