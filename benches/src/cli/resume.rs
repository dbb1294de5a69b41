//! `--resume`: takes up a saved run, and leaves out the groups that it holds.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use serde_json::json;
use swarmbench_reports::{Case, Machine, Run};

use super::{
    agenda::{Agenda, Task},
    report,
};
use crate::{Checksum, Error, Source, files};

/// Gives each group a digest of its inputs, by their contents, and of how it is measured. Variants,
/// threads and `--time` are left out: what a saved group holds is read from its cases.
pub(super) fn set_keys(agenda: &mut Agenda) {
    let digests: HashMap<_, _> =
        agenda.files().into_iter().map(|file| (file.to_owned(), contents(file))).collect();
    for Task { plan, settings, key, .. } in &mut agenda.tasks {
        let requests = plan.requests.iter().map(|request| {
            let files =
                request.files.iter().filter(|file| file.0 != Source::Preset).map(|file| &digests[&file.1]);
            let files = (request.input_name(), Vec::from_iter(files), request.preset.as_deref());
            json!([request.size(), request.seed, request.params, files])
        });
        let how = json!([settings.time.is_some(), settings.cold, plan.across]);
        let words = json!([plan.workload.description.name, Vec::from_iter(requests), how]);
        *key = Some(files::digest_of(words.to_string().as_bytes()).to_string());
    }
}

/// A digest of a file, or of a folder's arrays. A pipe is left unread, and one that cannot be read
/// is reported when its group starts.
fn contents(path: &Path) -> String {
    let files =
        if path.is_dir() { files::listed(path, "npy").unwrap_or_default() } else { vec![path.to_owned()] };
    let digests = files.iter().filter(|file| file.is_file()).filter_map(|file| files::digest(file).ok());
    Checksum::of_rows(digests.map(Checksum::to_bits)).to_string()
}

/// The run in `file`, ready to go on with on `machine`, and the index of that machine in it. With no
/// such file, the run begins.
pub(super) fn take_up(file: &Path, mut machine: Machine, agenda: &mut Agenda) -> Result<(Run, usize), Error> {
    if !file.exists() {
        return Ok((Run::new(machine), 0));
    }
    let mut run = report::read(file)?;
    let refuse = |cause: String| Error::in_file(file, format!("cannot be resumed: {cause}"));
    run.machines
        .iter()
        .find_map(|saved| difference(saved, &machine))
        .map_or(Ok(()), |cause| Err(refuse(cause)))?;
    let place = |machine: &Machine| {
        machine
            .shard
            .as_ref()
            .map(|shard| format!("shard {}/{} of plan {}", shard.index, shard.count, shard.plan))
    };
    if let Some(saved) =
        run.machines.iter().filter_map(place).find(|saved| Some(saved) != place(&machine).as_ref())
    {
        let own = place(&machine).unwrap_or_else(|| "no shard".to_owned());
        return Err(refuse(format!("it holds {saved}, and this command runs {own}")));
    }

    let asked = agenda.tasks.len();
    leave_out_finished(&run.cases, agenda);
    eprintln!("{} of {asked} groups are in {} already", asked - agenda.tasks.len(), file.display());

    // Only one entry stands for the shard, or `merge` would find it doubled.
    run.machines.iter_mut().for_each(|saved| saved.shard = None);
    machine.command.retain(|word| word != "--resume");
    let is_same =
        |saved: &Machine| saved.command.iter().filter(|&word| word != "--resume").eq(&machine.command);
    let index = match run.machines.iter().position(is_same) {
        Some(index) => index,
        None => {
            run.machines.push(machine.clone());
            run.machines.len() - 1
        }
    };
    run.machines[index].shard = machine.shard;
    Ok((run, index))
}

/// Memory is not compared, so that a job that was killed for lack of it can go on with more.
fn difference(saved: &Machine, own: &Machine) -> Option<String> {
    let facts = |machine: &Machine| {
        let Machine { cpu, cores, simd, os, host, rustc, profile, commit, build_id, .. } = machine.clone();
        [
            ("machine", "cpu", cpu),
            ("machine", "cores", cores.to_string()),
            ("machine", "simd", simd),
            ("machine", "os", os),
            ("build", "commit", commit),
            ("build", "rustc", rustc),
            ("build", "profile", profile),
            ("build", "build_id", build_id),
            ("machine", "host", host),
        ]
    };
    let ((kind, name, theirs), (.., ours)) =
        facts(saved).into_iter().zip(facts(own)).find(|(theirs, ours)| theirs != ours)?;
    Some(format!("it comes from another {kind}, whose {name} is {theirs:?} and not {ours:?}"))
}

/// Drops the tasks that a saved group answers in full, and numbers the rest so that they join no saved group.
fn leave_out_finished(saved: &[Case], agenda: &mut Agenda) {
    let mut groups = HashMap::<&str, BTreeMap<usize, Vec<&Case>>>::new();
    for case in saved {
        if let Some(key) = &case.key {
            groups.entry(key).or_default().entry(case.group).or_default().push(case);
        }
    }
    // A saved group answers one task only, as a suite may list one group twice.
    agenda.tasks.retain(|task| {
        let Some(alike) = task.key.as_deref().and_then(|key| groups.get_mut(key)) else { return true };
        alike.extract_if(.., |_, cases| holds(cases, task)).next().is_none()
    });
    let used: std::collections::HashSet<usize> = saved.iter().map(|case| case.group).collect();
    let mut next = used.iter().copied().chain(agenda.tasks.iter().map(|task| task.number)).max().unwrap_or(0);
    for task in agenda.tasks.iter_mut().filter(|task| used.contains(&task.number)) {
        next = next.wrapping_add(1);
        task.number = next;
    }
}

fn holds(cases: &[&Case], task: &Task) -> bool {
    let has = |name: &str, threads: usize| {
        let mut guests = task.plan.guests.iter().map(|guest| &guest.invitation);
        let command = guests.find(|guest| guest.name == name).map(|guest| &guest.command);
        let is_it = |case: &&&Case| {
            case.variant == name && case.threads == threads && case.contestant.as_ref() == command
        };
        cases.iter().filter(is_it).count() == task.plan.requests.len()
    };
    task.plan.names().all(|name| task.settings.threads.iter().all(|&threads| has(name, threads)))
}

/// Drops the saved groups that `group` has just run again with more cases. Only the first `saved`
/// cases are old, and it gives how many of those are left.
pub(super) fn supersede(cases: &mut Vec<Case>, saved: usize, group: &[Case]) -> usize {
    let Some(key) = group.first().and_then(|case| case.key.as_ref()) else { return saved };
    let mut is_covered = HashMap::new();
    for old in cases[..saved].iter().filter(|old| old.key.as_ref() == Some(key)) {
        let is_again = group.iter().any(|new| (&new.variant, new.threads) == (&old.variant, old.threads));
        *is_covered.entry(old.group).or_insert(true) &= is_again;
    }
    saved - cases.extract_if(..saved, |old| old.key.as_ref() == Some(key) && is_covered[&old.group]).count()
}
