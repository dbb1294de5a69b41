//! Tables for a terminal.

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};

use crate::{
    Case, Run,
    columns::{Column, columns, counter_columns, faults, remarks},
    phases::share_columns,
    ranking::{Group, contestant, groups},
    setups::Setups,
    summary::{self, Summary},
};

/// A ranked table for each group of `cases`, with the cases that have no time below it.
pub fn timings(cases: &[Case]) -> String {
    groups(cases).iter().map(group_timings).collect()
}

/// A table of geometric means for each folder of maps in `run`.
pub fn summaries(run: &Run) -> String {
    let show = |Summary { title, columns, remark }| section(&title, columns_table(&columns), [remark]);
    summary::summaries(&groups(&run.cases), &Setups::new(run)).into_iter().map(show).collect()
}

/// A table of verdicts for each group of `cases`, without times.
pub fn verdicts(cases: &[Case]) -> String {
    let group_verdicts = |group: &Group| {
        let cases = group.rows.iter().map(|row| row.case).chain(group.unranked.iter().copied());
        let rows = cases.map(|case| {
            let [verified, checksum, reason] =
                [&case.verified, &case.checksum, &case.reason].map(|text| text.clone().unwrap_or_default());
            [contestant(case), case.threads.to_string(), case.status.to_string(), verified, checksum, reason]
        });
        let table = table(["variant", "threads", "status", "verified", "checksum", ""], rows);
        section(&group.title(), Some(table), remarks(group))
    };
    groups(cases).iter().map(group_verdicts).collect()
}

/// Any rows under `heads`, in the style of the other tables.
pub fn list<R: IntoIterator<Item = String>>(heads: &[&str], rows: impl IntoIterator<Item = R>) -> String {
    table(heads.iter().copied(), rows).trim_fmt() + "\n"
}

fn group_timings(group: &Group) -> String {
    let faults = faults(group).into_iter().map(|fault| fault.line());
    let tables =
        [columns(group), share_columns(group), counter_columns(group)].map(|columns| columns_table(&columns));
    section(&group.title(), tables.into_iter().flatten(), faults.chain(remarks(group)))
}

/// `None` if there are no columns.
pub(crate) fn columns_table(columns: &[Column]) -> Option<Table> {
    let rows = (0..columns.first()?.cells.len())
        .map(|row| columns.iter().map(move |column| column.cells[row].clone()));
    let mut table = table(columns.iter().map(|column| column.head.as_str()), rows);
    for (drawn, _) in table.column_iter_mut().zip(columns).filter(|(_, column)| !column.is_text) {
        drawn.set_cell_alignment(CellAlignment::Right);
    }
    Some(table)
}

fn section(
    title: &str,
    tables: impl IntoIterator<Item = Table>,
    lines: impl IntoIterator<Item = String>,
) -> String {
    let table = tables.into_iter().map(|table| table.trim_fmt() + "\n").collect::<Vec<_>>().join("\n");
    let lines: String = lines.into_iter().map(|line| format!(" {}\n", printable(&line))).collect();
    format!("{}\n{table}{lines}\n", printable(title))
}

fn table<'a, R: IntoIterator<Item = String>>(
    heads: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = R>,
) -> Table {
    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    table.set_header(heads.into_iter().map(printable));
    table.add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| printable(&cell))));
    table
}

/// `text` with its control characters spelled out, so that it cannot steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
