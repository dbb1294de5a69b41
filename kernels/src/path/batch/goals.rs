//! The queries of a batch, grouped by their goals.

use glam::IVec2;
use rayon::prelude::*;

use crate::path::Query;

/// A shorter batch is sorted before another thread would wake.
const PARALLEL_SORT_FROM: usize = 10_000;

/// A query's goal as one number, and its index in the batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    goal: u64,
    pub(super) index: usize,
}

/// Which queries are answered together. With nothing in `shared`, all go separately and in order.
#[derive(Debug, Default)]
pub(super) struct Grouping {
    /// Every query, in order of goal.
    sorted: Vec<Entry>,
    /// The chosen groups, as ranges of `sorted`.
    shared: Vec<std::ops::Range<usize>>,
    /// The queries of all other groups.
    pub(super) separate: Vec<Entry>,
}

impl Grouping {
    pub(super) fn clear(&mut self) {
        self.sorted.clear();
        self.shared.clear();
    }

    pub(super) fn shared_count(&self) -> usize {
        self.shared.len()
    }

    pub(super) fn shared(&self, number: usize) -> Option<&[Entry]> {
        self.shared.get(number).map(|range| &self.sorted[range.clone()])
    }
}

/// The goals of a batch that have enough queries to be shared.
#[derive(Debug)]
pub struct Goals<'a> {
    queries: &'a [Query],
    least: usize,
    grouping: &'a mut Grouping,
}

impl<'a> Goals<'a> {
    /// `grouping` is clear.
    pub(super) fn new(queries: &'a [Query], least: usize, grouping: &'a mut Grouping) -> Self {
        let number = |goal: IVec2| u64::from(goal.y as u32) << 32 | u64::from(goal.x as u32);
        let sorted = &mut grouping.sorted;
        sorted.extend(
            queries.iter().enumerate().map(|(index, query)| Entry { goal: number(query.goal), index }),
        );
        if sorted.len() < PARALLEL_SORT_FROM || rayon::current_num_threads() == 1 {
            sorted.sort_unstable();
        } else {
            sorted.par_sort_unstable();
        }
        Self { queries, least, grouping }
    }

    /// The queries to each goal.
    pub fn groups(&self) -> impl Iterator<Item = GoalGroup<'_>> {
        let groups = self.grouping.sorted.chunk_by(same_goal).filter(|entries| entries.len() >= self.least);
        groups.map(|entries| GoalGroup { queries: self.queries, entries })
    }

    /// Chooses the goals for which `is_shared` holds, and no others.
    pub fn choose(&mut self, mut is_shared: impl FnMut(GoalGroup<'_>) -> bool) {
        let Grouping { sorted, shared, separate } = self.grouping;
        shared.clear();
        let mut first = 0;
        for entries in sorted.chunk_by(same_goal) {
            if entries.len() >= self.least && is_shared(GoalGroup { queries: self.queries, entries }) {
                shared.push(first..first + entries.len());
            }
            first += entries.len();
        }
        separate.clear();
        if let Some(last) = shared.last() {
            let mut end = 0;
            for range in shared.iter() {
                separate.extend_from_slice(&sorted[end..range.start]);
                end = range.end;
            }
            separate.extend_from_slice(&sorted[last.end..]);
        }
    }
}

fn same_goal(a: &Entry, b: &Entry) -> bool {
    a.goal == b.goal
}

/// All queries of a batch that have one goal. There is at least one.
#[derive(Clone, Copy, Debug)]
pub struct GoalGroup<'a> {
    pub(super) queries: &'a [Query],
    pub(super) entries: &'a [Entry],
}

impl<'a> GoalGroup<'a> {
    pub(super) fn new(queries: &'a [Query], entries: &'a [Entry]) -> Self {
        Self { queries, entries }
    }

    /// The goal of every query in the group.
    pub fn goal(&self) -> IVec2 {
        self.queries[self.entries[0].index].goal
    }

    /// The start of each query, in the batch's order.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = IVec2> + Clone + use<'a> {
        let queries = self.queries;
        self.entries.iter().map(move |entry| queries[entry.index].start)
    }
}
