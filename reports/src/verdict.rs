//! The answer in words: which variant to ship at which size, by how much, and how sure that is.

use crate::{
    Ratio,
    ranking::{Group, Row, contestant, gather, speed_up},
    setups::Setups,
    units,
};

/// One workload's answer.
pub(crate) struct Verdict<'a> {
    pub(crate) workload: &'a str,
    pub(crate) headline: String,
    pub(crate) findings: Vec<Finding>,
}

/// One winner over a range of sizes.
pub(crate) struct Finding {
    pub(crate) conditions: String,
    pub(crate) winner: String,
    /// What follows the winner's name.
    pub(crate) margin: String,
}

/// The ranking at one size and thread count.
struct Race<'a> {
    rows: &'a [Row<'a>],
    winner: String,
    /// The winner against the second.
    lead: Option<Ratio>,
}

impl Race<'_> {
    fn is_clear(&self) -> bool {
        self.lead.is_some_and(|lead| lead.interval().0 > 1.0)
    }

    /// Whether `name` won, or is not clearly behind the winner.
    fn is_near_the_top(&self, name: &str) -> bool {
        let own = self.rows.iter().find(|row| contestant(row.case) == name);
        own.and_then(|own| speed_up(self.rows[0].case, own.case)).is_some_and(|lead| lead.interval().0 <= 1.0)
    }
}

pub(crate) fn verdicts<'a>(groups: &'a [Group<'a>], setups: &Setups) -> Vec<Verdict<'a>> {
    let verdict = |groups: Vec<&'a Group<'a>>| {
        let races = groups.iter().flat_map(|group| group.by_threads().rev()).map(|rows| {
            let lead = rows.get(1).and_then(|second| speed_up(rows[0].case, second.case));
            Race { rows, winner: contestant(rows[0].case), lead }
        });
        let races: Vec<Race> = races.collect();
        let conditions = |race: &&Race| {
            let case = race.rows[0].case;
            setups.qualify(
                format!("{}, {}", units::threads(case.threads), case.conditions(case.across.as_deref())),
                case,
            )
        };
        let mut findings = Vec::new();
        for mut series in gather(&races, conditions) {
            series.sort_by_key(|race| race.rows[0].case.size);
            for stretch in series.chunk_by(|a, b| a.winner == b.winner && a.is_clear() == b.is_clear()) {
                findings.push(finding(stretch, &conditions(&stretch[0])));
            }
        }
        Verdict { workload: &groups[0].first.workload, headline: headline(&races), findings }
    };
    gather(groups, |group| &group.first.workload).into_iter().map(verdict).collect()
}

fn headline(races: &[Race]) -> String {
    let contests: Vec<&Race> = races.iter().filter(|race| race.rows.len() > 1).collect();
    let mut wins = gather(contests.iter().filter(|race| race.is_clear()), |race| &race.winner);
    wins.sort_by_key(|won| std::cmp::Reverse(won.len()));
    let total = contests.len();
    match &wins[..] {
        _ if races.is_empty() => "No case was timed, so there is nothing to recommend.".to_owned(),
        _ if total == 0 => "Only one variant was timed at a time, so there is nothing to rank.".to_owned(),
        [] => "No clear difference between the fastest variants.".to_owned(),
        [only] if only.len() == total => format!("Ship {}.", only[0].winner),
        [only] if contests.iter().all(|race| race.is_near_the_top(&only[0].winner)) => {
            format!(
                "Ship {}: it is clearly fastest in {} of {total} rankings, and level in the rest.",
                only[0].winner,
                only.len()
            )
        }
        _ => {
            let shares: Vec<_> =
                wins.iter().map(|won| format!("{} in {}", won[0].winner, won.len())).collect();
            format!("It depends on the case. Of {total} rankings, clearly fastest: {}.", shares.join(", "))
        }
    }
}

/// Describes a stretch of sizes by its largest.
fn finding(stretch: &[&Race], conditions: &str) -> Finding {
    let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
    let (best, [from, to]) = (&last.rows[0], [first, last].map(|race| units::count(race.rows[0].case.size)));
    let item = best.case.item_name();
    let per_item = best.case.time_per_item_ns().map(|ns| format!("{} per {item}", units::time(ns)));
    let mut margin = format!("takes {}", per_item.unwrap_or_else(|| units::time(best.time_ns)));
    if from != to {
        margin += &format!(" at size {to}");
    }
    let against = |ratio: &Ratio, other| {
        format!(
            "{} as fast as {} (99% interval {})",
            units::times(ratio.value()),
            contestant(other),
            units::interval(ratio)
        )
    };
    if let Some(second) = last.rows.get(1) {
        margin += &match &last.lead {
            Some(lead) if last.is_clear() => format!(", and is {}", against(lead, second.case)),
            Some(lead) => format!(
                ", with no clear difference from {} (99% interval {})",
                contestant(second.case),
                units::interval(lead)
            ),
            None => format!(", with too few rounds to set it against {}", contestant(second.case)),
        };
        if let Some(gain) = best.speed_up.filter(|gain| gain.is_clear() && !second.is_baseline()) {
            margin += &format!(". It is {}", against(&gain, best.baseline));
        }
        if let Some(items) = best
            .payoff_against(second.case)
            .filter(|items| last.is_clear() && items.is_finite() && *items > 1.0)
        {
            let (time, other) =
                (units::time(best.case.setup_ns.unwrap_or(0) as f64), contestant(second.case));
            margin += &format!(
                ". Its {time} of set-up pays off against {other} from {item} {} on",
                units::count(items as u64)
            );
        }
    }
    let sizes = if from == to { format!("Size {to}") } else { format!("Sizes {from} to {to}") };
    Finding {
        conditions: format!("{sizes}, {conditions}"),
        winner: last.winner.clone(),
        margin: margin + ".",
    }
}
