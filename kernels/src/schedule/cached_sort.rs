//! Keeps the sorted list until a process is added.

use super::{NONE, Table, reference::waiting};

/// Fills `order`, which has a place for each process.
pub fn cached_sort(table: Table, allowance: u64, order: &mut [i32]) {
    table.check(order);
    order.fill(NONE);
    let mut adds = vec![false; table.len()];
    for &parent in table.parent.iter().filter(|&&parent| parent != NONE) {
        adds[parent as usize] = true;
    }
    let mut has_run = vec![false; table.len()];
    let mut spent = 0;
    let mut sorted = waiting(table, &has_run).into_iter();
    for place in order {
        let Some(next) = sorted.next().filter(|_| spent < allowance) else { break };
        has_run[next] = true;
        spent += u64::from(table.cost[next]);
        *place = next as i32;
        if adds[next] {
            sorted = waiting(table, &has_run).into_iter();
        }
    }
}
