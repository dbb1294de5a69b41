//! The definition: filter and sort the table at every pick.

use std::cmp::Reverse;

use super::{NONE, Table};

/// Fills `order`, which has a place for each process.
pub fn reference(table: Table, allowance: u64, order: &mut [i32]) {
    table.check(order);
    order.fill(NONE);
    let mut has_run = vec![false; table.len()];
    let mut spent = 0;
    for place in order {
        if spent >= allowance {
            break;
        }
        let Some(&next) = waiting(table, &has_run).first() else { break };
        has_run[next] = true;
        spent += u64::from(table.cost[next]);
        *place = next as i32;
    }
}

/// The processes that wait, the next to run first.
pub(super) fn waiting(table: Table, has_run: &[bool]) -> Vec<usize> {
    let is_added = |process: usize| table.parent[process] == NONE || has_run[table.parent[process] as usize];
    let mut waiting: Vec<_> =
        (0..table.len()).filter(|&process| !has_run[process] && is_added(process)).collect();
    // The sort is stable, so ties stay in the order of their indices.
    waiting.sort_by_key(|&process| Reverse(table.priority[process]));
    waiting
}
