//! Finds what each case of one run is set against in the other. The result does not depend on the order
//! in which files were merged.

use std::collections::HashMap;

use crate::{Case, Machine, Run, Status, gather::gather, names::value_key};

/// A case, and the machine that ran it.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) case: &'a Case,
    pub(super) machine: &'a Machine,
}

/// An old and a new case that were asked for the same work.
pub(super) struct Match<'a> {
    pub(super) old: Entry<'a>,
    pub(super) new: Entry<'a>,
}

#[derive(Default)]
pub(super) struct Pairing<'a> {
    /// The matches, in the order of the new run.
    pub(super) matches: Vec<Match<'a>>,
    pub(super) only_old: Vec<Unmatched<'a>>,
    pub(super) only_new: Vec<Unmatched<'a>>,
}

pub(super) struct Unmatched<'a> {
    pub(super) entry: Entry<'a>,
    /// A case of the other run that differs only in its input, its workload's version or its machine.
    pub(super) nearest: Option<&'a Case>,
}

/// Some cases of each run.
#[derive(Default)]
struct Sides<'a> {
    old: Vec<Entry<'a>>,
    new: Vec<Entry<'a>>,
}

pub(super) fn pair<'a>(old: &'a Run, new: &'a Run) -> Pairing<'a> {
    let entries =
        |run: &'a Run| run.cases.iter().map(|case| Entry { case, machine: &run.machines[case.machine] });
    let all = Sides { old: entries(old).collect(), new: entries(new).collect() };
    let mut pairing = Pairing::default();
    for selected in all.split(|entry| selection(entry.case)) {
        pairing.add_selection(&selected);
    }
    pairing
}

/// What a case was asked to do, without its input.
fn selection(case: &Case) -> impl std::hash::Hash + Eq + use<'_> {
    let params: Vec<_> = case.params.iter().map(|(name, value)| (name, value_key(value))).collect();
    (&case.workload, &case.variant, case.size, case.threads, case.seed, case.cache_mode(), params)
}

impl<'a> Pairing<'a> {
    fn add_selection(&mut self, selected: &Sides<'a>) {
        let mut left = Sides::default();
        for same_work in selected.split(|entry| (&entry.case.input.digest, entry.case.workload_version)) {
            let mut unlike = Sides::default();
            for same_hardware in same_work.split(|entry| entry.machine.hardware()) {
                self.add_copies(same_hardware, &mut unlike);
            }
            self.add_copies(unlike, &mut left);
        }
        // A case that was refused before its input was made has no digest, so its input's name must do.
        for same_name in left.split(|entry| &entry.case.input.name) {
            let was_refused =
                |entry: &Entry| entry.case.status != Status::Ok && entry.case.input.digest.is_empty();
            if same_name.new.iter().all(was_refused) {
                let mut rest = Sides::default();
                self.add_copies(same_name, &mut rest);
                self.add_unmatched(rest, selected);
            } else {
                self.add_unmatched(same_name, selected);
            }
        }
    }

    fn add_unmatched(&mut self, left: Sides<'a>, selected: &Sides<'a>) {
        let unmatched = |entry: Entry<'a>, others: &[Entry<'a>]| {
            let same_name = others.iter().find(|other| other.case.input.name == entry.case.input.name);
            Unmatched { entry, nearest: same_name.or(others.first()).map(|other| other.case) }
        };
        self.only_old.extend(left.old.into_iter().map(|entry| unmatched(entry, &selected.new)));
        self.only_new.extend(left.new.into_iter().map(|entry| unmatched(entry, &selected.old)));
    }

    /// Matches all copies of one case, or moves them to `left` if one side has none.
    fn add_copies(&mut self, mut copies: Sides<'a>, left: &mut Sides<'a>) {
        if copies.old.is_empty() || copies.new.is_empty() {
            left.old.append(&mut copies.old);
            left.new.append(&mut copies.new);
            return;
        }
        let [old_timed, new_timed] = [&mut copies.old, &mut copies.new].map(|side| {
            side.sort_by_key(|entry| copy_order(entry.case));
            side.partition_point(|entry| entry.case.time_ns().is_some())
        });
        // Fastest against fastest and slowest against slowest, so that a run equals itself. Where the old
        // side has no time, its first copy stands in.
        let old_count = old_timed.max(1);
        let count = old_timed.max(new_timed);
        if new_timed > 0 {
            self.matches.extend((0..count).map(|rank| Match {
                old: copies.old[rank * old_count / count],
                new: copies.new[rank * new_timed / count],
            }));
        }
        // A copy without a time is no news if the old side has one like it, unless all times are gone.
        let like_it: HashMap<Status, Entry> =
            copies.old[old_timed..].iter().map(|&old| (old.case.status, old)).collect();
        let has_lost_times = old_timed > 0 && new_timed == 0;
        for &new in &copies.new[new_timed..] {
            let old = like_it.get(&new.case.status).filter(|_| !has_lost_times).unwrap_or(&copies.old[0]);
            self.matches.push(Match { old: *old, new });
        }
    }
}

/// Timed copies first, from the fastest, then those that were only verified.
fn copy_order(case: &Case) -> impl Ord + use<'_> {
    // The bits of numbers above zero sort as the numbers do.
    let time = case.time_ns().map_or(u64::MAX, f64::to_bits);
    (time, case.status != Status::Ok, case.status.to_string(), &case.checksum, &case.input.name)
}

impl<'a> Sides<'a> {
    /// The parts with equal keys, first those that the new side has, in its order.
    fn split<K: std::hash::Hash + Eq>(&self, key: impl Fn(Entry<'a>) -> K) -> Vec<Self> {
        let news = self.new.iter().map(|&entry| (true, entry));
        let olds = self.old.iter().map(|&entry| (false, entry));
        let part = |entries: Vec<(bool, Entry<'a>)>| {
            let mut part = Self::default();
            for (is_new, entry) in entries {
                if is_new { &mut part.new } else { &mut part.old }.push(entry);
            }
            part
        };
        gather(news.chain(olds), |&(_, entry)| key(entry)).into_iter().map(part).collect()
    }
}
