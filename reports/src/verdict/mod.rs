//! The answer in words: which variant to ship at which size, by how much, and how sure that is.

mod budget;
mod finding;
mod headline;
mod no_effect;
mod race;
mod repairs;
mod shared_goals;
mod trade;

pub(crate) use self::{finding::Finding, race::Race};
use crate::{
    Case, Run,
    analysis::Analysis,
    gather::gather,
    ladder::{Ladder, ladders},
    machines::Machines,
    names::normalised,
    ranking::Group,
};

/// One workload's answer.
pub(crate) struct Verdict<'a> {
    pub(crate) workload: &'a str,
    /// What the workload computes.
    pub(crate) about: Option<&'a str>,
    pub(crate) headline: String,
    /// Whether it keeps to each budget that it was given.
    pub(crate) budget: Vec<String>,
    /// The variant that wins at the largest size, and its line.
    pub(crate) winner_about: Option<(&'a str, &'a str)>,
    /// What the winner gains over the baseline, for a reader who sees no findings.
    gain: Option<String>,
    pub(crate) findings: Vec<Finding>,
    /// What each step of its ladder buys.
    pub(crate) ladder: Vec<Finding>,
}

impl Run {
    /// The answer for a terminal: any warnings, a line for each workload, and what changed from build to build.
    pub fn verdict(&self) -> Vec<String> {
        let [run] = normalised([self]);
        let analysis = Analysis::new(&run);
        let mut lines = analysis.warnings();
        for Verdict { workload, headline, gain, budget, .. } in verdicts(&analysis) {
            let sentences: Vec<String> = [headline].into_iter().chain(gain).chain(budget).collect();
            lines.push(format!("{workload}: {}", sentences.join(" ")));
        }
        lines.extend(crate::history::lines(&analysis.histories));
        lines
    }
}

pub(crate) fn verdicts<'a>(analysis: &'a Analysis<'a>) -> Vec<Verdict<'a>> {
    let workloads = gather(&analysis.groups, |group| &group.first.workload);
    workloads.iter().map(|groups| verdict(groups, &analysis.machines)).collect()
}

fn verdict<'a>(groups: &[&'a Group<'a>], machines: &Machines) -> Verdict<'a> {
    let conditions = |case: &Case| machines.setting(case, case.across.as_deref());
    let (trades, ranked): (Vec<&Group>, Vec<&Group>) = groups.iter().partition(|group| group.trade.is_some());
    let races: Vec<Race> =
        ranked.iter().flat_map(|group| group.by_trusted_threads().rev()).map(Race::new).collect();

    let mut findings = shared_goals::findings(groups, machines);
    findings.extend(repairs::findings(groups, machines));
    for mut series in gather(&races, |race| conditions(race.winner())) {
        series.sort_by_key(|race| race.winner().size);
        for stretch in series.chunk_by(|smaller, larger| smaller.goes_on_in(larger)) {
            findings.push(finding::of_sizes(stretch, &conditions(stretch[0].winner())));
        }
    }
    findings.extend(trades.iter().flat_map(|group| trade::findings(group, conditions)));

    let mut sentences = no_effect::sentences(groups);
    if trades.is_empty() || !races.is_empty() {
        sentences.push(headline::of_races(&races));
    }
    sentences.extend(trade::headlines(&trades));
    let winner = races.iter().map(Race::winner).max_by_key(|case| case.size);
    Verdict {
        workload: &groups[0].first.workload,
        about: groups.iter().find_map(|group| group.first.about.as_deref()),
        headline: sentences.join(" "),
        budget: budget::sentences(groups, machines),
        winner_about: winner.and_then(|case| Some((case.variant.as_str(), case.variant_about.as_deref()?))),
        gain: headline::gain(&races),
        findings,
        ladder: ladders(groups, machines).iter().flat_map(ladder_findings).collect(),
    }
}

fn ladder_findings<'a>(ladder: &'a Ladder) -> impl Iterator<Item = Finding> + use<'a> {
    ladder.steps.iter().map(|step| Finding {
        conditions: format!("Ladder, {}", ladder.conditions),
        variant: step.to.to_owned(),
        text: step.text(),
    })
}
