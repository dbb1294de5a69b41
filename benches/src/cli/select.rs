//! Turns the options that select cases into groups, and refuses any that would have no effect.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    map_folder, numbers, preset,
    sweep::{self, distinct},
};
use crate::{
    Bench, Description, Error, Request, Source,
    contract::{
        TUNED,
        erased::{AnyVariant, AnyWorkload},
    },
    harness::{Plan, Settings},
    machine,
    protocol::Guest,
};

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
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
    /// A Moving AI .map file, Screeps terrain as .json, or a folder of .map files
    #[arg(long, value_name = "FILE|DIR")]
    map: Option<PathBuf>,
    /// A Moving AI .scen file with queries for the map [default for a folder: beside each map]
    #[arg(long, value_name = "FILE|DIR")]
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
        self.plans_of(&self.workloads(bench, names)?, across, &[])
    }

    /// The one group of the workload `name`, and its variant: the one named, or else `tuned`.
    pub(super) fn one_case<'a>(
        &self,
        bench: &'a Bench,
        name: &str,
        doing: &str,
    ) -> Result<(Plan<'a>, &'a AnyVariant), Error> {
        let plans = self.plans(bench, &[name.to_owned()], None)?;
        let ([plan], ..=1, ..=1) = (&plans[..], self.variant.len(), self.threads.len()) else {
            let most = "size, variant, thread count and value of each parameter";
            return Err(Error::new(format!("{doing}: give at most one {most}")));
        };
        let variant = plan.variants.iter().find(|variant| variant.name == TUNED).unwrap_or(&plan.variants[0]);
        Ok((plan.clone(), variant))
    }

    /// The groups of `workloads`. `guests` join those whose answers can be read from arrays.
    pub(super) fn plans_of<'a>(
        &self,
        workloads: &[&'a AnyWorkload],
        across: Option<&str>,
        guests: &[Arc<Guest>],
    ) -> Result<Vec<Plan<'a>>, Error> {
        self.check(workloads, &Vec::from_iter(guests.iter().map(|guest| guest.invitation.name.as_str())))?;
        let sweeps = sweep::parse(&self.set)?;
        if let Some(name) = across {
            check_parameter(name, workloads)?;
            if !sweeps.contains_key(name) {
                return Err(Error::new(format!("--across {name} needs its values: add --set {name}=A,B")));
            }
        }

        let mut plans = Vec::new();
        for &workload in workloads {
            let description = &workload.description;
            let is_chosen =
                |name| self.variant.is_empty() || self.variant.iter().any(|chosen| chosen.trim() == name);
            let variants: Vec<_> =
                workload.variants.iter().filter(|variant| is_chosen(variant.name)).collect();
            let guests = if description.answer_arrays.is_empty() { &[] } else { guests };
            if variants.is_empty() && guests.is_empty() {
                eprintln!("{} is left out: it has none of the variants named", description.name);
                continue;
            }
            let across = across.filter(|&name| description.param_named(name).is_some());
            let groups =
                sweep::groups(description, self.bases(description)?, &sweeps, &distinct(&self.size), across)?;
            plans.extend(groups.into_iter().map(|requests| Plan {
                workload,
                variants: variants.clone(),
                guests: guests.to_vec(),
                named: !self.variant.is_empty(),
                requests,
                across: across.map(str::to_owned),
            }));
        }
        Ok(plans)
    }

    /// Refuses a file, variant, parameter or value that none of `workloads` takes.
    pub(super) fn check(&self, workloads: &[&AnyWorkload], guests: &[&str]) -> Result<(), Error> {
        if let Some((source, _)) =
            self.files().find(|file| !workloads.iter().any(|workload| reads(workload, file.0)))
        {
            return Err(Error::new(format!("no workload selected takes {}", source.option())));
        }
        let variants = workloads.iter().flat_map(|workload| &workload.variants).map(|variant| variant.name);
        let variants = variants.chain(guests.iter().copied());
        if let Some(name) =
            self.variant.iter().find(|name| !variants.clone().any(|known| known == name.trim()))
        {
            return Err(Error::unknown("variant", name, variants));
        }
        for (name, texts) in sweep::parse(&self.set)? {
            check_parameter(name, workloads)?;
            for param in workloads.iter().filter_map(|workload| workload.description.param_named(name)) {
                texts.iter().try_for_each(|text| param.parse(text).map(drop))?;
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
        set.retain(|setting| self.set.iter().all(|own| sweep::name(own) != sweep::name(setting)));
        set.extend(self.set);
        Self {
            variant: or(self.variant, under.variant),
            size: or(self.size, under.size),
            threads: or(self.threads, under.threads),
            set,
            seed: self.seed.or(under.seed),
            preset: self.preset.or(under.preset),
            map: self.map.or(under.map),
            scen: self.scen.or(under.scen),
            input: self.input.or(under.input),
            max_memory: self.max_memory.or(under.max_memory),
        }
    }

    /// Without the files, parameters and variants that mean nothing to `workloads`, or `None` if it
    /// named variants and none is left.
    pub(super) fn narrowed(mut self, workloads: &[&AnyWorkload], guests: &[&str]) -> Option<Self> {
        let files = [
            (Source::Map, &mut self.map),
            (Source::Scen, &mut self.scen),
            (Source::Input, &mut self.input),
            (Source::Preset, &mut self.preset),
        ];
        for (source, file) in files {
            file.take_if(|_| !workloads.iter().any(|workload| reads(workload, source)));
        }
        self.set.retain(|setting| check_parameter(sweep::name(setting), workloads).is_ok());
        let names_none = self.variant.is_empty();
        self.variant.retain(|name| {
            guests.contains(&name.trim())
                || workloads.iter().any(|workload| workload.variant(name.trim()).is_some())
        });
        (names_none || !self.variant.is_empty()).then_some(self)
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

    /// The workloads `names`, or with none, those that read all the files given.
    pub(super) fn workloads<'a>(
        &self,
        bench: &'a Bench,
        names: &[String],
    ) -> Result<Vec<&'a AnyWorkload>, Error> {
        if names.is_empty() {
            // A map alone asks for the kernel, and not for every world that could be put on it.
            let wants_worlds = self.preset.is_some() || self.files().next().is_none();
            let suits = |workload: &&AnyWorkload| {
                self.files().all(|file| reads(workload, file.0))
                    && (wants_worlds || workload.description.worlds.is_none())
            };
            return Ok(bench.workloads.iter().filter(suits).collect());
        }
        let known = bench.workloads.iter().map(|workload| workload.description.name);
        let find = |name: &String| {
            let found = bench.workloads.iter().find(|workload| workload.description.name == name);
            found.ok_or_else(|| Error::unknown("workload", name, known.clone()))
        };
        distinct(names).iter().map(find).collect()
    }

    /// The request before any sweep, or one for each map in a folder.
    fn bases(&self, description: &Description) -> Result<Vec<Request>, Error> {
        let mut base = Request::by_default(description, self.thread_counts().pop().unwrap_or(1));
        base.seed = self.seed.unwrap_or(base.seed);
        let files = self.files().filter(|(source, _)| description.sources.contains(source));
        base.files = files.map(|(source, file)| (source, file.to_owned())).collect();
        if let Some((file, worlds)) = self.preset.as_deref().zip(description.worlds.as_ref()) {
            preset::apply(file, worlds, &mut base)?;
        }
        match base.file(Source::Map).filter(|map| map.is_dir()) {
            Some(folder) => map_folder::requests(description, &base, folder),
            None => Ok(vec![base]),
        }
    }
}

fn reads(workload: &AnyWorkload, source: Source) -> bool {
    workload.description.sources.contains(&source)
}

pub(super) fn check_parameter(name: &str, workloads: &[&AnyWorkload]) -> Result<(), Error> {
    let known = workloads.iter().flat_map(|workload| &workload.description.params).map(|param| param.name);
    if known.clone().any(|known| known == name) {
        Ok(())
    } else {
        Err(Error::unknown("parameter", name, known))
    }
}
