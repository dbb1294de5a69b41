//! The columns of a group's ranking, which every tabular renderer shares.

use std::collections::BTreeSet;

use crate::{
    Case, Status,
    case::COUNTERS,
    ranking::{Group, Row, contestant, gather},
    units,
};

pub(crate) struct Column {
    pub(crate) head: String,
    /// One for each of the group's rows.
    pub(crate) cells: Vec<String>,
    /// Whether it holds words rather than figures.
    pub(crate) is_text: bool,
}

impl Column {
    /// `None` if no cell has anything to show.
    pub(crate) fn of(head: &str, is_text: bool, cells: impl Iterator<Item = Option<String>>) -> Option<Self> {
        let cells: Vec<_> = cells.collect();
        cells.iter().any(Option::is_some).then(|| {
            let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".to_owned())).collect();
            Self { head: head.to_owned(), cells, is_text }
        })
    }
}

/// The columns in which any row has something to show.
pub(crate) fn columns(group: &Group) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut add = |head: &str, is_text: bool, cell: &dyn Fn(&Row) -> Option<String>| {
        columns.extend(Column::of(head, is_text, group.rows.iter().map(cell)));
    };
    let (figures, words) = (false, true);
    let timed = timed(group);
    add("threads", figures, &|row| Some(row.case.threads.to_string()));
    add("#", figures, &|row| Some(row.rank.to_string()));
    add("variant", words, &|row| Some(contestant(row.case)));
    add(&format!("per {}", group.first.item_name()), figures, &|row| {
        row.case.time_per_item_ns().map(units::time)
    });
    add(if timed == "tick" { "per tick" } else { "per pass" }, figures, &|row| {
        Some(format!("{}{}", if row.case.sliced.is_some() { "≈ " } else { "" }, units::time(row.time_ns)))
    });
    for percent in [50.0, 99.0] {
        add(&format!("{timed} p{percent}"), figures, &|row| {
            Some(units::time(row.case.latency.as_ref()?.at(percent)? as f64))
        });
    }
    let is_scenario = timed == "tick";
    add("tick max", figures, &|row| {
        Some(units::time(row.case.latency.as_ref().filter(|_| is_scenario)?.max_ns as f64))
    });
    add("speed-up [99%]", words, &|row| Some(row.speed_up_text()));
    add("efficiency", figures, &|row| row.efficiency.map(units::percent));
    add("set-up", figures, &|row| {
        let time = units::time(row.case.setup_ns.filter(|&ns| ns > 0)? as f64);
        Some(row.case.setup_bytes.map_or(time.clone(), |kept| format!("{time}, {}", units::bytes(kept))))
    });
    add("pays off after", figures, &|row| {
        row.payoff_against(row.baseline)
            .map(|items| if items.is_finite() { units::count(items as u64) } else { "never".into() })
    });
    add("memory", figures, &|row| row.case.heap_bytes.map(units::bytes));
    add(&format!("bytes per {}", group.first.item_name()), figures, &|row| {
        let bytes = row.case.heap_bytes.filter(|_| is_scenario && row.case.items > 0)?;
        Some(units::digits(bytes as f64 / row.case.items as f64))
    });
    add("allocations", figures, &|row| {
        let count = row.case.allocations?;
        Some(if count.fract() == 0.0 { units::count(count as u64) } else { units::digits(count) })
    });
    let metrics: BTreeSet<_> = group.rows.iter().flat_map(|row| row.case.metrics.keys()).collect();
    for name in metrics.into_iter().filter(|name| !is_of_the_world(group, name)) {
        let (head, is_share) = match name.as_str() {
            "gb_per_s" => ("GB/s", false),
            "bandwidth_share" => ("of limit", true),
            "copy_share" => ("of a copy", true),
            name => (name, false),
        };
        add(head, figures, &|row| {
            let metric = row.case.metrics.get(name)?;
            Some(metric.as_f64().filter(|_| is_share).map_or_else(|| units::metric(metric), units::percent))
        });
    }
    add("verified", words, &|row| row.case.verified.clone().filter(|_| !is_fully_verified(group)));
    columns
}

/// The processor's events for each item, or no columns if none were counted.
pub(crate) fn counter_columns(group: &Group) -> Vec<Column> {
    let column = |head: &str, is_text: bool, cell: &dyn Fn(&Case) -> Option<String>| {
        Column::of(head, is_text, group.rows.iter().map(|row| cell(row.case)))
    };
    let counts = COUNTERS.map(|name| {
        column(&name.replace('_', " "), false, &|case| case.counters.get(name).copied().map(units::digits))
    });
    if counts.iter().all(Option::is_none) {
        return Vec::new();
    }
    let cases = [
        column("threads", false, &|case| Some(case.threads.to_string())),
        column(&format!("per {}", group.first.item_name()), true, &|case| Some(contestant(case))),
    ];
    let per_cycle = column("instructions a cycle", false, &|case| {
        let cycles = case.counters.get("cycles").filter(|&&cycles| cycles > 0.0)?;
        Some(units::digits(case.counters.get("instructions")? / cycles))
    });
    cases.into_iter().chain(counts).chain([per_cycle]).flatten().collect()
}

/// What the group's single timings are of, such as `query` or `tick`.
fn timed<'a>(group: &Group<'a>) -> &'a str {
    group.rows.iter().find_map(|row| row.case.latency.as_ref()).map_or("", |latency| &latency.of)
}

/// Whether a scenario's metric is the same in every row, and so is said once below the table.
fn is_of_the_world(group: &Group, metric: &str) -> bool {
    let same = |pair: &[Row]| pair[0].case.metrics.get(metric) == pair[1].case.metrics.get(metric);
    timed(group) == "tick" && group.rows.windows(2).all(same)
}

fn is_fully_verified(group: &Group) -> bool {
    group.rows.iter().all(|row| row.case.verified.as_deref() == Some("full"))
}

/// What a reader must know to take the group's figures rightly.
pub(crate) fn remarks(group: &Group) -> Vec<String> {
    let mut remarks = group.first.notes.clone();
    let metrics = group.rows.iter().take(1).flat_map(|row| &row.case.metrics);
    let metrics: Vec<_> = metrics
        .filter(|(name, _)| is_of_the_world(group, name))
        .map(|(name, value)| format!("{name} {}", units::metric(value)))
        .collect();
    if !metrics.is_empty() {
        remarks.push(format!("The world: {}.", metrics.join(", ")));
    }
    let lacks_tail = |row: &Row| row.case.latency.as_ref().is_some_and(|latency| latency.at(99.0).is_none());
    if timed(group) == "tick" && group.rows.iter().any(lacks_tail) {
        remarks.push("A p99 is shown from 300 ticks on; a longer --time gives more.".to_owned());
    }
    if !group.rows.is_empty() && is_fully_verified(group) {
        remarks.push("Every ranked answer was verified in full.".to_owned());
    }
    let named = |is_meant: &dyn Fn(&Case) -> bool| {
        let names: BTreeSet<_> =
            group.rows.iter().filter(|row| is_meant(row.case)).map(|row| row.case.variant.as_str()).collect();
        (!names.is_empty()).then(|| Vec::from_iter(names).join(", "))
    };
    remarks.extend(named(&|case| case.contestant.is_some()).map(|names| {
        format!("Timed by its own clock, as an outside program whose memory is not counted: {names}.")
    }));
    remarks.extend(named(&|case| case.verified.as_deref() == Some("valid")).map(|names| {
        format!("Accepted by --check valid, as right but for rounding or ties, and not equal bit for bit: {names}.")
    }));
    if group.rows.iter().any(|row| row.case.sliced.is_some()) {
        remarks.push("≈ marks a slow case that was timed on a slice of the batch in each round.".to_owned());
    }
    if group.rows.iter().any(|row| row.case.unpaired) {
        remarks.push(
            "Unpaired: a snapshot did not fit in memory, so the cases ran one after another without \
             restoring. The intervals do not allow for drift between them."
                .to_owned(),
        );
    }
    let missing = |name: &&String| group.rows.iter().any(|row| row.baseline.variant != **name);
    if let Some(name) = group.first.baseline.as_ref().filter(missing) {
        remarks.push(format!("The baseline {name} has no time, so another variant stands in."));
    }
    remarks
}

/// A variant's cases that have no time, for one reason.
pub(crate) struct Fault<'a> {
    pub(crate) status: String,
    pub(crate) who: String,
    pub(crate) reason: &'a str,
}

impl Fault<'_> {
    pub(crate) fn line(&self) -> String {
        format!("{}: {}: {}", self.status, self.who, self.reason)
    }
}

pub(crate) fn faults<'a>(group: &Group<'a>) -> Vec<Fault<'a>> {
    let fault = |cases: Vec<&'a Case>| {
        let (first, threads) =
            (cases[0], cases.iter().map(|case| case.threads.to_string()).collect::<Vec<_>>());
        let (status, why) = match first.status {
            Status::Ok => ("not timed".to_owned(), "its answer was only verified"),
            other => (other.to_string(), "no reason was recorded"),
        };
        let who = format!("{} (threads {})", contestant(first), threads.join(", "));
        Fault { status, who, reason: first.reason.as_deref().unwrap_or(why) }
    };
    let alike = gather(group.unranked.iter().copied(), |&case| (contestant(case), case.status, &case.reason));
    alike.into_iter().map(fault).collect()
}
