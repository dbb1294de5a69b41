//! The product of all sizes and parameter values, as groups of requests.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use crate::{Description, Error, Request, Source, arrays};

/// A sweep past this is a slip of the hand, and would exhaust memory before it began.
pub(super) const MAX_INPUTS: usize = 100_000;

/// The texts of each parameter's values.
pub(super) type Sweeps<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// The parameter that one `--set` names.
pub(super) fn name(setting: &str) -> &str {
    setting.split('=').next().unwrap_or(setting).trim()
}

/// A second `--set` of one name adds to the first.
pub(super) fn parse(settings: &[String]) -> Result<Sweeps<'_>, Error> {
    let mut sweeps = Sweeps::new();
    for setting in settings {
        let malformed = || Error::new(format!("--set takes NAME=VALUE or NAME=V1,V2, not {setting:?}"));
        let (_, values) = setting.split_once('=').ok_or_else(malformed)?;
        sweeps.entry(name(setting)).or_default().extend(values.split(','));
    }
    Ok(sweeps)
}

/// The requests of each group. `bases` is not empty, and all have files of the same kinds.
pub(super) fn groups(
    description: &Description,
    mut bases: Vec<Request>,
    sweeps: &Sweeps,
    sizes: &[usize],
    across: Option<&str>,
) -> Result<Vec<Vec<Request>>, Error> {
    let axes = axes(description, &mut bases, sweeps)?;
    let lengths = axes.iter().map(|axis| axis.1.len()).chain([sizes.len().max(1)]);
    if lengths.fold(bases.len(), usize::saturating_mul) > MAX_INPUTS {
        return Err(Error::new(format!("the sweep has more than {MAX_INPUTS} inputs")));
    }

    let vary = |request: &Request, (name, values): &(&str, Vec<Value>)| -> Vec<Request> {
        let with = |value: &Value| {
            let mut request = request.clone();
            request.params.insert((*name).to_owned(), value.clone());
            request
        };
        values.iter().map(with).collect()
    };
    let mut requests = bases;
    for axis in axes.iter().filter(|axis| Some(axis.0) != across) {
        requests = requests.iter().flat_map(|request| vary(request, axis)).collect();
    }
    if !sizes.is_empty() {
        let sized = |request: &Request, size: usize| Request {
            folder: request.folder.as_ref().map(|folder| format!("{folder} up to size {size}")),
            ..request.with_size(size)
        };
        requests =
            requests.iter().flat_map(|request| sizes.iter().map(|&size| sized(request, size))).collect();
    }
    let within = axes.iter().find(|axis| Some(axis.0) == across);
    Ok(requests
        .into_iter()
        .map(|request| within.map_or_else(|| vec![request.clone()], |axis| vary(&request, axis)))
        .collect())
}

/// The values of each swept parameter. Parameters that a file replaces are taken out of `bases`.
fn axes(
    description: &Description,
    bases: &mut [Request],
    sweeps: &Sweeps,
) -> Result<Vec<(&'static str, Vec<Value>)>, Error> {
    let mut axes = Vec::new();
    for param in &description.params {
        let (name, base) = (param.name, &bases[0]);
        let source = param.replaced_by.filter(|&source| base.file(source).is_some());
        let mut arrays = base
            .file(Source::Input)
            .into_iter()
            .flat_map(|folder| param.replaced_by_arrays.iter().map(|array| arrays::file_of(folder, array)));
        match (source, arrays.find(|array| array.exists()), sweeps.get(name)) {
            (None, None, None) => continue,
            (None, None, Some(texts)) => {
                let values = texts.iter().map(|text| param.parse(text)).collect::<Result<Vec<_>, _>>()?;
                axes.push((name, distinct(&values)));
                continue;
            }
            (Some(source), _, Some(_)) => {
                let option = source.option();
                return Err(Error::new(format!(
                    "{name} shapes generated input, and has no effect with {option}"
                )));
            }
            // No error, since a script may give `--input` the options that it gave `dump`.
            (None, Some(array), Some(_)) => eprintln!("{name} has no effect beside {}", array.display()),
            (.., None) => {}
        }
        bases.iter_mut().for_each(|base| drop(base.params.remove(name)));
    }
    Ok(axes)
}

/// `items` without repeats, in their order.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(items: &[T]) -> Vec<T> {
    let mut seen = HashSet::new();
    items.iter().filter(|&item| seen.insert(item)).cloned().collect()
}
