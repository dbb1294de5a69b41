//! The tour on one screen: a row for each workload.

use super::Screen;
use crate::{
    Run, Status,
    analysis::Analysis,
    ranking::{Group, Row, groups},
    remarks::{Untimed, untimed},
    table::{Need, TableBuilder},
    units,
};

/// A frame at 60 Hz.
const FRAME_NS: f64 = 16.6e6;

impl Screen {
    /// A row for each group of `run`, on its most threads, and the cases that were wrong or failed.
    pub fn tour(self, run: &Run) -> String {
        let groups = groups(&run.cases);
        let rows: Vec<&Row> = groups.iter().filter_map(shown_row).collect();
        let mut table = TableBuilder::new(&rows);
        table.words("workload", |row| Some(row.case.workload.clone()));
        if rows.iter().any(|row| row.case.variant != "tuned") {
            table.words("variant", |row| Some(row.case.variant.clone()));
        }
        table.needing(Need::Much).figures("items", |row| Some(units::count(row.case.items)));
        table.figures("per pass", |row| Some(units::time(row.time_ns)));
        table.needing(Need::Little).figures("per item", |row| row.item_ns().map(units::time));
        table.figures("gain", |row| {
            row.speed_up
                .map(|gain| if gain.is_clear() { units::times(gain.value()) } else { "unclear".into() })
        });
        table.words("over", |row| (!row.is_baseline()).then(|| row.baseline.variant.clone()));
        table.figures("in 16.6 ms", |row| Some(format!("≈ {}", roughly(FRAME_NS / row.item_ns()?))));
        table.needing(Need::Much).words("item", |row| Some(row.case.item_name().to_owned()));

        let faults = groups.iter().flat_map(|group| {
            let is_fault = |case: &Untimed| case.status != Status::Skipped || group.rows.is_empty();
            let faults = untimed(group).into_iter().filter(is_fault);
            faults.map(|case| format!("{}: {}", group.first.workload, case.line()))
        });
        let meaning =
            "≈ is 16.6 ms over the time an item, with warm caches. `capacity` measures what a frame holds.";
        let remarks = faults.chain(Analysis::new(run).warnings()).chain([meaning.to_owned()]);
        let threads = units::threads(rows.iter().map(|row| row.case.threads).max().unwrap_or(1));
        let title = format!("What we would ship against what is typical, on generated input and {threads}");
        self.section(&title, &[table.finish()], remarks)
    }
}

/// `tuned` on the most threads, or else the fastest variant there.
fn shown_row<'g, 'a>(group: &'g Group<'a>) -> Option<&'g Row<'a>> {
    let rows = group.by_threads().next_back()?;
    rows.iter().find(|row| row.case.variant == "tuned").or(rows.first())
}

/// A `count` rounded down to two digits.
fn roughly(count: f64) -> String {
    let count = count as u64;
    units::count(count - count % 10_u64.pow(count.max(10).ilog10() - 1))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_row_sets_tuned_against_typical_on_the_most_threads_and_a_wrong_case_is_named() {
        let case = |variant: &str, threads: usize, ns: f64| {
            json!({"workload": "ants", "variant": variant, "typical": "typical", "size": 1000, "items": 1000,
                "item": "ant", "threads": threads, "status": "ok", "median_ns": ns, "samples_ns": vec![ns; 5]})
        };
        let mut liar = case("liar", 2, 1.0);
        liar["status"] = "wrong".into();
        liar["reason"] = "it lost an ant".into();
        let timed = [("tuned", 1, 9e4), ("tuned", 2, 7e4), ("typical", 2, 21e4), ("reference", 2, 9e6)];
        let cases = Value::from_iter(
            timed.map(|(name, threads, ns)| case(name, threads, ns)).into_iter().chain([liar]),
        );
        let run =
            Run::from_json(&json!({"format": 1, "machines": [{}], "cases": cases}).to_string()).unwrap();

        let text = Screen::of_width(80).tour(&run);
        let lines: Vec<String> =
            text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
        assert_eq!(lines[3], "ants 1,000 70.0 µs 70.0 ns 3.00× typical ≈ 230,000 ant", "{text}");
        assert_eq!(lines[4], "ants: wrong: liar (threads 2): it lost an ant", "{text}");
    }
}
