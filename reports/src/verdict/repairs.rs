//! For `replan`: from how many queries a frame the tables of `tuned` pay for their repair.

use super::Finding;
use crate::{Case, gather::gather, machines::Machines, ranking::Group, units};

const TUNED: &str = "tuned";

/// The variants that keep no tables, the fastest first.
const SEARCHES: [&str; 3] = ["jps", "astar", "reference"];

/// One size at which `tuned` and a search were timed.
struct Point {
    queries: u64,
    /// The time of `tuned` over that of the search.
    ratio: f64,
}

/// A finding for each input on which `tuned` and a search were both timed at several sizes.
pub(super) fn findings(groups: &[&Group], machines: &Machines) -> Vec<Finding> {
    let cases = groups.iter().flat_map(|group| group.by_trusted_threads().flatten()).map(|row| row.case);
    let conditions = |case: &&Case| machines.setting(case, None);
    let finding = |cases: Vec<&Case>| {
        let text = SEARCHES.into_iter().find_map(|rival| sentence(&points(&cases, rival), rival))?;
        Some(Finding { conditions: conditions(&cases[0]), variant: TUNED.to_owned(), text })
    };
    gather(cases.filter(|case| case.workload == "replan"), conditions)
        .into_iter()
        .filter_map(finding)
        .collect()
}

/// By rising size.
fn points(cases: &[&Case], rival: &str) -> Vec<Point> {
    let point = |cases: Vec<&&Case>| {
        let time_ns = |name: &str| cases.iter().find(|case| case.variant == name)?.time_ns();
        Some(Point { queries: cases[0].size, ratio: time_ns(TUNED)? / time_ns(rival)? })
    };
    let mut points: Vec<Point> = gather(cases, |case| case.size).into_iter().filter_map(point).collect();
    points.sort_by_key(|point| point.queries);
    points
}

fn sentence(points: &[Point], rival: &str) -> Option<String> {
    let [fewest, .., most] = points else { return None };
    let Some(last_loss) = points.iter().rposition(|point| point.ratio > 1.0) else {
        let queries = units::count(fewest.queries);
        return Some(format!(
            "has tables that pay against {rival} at every size timed, from {queries} a frame."
        ));
    };
    let Some([loss, win]) = points[last_loss..].first_chunk() else {
        return Some(format!(
            "has tables that do not pay against {rival} at {} a frame.",
            units::count(most.queries)
        ));
    };
    // The logarithm of the ratio is taken to fall evenly with that of the size.
    let share = loss.ratio.ln() / (loss.ratio / win.ratio).ln();
    let lost_at = loss.queries.max(1) as f64;
    let queries = lost_at * (win.queries as f64 / lost_at).powf(share);
    Some(format!(
        "has tables that pay against {rival} from about {} queries a frame (it lost at {} and won at {}).",
        units::count(queries.round() as u64),
        units::count(loss.queries),
        units::count(win.queries)
    ))
}
