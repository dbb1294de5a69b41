//! The lines of a message: any number of `set NAME VALUE`, then one that closes it.

use std::{collections::BTreeMap, fmt::Display, str::FromStr};

/// The values that `set` lines have given, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Facts(BTreeMap<String, String>);

/// The line that closes a message.
pub(crate) struct Closing<'a> {
    /// A request's verb, or a reply's `ok`, `declined` or `failed`.
    pub(crate) word: &'a str,
    pub(crate) reason: &'a str,
}

impl Facts {
    pub(crate) fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.insert(name.to_owned(), value.to_string());
        self
    }

    /// With the fact `name` if it has a value.
    pub(crate) fn with_optional(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |facts, value| facts.with(name, value))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// A value that may be absent, but not malformed.
    pub(crate) fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        self.text(name).map(|text| text.parse().map_err(|_| format!("{name} cannot be {text:?}"))).transpose()
    }

    pub(crate) fn required<T: FromStr>(&self, name: &str) -> Result<T, String> {
        self.optional(name)?.ok_or_else(|| format!("{name} was not set"))
    }

    /// The rest of each name that begins with `prefix`, and its value.
    pub(crate) fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, value.as_str())))
    }

    /// Takes in `line` if it is a `set` or blank. Any other line closes the message.
    pub(crate) fn absorb<'a>(&mut self, line: &'a str) -> Option<Closing<'a>> {
        let split = |text: &'a str| text.split_once(' ').unwrap_or((text, ""));
        match split(line.trim_end_matches(['\r', '\n'])) {
            ("set", rest) => {
                let (name, value) = split(rest);
                self.0.insert(name.to_owned(), value.to_owned());
                None
            }
            _ if line.trim().is_empty() => None,
            (word, reason) => Some(Closing { word, reason }),
        }
    }

    /// The `set` lines, then `closing`. A line break within a value becomes a space.
    pub(crate) fn message(&self, closing: &str) -> String {
        let lines =
            self.0.iter().map(|(name, value)| format!("set {name} {value}")).chain([closing.to_owned()]);
        lines.map(|line| line.replace(['\r', '\n'], " ") + "\n").collect()
    }
}
