//! Tables and text for a terminal.

mod screen;
mod tour;

pub use self::screen::Screen;
use crate::{
    Case, Run, Verified, columns,
    gather::gather,
    machines::Machines,
    names::normalised,
    ranking::{Group, groups, variant_label},
    remarks::{self, remarks},
    searches::{Search, searches},
    summary::{self, Summary},
    table::{Need, TableBuilder},
};

/// [`Screen::timings`] with all columns.
pub fn timings(cases: &[Case]) -> String {
    Screen::WIDE.timings(cases)
}

impl Screen {
    /// A ranked table for each group of `cases`, with the cases that have no time below it.
    pub fn timings(self, cases: &[Case]) -> String {
        groups(cases).iter().map(|group| self.group_timings(&group.title(), group)).collect()
    }

    /// A table of geometric means for each folder of maps in `run`.
    pub fn summaries(self, run: &Run) -> String {
        let show = |Summary { title, columns, remark }| self.section(&title, &[columns], [remark]);
        let [run] = normalised([run]);
        summary::summaries(&groups(&run.cases), &Machines::new(&run)).into_iter().map(show).collect()
    }

    /// A table for each search of `capacity` in `run`, which ends with the case that holds most.
    pub fn capacities(self, run: &Run) -> String {
        let show = |Search { workload, title, columns, remarks, verdict, .. }| {
            self.section(&title, &[columns], remarks) + &self.paragraph(&format!("{workload}: {verdict}"))
        };
        searches(run, &Machines::new(run)).into_iter().map(show).collect::<Vec<_>>().join("\n")
    }

    /// What follows the tables of `run`: the summaries, then the verdict on each workload.
    pub fn ending(self, run: &Run) -> String {
        self.summaries(run) + &String::from_iter(run.verdict().iter().map(|line| self.paragraph(line)))
    }

    /// All tables of `run`, and its ending.
    pub fn report(self, run: &Run) -> String {
        let [shown] = normalised([run]);
        let machines = Machines::new(&shown);
        let show = |group: &Group| self.group_timings(&machines.qualify(group.title(), group.first), group);
        let tables: String = groups(&shown.cases).iter().map(show).collect();
        tables + &self.capacities(run) + &self.ending(run)
    }

    /// A table of checks for each group of `cases`, without times.
    pub fn checks(self, cases: &[Case]) -> String {
        let show = |group: &Group| {
            let cases = group.rows.iter().map(|row| row.case).chain(group.unranked.iter().copied());
            let cases = Vec::from_iter(cases);
            let mut table = TableBuilder::new(&cases);
            table.words("variant", |case| Some(variant_label(case)));
            table.figures("threads", |case| Some(case.threads.to_string()));
            table.words("status", |case| Some(case.status.to_string()));
            table
                .needing(Need::Much)
                .words("verified", |case| case.verified.as_ref().map(Verified::to_string));
            table.needing(Need::Some).words("checksum", |case| case.checksum.clone());
            table.words("reason", |case| Some(case.reason.clone().unwrap_or_default()));
            self.section(&group.title(), &[table.finish()], remarks(group))
        };
        groups(cases).iter().map(show).collect()
    }

    /// How the checks of `run` went, in a sentence.
    pub fn checks_ending(self, run: &Run) -> String {
        let by_status = gather(&run.cases, |case| case.status);
        let counts: Vec<_> =
            by_status.iter().map(|cases| format!("{} {}", cases.len(), cases[0].status)).collect();
        let lead = if run.has_faults() { "Not every answer is right" } else { "No answer is wrong" };
        if counts.is_empty() {
            String::new()
        } else {
            self.paragraph(&format!("{lead}: {}.", counts.join(", ")))
        }
    }

    fn group_timings(self, title: &str, group: &Group) -> String {
        let tables = [columns::ranking(group), columns::phase_shares(group), columns::counters(group)];
        self.section(title, &tables, remarks::lines(group))
    }
}
