//! The list of planners, and the adapter that makes any planner a variant.

use std::sync::Arc;

use swarmbench_kernels::path::{
    AStar, Batch, Edit, FieldPlanner, JumpPoints, Map, Paths, Planner, Reference, Repair, Replanner, Tuned,
};

use super::{
    PathAnswer, PathBatch,
    repairing::{Repaired, Repairing},
};
use crate::{Cost, Method, Probe, Variant};

/// From so many queries after the edits, a hierarchy that is built anew pays.
const REBUILT_FROM: usize = 20_000;

pub(super) fn all() -> Vec<Variant<PathBatch>> {
    vec![
        without_setup("reference", |input| Reference::new(&input.map))
            .about("Textbook A* with a binary heap: `path::Reference`")
            .cost(Cost::per_item(1.2e6)),
        #[cfg(feature = "peers")]
        without_setup("peer-pathfinding", |input| super::peer_pathfinding::Pathfinding::new(&input.map))
            .about("The pathfinding crate: `astar`, or `dijkstra_all` for a shared goal")
            .cost(Cost::per_item(1.2e6)),
        without_setup("astar", |input| AStar::new(&input.map))
            .about("A* over tiles, in reused memory: `path::AStar`")
            .cost(Cost::per_item(4e5)),
        without_setup("weighted-astar", |input| AStar::with_slack(&input.map, input.slack))
            .about("A* that trades `slack` in length for speed: `path::AStar::with_slack`")
            .cost(Cost::per_item(4e5)),
        Variant::planner("jps", jump_points)
            .or_where(
                |input| !input.edits.is_empty() && input.map.common_weight().is_some(),
                Variant::with_setup("jps", Repairing::set_up(jump_points)),
            )
            .about("Jump point search on rows of bits: `path::JumpPoints`"),
        Variant::planner("flow-field", |map| Ok(FieldPlanner::new(map)))
            .about("One search from each goal, then walks its field: `path::FlowField`")
            .cost(Cost::per_item(5e5)),
        Variant::planner_with_repair(
            "tuned",
            |map| Ok(Tuned::new(map)),
            |input| Ok(Tuned::for_queries(input.map(), input.queries(), input.slack())),
        )
        .or_where(
            suits_replanner,
            Variant::with_setup("tuned", Repairing::set_up(|map| Ok(Replanner::new(map)))),
        )
        .about("A hierarchy, jump points or a field, by map and batch: `path::Tuned`"),
    ]
}

pub(super) fn jump_points(map: &Map) -> Result<JumpPoints, String> {
    JumpPoints::new(map).ok_or_else(|| "jump points need a grid whose tiles all cost the same".into())
}

/// Whether repaired tables serve the batch better than what [`Tuned::for_queries`] sets up anew.
fn suits_replanner(input: &PathBatch) -> bool {
    let queries = input.queries.len();
    (1..=queries).contains(&input.edits.len())
        && queries < REBUILT_FROM
        && input.map.room_places().is_none()
        && input.slack == 0.0
        && !input.shares_goals(2)
}

/// What turns the map that set-up saw into that of the queries.
fn edits(input: &PathBatch) -> Vec<Edit> {
    let mut edits: Vec<Edit> =
        input.edits.iter().map(|&tile| Edit { tile, weight: input.map.terrain_at(tile) }).collect();
    // The lightest come first, so that the weights are past their limit at no point on the way.
    edits.sort_by_key(|edit| edit.weight);
    edits
}

impl<P: Repair + Send + 'static> Method<PathBatch> for Repairing<P> {
    type State = (Repaired<P>, Vec<Edit>);

    const NEEDS_RESTORE: bool = true;

    fn start(&self, input: &PathBatch) -> Self::State {
        (self.new_state(input.queries.len()), edits(input))
    }

    fn restore(&self, _: &PathBatch, (repaired, _): &mut Self::State) {
        self.rewind(repaired);
    }

    fn pass(&self, input: &PathBatch, (repaired, edits): &mut Self::State, probe: &Probe) {
        repaired.frame(edits, &input.queries, probe);
    }

    fn answer(&self, input: &PathBatch, (repaired, _): Self::State) -> PathAnswer {
        input.answer(repaired.paths)
    }

    fn metrics(&self, (repaired, _): &Self::State) -> Vec<(&'static str, f64)> {
        vec![("nodes_expanded", repaired.paths.nodes_expanded() as f64)]
    }
}

impl Variant<PathBatch> {
    /// A planner that `set_up` makes from the map, or declines to. Where the map has edits, every
    /// pass begins by making it again.
    pub fn planner<P: Planner + Send + 'static>(
        name: &'static str,
        set_up: impl Fn(&Map) -> Result<P, String> + Send + Sync + 'static,
    ) -> Self {
        let set_up = Arc::new(set_up);
        let again = Arc::clone(&set_up);
        Self::planner_with_repair(name, move |map| set_up(map), move |input| again(input.map()))
    }

    /// As [`Self::planner`], where a pass over an edited map begins with `repair` instead. It is
    /// timed, and so may look at the whole batch.
    pub fn planner_with_repair<P: Planner + Send + 'static>(
        name: &'static str,
        set_up: impl Fn(&Map) -> Result<P, String> + Send + Sync + 'static,
        repair: impl Fn(&PathBatch) -> Result<P, String> + Send + Sync + 'static,
    ) -> Self {
        let repair: Rebuild<P> = Arc::new(repair);
        Self::with_setup(name, move |map| {
            Ok(Planned { planner: set_up(map)?, repair: Some(Arc::clone(&repair)) })
        })
    }
}

type Rebuild<P> = Arc<dyn Fn(&PathBatch) -> Result<P, String> + Send + Sync>;

/// A planner that only keeps a handle to the map, and so has nothing to repair.
fn without_setup<P: Planner + Send + 'static>(
    name: &'static str,
    new: fn(&PathBatch) -> P,
) -> Variant<PathBatch> {
    Variant::bound(name, move |input| Ok(Planned { planner: new(input), repair: None }))
}

struct Planned<P> {
    /// Where it is repaired, this planner only gives the scratch its size.
    planner: P,
    repair: Option<Rebuild<P>>,
}

struct Planning<P: Planner> {
    batch: Batch<P>,
    paths: Paths,
    /// A game would edit its own map before it made the planner again. This copy stands for that map.
    map: Option<Map>,
    edits: Vec<Edit>,
}

impl<P: Planner + Send + 'static> Method<PathBatch> for Planned<P> {
    type State = Planning<P>;

    /// Set-up has seen only the map before the edits, which may have been plain.
    fn declines(&self, input: &PathBatch) -> Option<String> {
        let has_gained_weights =
            input.before.common_weight().is_some() && input.map.common_weight().is_none();
        self.repair.as_ref().filter(|_| has_gained_weights)?(input).err()
    }

    fn can_be_sliced(&self, input: &PathBatch) -> bool {
        self.planner.least_shared().is_none_or(|least| !input.shares_goals(least.max(2)))
    }

    fn start(&self, input: &PathBatch) -> Self::State {
        Planning {
            batch: Batch::for_queries(&self.planner, input.queries.len()),
            paths: Paths::default(),
            map: (!input.edits.is_empty()).then(|| input.before.unshared()),
            edits: edits(input),
        }
    }

    fn pass(&self, input: &PathBatch, state: &mut Self::State, probe: &Probe) {
        let Planning { batch, paths, map, edits } = state;
        if let Some(map) = map {
            map.apply(edits).expect("the input's edits are valid");
        }
        let repair = self.repair.as_ref().filter(|_| !input.edits.is_empty());
        let repaired = repair.map(|repair| repair(input).expect("it served the map before its edits"));
        let planner = repaired.as_ref().unwrap_or(&self.planner);
        if probe.is_on() {
            batch.run_observed(planner, &input.queries, paths, |index, plan| probe.item(index, plan));
        } else {
            batch.run(planner, &input.queries, paths);
        }
    }

    fn answer(&self, input: &PathBatch, state: Self::State) -> PathAnswer {
        input.answer(state.paths)
    }

    fn metrics(&self, state: &Self::State) -> Vec<(&'static str, f64)> {
        vec![("nodes_expanded", state.paths.nodes_expanded() as f64)]
    }
}
