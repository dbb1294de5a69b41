//! One line of a workload's answer.

use super::race::Race;
use crate::{Case, Ratio, budget::Fit, ranking::variant_label, remarks::self_timed, units};

/// What one variant did under some conditions.
pub(crate) struct Finding {
    pub(crate) conditions: String,
    pub(crate) variant: String,
    /// The sentences that begin after the variant's name.
    pub(crate) text: String,
}

/// Describes the races of one winner over a range of sizes by the largest.
pub(super) fn of_sizes(stretch: &[&Race], conditions: &str) -> Finding {
    let race = stretch[stretch.len() - 1];
    let winner = race.winner();
    let [from, to] = [stretch[0].winner().size, winner.size].map(units::count);
    let mut named = vec![winner];

    let mut text = format!("takes {}", cost(winner));
    if from != to {
        text += &format!(" at size {to}");
    }
    if let Some(second) = race.rows.get(1) {
        named.push(second.case);
        let label = variant_label(second.case);
        text += &match &race.lead {
            Some(lead) if race.is_clear() => format!(", and is {}", as_fast_as(lead, second.case)),
            Some(lead) => {
                format!(", with no clear difference from {label} (99% interval {})", units::interval(lead))
            }
            None => format!(", with too few rounds to set it against {label}"),
        };
        let best = &race.rows[0];
        if let Some(gain) = best.speed_up.filter(|gain| gain.is_clear() && !second.is_baseline()) {
            named.push(best.baseline);
            text += &format!(". It is {}", as_fast_as(&gain, best.baseline));
        }
    }
    if let Some(fit) = Fit::of(winner) {
        text += &format!(". Its {fit}");
    }
    if let Some(payoff) = race.payoff() {
        named.push(payoff.rival);
        text += &format!(
            ". Its {} of set-up pays off against {} from {} {} on",
            units::time(winner.setup_ns.unwrap_or(0) as f64),
            variant_label(payoff.rival),
            winner.item_name(),
            units::count(payoff.items as u64)
        );
    }
    if let Some(frames) = frames(winner) {
        text += &format!(". Its {frames}");
    }
    if let Some((rival, frames)) = race.steadier_rival().and_then(|rival| Some((rival, frames(rival)?))) {
        named.push(rival);
        text += &format!(". The steadiest is {}, whose {frames}", variant_label(rival));
    }
    // A variant has one bound, whatever its threads.
    if let Some(bound) = bound(winner).filter(|_| race.rows[0].scaling.is_none()) {
        text += &format!(". {bound}");
    }
    let sizes = if from == to { format!("Size {to}") } else { format!("Sizes {from} to {to}") };
    Finding {
        conditions: format!("{sizes}, {conditions}"),
        variant: race.winner_label.clone(),
        text: format!("{text}.{}", self_timed(named)),
    }
}

/// The time for an item, or for a pass that has no items.
pub(super) fn cost(case: &Case) -> String {
    let ns = case.usual_ns().unwrap_or_default();
    match case.items {
        0 => units::time(ns),
        items => format!("{} per {}", units::time(ns / items as f64), case.item_name()),
    }
}

fn as_fast_as(ratio: &Ratio, other: &Case) -> String {
    let times = units::times(ratio.value());
    format!("{times} as fast as {} (99% interval {})", variant_label(other), units::interval(ratio))
}

fn bound(case: &Case) -> Option<String> {
    let gain = units::times(case.bound()?);
    let phase = case.limiting_phase.as_ref().map(|phase| format!(", limited by the phase {phase}"));
    Some(format!(
        "16 cores could gain at most {gain} over one{}: a bound, which leaves out memory bandwidth",
        phase.unwrap_or_default()
    ))
}

fn frames(case: &Case) -> Option<String> {
    let frames = case.frames.as_ref()?;
    let [mean, p99, worst] = [frames.mean_ns, frames.p99_ns, frames.worst_ns].map(units::time);
    let index = frames.worst_name();
    Some(format!("frames take {mean} on average, {p99} at p99 and {worst} at worst (frame {index})"))
}
