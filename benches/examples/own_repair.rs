//! Enters a variant of `replan` named `mine`. Try `run replan --variant mine,astar,tuned`.

use swarmbench::kernels::path::{
    Arena, Edit, Map, MapError, Planner, Progress, Query, Repair, Route, Search, Trip,
};
use swarmbench::{Bench, Variant};

/// A* on a map of its own.
struct Mine {
    map: Map,
}

impl Repair for Mine {
    fn edit(&mut self, edits: &[Edit]) -> Result<(), MapError> {
        // A planner with tables would mend them here, around `self.map.positions_over(edit.tile)`.
        self.map.apply(edits)
    }
}

impl Planner for Mine {
    type Scratch = Search;

    fn scratch(&self) -> Search {
        Search::dense(self.map.node_count(), Trip::STEP_COST)
    }

    fn plan(&self, query: Query, search: &mut Search, arena: &Arena, route: &mut Route) -> Option<f64> {
        let trip = Trip::new(&self.map, query)?;
        search.start(&trip, trip.start());
        let Progress::Found { goal, cost } = search.resume(&trip, u64::MAX) else { return None };
        route.follow_backwards(search.trace(goal).map(|node| self.map.tile(node)), arena);
        Some(trip.length(cost))
    }
}

fn main() -> std::process::ExitCode {
    Bench::built_in().variant(Variant::repairable("mine", |map| Ok(Mine { map: map.clone() }))).main()
}
