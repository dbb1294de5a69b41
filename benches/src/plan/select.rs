//! Turns the options that select cases into groups, and refuses any that would have no effect.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use swarmbench_scenarios::recordings::Columns;

use super::{
    map_folder, preset,
    scen_folder::ScenFolder,
    sweep::{self, Setting, distinct},
};
use crate::{
    contract::{Description, Error, InputFile, LevelOptions, Request, Source, erased::AnyWorkload, numbers},
    host::machine,
    measure::Settings,
    subject::{Contestant, Group},
};

/// The numbers of one option. The name keeps `clap` from taking them for several occurrences.
type List = Vec<usize>;

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Selection")]
pub(crate) struct Select {
    /// Only these variants, however slow
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(crate) variant: Vec<String>,
    /// Sizes, such as 10k,1M
    #[arg(long, value_name = "N,N", value_parser = numbers::sizes)]
    pub(crate) size: Vec<List>,
    /// Thread counts [default: 1 and all cores]
    #[arg(long, value_name = "N,N", value_parser = numbers::thread_counts)]
    pub(crate) threads: Vec<List>,
    /// Set a parameter, or sweep it over several values
    #[arg(long, value_name = "K=V1,V2")]
    set: Vec<Setting>,
    /// The seed of generated input [default: 1]
    #[arg(long, value_name = "N", value_parser = numbers::count)]
    seed: Option<u64>,
    /// A scenario's parameters and tables: a TOML file, or a built-in name from `list`
    #[arg(long, value_name = "FILE.toml")]
    preset: Option<PathBuf>,
    /// A level as .map, .png, .tmx, .csv or .npy, Screeps terrain as .json, or a folder of levels
    #[arg(long, value_name = "FILE|DIR")]
    map: Option<PathBuf>,
    #[command(flatten)]
    level: LevelOptions,
    /// A Moving AI .scen file with queries for the map [default for a folder: beside each map]
    #[arg(long, value_name = "FILE|DIR")]
    scen: Option<PathBuf>,
    /// A folder of .npy inputs or an .npz file, with arrays named as `dump` names them; for flock, a table too
    #[arg(long, value_name = "DIR|FILE")]
    input: Option<PathBuf>,
    /// The columns of a table from the left, such as id,frame,x,y, with _ for one to skip [default: its header]
    #[arg(long, value_name = "NAMES")]
    columns: Option<Columns>,
    /// Refuse cases that need more [default: 90% of the machine's or container's memory]
    #[arg(long, value_name = "BYTES", value_parser = numbers::bytes)]
    max_memory: Option<u64>,
}

impl Select {
    /// The keys of a suite that [`Self::set`] takes.
    pub(super) const KEYS: &[&str] = &[
        "variant",
        "size",
        "threads",
        "set",
        "seed",
        "preset",
        "map",
        "scen",
        "input",
        "columns",
        "max-memory",
    ];

    /// Gives the option `key`, which is one of [`Self::KEYS`] or of a level, the value that a user would type as `text`.
    pub(super) fn set(&mut self, key: &str, text: &str) -> Result<(), String> {
        match key {
            "variant" => self.variant.extend(text.split(',').map(str::to_owned)),
            "size" => self.size.push(numbers::sizes(text)?),
            "threads" => self.threads.push(numbers::thread_counts(text)?),
            "set" => self.set.push(text.parse()?),
            "seed" => self.seed = Some(numbers::count(text)?),
            "max-memory" => self.max_memory = Some(numbers::bytes(text)?),
            "columns" => self.columns = Some(text.parse()?),
            _ if LevelOptions::KEYS.contains(&key) => self.level.set(key, text)?,
            _ if text.is_empty() => return Err("expected a path".to_owned()),
            "preset" => self.preset = Some(text.into()),
            "map" => self.map = Some(text.into()),
            "scen" => self.scen = Some(text.into()),
            "input" => self.input = Some(text.into()),
            _ => unreachable!("{key} is none of the keys"),
        }
        Ok(())
    }

    /// The sizes that were given.
    pub(crate) fn sizes(&self) -> Vec<usize> {
        distinct(&self.size.concat())
    }

    /// The thread counts that were given, rising.
    pub(crate) fn threads(&self) -> Vec<usize> {
        let mut threads = distinct(&self.threads.concat());
        threads.sort_unstable();
        threads
    }

    /// Whether it names no variant or file, either of which would leave some workloads out.
    pub(crate) fn takes_every_workload(&self) -> bool {
        self.variant.is_empty() && self.files().next().is_none()
    }

    /// Settings that verify only.
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::verifying(self.threads_or_default());
        settings.memory_bytes = self.max_memory.unwrap_or(settings.memory_bytes);
        settings
    }

    /// The groups of the workloads `names`, or of all to which the options apply.
    pub(crate) fn groups_of_named<'a>(
        &self,
        all: &'a [AnyWorkload],
        names: &[String],
    ) -> Result<Vec<Group<'a>>, Error> {
        self.groups(&self.workloads(all, names)?, None, &[])
    }

    /// The groups of `workloads`. `contestants` join those whose answers can be read from arrays.
    pub(super) fn groups<'a>(
        &self,
        workloads: &[&'a AnyWorkload],
        across: Option<&str>,
        contestants: &[Arc<Contestant>],
    ) -> Result<Vec<Group<'a>>, Error> {
        self.check(workloads, &Vec::from_iter(contestants.iter().map(|contestant| contestant.name())))?;
        let sweeps = sweep::gather(&self.set);
        if let Some(name) = across {
            check_parameter(name, workloads)?;
            if !sweeps.contains_key(name) {
                return Err(Error::new(format!("--across {name} needs its values: add --set {name}=A,B")));
            }
        }

        let mut groups = Vec::new();
        for &workload in workloads {
            let description = &workload.description;
            let is_chosen =
                |name| self.variant.is_empty() || self.variant.iter().any(|chosen| chosen.trim() == name);
            let variants: Vec<_> =
                workload.variants.iter().filter(|variant| is_chosen(variant.name)).collect();
            let contestants = if description.takes_contestants() { contestants } else { &[] };
            if variants.is_empty() && contestants.is_empty() {
                eprintln!("{} is left out: it has none of the variants named", description.name);
                continue;
            }
            let across = across.filter(|&name| description.param_named(name).is_some());
            let swept = sweep::groups(description, self.bases(description)?, &sweeps, &self.sizes(), across)?;
            groups.extend(swept.into_iter().map(|requests| Group {
                workload,
                variants: variants.clone(),
                contestants: contestants.to_vec(),
                is_named: !self.variant.is_empty(),
                requests,
                across: across.map(str::to_owned),
            }));
        }
        Ok(groups)
    }

    /// Refuses a file, variant, parameter or value that none of `workloads` and `contestants` takes.
    pub(super) fn check(&self, workloads: &[&AnyWorkload], contestants: &[&str]) -> Result<(), Error> {
        if let Some((source, _)) = self.files().find(|&(source, _)| !any_reads(workloads, source)) {
            return Err(Error::new(format!("no workload selected takes {}", source.option())));
        }
        if let Some((key, _)) = self.level.given().next().filter(|_| !any_reads_levels(workloads)) {
            return Err(Error::new(format!("no workload selected takes --{key}")));
        }
        if self.columns.is_some() && !any_reads_tables(workloads) {
            return Err(Error::new("no workload selected takes --columns"));
        }
        self.variant.iter().try_for_each(|name| check_variant(name, workloads, contestants))?;
        for Setting { name, values } in &self.set {
            check_parameter(name, workloads)?;
            for param in workloads.iter().filter_map(|workload| workload.description.param_named(name)) {
                values.iter().try_for_each(|text| param.parse(text).map(drop))?;
            }
        }
        Ok(())
    }

    /// These options, with `under`'s wherever these give none.
    pub(super) fn over(self, under: Self) -> Self {
        fn or<T>(own: Vec<T>, under: Vec<T>) -> Vec<T> {
            if own.is_empty() { under } else { own }
        }
        let mut set = under.set;
        set.retain(|setting| self.set.iter().all(|own| own.name != setting.name));
        set.extend(self.set);
        Self {
            variant: or(self.variant, under.variant),
            size: or(self.size, under.size),
            threads: or(self.threads, under.threads),
            set,
            seed: self.seed.or(under.seed),
            preset: self.preset.or(under.preset),
            map: self.map.or(under.map),
            level: self.level.over(under.level),
            scen: self.scen.or(under.scen),
            input: self.input.or(under.input),
            columns: self.columns.or(under.columns),
            max_memory: self.max_memory.or(under.max_memory),
        }
    }

    /// Without the files, parameters and variants that mean nothing to `workloads`, or `None` if it
    /// named variants and none is left.
    pub(super) fn narrowed(mut self, workloads: &[&AnyWorkload], contestants: &[&str]) -> Option<Self> {
        let files = [
            (Source::Map, &mut self.map),
            (Source::Scen, &mut self.scen),
            (Source::Input, &mut self.input),
            (Source::Preset, &mut self.preset),
        ];
        for (source, file) in files {
            file.take_if(|_| !any_reads(workloads, source));
        }
        if !self.has_level_for(workloads) {
            self.level = LevelOptions::default();
        }
        if !self.has_table_for(workloads) {
            self.columns = None;
        }
        self.set.retain(|setting| check_parameter(&setting.name, workloads).is_ok());
        let names_none = self.variant.is_empty();
        self.variant.retain(|name| check_variant(name, workloads, contestants).is_ok());
        (names_none || !self.variant.is_empty()).then_some(self)
    }

    /// Whether it gives one of `workloads` a file for `--walls` and `--layer` to apply to.
    pub(super) fn has_level_for(&self, workloads: &[&AnyWorkload]) -> bool {
        any_reads_levels(workloads) && (self.map.is_some() || self.input.is_some())
    }

    /// Refuses `--walls` and `--layer`, for runs that have no level.
    pub(super) fn refuse_level_options(&self) -> Result<(), Error> {
        self.level.given().next().map_or(Ok(()), |(key, _)| {
            Err(Error::new(format!("{key} needs a level to read: give map, or input with terrain.npy")))
        })
    }

    /// Whether it gives one of `workloads` a file for `--columns` to apply to.
    pub(super) fn has_table_for(&self, workloads: &[&AnyWorkload]) -> bool {
        any_reads_tables(workloads) && self.input.is_some()
    }

    /// Refuses `--columns`, for runs that have no table.
    pub(super) fn refuse_columns(&self) -> Result<(), Error> {
        self.columns.as_ref().map_or(Ok(()), |_| Err(Error::new("columns needs a table to read: give input")))
    }

    /// Takes the files to be named from `folder`. A bare word may still be a built-in preset.
    pub(super) fn rebase(&mut self, folder: &Path) {
        let preset = self
            .preset
            .as_mut()
            .filter(|preset| !preset::is_bare_word(preset) || folder.join(&**preset).is_file());
        for file in [&mut self.map, &mut self.scen, &mut self.input].into_iter().flatten().chain(preset) {
            *file = folder.join(&*file);
        }
    }

    /// The files and folders that were given.
    pub(super) fn files(&self) -> impl Iterator<Item = (Source, &Path)> {
        let options = [
            (Source::Map, &self.map),
            (Source::Scen, &self.scen),
            (Source::Input, &self.input),
            (Source::Preset, &self.preset),
        ];
        options.into_iter().filter_map(|(source, file)| Some((source, file.as_deref()?)))
    }

    /// The workloads `names`, or with none, those that read all the files given.
    pub(crate) fn workloads<'a>(
        &self,
        all: &'a [AnyWorkload],
        names: &[String],
    ) -> Result<Vec<&'a AnyWorkload>, Error> {
        if names.is_empty() {
            // A map alone asks for the kernel, and not for every world that could be put on it.
            let wants_worlds = self.preset.is_some() || self.files().next().is_none();
            // A .scen file alone must hold its map, and a map asks for no frames to be generated on it.
            let is_scen_alone = self.scen.is_some() && self.map.is_none() && self.input.is_none();
            let suits = |workload: &&AnyWorkload| {
                self.files().all(|(source, _)| any_reads(&[workload], source))
                    && (wants_worlds || workload.description.worlds.is_none())
                    && (workload.description.scen_holds_map == is_scen_alone || self.files().next().is_none())
            };
            return Ok(all.iter().filter(suits).collect());
        }
        let find = |name: &String| {
            let found = all.iter().find(|workload| workload.name() == name);
            found.ok_or_else(|| Error::unknown("workload", name, all.iter().map(AnyWorkload::name)))
        };
        distinct(names).iter().map(find).collect()
    }

    fn threads_or_default(&self) -> Vec<usize> {
        if self.threads.is_empty() { machine::one_and_all_cores() } else { self.threads() }
    }

    /// The request before any sweep, or one for each map in a folder.
    fn bases(&self, description: &Description) -> Result<Vec<Request>, Error> {
        // Inputs are made, and references may answer, on all cores.
        let most_threads = self.threads().into_iter().fold(machine::cores(), usize::max);
        let mut base = Request::by_default(description, most_threads);
        base.variants = self.variant.iter().map(|name| name.trim().to_owned()).collect();
        base.seed = self.seed.unwrap_or(base.seed);
        let files = self.files().filter(|(source, _)| description.sources.contains(source));
        base.files = files.map(|(source, file)| InputFile::new(source, file)).collect();
        if description.reads_levels {
            base.level = self.level.clone();
        }
        base.columns = self.columns.clone().filter(|_| description.reads_tables);
        if let Some((file, worlds)) = self.preset.as_deref().zip(description.worlds.as_ref()) {
            preset::apply(file, worlds, &mut base)?;
        }
        match base.file(Source::Map).filter(|map| map.is_dir()) {
            Some(folder) => {
                let mut params = self.set.iter().filter_map(|setting| description.param_named(&setting.name));
                let generates_queries = description.scen_holds_map
                    || params.any(|param| param.replaced_by.contains(&Source::Scen));
                map_folder::requests(description, &base, folder, generates_queries)
            }
            None => Ok(vec![ScenFolder::resolve(base)?]),
        }
    }
}

fn any_reads(workloads: &[&AnyWorkload], source: Source) -> bool {
    workloads.iter().any(|workload| workload.description.sources.contains(&source))
}

fn any_reads_levels(workloads: &[&AnyWorkload]) -> bool {
    workloads.iter().any(|workload| workload.description.reads_levels)
}

fn any_reads_tables(workloads: &[&AnyWorkload]) -> bool {
    workloads.iter().any(|workload| workload.description.reads_tables)
}

pub(super) fn check_variant(
    name: &str,
    workloads: &[&AnyWorkload],
    contestants: &[&str],
) -> Result<(), Error> {
    let variants = workloads.iter().flat_map(|workload| &workload.variants).map(|variant| variant.name);
    check_among("variant", name.trim(), variants.chain(contestants.iter().copied()))
}

pub(super) fn check_parameter(name: &str, workloads: &[&AnyWorkload]) -> Result<(), Error> {
    let params = workloads.iter().flat_map(|workload| &workload.description.params);
    check_among("parameter", name, params.map(|param| param.name()))
}

/// Refuses a `name` that is none of the `known` names of its `kind`.
pub(super) fn check_among<'a>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Error> {
    if known.clone().any(|known| known == name) { Ok(()) } else { Err(Error::unknown(kind, name, known)) }
}
