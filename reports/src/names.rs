//! Gives one piece of work one name, and different work different names, in files from any release.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::LazyLock,
};

use serde_json::Value;

use crate::{Case, Run, gather::gather, units};

/// The defaults of each built-in workload in the first release, whose run files do not say which
/// parameters were at theirs. Later files do say, so this list never changes.
static FIRST_DEFAULTS: LazyLock<HashMap<String, HashMap<String, Value>>> =
    LazyLock::new(|| serde_json::from_str(include_str!("first_defaults.json")).expect("a table of tables"));

/// The version of every workload in the first release.
const FIRST_VERSION: u32 = 1;

/// The digits of an input's digest that tell it from another input of the same name.
const DIGEST_DIGITS: usize = 8;

/// What takes several values among the cases of a workload.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Varied {
    pub(crate) params: BTreeSet<String>,
    pub(crate) seed: bool,
}

/// Whether `case` ran with the parameter `name` at its default.
pub(crate) fn is_default(case: &Case, name: &str) -> bool {
    if case.defaults.is_empty() && case.workload_version == FIRST_VERSION {
        let default = FIRST_DEFAULTS.get(&case.workload).and_then(|defaults| defaults.get(name));
        return default.is_some() && default.map(value_key) == case.params.get(name).map(value_key);
    }
    case.defaults.iter().any(|default| default == name)
}

/// A parameter's value as text, in which 1 and 1.0 are the same.
pub(crate) fn value_key(value: &Value) -> String {
    value.as_f64().filter(|_| value.is_f64()).map_or_else(|| units::value(value), |number| number.to_string())
}

pub(crate) fn is_generated(case: &Case) -> bool {
    case.input.name == "generated"
}

/// The input's name with the start of its digest: `level #1a2b3c4d`.
pub(crate) fn name_with_digest(case: &Case) -> String {
    format!("{} #{}", case.input.name, String::from_iter(case.input.digest.chars().take(DIGEST_DIGITS)))
}

/// Copies of `runs` as they are shown. A case from before a parameter existed has that parameter at its
/// default, and inputs that share a name within a run have their digests in their names.
pub(crate) fn normalised<const N: usize>(runs: [&Run; N]) -> [Run; N] {
    let mut defaults = HashMap::<_, BTreeMap<&String, &Value>>::new();
    for case in runs.iter().flat_map(|run| &run.cases) {
        let own = case.params.iter().filter(|(name, _)| is_default(case, name));
        defaults.entry(parameter_scope(case)).or_default().extend(own);
    }
    let mut copies = runs.map(|run| {
        let mut copy = run.clone();
        for (case, original) in copy.cases.iter_mut().zip(&run.cases) {
            case.defaults =
                original.params.keys().filter(|name| is_default(original, name)).cloned().collect();
            for (&name, &value) in &defaults[&parameter_scope(original)] {
                if !case.params.contains_key(name) {
                    case.params.insert(name.clone(), value.clone());
                    case.defaults.push(name.clone());
                }
            }
        }
        tell_inputs_apart(&mut copy.cases);
        copy
    });
    mark_varied(copies.iter_mut().flat_map(|run| &mut run.cases));
    copies
}

/// A value of a sweep is named even where it is the default, as is a default that a release has changed.
fn mark_varied<'a>(cases: impl Iterator<Item = &'a mut Case>) {
    for cases in gather(cases, |case| case.workload.clone()) {
        let mut varied =
            Varied { seed: cases.iter().any(|case| case.seed != cases[0].seed), ..Varied::default() };
        let mut first_values = HashMap::new();
        for (name, value) in cases.iter().flat_map(|case| &case.params) {
            let value = value_key(value);
            if *first_values.entry(name).or_insert_with(|| value.clone()) != value {
                varied.params.insert(name.clone());
            }
        }
        cases.into_iter().for_each(|case| case.varied = varied.clone());
    }
}

/// Cases with one scope take the same parameters. Those of a generator do not apply to a file.
fn parameter_scope(case: &Case) -> (&str, u32, bool) {
    (&case.workload, case.workload_version, is_generated(case))
}

fn tell_inputs_apart(cases: &mut [Case]) {
    let title =
        |case: &Case| (case.workload.clone(), case.workload_version, case.size, case.all_conditions());
    let mut digests = HashMap::<_, HashSet<String>>::new();
    // A case that was refused before its input was made has no digest.
    for case in cases.iter().filter(|case| !case.input.digest.is_empty()) {
        digests.entry(title(case)).or_default().insert(case.input.digest.clone());
    }
    for case in cases.iter_mut().filter(|case| !case.input.digest.is_empty()) {
        if digests[&title(case)].len() > 1 {
            case.input.name = name_with_digest(case);
        }
    }
}
