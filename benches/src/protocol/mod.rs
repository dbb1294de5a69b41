//! The contestant protocol, by which one program times passes in another. docs/protocol.md defines
//! it. Released builds speak it for good, so nothing here may change its meaning.

mod client;
mod guest;
mod server;

use std::{collections::BTreeMap, fmt::Display, str::FromStr, time::Duration};

use swarmbench_reports::units;

pub(crate) use self::{
    client::{Contestant, kill_descendants},
    guest::{Guest, Invitation},
    server::serve,
};
use crate::{Description, Request, Source};

const VERSION: u32 = 1;

/// The wait for any reply, given what this build needed to verify the whole group.
pub(crate) fn patience(verifying: Duration) -> Duration {
    Duration::from_secs(60) + 20 * verifying
}

/// The values that `set` lines have given, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Facts(BTreeMap<String, String>);

impl Facts {
    pub(crate) fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.insert(name.to_owned(), value.to_string());
        self
    }

    /// With the parameters of `request`, each as a `default.` or as a `param.`.
    pub(crate) fn with_params(self, description: &Description, request: &Request) -> Self {
        request.params.iter().fold(self, |facts, (name, value)| {
            let is_default =
                description.params.iter().any(|param| param.name == name && param.default == *value);
            facts.with(
                &format!("{}.{name}", if is_default { "default" } else { "param" }),
                units::value(value),
            )
        })
    }

    /// The `pass_ns` of a reply to `time`.
    pub(crate) fn pass_ns(&self) -> Result<f64, &'static str> {
        let time = self.required::<f64>("pass_ns").ok().filter(|ns| ns.is_normal() && *ns > 0.0);
        time.ok_or("it gave no pass_ns above zero")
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
