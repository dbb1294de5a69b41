//! A workload's time by size, with the sizes at which the winner changes or outgrows a cache.

use maud::Markup;

use super::{
    axis::{Axis, label},
    chart::{self, Guide, Line},
    sweep_charts::{Sweeps, Timed, time_axis},
};
use crate::{Case, budget::Fit, gather::gather, ranking::speed_up, remarks::self_timed};

impl Sweeps<'_> {
    /// With a budget it shows the time of a pass, and otherwise that of an item.
    pub(super) fn size_chart(&self, conditions: &str, set: &[Timed]) -> Markup {
        let mut by_size = gather(set.iter().copied(), |timed| timed.case.size);
        by_size.sort_by_key(|same| same[0].case.size);
        by_size.iter_mut().for_each(|same| same.sort_by(|a, b| a.ns.total_cmp(&b.ns)));

        let mut guides = Vec::new();
        let mut note = format!("{conditions}.");
        let decided: Vec<&Vec<Timed>> = by_size.iter().filter(|same| has_clear_winner(same)).collect();
        for (size, winner) in decided.windows(2).filter_map(|pair| crossing(pair[0], pair[1])) {
            guides.push(Guide::AtX(size, "winner changes".to_owned()));
            note += &format!(" {winner} leads from about {}.", label::number(size));
        }
        note += &self_timed(set.iter().map(|timed| timed.case));

        let size = |case: &Case| case.size as f64;
        let x = Axis::log("size (log)", set.iter().map(|timed| size(timed.case)), label::number);
        if let Some(fit) = set.iter().find_map(|timed| Fit::of(timed.case)) {
            let lines = self.lines(&Vec::from_iter(set.iter().map(whole_pass)), size);
            let budget_ns = fit.budget_ns as f64;
            let pass = fit.case.pass_name();
            let heights = lines.iter().flat_map(Line::heights).chain([budget_ns]);
            let y = Axis::log(format!("time a {pass} (log)"), heights, label::time);
            guides.push(Guide::AtY(budget_ns, format!("budget {}", fit.budget_millis())));
            note += &format!(" A whisker reaches from the median up to the p99 {pass}.");
            return chart::lines("Time by size", &note, [x, y], &lines, &guides);
        }

        let fastest: Vec<&Case> = by_size.iter().map(|same| same[0].case).collect();
        let caches = (1..).zip(&self.machines.entry(set[0].case).cache_bytes);
        let marks: Vec<_> = caches
            .filter_map(|(level, &bytes)| Some(Guide::AtX(outgrows(&fastest, bytes)?, format!("L{level}"))))
            .collect();
        note += " With 99% intervals.";
        if !marks.is_empty() {
            note += " L1, L2 and L3 mark where the fastest variant's memory outgrows that cache.";
        }
        guides.extend(marks);
        let lines = self.lines(set, size);
        chart::lines(
            "Time by size",
            &note,
            [x, time_axis(set, lines.iter().flat_map(Line::heights))],
            &lines,
            &guides,
        )
    }
}

fn whole_pass<'a>(timed: &Timed<'a>) -> Timed<'a> {
    let ns = timed.ns * timed.case.items as f64;
    Timed { case: timed.case, ns, interval: Fit::of(timed.case).map(|fit| (ns, fit.p99_ns)) }
}

fn has_clear_winner(sorted: &[Timed]) -> bool {
    let lead = sorted.get(1).and_then(|second| speed_up(sorted[0].case, second.case));
    lead.is_some_and(|lead| lead.interval().0 > 1.0)
}

/// The size between two neighbours, each sorted by time, at which the lead passes, and to whom.
fn crossing<'a>(small: &[Timed], large: &[Timed<'a>]) -> Option<(f64, &'a str)> {
    let before = &small[0].case.variant;
    let after = &large[0].case.variant;
    let time = |same: &[Timed], variant: &String| {
        same.iter().find(|timed| timed.case.variant == *variant).map(|timed| timed.ns)
    };
    let behind = (time(small, after)? / small[0].ns).ln();
    let ahead = (time(large, before)? / large[0].ns).ln();
    let share = Some(behind / (behind + ahead)).filter(|share| before != after && share.is_finite())?;
    Some((between(small[0].case, large[0].case, share), after))
}

/// The size at which the memory of `fastest`, by rising size, passes `cache_bytes`.
fn outgrows(fastest: &[&Case], cache_bytes: u64) -> Option<f64> {
    fastest.windows(2).find_map(|pair| {
        let small = pair[0].heap_bytes?;
        let large = pair[1].heap_bytes?;
        // Memory is a fixed part plus a part for each item, so it is a straight line in the size.
        let share = (small..large)
            .contains(&cache_bytes)
            .then(|| (cache_bytes - small) as f64 / (large - small) as f64)?;
        Some(pair[0].size as f64 + share * (pair[1].size - pair[0].size) as f64)
    })
}

/// The size that lies `share` of the way from one case to another on a logarithmic axis.
fn between(small: &Case, large: &Case, share: f64) -> f64 {
    (small.size as f64).powf(1.0 - share) * (large.size as f64).powf(share)
}
