//! `compare --exe`: verifies this build, and has it take turns with an older one.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use swarmbench_reports::{Case, Machine, Run, Status};

use super::{Fit, RunPlan, run_plan::PlannedGroup};
use crate::{
    contract::{Error, Failure, Fault, Footprint, Request, Slice, erased::AnyWorkload},
    host::pinning,
    measure::{
        CaseRun, Harness, Settings,
        rounds::{self, NEW, OLD, TwoBuilds},
    },
    protocol::{self, Facts, TimeRequest},
    subject::{Group, Program, ProgramCase, Subject},
    verify::{self, limits::Allowance},
};

/// The most that the old build is given for a case that the new one skips, since it may be as slow.
const LONGEST_LONE_WAIT_S: f64 = 30.0;

/// What to compare, and how closely.
pub(crate) struct BuildComparison<'a> {
    pub(crate) all: &'a [AnyWorkload],
    /// Whether a workload that only the old build has would have been selected.
    pub(crate) selects_all: bool,
    pub(crate) old_executable: &'a Path,
    /// The gate's threshold.
    pub(crate) above: Option<f64>,
}

impl BuildComparison<'_> {
    /// The old build's run of `plan` and this one's, whose computer and build are `machine`.
    pub(crate) fn run(&self, plan: &RunPlan, machine: Machine) -> Result<[Run; 2], Error> {
        let programs = self.programs()?;
        let hello = programs[OLD].start().map_err(|fault| {
            Error::in_file(
                self.old_executable,
                format!("not a swarmbench build that can be compared: {}", fault.reason),
            )
        })?;
        programs[OLD].end();
        if !pinning::is_possible() {
            eprintln!(
                "warning: this system pins no thread, so the two builds may meet different cores, which widens the intervals"
            );
        }

        let groups = plan.groups.iter().map(single_inputs).collect::<Result<Vec<_>, _>>()?.concat();
        let cases =
            groups.iter().map(|(group, settings)| group.variants.len() * settings.threads.len()).sum();

        let mut runs = [Run::new(protocol::read_build(&hello, machine.clone())), Run::new(machine)];
        for (number, (group, settings)) in (1..).zip(&groups) {
            let harness = Harness::new(settings.clone())?;
            let label = format!("{} {number}/{}", group.workload.name(), groups.len());
            let sample = || harness.unpaused(|| self.sample_group(&harness, group, &programs, cases));
            for (index, case) in harness.progress.during(label, sample)?.into_iter().enumerate() {
                runs[index % 2].cases.push(case);
            }
        }
        runs[OLD].cases.extend(self.only_in_old(plan, &hello));
        Ok(runs)
    }

    fn programs(&self) -> Result<[Arc<Program>; 2], Error> {
        // A bare name means the file here, if there is one, and not only a command on the path.
        let old = match self.old_executable.is_file() {
            true => Path::new(".").join(self.old_executable),
            false => self.old_executable.to_owned(),
        };
        let new = std::env::current_exe()
            .map_err(|error| Error::new(format!("this program cannot find itself: {error}")))?;
        let program =
            |executable: PathBuf| Arc::new(Program::new(executable, vec!["contestant".into()], None));
        Ok([old, new].map(program))
    }

    /// The old and the new of each case of a group with one input, in turns.
    fn sample_group(
        &self,
        harness: &Harness,
        group: &Group,
        programs: &[Arc<Program>; 2],
        cases: usize,
    ) -> Result<Vec<Case>, Error> {
        let begun = Instant::now();
        let request = &group.requests[0];
        let verified = match verify::check(harness, group, request, &group.footprints()?[0]) {
            Ok(checked) => checked.runs,
            Err(Failure::Input(error)) => return Err(error),
            Err(Failure::Case(fault)) => {
                let cases = harness.rejected_cases(group, &fault).into_iter();
                return Ok(cases.flat_map(|new| [old_case(&new), new]).collect());
            }
        };
        let load = load_facts(harness, group, request)?;
        let timeout = protocol::default_timeout(begun.elapsed());

        let mut runs = Vec::new();
        for new in verified {
            for (side, case) in [(OLD, old_case(&new.case)), (NEW, new.case.clone())] {
                let program = Arc::clone(&programs[side]);
                let variant = case.variant.clone();
                let build = ProgramCase {
                    program,
                    load: load.clone(),
                    variant,
                    threads: case.threads,
                    timeout,
                    our_best_ns: None,
                };
                let run = runs.push_mut(CaseRun::new(case, &new.input));
                run.subject = Some(Subject::Build(build));
                run.pass_ns = new.pass_ns;
                run.can_be_sliced = new.can_be_sliced;
                run.weights.clone_from(&new.weights);
            }
            if new.case.status == Status::Skipped && !new.is_rationed {
                let limit_s =
                    Allowance::of(group, &harness.settings, &new.case.variant, new.input.shape).whole_s;
                let old = runs.len() - 2;
                time_alone(harness, &mut runs[old], limit_s);
            }
        }
        let time = harness.settings.time.expect("the plan is a timed one");
        let policy = TwoBuilds { harness, programs, load, timeout, time, above: self.above, cases };
        rounds::run(harness, &mut runs, policy);
        Ok(runs.into_iter().map(CaseRun::into_case).collect())
    }

    /// A case for each variant that only the old build has, where the selection would have taken it in.
    fn only_in_old(&self, plan: &RunPlan, hello: &Facts) -> Vec<Case> {
        let mut cases = Vec::new();
        for (workload, variants) in hello.under("variants.") {
            let own = self.all.iter().find(|own| own.name() == workload);
            let has_all_variants =
                |planned: &PlannedGroup| planned.group.workload.name() == workload && !planned.group.is_named;
            let is_selected = self.selects_all || plan.groups.iter().any(has_all_variants);
            let is_gone =
                |variant: &&str| is_selected && own.is_none_or(|own| own.variant(variant).is_none());
            for variant in variants.split(',').filter(is_gone) {
                let case = cases.push_mut(Case::default());
                case.workload = workload.to_owned();
                case.variant = variant.to_owned();
            }
        }
        cases
    }
}

/// A group for each input of `planned`, with its settings. A suite's contestants belong to neither build, and
/// are left out.
fn single_inputs<'a>(planned: &PlannedGroup<'a>) -> Result<Vec<(Group<'a>, Settings)>, Error> {
    let whole = &planned.group;
    if let Some(error) = &planned.bad_map {
        return Err(error.clone());
    }
    // Each process holds the input and its own tables.
    let memory_bytes = planned.settings.memory_bytes / 2;
    let settings = Settings { memory_bytes, ..Settings::clone(&planned.settings) };
    let single = |(request, &footprint): (&Request, &Footprint)| {
        if !matches!(Fit::of(whole.workload, &[footprint], memory_bytes), (Fit::Whole, _)) {
            let name = whole.workload.name();
            return Err(Error::new(format!(
                "{name} does not fit in memory twice at size {}",
                request.size()
            )));
        }
        Ok((Group { contestants: Vec::new(), ..whole.on_input(request) }, settings.clone()))
    };
    whole
        .requests
        .iter()
        .zip(&planned.footprints)
        .filter(|_| !whole.variants.is_empty())
        .map(single)
        .collect()
}

/// The old build's side of a case that the `new` build has verified.
fn old_case(new: &Case) -> Case {
    let mut old = new.clone();
    old.checksum = None;
    if Fault::of(new).is_some() {
        Fault::skipped("the new build has no time to set it against").mark(&mut old);
    }
    old
}

/// Gives the `old` side of a case that the new build skips a time, if the old build serves it well within
/// `limit_s`. A variant that has begun to decline its input, or has become too slow to run, must fail the gate.
fn time_alone(harness: &Harness, old: &mut CaseRun, limit_s: f64) {
    let Some(Subject::Build(build)) = &mut old.subject else { return };
    build.timeout = Duration::from_secs_f64(limit_s.min(LONGEST_LONE_WAIT_S));
    let request = TimeRequest {
        budget: Duration::ZERO,
        expected_ns: limit_s * 1e9,
        cache: harness.settings.cache,
        slice: Slice::WHOLE,
        first_core: None,
    };
    let times = build.program.start().and_then(|_| build.sample(&request, old.input.frames.len()));
    build.program.end();
    if let Some(times) =
        times.ok().filter(|times| times.pass_ns * old.input.window as f64 <= limit_s * 1e9 / 2.0)
    {
        old.case.status = Status::Ok;
        old.case.reason = None;
        old.case.set_samples(vec![times.pass_ns]);
    }
}

/// The request that has a build make the same input as this one.
fn load_facts(harness: &Harness, group: &Group, request: &Request) -> Result<Facts, Error> {
    let description = &group.workload.description;
    let mut facts = Facts::default()
        .with("workload", description.name)
        .with("seed", request.seed)
        .with("threads", harness.settings.most_threads())
        .with_optional(
            "size",
            request.asked_size.or(request.files.is_empty().then_some(request.default_size)),
        );
    for file in &request.files {
        let text = file.path.to_str().filter(|text| !text.contains(['\r', '\n']));
        let text =
            text.ok_or_else(|| Error::in_file(&file.path, "its name does not fit on one line of text"))?;
        facts = facts.with(&protocol::file_fact(file.source), text);
    }
    for (key, text) in request.file_options() {
        // A build that knows no such option declines any fact under `file.`, and ignores most others.
        facts = facts.with(&format!("file.{key}"), text);
    }
    Ok(facts.with_params(description, request))
}
