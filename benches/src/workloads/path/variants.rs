//! The list of planners, and the adapter that makes any planner a variant.

use std::sync::Arc;

use swarmbench_kernels::path::{AStar, Batch, JumpPoints, Map, Paths, Planner, Reference, Tuned};

use super::{PathAnswer, PathBatch};
use crate::{Method, Probe, Variant};

pub(super) fn all() -> Vec<Variant<PathBatch>> {
    vec![
        without_setup("reference", |input| Reference::new(&input.map)),
        #[cfg(feature = "peers")]
        without_setup("peer-pathfinding", |input| super::peer_pathfinding::Pathfinding::new(&input.map)),
        without_setup("astar", |input| AStar::new(&input.map)),
        without_setup("weighted-astar", |input| AStar::with_slack(&input.map, input.slack)),
        Variant::planner("jps", |map| {
            JumpPoints::new(map).ok_or_else(|| "jump points need a grid whose tiles all cost the same".into())
        }),
        with_setup("tuned", |input| match input.edits.is_empty() {
            true => Ok(Tuned::new(&input.map)),
            false => Ok(Tuned::for_batch(&input.map, input.queries.len(), input.slack)),
        }),
    ]
}

impl Variant<PathBatch> {
    /// A planner that `set_up` makes from the map, or declines to. Where the map has edits, every
    /// pass begins by making it again.
    pub fn planner<P: Planner + Send + 'static>(
        name: &'static str,
        set_up: impl Fn(&Map) -> Result<P, String> + Send + Sync + 'static,
    ) -> Self {
        with_setup(name, move |input| set_up(&input.map))
    }
}

type Make<P> = Arc<dyn Fn(&PathBatch) -> Result<P, String> + Send + Sync>;

fn with_setup<P: Planner + Send + 'static>(
    name: &'static str,
    set_up: impl Fn(&PathBatch) -> Result<P, String> + Send + Sync + 'static,
) -> Variant<PathBatch> {
    let set_up: Make<P> = Arc::new(set_up);
    Variant::with_whole_setup(name, move |input: &PathBatch| {
        Ok(Planned {
            planner: set_up(input)?,
            repair: (!input.edits.is_empty()).then(|| Arc::clone(&set_up)),
        })
    })
}

/// A planner that only keeps a handle to the map, and so has nothing to repair.
fn without_setup<P: Planner + Send + 'static>(
    name: &'static str,
    new: fn(&PathBatch) -> P,
) -> Variant<PathBatch> {
    Variant::bound(name, move |input| Ok(Planned { planner: new(input), repair: None }))
}

struct Planned<P> {
    planner: P,
    /// If there is one, `planner` only gives the scratch its size, and answers nothing.
    repair: Option<Make<P>>,
}

impl<P: Planner + Send + 'static> Method<PathBatch> for Planned<P> {
    type State = (Batch<P>, Paths);

    fn start(&self, _: &PathBatch) -> Self::State {
        (Batch::new(&self.planner), Paths::default())
    }

    fn pass(&self, input: &PathBatch, (batch, paths): &mut Self::State, probe: &Probe) {
        let repaired =
            self.repair.as_ref().map(|repair| repair(input).expect("it has served this map before"));
        let planner = repaired.as_ref().unwrap_or(&self.planner);
        if probe.is_on() {
            batch.run_observed(planner, &input.queries, paths, |index, plan| probe.item(index, plan));
        } else {
            batch.run(planner, &input.queries, paths);
        }
    }

    fn answer(&self, input: &PathBatch, (_, paths): Self::State) -> PathAnswer {
        input.answer(paths)
    }

    fn metrics(&self, (_, paths): &Self::State) -> Vec<(&'static str, f64)> {
        vec![("nodes_expanded", paths.nodes_expanded() as f64)]
    }
}
