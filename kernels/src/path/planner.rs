//! What a pathfinder implements to be run in batches.

use super::{Goals, Query, Route, SharedGoal};

/// Memory for one query's temporary values, which costs nothing to give back.
pub type Arena = bumpalo::Bump;

/// One way to find paths on the map that it was set up for.
///
/// A planner that answers each query on its own needs only the first two methods.
pub trait Planner: Sync {
    /// One thread's working memory. It carries no answer from one query to the next.
    type Scratch: Send;

    /// New working memory.
    fn scratch(&self) -> Self::Scratch;

    /// Writes a shortest path to `route` and returns its cost, or `None` if there is no path.
    /// `arena` is empty at each call. Where a [`Batch`](super::Batch) is kept from one map to the
    /// next, `scratch` comes from the planner of an earlier map, and may have to grow.
    fn plan(
        &self,
        query: Query,
        scratch: &mut Self::Scratch,
        arena: &Arena,
        route: &mut Route,
    ) -> Option<f64>;

    /// The fewest queries to one goal that this planner may answer together. By default it never does.
    fn least_shared(&self) -> Option<usize> {
        None
    }

    /// Looks at a batch before any of it is answered, and [chooses](Goals::choose) among the goals
    /// that have at least [so many](Self::least_shared) queries. By default it takes them all.
    fn choose_goals(&self, goals: &mut Goals<'_>, _scratch: &mut Self::Scratch) {
        goals.choose(|_| true);
    }

    /// Searches once for all queries to a chosen goal, and then [answers](SharedGoal::answer) them.
    /// If it does not, they go to [`Self::plan`].
    fn plan_shared(&self, _shared: SharedGoal<'_>, _scratch: &mut Self::Scratch) {}
}
