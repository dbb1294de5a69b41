//! The costs of queries, for checks and never timed.

use swarmbench_kernels::path::{Batch, Paths, Planner, Query, Reference};

use super::PathBatch;

/// The reference's costs for the queries at `indices`.
pub(super) fn by_reference(batch: &PathBatch, indices: &[usize]) -> Vec<f64> {
    let queries: Vec<Query> = indices.iter().map(|&index| batch.queries[index]).collect();
    by(&Reference::new(&batch.map), &queries)
}

pub(super) fn by(planner: &impl Planner, queries: &[Query]) -> Vec<f64> {
    let mut paths = Paths::default();
    Batch::for_queries(planner, queries.len()).run(planner, queries, &mut paths);
    paths.iter().map(|path| path.cost()).collect()
}
