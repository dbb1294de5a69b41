//! One row a case, for a spreadsheet or a data frame.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::{
    Case, Run,
    case::COUNTERS,
    ranking::{Row, groups},
    units,
};

/// A header, then every case in the order of the run file. What was not measured is empty.
pub fn csv(run: &Run) -> String {
    let groups = groups(&run.cases);
    let ranked: HashMap<*const Case, &Row> =
        groups.iter().flat_map(|group| &group.rows).map(|row| (&raw const *row.case, row)).collect();
    let params: BTreeSet<&String> = run.cases.iter().flat_map(|case| case.params.keys()).collect();
    let metrics: BTreeSet<&String> = run.cases.iter().flat_map(|case| case.metrics.keys()).collect();

    let blank = Case::default();
    let heads = fields(&blank, None, None).map(|field| field.0.to_owned()).into_iter();
    let heads = heads
        .chain(params.iter().map(|name| format!("param.{name}")))
        .chain(metrics.iter().map(|name| format!("metric.{name}")))
        .chain(last_fields(&blank).map(|field| field.0.to_owned()));
    let rows = run.cases.iter().map(|case| -> Vec<String> {
        let fixed = fields(case, ranked.get(&&raw const *case).copied(), run.machines.get(case.machine));
        let own = params
            .iter()
            .map(|&name| case.params.get(name))
            .chain(metrics.iter().map(|&name| case.metrics.get(name)));
        let last: Vec<_> = last_fields(case).map(|field| field.1).collect();
        fixed.iter().map(|field| Some(&field.1)).chain(own).chain(last.iter().map(Some)).map(cell).collect()
    });
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for record in [heads.collect()].into_iter().chain(rows) {
        writer.write_record(record).expect("all rows have the header's length, and memory takes any write");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any write")).expect("every cell is a string")
}

fn fields(case: &Case, row: Option<&Row>, machine: Option<&crate::Machine>) -> [(&'static str, Value); 31] {
    let speed_up = row.and_then(|row| row.speed_up);
    let interval = speed_up.map(|ratio| ratio.interval());
    let percentile = |percent| case.latency.as_ref().and_then(|latency| latency.at(percent));
    [
        ("workload", json!(case.workload)),
        ("workload_version", json!(case.workload_version)),
        ("variant", json!(case.variant)),
        ("size", json!(case.size)),
        ("threads", json!(case.threads)),
        ("seed", json!(case.seed)),
        ("input", json!(case.input.name)),
        ("input_digest", json!(case.input.digest)),
        ("status", json!(case.status)),
        ("reason", json!(case.reason)),
        ("verified", json!(case.verified)),
        ("checksum", json!(case.checksum)),
        ("items", json!(case.items)),
        ("median_ns", json!(case.time_ns())),
        ("ns_per_item", json!(case.time_per_item_ns())),
        ("rounds", json!(case.samples_ns.len())),
        ("p50_ns", json!(percentile(50.0))),
        ("p99_ns", json!(percentile(99.0))),
        ("baseline", json!(row.map(|row| &row.baseline.variant))),
        (
            "speedup",
            json!(speed_up.map(|ratio| ratio.value()).or(row.filter(|row| row.is_baseline()).map(|_| 1.0))),
        ),
        ("speedup_low", json!(interval.map(|ends| ends.0))),
        ("speedup_high", json!(interval.map(|ends| ends.1))),
        ("efficiency", json!(row.and_then(|row| row.efficiency))),
        ("setup_ns", json!(case.setup_ns)),
        ("heap_bytes", json!(case.heap_bytes)),
        ("cold", json!(case.cold)),
        ("sliced", json!(case.sliced)),
        ("group", json!(case.group)),
        ("machine", json!(case.machine)),
        ("cpu", json!(machine.map(|machine| &machine.cpu))),
        ("commit", json!(machine.map(|machine| &machine.commit))),
    ]
}

/// A new field goes at the end of these, so that no column moves for a reader that counts them.
fn last_fields(case: &Case) -> impl Iterator<Item = (&'static str, Value)> {
    let counters = COUNTERS.map(|name| (name, json!(case.counters.get(name))));
    [("allocations", json!(case.allocations))].into_iter().chain(counters)
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        // A spreadsheet would take this text for a formula; the apostrophe makes it text again.
        Some(Value::String(text))
            if text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) =>
        {
            format!("'{text}")
        }
        Some(other) => units::value(other),
    }
}
