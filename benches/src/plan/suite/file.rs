//! Reads a suite's TOML. Each key goes through the parser of the option that has its name.

use std::{ops::Range, path::Path};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{contract::Error, plan::Options};

/// The only format so far, and that of a file which names none.
const FORMAT: &str = "1";

/// Options that take `NAME=VALUE`, and are tables here.
const TABLES: [&str; 2] = ["set", "contestant"];

/// Options that take a list.
const LISTS: [&str; 6] = ["variant", "size", "threads", "set", "walls", "columns"];

/// The top of the file, or one `[[run]]`. Each thing comes with its line.
#[derive(Default)]
pub(super) struct Section {
    pub(super) line: usize,
    pub(super) workloads: Option<(usize, Vec<String>)>,
    /// One for each key.
    pub(super) options: Vec<(usize, Options)>,
}

impl Section {
    /// All its keys together.
    pub(super) fn merged(&self) -> Options {
        self.options.iter().fold(Options::default(), |all, (_, own)| own.clone().over(all))
    }
}

struct Reader<'a> {
    file: &'a Path,
    /// Where each line break is.
    breaks: Vec<usize>,
}

/// The top section, and the runs.
pub(super) fn parse(file: &Path, text: &str) -> Result<(Section, Vec<Section>), Error> {
    let reader = Reader { file, breaks: text.match_indices('\n').map(|(at, _)| at).collect() };

    let table = DeTable::parse(text)
        .map_err(|error| reader.fault(error.span().unwrap_or_default(), error.message().trim()))?;
    let mut entries = reader.entries(table.get_ref())?;
    let mut take = |name: &str| {
        entries.extract_if(.., |entry| entry.key.get_ref() == name).next().map(|entry| entry.value)
    };
    if let Some(format) = take("format").filter(|format| text.get(format.span()) != Some(FORMAT)) {
        return Err(reader.fault(format.span(), format!("this swarmbench reads suites of format {FORMAT}")));
    }
    let not_runs = |value: &Spanned<DeValue>| {
        reader.fault(value.span(), "each run must be a table that begins with [[run]]")
    };
    let run = |run: &Spanned<DeValue>| {
        reader.section(
            run.span(),
            &reader.entries(run.get_ref().as_table().ok_or_else(|| not_runs(run))?)?,
            &[],
        )
    };
    let runs = take("run").map(|runs| runs.get_ref().as_array().ok_or_else(|| not_runs(runs))).transpose()?;
    let top = reader.section(0..0, &entries, &["run", "format"])?;
    let runs = runs.into_iter().flat_map(|runs| runs.iter()).map(run).collect::<Result<Vec<_>, _>>()?;
    if runs.is_empty() {
        Err(Error::at_line(file, 1, "the suite has no [[run]] table"))
    } else {
        Ok((top, runs))
    }
}

struct Entry<'t, 'i> {
    key: Spanned<String>,
    value: &'t Spanned<DeValue<'i>>,
}

impl Reader<'_> {
    fn line(&self, span: &Range<usize>) -> usize {
        self.breaks.partition_point(|&at| at < span.start) + 1
    }

    fn fault(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        Error::at_line(self.file, self.line(&span), cause)
    }

    /// The entries in the file's order, with their keys spelled as options are.
    fn entries<'t, 'i>(&self, table: &'t DeTable<'i>) -> Result<Vec<Entry<'t, 'i>>, Error> {
        let spelled = |key: &str| key.trim().to_lowercase().replace('_', "-");
        let mut entries: Vec<Entry> = table
            .iter()
            .map(|(key, value)| Entry { key: Spanned::new(key.span(), spelled(key.get_ref())), value })
            .collect();
        entries.sort_by_key(|entry| entry.key.span().start);
        let mut seen = std::collections::HashSet::new();
        match entries.iter().find(|entry| !seen.insert(entry.key.get_ref())) {
            Some(Entry { key, .. }) => {
                Err(self
                    .fault(key.span(), format!("{:?} is given twice, spelled in two ways", key.get_ref())))
            }
            None => Ok(entries),
        }
    }

    fn section(
        &self,
        span: Range<usize>,
        entries: &[Entry],
        other_keys: &[&'static str],
    ) -> Result<Section, Error> {
        let mut section = Section { line: self.line(&span), ..Section::default() };
        for Entry { key, value } in entries {
            match key.get_ref().as_str() {
                "workload" => {
                    let names = self
                        .texts("workload", value)?
                        .iter()
                        .map(|name| name.trim().to_lowercase())
                        .collect();
                    section.workloads = Some((self.line(&key.span()), names));
                }
                name if TABLES.contains(&name) => {
                    let shape = || {
                        self.fault(
                            value.span(),
                            format!("{name} must be a table, as in {name} = {{ NAME = ... }}"),
                        )
                    };
                    for (own, value) in value.get_ref().as_table().ok_or_else(shape)? {
                        let setting = format!("{}={}", own.get_ref(), self.text(name, value)?);
                        section.options.push(self.option(name, &setting, own.span())?);
                    }
                }
                name if Options::keys().any(|known| known == name) => {
                    section.options.push(self.option(name, &self.text(name, value)?, key.span())?);
                }
                name => {
                    let known = Options::keys().chain(["workload"]).chain(other_keys.iter().copied());
                    return Err(self.fault(key.span(), Error::unknown("key", name, known)));
                }
            }
        }
        Ok(section)
    }

    fn option(&self, name: &str, text: &str, span: Range<usize>) -> Result<(usize, Options), Error> {
        let mut options = Options::default();
        let refuse = |cause| self.fault(span.clone(), format!("{name} cannot be {text:?}: {cause}"));
        options.set(name, text).map_err(refuse)?;
        options.rebase(self.file.parent().unwrap_or(Path::new("")));
        Ok((self.line(&span), options))
    }

    /// A value as it would be typed.
    fn text(&self, key: &str, value: &Spanned<DeValue>) -> Result<String, Error> {
        match self.texts(key, value)? {
            texts if texts.len() == 1 || LISTS.contains(&key) => Ok(texts.join(",")),
            _ => Err(self
                .fault(value.span(), format!("{key} takes one value; give each of several its own [[run]]"))),
        }
    }

    fn texts(&self, key: &str, value: &Spanned<DeValue>) -> Result<Vec<String>, Error> {
        let text = |value: &Spanned<DeValue>| match value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Float(number) => Ok(number.to_string()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            other => {
                Err(self
                    .fault(value.span(), format!("{key} takes text or numbers, and no {}", other.type_str())))
            }
        };
        match value.get_ref().as_array() {
            Some(values) if values.is_empty() => {
                Err(self.fault(value.span(), format!("{key} is an empty list")))
            }
            Some(values) => values.iter().map(text).collect(),
            None => Ok(vec![text(value)?]),
        }
    }
}
