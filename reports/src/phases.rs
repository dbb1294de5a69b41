//! Where a scenario's tick goes.

use serde::{Deserialize, Serialize};

use crate::{
    columns::Column,
    ranking::{Group, Row, contestant},
    units,
};

/// One named step of a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Phase {
    /// What the scenario calls it.
    pub name: String,
    /// Its mean time per tick, counting the ticks that go without it. It is measured apart from the
    /// samples, so a case's phases add up to about its median, not exactly.
    pub ns: f64,
}

impl Phase {
    /// A phase that takes `ns` per tick.
    pub fn new(name: impl Into<String>, ns: f64) -> Self {
        Self { name: name.into(), ns }
    }
}

/// Each phase's share of each row's tick, or no columns if no row has phases.
pub(crate) fn share_columns(group: &Group) -> Vec<Column> {
    let mut names = Vec::new();
    for phase in group.rows.iter().flat_map(|row| &row.case.phases) {
        if !names.contains(&&phase.name) {
            names.push(&phase.name);
        }
    }
    if names.is_empty() {
        return Vec::new();
    }
    let column = |head: &str, is_text: bool, cell: &dyn Fn(&Row) -> String| Column {
        head: head.to_owned(),
        cells: group.rows.iter().map(cell).collect(),
        is_text,
    };
    let share = |row: &Row, name: &str| {
        let total: f64 = row.case.phases.iter().map(|phase| phase.ns).sum();
        match row.case.phases.iter().find(|phase| phase.name == name && total > 0.0) {
            Some(phase) if phase.ns / total < 0.005 => "<1%".to_owned(),
            Some(phase) => units::percent(phase.ns / total),
            None => "-".to_owned(),
        }
    };
    let cases = [
        column("threads", false, &|row| row.case.threads.to_string()),
        column("share of a tick", true, &|row| contestant(row.case)),
    ];
    let serial =
        Column::of("serial share", false, group.rows.iter().map(|row| row.serial_share.map(units::percent)));
    let shares = names.iter().map(|name| column(name, false, &|row| share(row, name)));
    cases.into_iter().chain(shares).chain(serial).collect()
}
