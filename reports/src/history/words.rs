//! A history in sentences and as a table.

use super::{
    History,
    steps::{Shared, Step},
};
use crate::{
    gather::{distinct, gather},
    table::{Column, TableBuilder},
    units,
};

/// A line for each change in `histories`, and one for each workload that has none.
pub(crate) fn lines(histories: &[History]) -> Vec<String> {
    let mut lines = Vec::new();
    for own in gather(histories, |history| &history.case.workload) {
        let known = lines.len();
        for history in &own {
            lines.extend(
                history.sentences().iter().map(|sentence| format!("{}: {sentence}", history.title())),
            );
        }
        if lines.len() == known {
            let longest =
                own.iter().max_by_key(|history| history.points.len()).expect("a workload has a history");
            lines.push(format!("{}: No lasting change is clear {}.", longest.case.workload, longest.span()));
        }
    }
    lines
}

impl History<'_> {
    pub(crate) fn title(&self) -> String {
        format!("{} ({})", self.case.workload, self.conditions)
    }

    /// The variants' times in each run.
    pub(crate) fn table(&self) -> Vec<Column> {
        let points: Vec<_> = self.points.iter().enumerate().collect();
        let mut table = TableBuilder::new(&points);
        table.words("build", |(_, point)| Some(point.label.clone()));
        table.words("step", |&(index, _)| {
            let steps = self.steps.iter().filter(|step| step.point == index);
            let steps: Vec<String> =
                steps.map(|step| format!("{} {}", self.variants[step.variant], step.size())).collect();
            Some(steps.join(", "))
        });
        for (variant, name) in self.variants.iter().enumerate() {
            table.figures(name, |(_, point)| point.cases[variant]?.time_ns().map(units::time));
        }
        table.finish()
    }

    /// What a reader must know to take the table rightly.
    pub(crate) fn table_remark(&self) -> String {
        let judged = match self.variants.len() {
            1 => "the fixed loops show",
            _ => "the other variants of its run share",
        };
        format!(
            "Each time is the median {}. A step leaves out the drift that {judged}.",
            self.case.pass_name()
        )
    }

    /// Such as `over 20 builds, from a1 to f9`.
    fn span(&self) -> String {
        let builds = distinct(self.points.iter().map(|point| point.build)).len();
        let [first, last] = [0, self.points.len() - 1].map(|index| &self.points[index].label);
        format!("over {builds} builds, from {first} to {last}")
    }

    fn sentences(&self) -> Vec<String> {
        let steps = self.steps.iter().map(|step| self.step_sentence(step));
        steps.chain(self.shared.iter().map(|shared| self.shared_sentence(shared))).collect()
    }

    fn step_sentence(&self, step: &Step) -> String {
        let variant = &self.variants[step.variant];
        let others: Vec<&str> = step.against.iter().map(|&other| self.variants[other].as_str()).collect();
        let others = others.join(" and ");
        let basis = if step.against.is_empty() {
            "by its own time: no other variant cancels the machine's drift".to_owned()
        } else if step.is_attributed {
            format!("against {others}, which held still")
        } else {
            format!("against {others}; the times leave open which side moved")
        };
        let doubt = if step.rests_on_one_run { " That rests on a single run." } else { "" };
        format!("{variant} is {} at {} ({basis}).{doubt}", step.size(), self.points[step.point].label)
    }

    fn shared_sentence(&self, shared: &Shared) -> String {
        format!(
            "All variants take {} as long from {} on. That is the machine, or code that they share.",
            units::times(shared.change.exp()),
            self.points[shared.point].label
        )
    }
}

impl Step {
    /// Such as `25% slower`. Undoing that is `25% faster`.
    pub(crate) fn size(&self) -> String {
        let word = if self.change > 0.0 { "slower" } else { "faster" };
        format!("{} {word}", units::percent(self.change.abs().exp_m1()))
    }
}
