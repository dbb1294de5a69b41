//! Did a change make it slower? Matches the cases of two runs, and judges each pair.

mod drift;
mod judge;
mod render;

use std::collections::{HashMap, VecDeque};

use self::judge::{Judgement, Sampling, Verdict};
use crate::{Case, Machine, Run, Status};

/// What makes a comparison fail, beside a case that has become wrong or has begun to panic.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gate {
    /// A case is surely slower by more than this share, such as 0.05.
    pub above: Option<f64>,
    /// A case is inconclusive.
    pub on_inconclusive: bool,
    /// A case's answer changed.
    pub on_changed: bool,
    /// A case was timed on one side only.
    pub on_missing: bool,
}

/// A verdict for each case that two runs share.
#[derive(Debug)]
pub struct Comparison<'a> {
    gate: Gate,
    pairs: Vec<Pair<'a>>,
    only_old: Vec<Lone<'a>>,
    only_new: Vec<Lone<'a>>,
    /// New cases that are wrong or failed, and were not before.
    broken: Vec<&'a Case>,
    /// How the machines and builds differ.
    notes: Vec<String>,
}

#[derive(Debug)]
struct Pair<'a> {
    old: &'a Case,
    new: &'a Case,
    judgement: Judgement,
}

/// A case without a counterpart to set it against.
#[derive(Debug)]
struct Lone<'a> {
    case: &'a Case,
    why: String,
}

impl Pair<'_> {
    fn answer_changed(&self) -> bool {
        self.old.checksum.as_ref().zip(self.new.checksum.as_ref()).is_some_and(|(old, new)| old != new)
    }

    fn is_too_slow(&self, gate: &Gate) -> bool {
        let surely_above = |(above, (low, _)): (f64, (f64, f64))| low > 1.0 + above;
        self.judgement.verdict == Verdict::Slower
            && gate.above.zip(self.judgement.interval).is_some_and(surely_above)
    }
}

impl<'a> Comparison<'a> {
    /// Compares runs that were made at different times, allowing for the noise between them.
    pub fn of_files(old: &'a Run, new: &'a Run, gate: Gate) -> Self {
        Self::new(old, new, gate, Sampling::Apart)
    }

    /// Compares runs whose samples were taken in pairs, round for round.
    pub fn interleaved(old: &'a Run, new: &'a Run, gate: Gate) -> Self {
        Self::new(old, new, gate, Sampling::Interleaved)
    }

    /// Whether the runs have nothing to compare.
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty() && self.broken.is_empty()
    }

    /// Why the gate fails, in words. Empty if it passes.
    pub fn failures(&self) -> Vec<String> {
        let gate = &self.gate;
        let count = |is: &dyn Fn(&Pair) -> bool| self.pairs.iter().filter(|pair| is(pair)).count();
        let counts = [
            (
                count(&|pair| pair.is_too_slow(gate)),
                format!("slower by more than {}%", (gate.above.unwrap_or(0.0) * 1e8).round() / 1e6),
            ),
            (self.broken.len(), "now wrong or failed".to_owned()),
            (
                count(&|pair| gate.on_inconclusive && pair.judgement.verdict == Verdict::Inconclusive),
                "inconclusive".to_owned(),
            ),
            (count(&|pair| gate.on_changed && pair.answer_changed()), "with a changed answer".to_owned()),
            (
                usize::from(gate.on_missing) * (self.only_old.len() + self.only_new.len()),
                "missing on one side".to_owned(),
            ),
        ];
        counts
            .into_iter()
            .filter(|entry| entry.0 > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect()
    }

    fn new(old: &'a Run, new: &'a Run, gate: Gate, sampling: Sampling) -> Self {
        let (matched, unmatched_old, unmatched_new) = match_cases(old, new);
        let mut this = Self {
            gate,
            pairs: vec![],
            only_old: lone(unmatched_old, new),
            only_new: lone(unmatched_new.clone(), old),
            broken: vec![],
            notes: vec![],
        };
        let is_faulty = |case: &Case| matches!(case.status, Status::Wrong | Status::Failed);
        this.broken.extend(unmatched_new.into_iter().filter(|case| is_faulty(case)));
        let count = matched.iter().filter(|(old, new)| old.time_ns().and(new.time_ns()).is_some()).count();
        for (before, after) in matched {
            let machines = [&old.machines[before.machine], &new.machines[after.machine]];
            if is_faulty(after) && !is_faulty(before) {
                this.broken.push(after);
                continue;
            }
            match (before.time_ns(), after.time_ns()) {
                (Some(_), Some(_)) => {
                    let judgement = judge::judge([before, after], machines, sampling, count, gate.above);
                    this.pairs.push(Pair { old: before, new: after, judgement });
                    this.note_differences(machines);
                }
                _ if standing(before) > standing(after) => {
                    this.only_old.push(Lone { case: before, why: untimed(after) })
                }
                _ if standing(before) < standing(after) => {
                    this.only_new.push(Lone { case: after, why: untimed(before) })
                }
                _ => {}
            }
        }
        this
    }

    fn note_differences(&mut self, [old, new]: [&Machine; 2]) {
        let mut note = |text: String| {
            if !self.notes.contains(&text) {
                self.notes.push(text);
            }
        };
        for (what, old, new) in [
            ("machines differ in processor", &old.cpu, &new.cpu),
            ("machines differ in cores", &old.cores.to_string(), &new.cores.to_string()),
            ("machines differ in vector code", &old.simd, &new.simd),
            ("machines differ in system", &old.os, &new.os),
            ("builds differ in compiler", &old.rustc, &new.rustc),
            ("builds differ in profile", &old.profile, &new.profile),
        ] {
            if old != new {
                note(format!("The {what}: {old}, then {new}."));
            }
        }
        if old.profile == "debug" || new.profile == "debug" {
            note("The times of a debug build mean nothing.".to_owned());
        }
    }
}

/// Timed is more than verified, which is more than neither.
fn standing(case: &Case) -> u8 {
    u8::from(case.status == Status::Ok) + u8::from(case.time_ns().is_some())
}

/// What must be equal, beside the input's digest and the workload's version.
fn selection(case: &Case) -> impl std::hash::Hash + Eq + use<'_> {
    // 1 and 1.0 are one value.
    let value =
        |value: &serde_json::Value| value.as_f64().map_or_else(|| value.to_string(), |n| n.to_string());
    // A parameter that a later release adds is 0 when it is off, and so matches its own absence.
    let params = case.params.iter().map(|(name, own)| (name, value(own)));
    let params: Vec<_> = params.filter(|param| param.1 != "0").collect();
    (&case.workload, &case.variant, case.size, case.threads, case.seed, case.cold, params)
}

type Cases<'a> = Vec<&'a Case>;

/// The pairs in the new run's order, then the old and the new cases that are left.
fn match_cases<'a>(old: &'a Run, new: &'a Run) -> (Vec<(&'a Case, &'a Case)>, Cases<'a>, Cases<'a>) {
    let key = |case: &'a Case| (selection(case), &case.input.digest, case.workload_version);
    let mut waiting = HashMap::<_, VecDeque<usize>>::new();
    old.cases
        .iter()
        .enumerate()
        .for_each(|(index, case)| waiting.entry(key(case)).or_default().push_back(index));
    let (mut matched, mut only_new) = (Vec::new(), Vec::new());
    for case in &new.cases {
        // A merged file may hold one case from several machines.
        let same_cpu =
            |&index: &usize| old.machines[old.cases[index].machine].cpu == new.machines[case.machine].cpu;
        let found = waiting
            .get_mut(&key(case))
            .and_then(|queue| queue.remove(queue.iter().position(same_cpu).unwrap_or(0)));
        match found {
            Some(index) => matched.push((&old.cases[index], case)),
            None => only_new.push(case),
        }
    }
    let mut only_old: Vec<usize> = waiting.into_values().flatten().collect();
    only_old.sort_unstable();
    (matched, only_old.into_iter().map(|index| &old.cases[index]).collect(), only_new)
}

/// Those that ran among `cases`, each with the reason why `other` has nothing to set against it.
fn lone<'a>(cases: Cases<'a>, other: &'a Run) -> Vec<Lone<'a>> {
    let near: HashMap<_, &Case> = other.cases.iter().map(|case| (selection(case), case)).collect();
    let why = |case: &'a Case| match near.get(&selection(case)) {
        Some(near) if near.status != Status::Ok => untimed(near),
        Some(near) if near.workload_version != case.workload_version => {
            format!(
                "the other side has version {} of the workload, not {}",
                near.workload_version, case.workload_version
            )
        }
        Some(near) if near.input.digest != case.input.digest => {
            "the other side had a different input".to_owned()
        }
        _ => "the other side has no such case".to_owned(),
    };
    cases
        .into_iter()
        .filter(|case| case.status == Status::Ok)
        .map(|case| Lone { case, why: why(case) })
        .collect()
}

fn untimed(case: &Case) -> String {
    match &case.reason {
        Some(reason) => format!("on the other side it is {}: {reason}", case.status),
        None => "on the other side it was not timed".to_owned(),
    }
}
