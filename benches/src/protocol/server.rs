//! The contestant's side: this build answers another's requests.

use std::{
    collections::{HashMap, hash_map::Entry},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use core_affinity::CoreId;
use swarmbench_reports::Status;

use super::{Facts, VERSION};
use crate::{
    Bench, Dump, Error, Request, Slice, Source,
    cli::preset,
    contract::erased::{AnyMethod, AnyWorkload, Input},
    harness::{Fault, Harness, Pass, Sampler, Settings, Stop, Watch},
    machine,
};

/// Answers requests on standard input until it ends.
pub(crate) fn serve(bench: &Bench) -> Result<(), Error> {
    let cores = core_affinity::get_core_ids().unwrap_or_default();
    let mut server =
        Server { bench, harness: Harness::new(Settings::verifying(vec![1]))?, cores, loaded: None };
    let mut facts = Facts::default();
    for line in io::stdin().lines() {
        let line = line.map_err(|error| Error::new(format!("standard input cannot be read: {error}")))?;
        let Some((verb, _)) = facts.absorb(&line) else { continue };
        let reply = match server.answer(verb, &std::mem::take(&mut facts)) {
            Ok(facts) => facts.message("ok"),
            Err(Fault { status: Status::Skipped, reason }) => {
                Facts::default().message(&format!("declined {reason}"))
            }
            Err(Fault { reason, .. }) => Facts::default().message(&format!("failed {reason}")),
        };
        if io::stdout().write_all(reply.as_bytes()).is_err() {
            break;
        }
    }
    Ok(())
}

struct Server<'a> {
    bench: &'a Bench,
    harness: Harness,
    /// The cores that this process may use.
    cores: Vec<CoreId>,
    loaded: Option<Loaded<'a>>,
}

struct Loaded<'a> {
    workload: &'a AnyWorkload,
    input: Input,
    working_bytes: f64,
    /// Each variant that has been set up.
    methods: HashMap<&'static str, Arc<dyn AnyMethod>>,
}

impl Server<'_> {
    fn answer(&mut self, verb: &str, facts: &Facts) -> Result<Facts, Fault> {
        match verb {
            "hello" => Ok(self.hello()),
            "load" => self.load(facts),
            "answer" | "time" => {
                let threads =
                    facts.required::<std::num::NonZeroU16>("threads").map_err(Fault::failed)?.get().into();
                self.harness.add_pool(threads).map_err(Fault::failed)?;
                let loaded = self.loaded.as_mut().ok_or_else(|| Fault::failed("no input is loaded"))?;
                let method = self.harness.untimed(|| loaded.method(facts))??;
                let first_core = facts.optional("first_core").map_err(Fault::failed)?;
                if let Some(first) = first_core.filter(|_| threads < self.cores.len()) {
                    self.harness.on(threads, || pin(&self.cores, first))?;
                }
                let act = if verb == "time" { Loaded::time } else { Loaded::answer };
                self.harness.on(threads, || act(loaded, &*method, facts))?.map_err(Fault::failed)
            }
            _ => Err(Fault::skipped(format!("there is no request {verb:?}"))),
        }
    }

    fn hello(&self) -> Facts {
        let build = machine::build();
        let facts =
            Facts::default().with("protocol", VERSION).with("simd", build.simd).with("rustc", build.rustc);
        let facts = facts.with("profile", build.profile).with("commit", build.commit);
        self.bench.workloads.iter().fold(facts, |facts, workload| {
            let variants: Vec<_> = workload.variants.iter().map(|variant| variant.name).collect();
            facts.with(&format!("variants.{}", workload.description.name), variants.join(","))
        })
    }

    fn load(&mut self, facts: &Facts) -> Result<Facts, Fault> {
        self.loaded = None;
        let name: String = facts.required("workload").map_err(Fault::failed)?;
        let workload = self.bench.workloads.iter().find(|workload| workload.description.name == name);
        let workload = workload.ok_or_else(|| Fault::skipped(format!("there is no workload {name}")))?;
        let request = request(workload, facts).map_err(Fault::skipped)?;
        let footprint = (workload.footprint)(&request).map_err(Fault::skipped)?;
        if footprint.input_bytes + footprint.working_bytes > self.harness.settings.memory_bytes as f64 {
            return Err(Fault::skipped("the input does not fit in memory"));
        }
        let made = self.harness.untimed(|| (workload.make)(&request).map(|input| (input.digest(), input)))?;
        let (digest, input) = made.map_err(Fault::skipped)?;
        let reply = Facts::default().with("digest", digest).with("items", input.items());
        self.loaded =
            Some(Loaded { workload, input, working_bytes: footprint.working_bytes, methods: HashMap::new() });
        Ok(reply.with("workload_version", workload.description.version))
    }
}

/// Ties the workers of the current pool to consecutive cores, where the system allows it.
fn pin(cores: &[CoreId], first: usize) {
    let place = |worker: usize| cores[(first % cores.len() + worker) % cores.len()];
    rayon::broadcast(|worker| core_affinity::set_for_current(place(worker.index())));
}

fn request(workload: &AnyWorkload, facts: &Facts) -> Result<Request, String> {
    let description = &workload.description;
    let mut request = Request::by_default(description, facts.optional("threads")?.unwrap_or(1));
    request.asked_size = facts.optional("size")?;
    request.seed = facts.optional("seed")?.unwrap_or(request.seed);
    for (kind, file) in facts.under("file.") {
        let source = description.sources.iter().find(|source| source.fact() == format!("file.{kind}"));
        request
            .files
            .push((*source.ok_or_else(|| format!("{} takes no --{kind}", description.name))?, file.into()));
    }
    if let Some((file, worlds)) =
        request.file(Source::Preset).map(Path::to_owned).zip(description.worlds.as_ref())
    {
        preset::apply(&file, worlds, &mut request).map_err(|error| error.to_string())?;
    }
    let find = |name: &str| description.param_named(name);
    // A default that this build does not know belongs to a parameter that came later.
    for (name, text) in
        facts.under("default.").filter(|(name, _)| find(name).is_some()).chain(facts.under("param."))
    {
        let param = find(name).ok_or_else(|| format!("there is no parameter {name}"))?;
        request.params.insert(name.to_owned(), param.parse(text).map_err(|error| error.to_string())?);
    }
    Ok(request)
}

impl Loaded<'_> {
    /// The variant that `facts` name, set up on first use.
    fn method(&mut self, facts: &Facts) -> Result<Arc<dyn AnyMethod>, Fault> {
        let name: String = facts.required("variant").map_err(Fault::failed)?;
        let variant = self
            .workload
            .variant(&name)
            .ok_or_else(|| Fault::skipped(format!("there is no variant {name}")))?;
        Ok(Arc::clone(match self.methods.entry(variant.name) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert((variant.prepare)(&*self.input).map_err(Fault::skipped)?),
        }))
    }

    fn answer(&self, method: &dyn AnyMethod, facts: &Facts) -> Result<Facts, String> {
        let answer = Pass::run(method, &*self.input, false).answer;
        if let Some(folder) = facts.optional::<PathBuf>("out")? {
            let written = Dump::create(&folder).and_then(|(mut dump, _)| self.input.dump(&answer, &mut dump));
            written.map_err(|error| error.to_string())?;
        }
        Ok(Facts::default().with("checksum", self.input.checksum(&answer)))
    }

    fn time(&self, method: &dyn AnyMethod, facts: &Facts) -> Result<Facts, String> {
        let budget = Duration::from_nanos(facts.optional("budget_ns")?.unwrap_or(0));
        let pass_ns = facts.optional("expect_ns")?.unwrap_or(1e6);
        let cold = facts.text("cache") == Some("cold");
        let mut sampler = Sampler {
            method,
            input: &*self.input,
            pass_ns,
            working_bytes: self.working_bytes,
            warm_up: true,
            cold,
        };
        let stride = facts.optional::<std::num::NonZeroUsize>("stride")?.map_or(1, usize::from);
        let slice = Slice::through(facts.optional("first")?.unwrap_or(0), stride);
        let sliced =
            (stride > 1).then(|| self.input.slice(slice).ok_or("this workload has no slices")).transpose()?;
        let stop = Stop::After(sliced.as_deref().map_or(budget, |slice| sampler.narrow_to(slice)));
        Ok(Facts::default().with("pass_ns", sampler.sample(stop, Watch::Nothing).0))
    }
}
