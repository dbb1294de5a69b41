//! A small picture of each input of a workload.

use maud::{Markup, html};

use crate::{Case, Run, gather::gather, units};

/// A longer gallery folds the rest away.
const SHOWN: usize = 16;

/// Nothing if the run has no picture for `workload`.
pub(super) fn of(run: &Run, workload: &str) -> Markup {
    let cases = run.cases.iter().filter(|case| case.workload == workload);
    let pictured = cases.filter_map(|case| Some((case, run.picture(case)?)));
    // Inputs that look the same, such as one map with more and more queries, are shown once.
    let inputs = gather(pictured, |&(case, picture)| (&case.input.name, picture));
    let firsts: Vec<&Case> = inputs.iter().map(|alike| alike[0].0).collect();
    let captions = Captions::of(&firsts);
    let figure = |&(case, picture): &(&Case, &str)| {
        let caption = captions.of_case(case);
        html! {
            figure {
                img src={ "data:image/png;base64," (picture) } alt={ "The input " (caption) };
                figcaption { (caption) }
            }
        }
    };
    let (shown, rest) = inputs.split_at(inputs.len().min(SHOWN));
    html! {
        @if !shown.is_empty() { div.gallery { @for alike in shown { (figure(&alike[0])) } } }
        @if !rest.is_empty() {
            details {
                summary { (rest.len()) " more inputs" }
                div.gallery { @for alike in rest { (figure(&alike[0])) } }
            }
        }
    }
}

/// Names each picture by its input and by whatever tells it from the first with that name.
struct Captions<'a> {
    by_name: Vec<Vec<&'a Case>>,
}

impl<'a> Captions<'a> {
    fn of(cases: &[&'a Case]) -> Self {
        let mut by_name = gather(cases.iter().copied(), |&case| &case.input.name);
        by_name.sort_by_key(|namesakes| &namesakes[0].input.name);
        Self { by_name }
    }

    fn of_case(&self, case: &Case) -> String {
        let place = self.by_name.partition_point(|namesakes| namesakes[0].input.name < case.input.name);
        let differs =
            |is_same: &dyn Fn(&Case) -> bool| !self.by_name[place].iter().all(|other| is_same(other));
        let mut parts = vec![case.input.name.clone()];
        parts.extend(
            differs(&|other| other.size == case.size).then(|| format!("size {}", units::count(case.size))),
        );
        for (name, value) in &case.params {
            let is_same = |other: &Case| other.params.get(name) == Some(value);
            parts.extend(differs(&is_same).then(|| format!("{name}={}", units::value(value))));
        }
        parts.extend(differs(&|other| other.seed == case.seed).then(|| format!("seed {}", case.seed)));
        parts.join(", ")
    }
}
