//! The first sentence of a workload's answer.

use std::cmp::Reverse;

use super::race::Race;
use crate::{
    Case,
    gather::gather,
    ranking::{Payoff, variant_label},
    remarks::self_timed,
    units,
};

pub(super) fn of_races(races: &[Race]) -> String {
    let contests: Vec<&Race> = races.iter().filter(|race| race.rows.len() > 1).collect();
    if races.is_empty() {
        return "No case was timed, so there is nothing to recommend.".to_owned();
    }
    if contests.is_empty() {
        return "Only one variant was timed at a time, so there is nothing to rank.".to_owned();
    }
    let mut wins = gather(contests.iter().copied().filter(|race| race.is_clear()), |race| &race.winner_label);
    wins.sort_by_key(|won| (Reverse(won.len()), &won[0].winner_label));
    let mut named: Vec<&Case> = wins.iter().map(|won| won[0].winner()).collect();

    let mut caveats = Vec::new();
    let mut depends_on = None;
    for won in &wins {
        let payoffs: Vec<_> = won.iter().filter_map(|race| Some((race.winner(), race.payoff()?))).collect();
        if let Some(&(winner, payoff)) = payoffs.iter().max_by(|a, b| a.1.items.total_cmp(&b.1.items)) {
            caveats.push(crossover(winner, payoff, payoffs.len() > 1));
            named.push(payoff.rival);
        }
        if payoffs.iter().any(|(winner, payoff)| payoff.items > winner.items as f64) {
            depends_on = Some("how much work follows the set-up");
        }
    }
    // A bad worst frame matters even where the means are level.
    if let Some((race, rival)) = contests.iter().find_map(|race| Some((race, race.steadier_rival()?))) {
        caveats.extend(worst_frames(race.winner(), rival));
        named.extend([race.winner(), rival]);
        depends_on = Some("the frame budget");
    }

    let total = contests.len();
    let lead = match &wins[..] {
        [] => "No clear difference between the fastest variants".to_owned(),
        [won]
            if won.len() == total
                || contests.iter().all(|race| race.is_near_the_top(&won[0].winner_label)) =>
        {
            let winner = &won[0].winner_label;
            match depends_on {
                Some(cause) => format!("It depends on {cause}"),
                None if won.len() == total => format!("Ship {winner}"),
                None => format!(
                    "Ship {winner}, which is clearly fastest in {} of {total} rankings and level in the rest",
                    won.len()
                ),
            }
        }
        _ => {
            let shares: Vec<_> =
                wins.iter().map(|won| format!("{} in {}", won[0].winner_label, won.len())).collect();
            format!("It depends on the case (clearly fastest, of {total} rankings: {})", shares.join(", "))
        }
    };
    let colon = if caveats.is_empty() { "" } else { ": " };
    format!("{lead}{colon}{}.{}", caveats.join("; "), self_timed(named))
}

/// The range of what the most frequent winner gains over its baseline.
pub(super) fn gain(races: &[Race]) -> Option<String> {
    let gains = races.iter().filter_map(|race| {
        let best = &race.rows[0];
        let gain = best.speed_up.filter(|gain| gain.is_clear())?;
        Some((&race.winner_label, variant_label(best.baseline), gain.value()))
    });
    let alike = gather(gains, |(winner, baseline, _)| (*winner, baseline.clone()))
        .into_iter()
        .max_by_key(Vec::len)?;
    let (winner, baseline, first) = &alike[0];
    let [least, most] =
        [f64::min, f64::max].map(|pick| units::times(alike.iter().map(|gain| gain.2).fold(*first, pick)));
    let range = if least == most { least } else { format!("{least} to {most}") };
    let scope = if alike.len() < races.len() { "Where it leads, " } else { "Here " };
    Some(format!("{scope}{winner} is {range} as fast as {baseline}."))
}

fn crossover(winner: &Case, payoff: Payoff, is_latest_of_several: bool) -> String {
    format!(
        "{} overtakes {} at {} {}{}, when its {} of set-up has paid off",
        variant_label(winner),
        variant_label(payoff.rival),
        winner.item_name(),
        units::count(payoff.items as u64),
        if is_latest_of_several { " at the latest" } else { "" },
        units::time(winner.setup_ns.unwrap_or(0) as f64),
    )
}

fn worst_frames(winner: &Case, rival: &Case) -> Option<String> {
    let frames = winner.frames.as_ref()?;
    Some(format!(
        "{} has the least mean, but its worst frame (frame {}) takes {}, and the worst of {} only {}",
        variant_label(winner),
        frames.worst_name(),
        units::time(frames.worst_ns),
        variant_label(rival),
        units::time(rival.frames.as_ref()?.worst_ns),
    ))
}
