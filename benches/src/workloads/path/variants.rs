//! The list of planners, and the adapter that makes any planner a variant.

use std::sync::Arc;

use swarmbench_kernels::path::{AStar, Batch, JumpPoints, Map, Paths, Planner, Reference, Tuned};

use super::{Answer, Queries};
use crate::{Method, Probe, Variant};

pub(super) fn all() -> Vec<Variant<Queries>> {
    vec![
        without_setup("reference", Reference::new),
        #[cfg(feature = "peers")]
        without_setup("peer-pathfinding", super::peer_pathfinding::Pathfinding::new),
        without_setup("astar", AStar::new),
        Variant::with_setup("jps", |map| {
            JumpPoints::new(map)
                .map(Planned)
                .ok_or_else(|| "jump points need a grid whose tiles all cost the same".into())
        }),
        Variant::with_setup("tuned", |map| Ok(Planned(Tuned::new(map)))),
    ]
}

/// A planner that only keeps a handle to the map.
fn without_setup<P: Planner + Send + 'static>(name: &'static str, new: fn(&Map) -> P) -> Variant<Queries> {
    Variant::bound(name, move |input: &Queries| Ok(Planned(new(&input.map))))
}

struct Planned<P>(P);

impl<P: Planner + Send + 'static> Method<Queries> for Planned<P> {
    type State = (Batch<P>, Paths);

    fn start(&self, _: &Queries) -> Self::State {
        (Batch::new(&self.0), Paths::default())
    }

    fn pass(&self, input: &Queries, (batch, paths): &mut Self::State, probe: &Probe) {
        if probe.is_on() {
            batch.run_observed(&self.0, &input.queries, paths, |index, plan| probe.item(index, plan));
        } else {
            batch.run(&self.0, &input.queries, paths);
        }
    }

    fn answer(&self, _: &Queries, (_, paths): Self::State) -> Answer {
        Answer { paths: Arc::new(paths), rows: None }
    }

    fn metrics(&self, (_, paths): &Self::State) -> Vec<(&'static str, f64)> {
        vec![("nodes_expanded", paths.nodes_expanded() as f64)]
    }
}
