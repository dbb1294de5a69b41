//! Turns the options that select cases into groups, and refuses any that would have no effect.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{numbers, preset};
use crate::{
    Bench, Error, Request, Source,
    contract::erased::AnyWorkload,
    harness::{Plan, Settings},
    machine,
};

/// A sweep past this is a slip of the hand, and would exhaust memory before it began.
const MAX_INPUTS: usize = 100_000;

#[derive(clap::Args, Debug, Default, PartialEq)]
#[command(next_help_heading = "Selection")]
pub(super) struct Select {
    /// Only these variants, however slow
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(super) variant: Vec<String>,
    /// Sizes, such as 10k,1M
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = numbers::size)]
    pub(super) size: Vec<usize>,
    /// Thread counts [default: 1 and all cores]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = numbers::threads)]
    pub(super) threads: Vec<usize>,
    /// Set a parameter, or sweep it over several values
    #[arg(long, value_name = "K=V1,V2")]
    pub(super) set: Vec<String>,
    /// The seed of generated input [default: 1]
    #[arg(long, value_name = "N", value_parser = numbers::count)]
    seed: Option<u64>,
    /// A scenario's parameters and tables: a TOML file, or a built-in name from `list`
    #[arg(long, value_name = "FILE.toml")]
    preset: Option<PathBuf>,
    /// A Moving AI .map file, or Screeps terrain as .json
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// A Moving AI .scen file with queries for the map
    #[arg(long, value_name = "FILE")]
    scen: Option<PathBuf>,
    /// A folder of .npy inputs, named as `dump` names them
    #[arg(long, value_name = "DIR")]
    input: Option<PathBuf>,
    /// Refuse cases that need more [default: 90% of the machine's or container's memory]
    #[arg(long, value_name = "BYTES")]
    max_memory: Option<bytesize::ByteSize>,
}

impl Select {
    /// Settings that verify only.
    pub(super) fn settings(&self) -> Settings {
        let mut settings = Settings::verifying(self.thread_counts());
        settings.memory_bytes = self.max_memory.map_or(settings.memory_bytes, |most| most.as_u64());
        settings
    }

    /// The files that an output must not replace.
    pub(super) fn input_files(&self) -> impl Iterator<Item = &Path> {
        self.files().map(|(_, file)| file)
    }

    /// The groups of the workloads `names`, or of all to which the options apply.
    pub(super) fn plans<'a>(
        &self,
        bench: &'a Bench,
        names: &[String],
        across: Option<&str>,
    ) -> Result<Vec<Plan<'a>>, Error> {
        let workloads = self.workloads(bench, names)?;
        let variants = workloads.iter().flat_map(|workload| &workload.variants).map(|variant| variant.name);
        if let Some(name) =
            self.variant.iter().find(|name| !variants.clone().any(|known| known == name.trim()))
        {
            return Err(Error::unknown("variant", name, variants));
        }
        let sweeps = self.sweeps()?;
        let params =
            workloads.iter().flat_map(|workload| &workload.description.params).map(|param| param.name);
        if let Some(name) =
            sweeps.keys().copied().chain(across).find(|&name| !params.clone().any(|known| known == name))
        {
            return Err(Error::unknown("parameter", name, params));
        }
        if let Some(name) = across.filter(|name| !sweeps.contains_key(name)) {
            return Err(Error::new(format!("--across {name} needs its values: add --set {name}=A,B")));
        }

        let mut plans = Vec::new();
        for workload in workloads {
            let is_chosen =
                |name| self.variant.is_empty() || self.variant.iter().any(|chosen| chosen.trim() == name);
            let variants: Vec<_> =
                workload.variants.iter().filter(|variant| is_chosen(variant.name)).collect();
            if variants.is_empty() {
                eprintln!("{} is left out: it has none of the variants named", workload.description.name);
                continue;
            }
            let across =
                across.filter(|&name| workload.description.params.iter().any(|param| param.name == name));
            plans.extend(self.groups(workload, &sweeps, across)?.into_iter().map(|requests| Plan {
                workload,
                variants: variants.clone(),
                named: !self.variant.is_empty(),
                requests,
                across: across.map(str::to_owned),
            }));
        }
        Ok(plans)
    }

    fn thread_counts(&self) -> Vec<usize> {
        let mut threads =
            if self.threads.is_empty() { machine::one_and_all_cores() } else { distinct(&self.threads) };
        threads.sort_unstable();
        threads
    }

    fn files(&self) -> impl Iterator<Item = (Source, &Path)> {
        let options = [
            (Source::Map, &self.map),
            (Source::Scen, &self.scen),
            (Source::Input, &self.input),
            (Source::Preset, &self.preset),
        ];
        options.into_iter().filter_map(|(source, file)| Some((source, file.as_deref()?)))
    }

    fn workloads<'a>(&self, bench: &'a Bench, names: &[String]) -> Result<Vec<&'a AnyWorkload>, Error> {
        let reads = |workload: &AnyWorkload, source| workload.description.sources.contains(&source);
        let known = bench.workloads.iter().map(|workload| workload.description.name);
        let find = |name: &String| {
            let found = bench.workloads.iter().find(|workload| workload.description.name == name);
            found.ok_or_else(|| Error::unknown("workload", name, known.clone()))
        };
        let workloads: Vec<_> = match names {
            [] => bench
                .workloads
                .iter()
                .filter(|workload| self.files().all(|file| reads(workload, file.0)))
                .collect(),
            _ => distinct(names).iter().map(find).collect::<Result<_, _>>()?,
        };
        match self.files().find(|file| !workloads.iter().any(|workload| reads(workload, file.0))) {
            Some((source, _)) => Err(Error::new(format!("no workload selected takes {}", source.option()))),
            None => Ok(workloads),
        }
    }

    /// The texts of each parameter's values. A second `--set` of one name adds to the first.
    fn sweeps(&self) -> Result<BTreeMap<&str, Vec<&str>>, Error> {
        let mut sweeps = BTreeMap::<_, Vec<_>>::new();
        for setting in &self.set {
            let malformed = || Error::new(format!("--set takes NAME=VALUE or NAME=V1,V2, not {setting:?}"));
            let (name, values) = setting.split_once('=').ok_or_else(malformed)?;
            sweeps.entry(name.trim()).or_default().extend(values.split(','));
        }
        Ok(sweeps)
    }

    /// The requests of each group: the product of all values and sizes.
    fn groups(
        &self,
        workload: &AnyWorkload,
        sweeps: &BTreeMap<&str, Vec<&str>>,
        across: Option<&str>,
    ) -> Result<Vec<Vec<Request>>, Error> {
        let description = &workload.description;
        let mut base = Request::by_default(description, self.thread_counts().pop().unwrap_or(1));
        base.seed = self.seed.unwrap_or(base.seed);
        let files = self.files().filter(|(source, _)| description.sources.contains(source));
        base.files = files.map(|(source, file)| (source, file.to_owned())).collect();
        if let Some((file, worlds)) = self.preset.as_deref().zip(description.worlds.as_ref()) {
            preset::apply(file, worlds, &mut base)?;
        }

        let mut axes = Vec::<(&str, Vec<Value>)>::new();
        for param in &description.params {
            match (param.replaced_by.filter(|&source| base.file(source).is_some()), sweeps.get(param.name)) {
                (Some(source), Some(_)) => {
                    let (name, option) = (param.name, source.option());
                    return Err(Error::new(format!(
                        "{name} shapes generated input, and has no effect with {option}"
                    )));
                }
                (Some(_), None) => drop(base.params.remove(param.name)),
                (None, Some(texts)) => {
                    let values = texts.iter().map(|text| param.parse(text)).collect::<Result<Vec<_>, _>>()?;
                    axes.push((param.name, distinct(&values)));
                }
                (None, None) => {}
            }
        }
        let sizes = distinct(&self.size);
        if axes.iter().fold(sizes.len().max(1), |count, axis| count.saturating_mul(axis.1.len())) > MAX_INPUTS
        {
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
        let mut requests = vec![base];
        for axis in axes.iter().filter(|axis| Some(axis.0) != across) {
            requests = requests.iter().flat_map(|request| vary(request, axis)).collect();
        }
        if !sizes.is_empty() {
            requests = requests
                .iter()
                .flat_map(|request| sizes.iter().map(|&size| request.with_size(size)))
                .collect();
        }
        let within = axes.iter().find(|axis| Some(axis.0) == across);
        Ok(requests
            .into_iter()
            .map(|request| within.map_or_else(|| vec![request.clone()], |axis| vary(&request, axis)))
            .collect())
    }
}

/// `items` without repeats, in their order.
fn distinct<T: Clone + Eq + std::hash::Hash>(items: &[T]) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.iter().filter(|&item| seen.insert(item)).cloned().collect()
}
