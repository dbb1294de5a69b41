//! Enters a variant of `path` named `mine`. Try `run path --variant mine,astar,tuned`.

use swarmbench::kernels::path::{Arena, Map, Planner, Progress, Query, Route, Search, Trip};
use swarmbench::{Bench, Variant};

/// A* whose memory follows the tiles that it reaches. A `Trip` knows the map's rules of movement.
struct SparseAStar {
    map: Map,
}

impl Planner for SparseAStar {
    type Scratch = Search;

    fn scratch(&self) -> Search {
        Search::sparse(Trip::STEP_COST)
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
    Bench::built_in().variant(Variant::planner("mine", |map| Ok(SparseAStar { map: map.clone() }))).main()
}
