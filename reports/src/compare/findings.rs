//! What became of each case between two runs.

use std::collections::HashMap;

use super::{
    judge::{Judgement, Verdict},
    load::Load,
    pairing::{self, Entry, Match, Unmatched},
};
use crate::{Case, Machine, Run, Status, gather::distinct, names::normalised};

/// How the harness of the first release says that it skipped a case to save time.
const FIRST_TOO_SLOW: &str = "one pass would take about";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sampling {
    /// The two builds took turns on one machine.
    Interleaved,
    /// The two runs were made at different times.
    Apart,
}

/// One case of a comparison.
#[derive(Debug)]
pub(super) struct Finding {
    /// A name that no other finding has.
    pub(super) name: String,
    /// The same for a reader, without the parameters that are at their defaults.
    pub(super) title: String,
    /// The new case, unless only the old run has a result.
    pub(super) case: Case,
    pub(super) change: Change,
    pub(super) answer_changed: bool,
}

#[derive(Debug)]
pub(super) enum Change {
    /// Both runs have a time, from like machines or not.
    Timed { judgement: Judgement, like_machines: bool },
    /// Both runs only verified the case.
    Verified,
    /// The case is wrong or failed, and was not before.
    Broken,
    /// The case had a time, and is now skipped.
    Skipped,
    /// Only the old run has a result, for this reason.
    OnlyOld(String),
    /// Only the new run has a result, for this reason.
    OnlyNew(String),
}

impl Finding {
    pub(super) fn judgement(&self) -> Option<&Judgement> {
        match &self.change {
            Change::Timed { judgement, .. } => Some(judgement),
            _ => None,
        }
    }

    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.judgement().map(|judgement| judgement.verdict)
    }
}

/// The findings, and notes on how the machines and builds differ. `above` is the gate's threshold.
pub(super) fn find(runs: [&Run; 2], sampling: Sampling, above: Option<f64>) -> (Vec<Finding>, Vec<String>) {
    let [old, new] = normalised(runs);
    let pairing = pairing::pair(&old, &new);
    let is_timed = |pair: &&Match| pair.old.case.time_ns().and(pair.new.case.time_ns()).is_some();
    let count = pairing.matches.iter().filter(is_timed).count();
    let [old_load, new_load] = [&old, &new].map(Load::of);
    let judge = |&Match { old, new }: &Match| {
        // Between two builds on one machine, the choice of vector code is part of what changed.
        let like_machines =
            sampling == Sampling::Interleaved || old.machine.hardware() == new.machine.hardware();
        let judgement = match sampling {
            _ if !like_machines => Judgement::inconclusive(old.case, new.case, "the machines differ"),
            Sampling::Apart => {
                Judgement::of_files(old_load.sampled(old.case), new_load.sampled(new.case), count)
            }
            Sampling::Interleaved => Judgement::interleaved(old.case, new.case, count, above),
        };
        Change::Timed { judgement, like_machines }
    };

    let mixes_hardware =
        [&old, &new].iter().any(|run| distinct(run.machines.iter().map(Machine::hardware)).len() > 1);
    let mut findings = Vec::new();
    let mut copies = HashMap::<String, usize>::new();
    let mut add = |entry: Entry, change: Change, answer_changed: bool| {
        let mut suffix = String::new();
        if mixes_hardware {
            let (cpu, cores, simd) = entry.machine.hardware();
            suffix += &format!(", on {cpu} with {cores} cores and {simd}");
        }
        let copy = *copies.entry(entry.case.name() + &suffix).and_modify(|copy| *copy += 1).or_insert(1);
        if copy > 1 {
            suffix += &format!(", copy {copy}");
        }
        let [name, title] = [entry.case.name(), entry.case.short_name()].map(|name| name + &suffix);
        findings.push(Finding { name, title, case: entry.case.clone(), change, answer_changed });
    };
    for pair in &pairing.matches {
        let change =
            if is_timed(&pair) { Some(judge(pair)) } else { untimed_change(pair.old.case, pair.new.case) };
        if let Some(change) = change {
            let shown = if matches!(change, Change::OnlyOld(_)) { pair.old } else { pair.new };
            add(shown, change, answer_changed(pair.old.case, pair.new.case));
        }
    }
    for unmatched in pairing.only_old.iter().filter(|old| old.entry.case.status == Status::Ok) {
        add(unmatched.entry, Change::OnlyOld(why_unmatched(unmatched)), false);
    }
    for unmatched in &pairing.only_new {
        match unmatched.entry.case.status {
            Status::Ok => add(unmatched.entry, Change::OnlyNew(why_unmatched(unmatched)), false),
            Status::Wrong | Status::Failed => add(unmatched.entry, Change::Broken, false),
            Status::Skipped => {}
        }
    }

    let timed = pairing.matches.iter().filter(is_timed);
    let mut notes = distinct(timed.flat_map(|pair| differences(pair.old.machine, pair.new.machine)));
    if !old.is_finished() {
        notes.push("The old run did not finish.".to_owned());
    }
    (findings, notes)
}

/// The change where at most one side has a time. `None` if there is nothing to tell.
fn untimed_change(old: &Case, new: &Case) -> Option<Change> {
    let is_faulty = |case: &Case| matches!(case.status, Status::Wrong | Status::Failed);
    // Timed is more than verified, which is more than neither.
    let standing = |case: &Case| u8::from(case.status == Status::Ok) + u8::from(case.time_ns().is_some());
    if is_faulty(new) && !is_faulty(old) {
        Some(Change::Broken)
    } else if old.time_ns().is_some() && new.status == Status::Skipped && !is_slow_reference(new) {
        Some(Change::Skipped)
    } else if standing(old) > standing(new) {
        Some(Change::OnlyOld(why_untimed(new)))
    } else if standing(old) < standing(new) {
        Some(Change::OnlyNew(why_untimed(old)))
    } else {
        (new.status == Status::Ok).then_some(Change::Verified)
    }
}

/// Any other variant that has become too slow to run is the very slowdown that the gate is for.
fn is_slow_reference(case: &Case) -> bool {
    let says_so = case.reason.as_ref().is_some_and(|reason| reason.starts_with(FIRST_TOO_SLOW));
    case.variant == "reference" && (case.too_slow || says_so)
}

fn answer_changed(old: &Case, new: &Case) -> bool {
    let [old, new] = [old, new].map(|case| case.checksum.as_ref().filter(|_| case.status == Status::Ok));
    old.zip(new).is_some_and(|(old, new)| old != new)
}

fn why_untimed(other: &Case) -> String {
    match &other.reason {
        Some(reason) => format!("on the other side it is {}: {reason}", other.status),
        None => "on the other side it was not timed".to_owned(),
    }
}

fn why_unmatched(&Unmatched { entry: Entry { case, .. }, nearest }: &Unmatched) -> String {
    match nearest {
        None => "the other side has no such case".to_owned(),
        Some(other) if other.status != Status::Ok => why_untimed(other),
        Some(other) if other.workload_version != case.workload_version => format!(
            "the other side has version {} of the workload, not {}",
            other.workload_version, case.workload_version
        ),
        Some(other) if other.input.digest != case.input.digest => {
            "the other side had a different input".to_owned()
        }
        Some(_) => "the other side has it from other machines only".to_owned(),
    }
}

fn differences(old: &Machine, new: &Machine) -> Vec<String> {
    let mut notes = Vec::new();
    let mut note = |what: &str, old: &str, new: &str| {
        // An older file does not record every fact.
        if old != new && !old.is_empty() && !new.is_empty() {
            notes.push(format!("The {what}: {old}, then {new}."));
        }
    };
    note("machines differ in processor", &old.cpu, &new.cpu);
    note("machines differ in cores", &old.cores.to_string(), &new.cores.to_string());
    note("machines differ in vector code", &old.simd, &new.simd);
    note("machines differ in system", &old.os, &new.os);
    note("builds differ in compiler", &old.rustc, &new.rustc);
    note("builds differ in profile", &old.profile, &new.profile);
    note("builds differ in optimisation level", &old.opt_level, &new.opt_level);
    note("builds differ in target features", &old.target_features, &new.target_features);
    if old.profile == "debug" || new.profile == "debug" {
        notes.push("The times of a debug build mean nothing.".to_owned());
    }
    notes
}
