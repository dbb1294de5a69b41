//! A comparison for a terminal, a pull request or a script.

use serde_json::{Value, json};

use super::{
    findings::{Change, Finding},
    gate::{Comparison, Gate, GateResult},
    judge::Verdict,
};
use crate::{
    export::markdown,
    table::{Column, Need, TableBuilder},
    terminal::Screen,
    units,
};

impl Comparison {
    /// A table with all columns, and the summary last.
    pub fn to_terminal(&self) -> String {
        self.to_screen(Screen::WIDE)
    }

    /// The same, fitted to `screen`.
    pub fn to_screen(&self, screen: Screen) -> String {
        screen.tables(&[self.columns()])
            + &screen.remarks(self.remarks())
            + &screen.paragraph(&self.summary())
    }

    /// GitHub-flavoured Markdown, with the summary first and the number of verdicts last.
    pub fn to_markdown(&self) -> String {
        markdown::document(vec![
            format!("**{}**", self.summary()),
            markdown::table(&self.columns()),
            markdown::list(self.remarks()),
            self.coverage(),
        ])
    }

    /// JSON, as docs/compare.md describes it.
    pub fn to_json(&self) -> String {
        let mut all = json!({
            "format": 1,
            "summary": self.summary(),
            "judged": self.judged(),
            "total": self.findings.len(),
            "notes": self.notes,
        });
        let (gate, failures) = match self.result() {
            GateResult::Pass if self.judged() == 0 => ("inconclusive", Vec::new()),
            GateResult::Pass => ("pass", Vec::new()),
            GateResult::Fail(causes) => ("fail", causes),
            GateResult::CannotJudge(cause) => ("cannot judge", vec![cause.to_owned()]),
        };
        all["gate"] = json!(gate);
        all["failures"] = json!(failures);
        for list in ["cases", "verified", "broken", "skipped", "only_old", "only_new"] {
            let own = self.findings.iter().filter(|found| json_list(&found.change) == list);
            all[list] = own.map(|found| self.finding_json(found)).collect();
        }
        format!("{all:#}\n")
    }

    fn finding_json(&self, found: &Finding) -> Value {
        let case = &found.case;
        let mut fields = match &found.change {
            Change::Timed { judgement, .. } => json!({
                "verdict": judgement.verdict.name(),
                "reason": judgement.doubt,
                "old_ns": judgement.old_ns,
                "new_ns": judgement.new_ns,
                "ratio": judgement.ratio(),
                "ratio_low": judgement.interval.map(|(low, _)| low),
                "ratio_high": judgement.interval.map(|(_, high)| high),
                "above_threshold": self.is_above_threshold(found),
                "timed_itself": case.contestant.is_some(),
            }),
            Change::Verified => json!({}),
            Change::Broken | Change::Skipped => json!({"status": case.status, "reason": case.reason}),
            Change::OnlyOld(why) | Change::OnlyNew(why) => json!({"reason": why}),
        };
        fields["name"] = json!(found.name);
        fields["workload"] = json!(case.workload);
        fields["variant"] = json!(case.variant);
        fields["size"] = json!(case.size);
        fields["threads"] = json!(case.threads);
        fields["seed"] = json!(case.seed);
        fields["params"] = json!(case.params);
        fields["input"] = json!(case.input);
        fields["answer_changed"] = json!(found.answer_changed);
        fields
    }

    /// The number of cases that are slower, faster or without a clear change.
    fn judged(&self) -> usize {
        let verdicts = self.findings.iter().filter_map(Finding::verdict);
        verdicts.filter(|&verdict| verdict != Verdict::Inconclusive).count()
    }

    fn coverage(&self) -> String {
        format!("{} of {} cases got a verdict.", self.judged(), self.findings.len())
    }

    fn summary(&self) -> String {
        let count =
            |&verdict: &Verdict| self.counted(verdict.name(), |found| found.verdict() == Some(verdict));
        let counts: Vec<_> = Verdict::ALL.iter().filter_map(count).collect();
        let counts =
            if counts.is_empty() { "No case was timed on both sides".to_owned() } else { counts.join(", ") };
        let gate = match self.result() {
            GateResult::Pass if self.gate == Gate::default() || self.judged() == 0 => String::new(),
            GateResult::Pass => " The gate passes.".to_owned(),
            GateResult::Fail(causes) => format!(" The gate fails: {}.", causes.join(", ")),
            GateResult::CannotJudge(cause) => format!(" Nothing can be judged: {cause}."),
        };
        format!("{counts}.{gate} {}", self.coverage())
    }

    /// The cases with a time on both sides. Those that need a look come first.
    fn columns(&self) -> Vec<Column> {
        let mut timed: Vec<&Finding> =
            self.findings.iter().filter(|found| found.judgement().is_some()).collect();
        timed.sort_by_key(|found| (found.verdict() != Some(Verdict::Slower), !found.answer_changed));
        let mut table = TableBuilder::new(&timed);
        table.words("case", |found| Some(found.title.clone()));
        table.needing(Need::Little).figures("old", |found| Some(units::time(found.judgement()?.old_ns)));
        table.needing(Need::Some).figures("new", |found| Some(units::time(found.judgement()?.new_ns)));
        table.figures("change", |found| Some(units::change(found.judgement()?.ratio())));
        table.needing(Need::Much).words("99% interval", |found| {
            let (low, high) = found.judgement()?.interval?;
            Some(format!("[{}, {}]", units::change(low), units::change(high)))
        });
        table.words("verdict", |found| Some(found.verdict()?.name().to_owned()));
        table.needing(Need::Much).words("note", |found| {
            let notes = [
                found.answer_changed.then_some("the answer (checksum) changed"),
                self.is_above_threshold(found).then_some("above the threshold"),
                found.judgement()?.doubt.as_deref(),
                found.case.contestant.as_ref().map(|_| "the contestant timed itself"),
            ];
            Some(notes.into_iter().flatten().collect::<Vec<_>>().join("; "))
        });
        table.finish()
    }

    /// A line for each case that is not in the table, then the notes.
    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for Finding { title: name, case, change, answer_changed, .. } in &self.findings {
            let reason = case.reason.as_deref().unwrap_or("no reason");
            remarks.extend(match change {
                Change::Timed { .. } => continue,
                Change::Verified => None,
                Change::Broken | Change::Skipped => Some(format!("Now {}: {name}: {reason}", case.status)),
                Change::OnlyOld(why) => Some(format!("Only in old: {name}: {why}")),
                Change::OnlyNew(why) => Some(format!("Only in new: {name}: {why}")),
            });
            remarks.extend(answer_changed.then(|| format!("The answer (checksum) changed: {name}")));
        }
        remarks.extend(self.notes.iter().cloned());
        remarks
    }
}

/// The list of the JSON output that holds a case with this change.
fn json_list(change: &Change) -> &'static str {
    match change {
        Change::Timed { .. } => "cases",
        Change::Verified => "verified",
        Change::Broken => "broken",
        Change::Skipped => "skipped",
        Change::OnlyOld(_) => "only_old",
        Change::OnlyNew(_) => "only_new",
    }
}
