//! `contestant`: this build answers the requests of another, as docs/protocol.md defines them.

use std::{
    collections::{HashMap, hash_map::Entry},
    io::{self, Write},
    mem,
    num::NonZeroU16,
    path::{Path, PathBuf},
    sync::Arc,
};

use swarmbench_reports::Status;

use super::{Context, Outcome};
use crate::{
    contract::{
        Error, Fault, InputFile, LevelOptions, Request, Shape, Slice, Source,
        erased::{AnyMethod, AnyWorkload, Input},
    },
    host::{build, output::DumpOutput, pinning},
    measure::{FirstPass, Harness, Settings, sample_here},
    plan::{Fit, preset},
    protocol::{self, Facts, TimeRequest},
};

/// Answers requests on standard input until it ends.
pub(super) fn run(context: &Context) -> Result<Outcome, Error> {
    let mut server = Server { context, harness: Harness::new(Settings::verifying(vec![1]))?, loaded: None };
    let mut facts = Facts::default();
    for line in io::stdin().lines() {
        let line = line.map_err(|error| Error::new(format!("standard input cannot be read: {error}")))?;
        let Some(closing) = facts.absorb(&line) else { continue };
        let reply = match server.reply(closing.word, &mem::take(&mut facts)) {
            Ok(facts) => facts.message("ok"),
            Err(Fault { status: Status::Skipped, reason, .. }) => {
                Facts::default().message(&format!("declined {reason}"))
            }
            Err(Fault { reason, .. }) => Facts::default().message(&format!("failed {reason}")),
        };
        if io::stdout().write_all(reply.as_bytes()).is_err() {
            break;
        }
    }
    Ok(Outcome::Fine)
}

struct Server<'a> {
    context: &'a Context<'a>,
    harness: Harness,
    loaded: Option<Loaded<'a>>,
}

struct Loaded<'a> {
    workload: &'a AnyWorkload,
    request: Request,
    input: Input,
    /// Each variant that has been set up.
    methods: HashMap<&'static str, Arc<dyn AnyMethod>>,
}

/// A variant on the loaded input and a thread count.
struct Case<'a> {
    harness: &'a Harness,
    loaded: &'a Loaded<'a>,
    method: Arc<dyn AnyMethod>,
    threads: usize,
}

impl Server<'_> {
    fn reply(&mut self, verb: &str, facts: &Facts) -> Result<Facts, Fault> {
        match verb {
            "hello" => Ok(self.hello()),
            "load" => self.load(facts),
            "answer" => self.case(facts)?.answer(facts),
            "time" => self.case(facts)?.time(facts),
            _ => Err(Fault::skipped(format!("there is no request {verb:?}"))),
        }
    }

    fn hello(&self) -> Facts {
        let facts =
            protocol::build_facts(build::describe(self.context.origin)).with("protocol", protocol::VERSION);
        self.context.workloads.iter().fold(facts, |facts, workload| {
            let variants: Vec<_> = workload.variants.iter().map(|variant| variant.name).collect();
            facts.with(&format!("variants.{}", workload.name()), variants.join(","))
        })
    }

    fn load(&mut self, facts: &Facts) -> Result<Facts, Fault> {
        self.loaded = None;
        let name: String = facts.required("workload").map_err(Fault::failed)?;
        let workload = self.context.workloads.iter().find(|workload| workload.name() == name);
        let workload = workload.ok_or_else(|| Fault::skipped(format!("there is no workload {name}")))?;
        let request = request(workload, facts).map_err(Fault::skipped)?;
        let footprint = (workload.footprint)(&request).map_err(Fault::skipped)?;
        let (fit, _) = Fit::of(workload, &[footprint], self.harness.settings.memory_bytes);
        fit.require_whole(workload).map_err(Fault::skipped)?;

        let mut input = self.harness.pools.untimed(|| (workload.make)(&request))?.map_err(Fault::skipped)?;
        input.working_bytes = footprint.working_bytes;
        let reply = Facts::default()
            .with("digest", self.harness.pools.untimed(|| input.digest())?)
            .with("items", input.items())
            .with("workload_version", workload.description.version);
        self.loaded = Some(Loaded { workload, request, input, methods: HashMap::new() });
        Ok(reply)
    }

    /// The case that `facts` name, with its pool started and its variant set up.
    fn case(&mut self, facts: &Facts) -> Result<Case<'_>, Fault> {
        let threads = facts.required::<NonZeroU16>("threads").map_err(Fault::failed)?.get().into();
        let pools = &mut self.harness.pools;
        pools.add(threads).map_err(Fault::failed)?;
        let loaded = self.loaded.as_mut().ok_or_else(|| Fault::failed("no input is loaded"))?;
        let method = pools.untimed(|| loaded.method(facts))??;
        let first_core = facts.optional("first_core").map_err(Fault::failed)?;
        if let Some(first) = first_core {
            pools.on(threads, || pinning::pin(first))?.map_err(Fault::failed)?;
        }
        Ok(Case { harness: &self.harness, loaded, method, threads })
    }
}

fn request(workload: &AnyWorkload, facts: &Facts) -> Result<Request, String> {
    let description = &workload.description;
    let mut request = Request::by_default(description, facts.optional("threads")?.unwrap_or(1));
    request.asked_size = facts.optional("size")?;
    request.seed = facts.optional("seed")?.unwrap_or(request.seed);
    for (kind, file) in facts.under("file.") {
        if description.reads_levels && LevelOptions::KEYS.contains(&kind) {
            request.level.set(kind, file)?;
            continue;
        }
        if description.reads_tables && kind == "columns" {
            request.columns = Some(file.parse()?);
            continue;
        }
        let source =
            description.sources.iter().find(|&&source| protocol::file_fact(source) == format!("file.{kind}"));
        let source = source.ok_or_else(|| format!("{} takes no --{kind}", description.name))?;
        request.files.push(InputFile::new(*source, Path::new(file)));
    }
    if let Some((file, worlds)) =
        request.file(Source::Preset).map(Path::to_owned).zip(description.worlds.as_ref())
    {
        preset::apply(&file, worlds, &mut request).map_err(|error| error.to_string())?;
    }
    // A default that this build does not know belongs to a parameter that came later.
    let defaults = facts.under("default.").filter(|(name, _)| description.param_named(name).is_some());
    for (name, text) in defaults.chain(facts.under("param.")) {
        let param = description.param_named(name).ok_or_else(|| format!("there is no parameter {name}"))?;
        request.params.set(param.name(), param.parse(text).map_err(|error| error.to_string())?);
    }
    Ok(request)
}

impl Loaded<'_> {
    /// The variant that `facts` name, set up on first use.
    fn method(&mut self, facts: &Facts) -> Result<Arc<dyn AnyMethod>, Fault> {
        let name: String = facts.required("variant").map_err(Fault::failed)?;
        let variant = self.workload.variant(&name);
        let variant = variant.ok_or_else(|| Fault::skipped(format!("there is no variant {name}")))?;
        Ok(Arc::clone(match self.methods.entry(variant.name) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(variant.prepare(&self.input)?),
        }))
    }
}

impl Case<'_> {
    fn answer(&self, facts: &Facts) -> Result<Facts, Fault> {
        let Loaded { request, input, .. } = self.loaded;
        let folder = facts.optional::<PathBuf>("out").map_err(Fault::failed)?;
        self.harness.pools.on(self.threads, || {
            let answer = FirstPass::run(&*self.method, input).answer;
            if let Some(folder) = folder {
                let written = DumpOutput::claim(&folder, &request.paths())
                    .and_then(|out| out.save(request, input, &answer));
                written.map_err(Fault::failed)?;
            }
            Ok(Facts::default().with("checksum", input.checksum(&answer)))
        })?
    }

    fn time(&self, facts: &Facts) -> Result<Facts, Fault> {
        let input = &self.loaded.input;
        let request = TimeRequest::read(facts).map_err(Fault::failed)?;
        let has_slices = || input.shape == Shape::Batch && self.method.can_be_sliced(&**input);
        if request.slice != Slice::WHOLE && !self.harness.pools.on(self.threads, has_slices)? {
            return Err(Fault::failed("this input has no slices"));
        }
        Ok(sample_here(self.harness, self.threads, &*self.method, input, &request)?.write())
    }
}
