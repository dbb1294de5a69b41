//! One row a case, for a spreadsheet or a data frame.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::{
    Case, Machine, Run,
    case::COUNTERS,
    machines::Machines,
    names::normalised,
    ranking::{Row, groups},
    units,
};

/// A case, with what the rest of the run says about it.
struct Record<'a> {
    case: &'a Case,
    /// The case's row in its ranking, if it has a time.
    row: Option<&'a Row<'a>>,
    machine: &'a Machine,
    /// A name that no other case of the run has.
    name: String,
}

/// A column's head, and one case's value in it.
type Field = (&'static str, Value);

/// A header, then every case in the order of the run file. What was not measured is empty.
pub fn csv(run: &Run) -> String {
    let [run] = normalised([run]);
    let groups = groups(&run.cases);
    let machines = Machines::new(&run);
    let ranked: HashMap<*const Case, &Row> =
        groups.iter().flat_map(|group| &group.rows).map(|row| (&raw const *row.case, row)).collect();
    let params: BTreeSet<&String> = run.cases.iter().flat_map(|case| case.params.keys()).collect();
    let metrics: BTreeSet<&String> = run.cases.iter().flat_map(|case| case.metrics.keys()).collect();

    let blank =
        Record { case: &Case::default(), row: None, machine: &Machine::default(), name: String::new() };
    let mut heads: Vec<String> = blank.first_fields().map(|(head, _)| head.to_owned()).collect();
    heads.extend(params.iter().map(|name| format!("param.{name}")));
    heads.extend(metrics.iter().map(|name| format!("metric.{name}")));
    heads.extend(blank.last_fields().map(|(head, _)| head.to_owned()));

    let cells = |case: &Case| {
        let record = Record {
            case,
            row: ranked.get(&&raw const *case).copied(),
            machine: machines.entry(case),
            name: machines.qualify(case.name(), case),
        };
        let mut cells: Vec<String> = record.first_fields().map(|(_, value)| cell(Some(&value))).collect();
        cells.extend(params.iter().map(|&name| cell(case.params.get(name))));
        cells.extend(metrics.iter().map(|&name| cell(case.metrics.get(name))));
        cells.extend(record.last_fields().map(|(_, value)| cell(Some(&value))));
        cells
    };
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for record in [heads].into_iter().chain(run.cases.iter().map(cells)) {
        writer.write_record(record).expect("all rows have the header's length, and memory takes any write");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any write")).expect("every cell is a string")
}

impl Record<'_> {
    /// The fields before the parameters and metrics.
    fn first_fields(&self) -> impl Iterator<Item = Field> {
        let Self { case, row, machine, .. } = *self;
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
                json!(
                    speed_up.map(|ratio| ratio.value()).or(row.filter(|row| row.is_baseline()).map(|_| 1.0))
                ),
            ),
            ("speedup_low", json!(interval.map(|ends| ends.0))),
            ("speedup_high", json!(interval.map(|ends| ends.1))),
            ("efficiency", json!(row.and_then(|row| row.scaling).map(|scaling| scaling.efficiency()))),
            ("setup_ns", json!(case.setup_ns)),
            ("heap_bytes", json!(case.heap_bytes)),
            ("cold", json!(case.cold)),
            ("sliced", json!(case.sliced)),
            ("group", json!(case.group)),
            ("machine", json!(case.machine)),
            ("cpu", json!(machine.cpu)),
            ("commit", json!(machine.commit)),
        ]
        .into_iter()
    }

    /// A new field goes at the end of these, so that no column moves for a reader that counts them.
    fn last_fields(&self) -> impl Iterator<Item = Field> {
        let case = self.case;
        let counters = COUNTERS.map(|name| (name, json!(case.counters.get(name))));
        let payoff = self.row.and_then(|row| row.payoff);
        let payoff_items = payoff.map(|payoff| payoff.items).filter(|items| items.is_finite());
        let frames = case.frames.as_ref();
        [("allocations", json!(case.allocations))].into_iter().chain(counters).chain([
            ("pays_off_after", json!(payoff_items.map(|items| items as u64))),
            ("pays_off_against", json!(payoff.map(|payoff| &payoff.rival.variant))),
            ("frame_mean_ns", json!(frames.map(|frames| frames.mean_ns))),
            ("frame_p99_ns", json!(frames.map(|frames| frames.p99_ns))),
            ("frame_worst_ns", json!(frames.map(|frames| frames.worst_ns))),
            ("worst_frame", json!(frames.and_then(|frames| frames.worst_name().parse::<Value>().ok()))),
            ("case", json!(self.name)),
            ("cache", json!(case.cache_mode())),
            ("label", json!(self.machine.label)),
            ("limiting_phase", json!(case.limiting_phase)),
        ])
    }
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
