//! The product of all sizes and parameter values, as groups of requests.

use std::{
    collections::{BTreeMap, HashSet},
    str::FromStr,
};

use serde_json::Value;

use crate::contract::{Description, Error, Param, Request, Source, arrays, numbers};

/// A sweep past this is a slip of the hand, and would exhaust memory before it began.
pub(super) const MAX_INPUTS: usize = 100_000;

/// One `--set`: a parameter, and its values as they were typed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Setting {
    pub(super) name: String,
    pub(super) values: Vec<String>,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, values) = text.split_once('=').ok_or("expected NAME=VALUE or NAME=V1,V2")?;
        Ok(Self {
            name: name.trim().to_owned(),
            values: numbers::list(values)?.into_iter().map(str::to_owned).collect(),
        })
    }
}

/// The texts of each parameter's values.
pub(super) type Sweeps<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// A second `--set` of one name adds to the first.
pub(super) fn gather(settings: &[Setting]) -> Sweeps<'_> {
    let mut sweeps = Sweeps::new();
    for setting in settings {
        sweeps.entry(&setting.name).or_default().extend(setting.values.iter().map(String::as_str));
    }
    sweeps
}

/// A parameter that is swept.
struct Axis {
    name: &'static str,
    values: Vec<Value>,
}

impl Axis {
    /// `request` with each of the values.
    fn vary(&self, request: &Request) -> Vec<Request> {
        let with = |value: &Value| {
            let mut request = request.clone();
            request.params.set(self.name, value.clone());
            request.set.push(self.name);
            request
        };
        self.values.iter().map(with).collect()
    }
}

/// The requests of each group. `bases` is not empty, and all have files of the same kinds.
pub(super) fn groups(
    description: &Description,
    mut bases: Vec<Request>,
    sweeps: &Sweeps,
    sizes: &[usize],
    across: Option<&str>,
) -> Result<Vec<Vec<Request>>, Error> {
    let mut axes = Vec::new();
    for param in &description.params {
        let texts = sweeps.get(param.name());
        if is_replaced(param, &bases[0], texts.is_some())? {
            bases.iter_mut().for_each(|base| base.params.remove(param.name()));
        } else if let Some(texts) = texts {
            let values = texts.iter().map(|text| param.parse(text)).collect::<Result<Vec<_>, _>>()?;
            axes.push(Axis { name: param.name(), values: distinct(&values) });
        }
    }
    let lengths = axes.iter().map(|axis| axis.values.len()).chain([sizes.len().max(1)]);
    if lengths.fold(bases.len(), usize::saturating_mul) > MAX_INPUTS {
        return Err(Error::new(format!("the sweep has more than {MAX_INPUTS} inputs")));
    }

    let mut requests = bases;
    for axis in axes.iter().filter(|axis| Some(axis.name) != across) {
        requests = requests.iter().flat_map(|request| axis.vary(request)).collect();
    }
    if !sizes.is_empty() {
        requests =
            requests.iter().flat_map(|request| sizes.iter().map(|&size| request.with_size(size))).collect();
    }
    let within_group = axes.iter().find(|axis| Some(axis.name) == across);
    let group =
        |request: Request| within_group.map_or_else(|| vec![request.clone()], |axis| axis.vary(&request));
    Ok(requests.into_iter().map(group).collect())
}

/// Whether one of the files of `request` leaves `param` without effect, which is refused if it `is_set`.
fn is_replaced(param: &Param, request: &Request, is_set: bool) -> Result<bool, Error> {
    let name = param.name();
    if let Some(source) = param.replaced_by.iter().find(|&&source| request.file(source).is_some()) {
        let refusal = format!("{name} shapes generated input, and has no effect with {}", source.option());
        return if is_set { Err(Error::new(refusal)) } else { Ok(true) };
    }
    let Some(folder) = request.file(Source::Input) else { return Ok(false) };
    let array = param.replaced_by_arrays.iter().find(|array| arrays::has_array(folder, array));
    let array = array.map(|array| arrays::file_of(folder, array));
    // No error, since a script may give `--input` the options that it gave `dump`.
    if let Some(array) = array.as_ref().filter(|_| is_set) {
        eprintln!("{name} has no effect beside {}", array.display());
    }
    Ok(array.is_some())
}

/// `items` without repeats, in their order.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(items: &[T]) -> Vec<T> {
    let mut seen = HashSet::new();
    items.iter().filter(|&item| seen.insert(item)).cloned().collect()
}
