//! A comparison for a terminal, a pull request or a script.

use serde_json::{Value, json};

use super::{Comparison, Lone, Pair, judge::Verdict};
use crate::{
    Case,
    columns::Column,
    export::markdown,
    terminal::{self, printable},
    units,
};

impl Comparison<'_> {
    /// A table, with the summary last.
    pub fn to_terminal(&self) -> String {
        let lines: String = self.remarks().iter().map(|line| format!(" {}\n", printable(line))).collect();
        let table = terminal::columns_table(&self.columns()).map(|table| table.trim_fmt() + "\n");
        format!("{}{lines}{}\n", table.unwrap_or_default(), self.summary())
    }

    /// GitHub-flavoured Markdown, with the summary first.
    pub fn to_markdown(&self) -> String {
        markdown::document(vec![
            format!("**{}**", self.summary()),
            markdown::table(&self.columns()),
            markdown::list(self.remarks()),
        ])
    }

    /// JSON, as docs/compare.md describes it.
    pub fn to_json(&self) -> String {
        let pair = |pair: &Pair| {
            let Pair { old, new, judgement } = pair;
            let fields = json!({
                "verdict": judgement.verdict.name(),
                "reason": judgement.doubt,
                "old_ns": old.median_ns,
                "new_ns": new.median_ns,
                "ratio": judgement.ratio,
                "ratio_low": judgement.interval.map(|ends| ends.0),
                "ratio_high": judgement.interval.map(|ends| ends.1),
                "answer_changed": pair.answer_changed(),
                "above_threshold": pair.is_too_slow(&self.gate),
            });
            identified(new, fields)
        };
        let lone = |lone: &Lone| identified(lone.case, json!({"reason": lone.why}));
        let broken = |case: &&Case| identified(case, json!({"status": case.status, "reason": case.reason}));
        let all = json!({
            "format": 1,
            "failures": self.failures(),
            "cases": self.pairs.iter().map(pair).collect::<Value>(),
            "broken": self.broken.iter().map(broken).collect::<Value>(),
            "only_old": self.only_old.iter().map(lone).collect::<Value>(),
            "only_new": self.only_new.iter().map(lone).collect::<Value>(),
            "notes": self.notes,
        });
        format!("{all:#}\n")
    }

    fn summary(&self) -> String {
        let counts = Verdict::ALL.map(|verdict| {
            (self.pairs.iter().filter(|pair| pair.judgement.verdict == verdict).count(), verdict)
        });
        let counts: Vec<_> = counts
            .iter()
            .filter(|entry| entry.0 > 0)
            .map(|(count, verdict)| format!("{count} {}", verdict.name()))
            .collect();
        let counts =
            if counts.is_empty() { "No case was timed on both sides".to_owned() } else { counts.join(", ") };
        match &self.failures()[..] {
            [] if self.gate == Default::default() || self.is_empty() => format!("{counts}."),
            [] => format!("{counts}. The gate passes."),
            failures => format!("{counts}. The gate fails: {}.", failures.join(", ")),
        }
    }

    /// The cases that need a look come first.
    fn columns(&self) -> Vec<Column> {
        let mut pairs: Vec<&Pair> = self.pairs.iter().collect();
        pairs.sort_by_key(|pair| (pair.judgement.verdict != Verdict::Slower, !pair.answer_changed()));
        let column = |head: &str, is_text, cell: &dyn Fn(&Pair) -> String| {
            let cells: Vec<String> = pairs.iter().map(|pair| cell(pair)).collect();
            cells.iter().any(|cell| !cell.is_empty()).then(|| Column {
                head: head.to_owned(),
                cells,
                is_text,
            })
        };
        let time = |case: &Case| case.time_ns().map(units::time).unwrap_or_default();
        let interval = |(low, high)| format!("[{}, {}]", units::change(low), units::change(high));
        let note = |pair: &Pair| {
            let changed = pair.answer_changed().then_some("the answer (checksum) changed");
            let above = pair.is_too_slow(&self.gate).then_some("above the threshold");
            [changed, above, pair.judgement.doubt.as_deref()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("; ")
        };
        let columns = [
            column("case", true, &|pair| pair.new.name()),
            column("old", false, &|pair| time(pair.old)),
            column("new", false, &|pair| time(pair.new)),
            column("change", false, &|pair| units::change(pair.judgement.ratio)),
            column("99% interval", true, &|pair| pair.judgement.interval.map(interval).unwrap_or_default()),
            column("verdict", true, &|pair| pair.judgement.verdict.name().to_owned()),
            column("note", true, &note),
        ];
        columns.into_iter().flatten().collect()
    }

    fn remarks(&self) -> Vec<String> {
        let broken = |case: &&Case| {
            format!("Now {}: {}: {}", case.status, case.name(), case.reason.as_deref().unwrap_or("no reason"))
        };
        let mut remarks: Vec<String> = self.broken.iter().map(broken).collect();
        for (side, cases) in [("old", &self.only_old), ("new", &self.only_new)] {
            remarks.extend(
                cases.iter().map(|lone| format!("Only in {side}: {}: {}", lone.case.name(), lone.why)),
            );
        }
        remarks.extend(self.notes.iter().cloned());
        remarks
    }
}

/// `fields`, with those that say which case they are about.
fn identified(case: &Case, mut fields: Value) -> Value {
    let Case { workload, variant, size, threads, seed, params, input, .. } = case;
    for (name, value) in [
        ("workload", json!(workload)),
        ("variant", json!(variant)),
        ("size", json!(size)),
        ("threads", json!(threads)),
        ("seed", json!(seed)),
        ("params", json!(params)),
        ("input", json!(input)),
    ] {
        fields[name] = value;
    }
    fields
}
