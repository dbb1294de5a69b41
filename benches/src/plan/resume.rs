//! `--resume`: takes up a saved run, drops what is stale in it, and leaves out the groups that it holds.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::Path,
};

use swarmbench_reports::{Case, Machine, Run};

use super::{Fit, RunPlan, run_plan::PlannedGroup};
use crate::contract::{Error, REFERENCE};

/// The `saved` run of `file`, ready to go on with on `machine`, and the index of that machine in it.
pub(crate) fn take_up(
    file: &Path,
    mut saved: Run,
    machine: Machine,
    plan: &mut RunPlan,
) -> Result<(Run, usize), Error> {
    if let Some(cause) = saved.machines.iter().find_map(|saved| difference(saved, &machine)) {
        return Err(Error::in_file(file, format!("cannot be resumed: {cause}")));
    }
    let stale = drop_stale(&mut saved.cases, plan);
    let asked = plan.groups.len();
    let kept = leave_out_finished(&mut saved.cases, plan);
    eprintln!("{} of {asked} groups are in {} already", asked - plan.groups.len(), file.display());
    for (count, remark) in [
        (stale, "are stale, since a file, program or option has changed, and are dropped"),
        (kept.rebased, "take the new --baseline"),
        (kept.timed_longer, "had a longer --time, and are kept"),
    ] {
        if count > 0 {
            eprintln!("{count} saved cases {remark}");
        }
    }
    let index = enter(&mut saved, machine, !plan.groups.is_empty());
    Ok((saved, index))
}

/// What keeps one command from going on with another's run. Memory is not compared, so that a job that was
/// killed for lack of it can go on with more.
fn difference(saved: &Machine, own: &Machine) -> Option<String> {
    let facts = |machine: &Machine| {
        let Machine { cpu, cores, simd, os, host, rustc, profile, build_id, .. } = machine.clone();
        [
            ("machine", "cpu", cpu),
            ("machine", "cores", cores.to_string()),
            ("machine", "simd", simd),
            ("machine", "os", os),
            ("build", "rustc", rustc),
            ("build", "profile", profile),
            ("build", "build_id", build_id),
            ("machine", "host", host),
        ]
    };
    if let Some(((kind, name, theirs), (.., ours))) =
        facts(saved).into_iter().zip(facts(own)).find(|(theirs, ours)| theirs != ours)
    {
        return Some(format!("it comes from another {kind}, whose {name} is {theirs:?} and not {ours:?}"));
    }
    let place = |machine: &Machine| {
        machine
            .shard
            .as_ref()
            .map(|shard| format!("shard {}/{} of plan {}", shard.index, shard.count, shard.plan))
    };
    let theirs = place(saved).filter(|theirs| Some(theirs) != place(own).as_ref())?;
    Some(format!("it holds {theirs}, and this command runs {}", place(own).as_deref().unwrap_or("no shard")))
}

/// The index in `run` of the entry that new cases belong to. Another command that `adds_cases` gets its own.
fn enter(run: &mut Run, mut machine: Machine, adds_cases: bool) -> usize {
    // Only one entry stands for the shard, or `merge` would find it doubled.
    run.machines.iter_mut().for_each(|saved| saved.shard = None);
    machine.command.retain(|word| word != "--resume");
    let is_same =
        |saved: &Machine| saved.command.iter().filter(|&word| word != "--resume").eq(&machine.command);
    let index = run.machines.iter().position(is_same).unwrap_or_else(|| {
        if adds_cases || run.machines.is_empty() {
            run.machines.push(machine.clone());
        }
        run.machines.len() - 1
    });
    run.machines[index].shard = machine.shard;
    index
}

/// Drops the saved cases that no longer say what this command would find, and gives their number.
fn drop_stale(saved: &mut Vec<Case>, plan: &RunPlan) -> usize {
    let mut by_origin = HashMap::<_, Vec<&PlannedGroup>>::new();
    for planned in &plan.groups {
        by_origin.entry(&planned.keys.origin).or_default().push(planned);
    }
    // A suite may plan one input several times, and a case stands if any of those would keep it.
    let is_stale = |case: &mut Case| {
        by_origin.get(&case.origin).is_some_and(|alike| alike.iter().all(|planned| !stands(case, planned)))
    };
    saved.extract_if(.., is_stale).count()
}

/// Whether a saved `case` is still true of the group that is `planned` on the same files.
fn stands(case: &Case, planned: &PlannedGroup) -> bool {
    let group = &planned.group;
    let has_same_input = case.key.is_some() && case.key == planned.keys.key;
    let has_same_program = planned
        .keys
        .contestants
        .get(&case.variant)
        .is_none_or(|key| case.contestant_key.as_ref() == Some(key));
    let has_more_memory = match planned.fit {
        Fit::Whole => case.too_large || case.unpaired,
        Fit::WithoutSnapshot => case.too_large,
        Fit::Not(_) => false,
    };
    let is_named_baseline = case.variant == REFERENCE
        && planned.settings.baseline.as_deref() == Some(REFERENCE)
        && case.baseline != planned.settings.baseline;
    let is_now_named =
        case.too_slow && (is_named_baseline || (group.is_named && group.has_variant(&case.variant)));
    has_same_input && has_same_program && !has_more_memory && !is_now_named
}

/// How many saved cases stand for this command although it has other options.
#[derive(Default)]
struct Kept {
    rebased: usize,
    timed_longer: usize,
}

/// Drops the planned groups that a saved one answers in full, and numbers the rest so that they join no saved group.
fn leave_out_finished(saved: &mut [Case], plan: &mut RunPlan) -> Kept {
    let used: HashSet<usize> = saved.iter().map(|case| case.group).collect();
    let mut by_key = HashMap::<String, BTreeMap<usize, Vec<&mut Case>>>::new();
    for case in saved {
        if let Some(key) = case.key.clone() {
            by_key.entry(key).or_default().entry(case.group).or_default().push(case);
        }
    }
    let mut kept = Kept::default();
    plan.groups.retain(|planned| {
        let alike = planned.keys.key.as_ref().and_then(|key| by_key.get_mut(key));
        // A saved group answers one planned group only, as a suite may list one twice.
        let found = alike.and_then(|alike| alike.extract_if(.., |_, cases| answers(cases, planned)).next());
        let Some((_, cases)) = found else { return true };
        for case in cases {
            kept.timed_longer += usize::from(case.target_ns > planned.settings.target_ns());
            kept.rebased += usize::from(case.baseline != planned.settings.baseline);
            // A baseline and a budget change no sample, only what the samples are set against.
            case.budget_ns = planned.settings.budget_ns();
            case.baseline.clone_from(&planned.settings.baseline);
        }
        false
    });

    let mut next =
        used.iter().copied().chain(plan.groups.iter().map(|planned| planned.number)).max().unwrap_or(0);
    for planned in plan.groups.iter_mut().filter(|planned| used.contains(&planned.number)) {
        next = next.wrapping_add(1);
        planned.number = next;
    }
    kept
}

/// Whether the saved `cases` of one group hold every case that is `planned`, each timed for at least as long.
fn answers(cases: &[&mut Case], planned: &PlannedGroup) -> bool {
    let has = |name: &str, threads: usize| {
        let is_it = |case: &&&mut Case| {
            case.variant == name
                && case.threads == threads
                && case.target_ns >= planned.settings.target_ns()
                && stands(case, planned)
        };
        cases.iter().filter(is_it).count() == planned.group.requests.len()
    };
    planned.group.names().all(|name| planned.settings.threads.iter().all(|&threads| has(name, threads)))
}

/// Drops the saved groups that `group` has just run again with all their cases. Only the first `saved`
/// cases are old, and it gives how many of those are left.
pub(super) fn supersede(cases: &mut Vec<Case>, saved: usize, group: &[Case]) -> usize {
    let Some(key) = group.first().and_then(|case| case.key.as_ref()) else { return saved };
    let mut is_covered = HashMap::new();
    for old in cases[..saved].iter().filter(|old| old.key.as_ref() == Some(key)) {
        let is_again = group.iter().any(|new| new.variant == old.variant && new.threads == old.threads);
        *is_covered.entry(old.group).or_insert(true) &= is_again;
    }
    saved - cases.extract_if(..saved, |old| old.key.as_ref() == Some(key) && is_covered[&old.group]).count()
}
