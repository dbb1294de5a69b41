//! Whether searches on a plain grid are long enough for a subgoal graph to pay.

use swarmbench_engine::Random;

use super::parts::Parts;
use crate::path::{Arena, JumpPoints, Planner, Query, Route};

const TRIAL_QUERIES: u64 = 64;

/// Below so many expansions of jump point search a query, the scans from the two ends and the repair of the
/// graph cost more than it saves. On Moving AI's maps, it lost a tenth at 9 and gained two thirds at 30.
pub(super) const LEAST_EXPANSIONS: usize = 16;

/// Whether jump point search expands enough between tiles that are chosen evenly.
pub(super) fn has_long_searches(planner: &JumpPoints, parts: &Parts) -> bool {
    let map = planner.map();
    let open: Vec<u32> = map.open_nodes().collect();
    let mut random = Random::new(0, 0, 0);
    let mut scratch = planner.scratch();
    let mut route = Route::default();
    let arena = Arena::new();
    (0..TRIAL_QUERIES).any(|_| {
        let ends = [(); 2].map(|()| open.get(random.below(open.len() as u64) as usize).copied());
        if let [Some(start), Some(goal)] = ends
            && parts.joined(start, goal)
        {
            planner.plan(
                Query { start: map.tile(start), goal: map.tile(goal) },
                &mut scratch,
                &arena,
                &mut route,
            );
        }
        route.expanded >= TRIAL_QUERIES * LEAST_EXPANSIONS as u64
    })
}
