//! For `path`: from how many units a goal one flow field beats a search for each.

use super::Finding;
use crate::{Case, gather::gather, machines::Machines, ranking::Group, units};

const FIELD: &str = "flow-field";
const TUNED: &str = "tuned";

/// The variants that never share a goal and always give shortest paths.
const SEARCHES: [&str; 3] = ["jps", "astar", "reference"];

/// Both the parameter, and the metric that counts a batch's distinct goals.
const GOALS: &str = "goals";

/// One batch on which a field and a rival were timed.
#[derive(Clone, Copy)]
struct Point {
    units: f64,
    /// The field's time over the rival's.
    ratio: f64,
}

/// A finding for each map and set of rules that `flow-field` and a search were both timed on.
pub(super) fn findings(groups: &[&Group], machines: &Machines) -> Vec<Finding> {
    let cases = groups.iter().flat_map(|group| &group.rows).map(|row| row.case);
    let conditions = |case: &&Case| machines.qualify(case.conditions(Some(GOALS)), case);
    let finding = |mut cases: Vec<&Case>| {
        // With more threads than goals, a field leaves some idle.
        let threads = cases.iter().map(|case| case.threads).min()?;
        cases.retain(|case| case.threads == threads);
        let conditions = format!("{}, {}", units::threads(threads), conditions(&cases[0]));
        Some(Finding { conditions, variant: FIELD.to_owned(), text: sentences(&cases)? })
    };
    gather(cases.filter(|case| case.workload == "path"), conditions).into_iter().filter_map(finding).collect()
}

fn sentences(cases: &[&Case]) -> Option<String> {
    let crossovers =
        SEARCHES.into_iter().filter_map(|rival| Some((rival, crossover(&points(cases, rival))?)));
    let (rival, (units, basis)) = crossovers.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    let mut text = format!("wins against {rival} {} ({basis}).", threshold(units));
    // Where goals are not shared, `tuned` has searched too.
    if let Some(point) = points(cases, TUNED).first().filter(|point| point.units < 1.5 && point.ratio > 1.0) {
        text += &format!(" Against the searches of tuned, it wins {}.", threshold(point.units * point.ratio));
    }
    Some(text)
}

fn threshold(units: f64) -> String {
    match units.round() as u64 {
        ..=1 => "even with one unit a goal".to_owned(),
        units => format!("from about {} units a goal", units::count(units)),
    }
}

/// The batches on which `rival` met a field, by rising units a goal.
fn points(cases: &[&Case], rival: &str) -> Vec<Point> {
    let point = |batch: Vec<&&Case>| {
        let time_ns = |name: &str| batch.iter().find(|case| case.variant == name)?.time_ns();
        let goals =
            batch.iter().find_map(|case| case.metrics.get(GOALS)?.as_f64()).filter(|&goals| goals > 0.0)?;
        Some(Point { units: batch[0].items as f64 / goals, ratio: time_ns(FIELD)? / time_ns(rival)? })
    };
    let batches = gather(cases, |case| (case.group, &case.input.digest));
    let mut points: Vec<Point> = batches.into_iter().filter_map(point).collect();
    points.sort_by(|a, b| a.units.total_cmp(&b.units));
    points
}

/// The units a goal from which the field wins, and what that rests on.
fn crossover(points: &[Point]) -> Option<(f64, String)> {
    let count = |point: &Point| units::count(point.units.round() as u64);
    let last_loss = points.iter().rposition(|point| point.ratio > 1.0);
    let first_win = points.get(last_loss.map_or(0, |index| index + 1));
    // A field's time follows the goals and that of searches the units, so the ratio is about 1 / units.
    Some(match (last_loss.map(|index| &points[index]), first_win) {
        (Some(loss), Some(win)) => {
            let share = loss.ratio.ln() / (loss.ratio / win.ratio).ln();
            let units = loss.units * (win.units / loss.units).powf(share);
            (units, format!("it lost at {} and won at {}", count(loss), count(win)))
        }
        (Some(loss), None) => {
            (loss.units * loss.ratio, format!("estimated from its loss at {}", count(loss)))
        }
        // Its time there includes reading all those paths.
        (None, win) => {
            (win?.units * win?.ratio, format!("or fewer, estimated from its win at {}", count(win?)))
        }
    })
}
