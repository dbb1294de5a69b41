//! The HTML report: one file with no script and nothing to fetch.

mod answers;
mod axis;
mod chart;
mod gain_charts;
mod gallery;
mod group_charts;
mod history;
mod machines;
mod overview;
mod palette;
mod parts;
mod size_chart;
mod sweep_charts;
mod workload;

use maud::{DOCTYPE, PreEscaped, html};

use self::palette::Palette;
use crate::{Run, Status, analysis::Analysis, names::normalised, units};

/// The whole page: a summary and the verdicts, with the rest folded.
pub fn report(run: &Run) -> String {
    let [run] = &normalised([run]);
    let analysis = Analysis::new(run);
    let palette = Palette::new(&run.cases);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "swarmbench report" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 { "swarmbench report" }
                    p.quiet { (tally(run)) " " (machines::in_brief(&analysis)) }
                    @for warning in analysis.warnings() { p.alert { (warning) } }
                    @if run.has_faults() { (answers::faults(&analysis)) }
                }
                main {
                    @if run.all_cases().next().is_none() { p { "This run has no cases." } }
                    (overview::table(&analysis))
                    (history::all(&analysis, &palette))
                    (answers::all(&analysis))
                    (answers::capacities(&analysis))
                    section #details {
                        h2 { "Charts and tables" }
                        (workload::all(&analysis, &palette))
                        (answers::skipped(&analysis))
                        (machines::all(&analysis.machines))
                    }
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn tally(run: &Run) -> String {
    let count = |status| run.all_cases().filter(|case| case.status == status).count() as u64;
    let statuses = [Status::Ok, Status::Wrong, Status::Failed, Status::Skipped].into_iter();
    let counts = statuses
        .filter(|&status| count(status) > 0)
        .map(|status| format!("{} {status}", units::count(count(status))));
    format!(
        "Cases: {}.",
        counts.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "none".to_owned())
    )
}
