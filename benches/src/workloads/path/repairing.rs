//! The adapter for a planner that repairs itself, which `replan` and the `edits` of `path` share.

use std::sync::Arc;

use swarmbench_kernels::path::{Batch, Edit, Map, Paths, Query, Repair};

use crate::Probe;

type SetUp<P> = Arc<dyn Fn(&Map) -> Result<P, String> + Send + Sync>;

/// Makes a planner for each state, since every pass changes the one that it is given.
pub(super) struct Repairing<P> {
    map: Map,
    set_up: SetUp<P>,
}

pub(super) struct Repaired<P: Repair> {
    planner: P,
    batch: Batch<P>,
    pub(super) paths: Paths,
}

impl<P: Repair> Repairing<P> {
    /// A variant's set-up, which runs `set_up` once, for its time and for any reason to decline.
    pub(super) fn set_up(
        set_up: impl Fn(&Map) -> Result<P, String> + Send + Sync + 'static,
    ) -> impl Fn(&Map) -> Result<Self, String> {
        let set_up: SetUp<P> = Arc::new(set_up);
        move |map| set_up(map).map(|_| Self { map: map.clone(), set_up: Arc::clone(&set_up) })
    }

    /// As in a game, the planner is the only owner of its tiles.
    fn planner(&self) -> P {
        (self.set_up)(&self.map.unshared()).expect("it served this map in set-up")
    }

    /// A state for batches of up to so many `queries`.
    pub(super) fn new_state(&self, queries: usize) -> Repaired<P> {
        let planner = self.planner();
        Repaired { batch: Batch::for_queries(&planner, queries), planner, paths: Paths::default() }
    }

    /// Takes back all edits, and keeps the working memory.
    pub(super) fn rewind(&self, state: &mut Repaired<P>) {
        state.planner = self.planner();
    }
}

impl<P: Repair> Repaired<P> {
    pub(super) fn frame(&mut self, edits: &[Edit], queries: &[Query], probe: &Probe) {
        let phases = probe.phases();
        phases.run("repair", |_| self.planner.edit(edits)).expect("the input's edits are valid");
        phases.run("query", |_| self.batch.run(&self.planner, queries, &mut self.paths));
    }
}
