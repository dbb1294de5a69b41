//! For each goal of a batch: one field, or a search for each query?
//!
//! A field's time follows from the map. That of a search differs tenfold between maps of one size,
//! so where it matters a few queries are searched on trial, and their work is counted. *Work* is
//! in nanoseconds of a Zen 3, of which only ratios count. No clock and no thread count takes part,
//! so one batch always gets the same paths.

use glam::I64Vec2;

use super::method::Method;
use crate::path::{GoalGroup, Goals, Map, Query, Route};

/// Trials may take one part in so many of the time of the goals that they decide.
const TRIAL_SHARE: u64 = 40;
const MAX_TRIALS: usize = 128;

/// The guess before any trial counts as so many of them.
const GUESS_TRIALS: u64 = 2;

/// So many starts, if they are spread over the map, leave a hundredth of a field unneeded.
const CROWD: usize = 100;

/// Searches between random tiles take at least this on average, even on the smallest Moving AI maps.
const LEAST_MEAN_WORK: u64 = 500;

/// The work of a search that expands nothing.
const FIXED_WORK: u64 = 100;

/// A search is taken to cost in proportion to its distance plus so many tiles.
const FIXED_TILES: u64 = 32;

/// What one method's searches cost. The figures are fitted to the Moving AI maps, plain and patched.
/// They leave out the writing of the path, which reading it from a field costs too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    per_expansion: u64,
    per_lookup: u64,
    per_queued: u64,
    /// A field never pays for fewer queries than this, and always for `surely_shared`.
    pub(super) least_shared: usize,
    surely_shared: usize,
    /// The guess at a search between random tiles: this part of a field, but at most `most_guessed`.
    searches_per_field: u64,
    most_guessed: u64,
}

impl Effort {
    const ASTAR: Self = Self {
        per_expansion: 90,
        per_lookup: 0,
        per_queued: 0,
        least_shared: 1,
        surely_shared: 32,
        searches_per_field: 3,
        most_guessed: u64::MAX,
    };
    const LANDMARKS: Self = Self {
        per_expansion: 105,
        least_shared: 2,
        surely_shared: 128,
        searches_per_field: 7,
        ..Self::ASTAR
    };
    const JUMP_POINTS: Self =
        Self { per_expansion: 40, per_lookup: 4, per_queued: 35, searches_per_field: 20, ..Self::LANDMARKS };
    const HIERARCHY: Self = Self {
        per_expansion: 110,
        per_lookup: 16,
        per_queued: 85,
        least_shared: 8,
        surely_shared: usize::MAX,
        searches_per_field: 40,
        most_guessed: 10_000,
    };

    pub(super) fn of(method: &Method) -> Self {
        match method {
            Method::Subgoals(_) | Method::Tiles(_) | Method::DirectedTiles(_) => Self::HIERARCHY,
            Method::Landmarks(_) => Self::LANDMARKS,
            Method::JumpPoints(_) => Self::JUMP_POINTS,
            Method::AStar(_) => Self::ASTAR,
        }
    }

    /// The work of the one search that `route` has counted.
    pub(super) fn work(self, route: &Route) -> u64 {
        FIXED_WORK
            + self.per_expansion * route.expanded
            + self.per_lookup * route.lookups
            + self.per_queued * route.queued
    }
}

/// Chooses the goals for which a field is less work. `trial` searches one query and gives its work.
pub(super) fn choose(
    goals: &mut Goals<'_>,
    map: &Map,
    effort: Effort,
    field_work: impl FnOnce() -> u64,
    mut trial: impl FnMut(Query) -> u64,
) {
    if goals.groups().all(|group| group.starts().len() >= effort.surely_shared) {
        return goals.choose(|_| true);
    }
    let field_work = field_work();
    let surely_shared = effort.surely_shared.min((field_work / LEAST_MEAN_WORK) as usize);
    let is_in_doubt = |group: &GoalGroup| group.starts().len() < surely_shared;
    let mut doubtful_goals = 0;
    let mut doubtful_queries = 0;
    for group in goals.groups().filter(is_in_doubt) {
        doubtful_goals += 1;
        doubtful_queries += group.starts().len();
    }
    if doubtful_goals == 0 {
        return goals.choose(|_| true);
    }

    let budget = doubtful_goals * field_work / TRIAL_SHARE;
    let usual_work = (field_work / effort.searches_per_field).min(effort.most_guessed);
    let trials =
        (doubtful_queries / TRIAL_SHARE as usize).min((budget / usual_work.max(1)) as usize).min(MAX_TRIALS);
    let stride = doubtful_queries / trials.max(1);
    let mut work = 0;
    let mut tiles = 0;
    for query in
        goals.groups().filter(is_in_doubt).flat_map(queries).skip(stride / 2).step_by(stride).take(trials)
    {
        work += trial(query);
        tiles += span(query);
        if work > budget {
            break;
        }
    }
    work += GUESS_TRIALS * usual_work;
    tiles += GUESS_TRIALS * (map.node_count().isqrt() as u64 / 2 + FIXED_TILES);
    let tiles_per_field = field_work as f64 * tiles as f64 / work.max(1) as f64;
    // A field ends at the farthest of its n starts, which leaves out one part in n + 1.
    let filled = |group: &GoalGroup| 1.0 - 1.0 / (group.starts().len() + 1) as f64;
    goals.choose(|group| {
        let enough = (tiles_per_field * filled(&group)) as u64;
        let mut tiles = 0;
        !is_in_doubt(&group)
            || queries(group).any(|query| {
                tiles += span(query);
                tiles > enough
            })
    });
}

/// Whether a group is a crowd from all over the map. Stopping at its farthest start would save less
/// than watching every start costs.
pub(super) fn needs_whole_field(group: GoalGroup<'_>, map: &Map) -> bool {
    let starts = || group.starts().take(CROWD).map(|start| start.as_i64vec2());
    let extent =
        starts().reduce(I64Vec2::max).zip(starts().reduce(I64Vec2::min)).map(|(most, least)| most - least);
    group.starts().len() >= CROWD
        && extent.is_some_and(|extent| (2 * extent).cmpgt(map.size().as_i64vec2()).all())
}

fn queries(group: GoalGroup<'_>) -> impl Iterator<Item = Query> {
    let goal = group.goal();
    group.starts().map(move |start| Query { start, goal })
}

fn span(Query { start, goal }: Query) -> u64 {
    u64::from(start.x.abs_diff(goal.x).max(start.y.abs_diff(goal.y))) + FIXED_TILES
}
