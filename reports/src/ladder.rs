//! What each step of a workload's ladder buys.

use crate::{
    Case, Ratio,
    gather::gather,
    machines::Machines,
    ranking::{Group, Row, speed_up},
    units,
};

/// Code layout alone moves a variant by this factor, so a step that gains less buys nothing.
const LEAST_GAIN: f64 = 1.02;

/// The steps that were timed under one set of conditions.
pub(crate) struct Ladder<'a> {
    pub(crate) conditions: String,
    /// From the lowest.
    pub(crate) steps: Vec<Step<'a>>,
}

/// One step at each size, from the smallest.
pub(crate) struct Step<'a> {
    pub(crate) from: &'a str,
    pub(crate) to: &'a str,
    pub(crate) gains: Vec<Gain<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Gain<'a> {
    /// The case of the step's upper variant.
    pub(crate) case: &'a Case,
    pub(crate) ratio: Ratio,
}

/// The ladders among one workload's `groups`, by rising threads.
pub(crate) fn ladders<'a>(groups: &[&Group<'a>], machines: &Machines) -> Vec<Ladder<'a>> {
    let mut races: Vec<&[Row<'a>]> = groups.iter().flat_map(|group| group.by_trusted_threads()).collect();
    races.sort_by_key(|rows| (rows[0].case.threads, rows[0].case.size));
    let same_work =
        races.into_iter().flat_map(|rows| gather(rows.iter().map(|row| row.case), |&case| &case.params));
    let conditions = |cases: &Vec<&Case>| machines.setting(cases[0], None);
    let ladder = |by_size: Vec<Vec<&'a Case>>| {
        let first: &'a Case = by_size[0][0];
        let steps = first.ladder.windows(2).map(|pair| Step::new(&pair[0], &pair[1], &by_size));
        let steps: Vec<Step> = steps.filter(|step| !step.gains.is_empty()).collect();
        (!steps.is_empty()).then(|| Ladder { conditions: conditions(&by_size[0]), steps })
    };
    gather(same_work, conditions).into_iter().filter_map(ladder).collect()
}

impl<'a> Step<'a> {
    fn new(from: &'a str, to: &'a str, by_size: &[Vec<&'a Case>]) -> Self {
        let gain = |cases: &Vec<&'a Case>| {
            let named = |name: &str| cases.iter().copied().find(|case| case.variant == name);
            let case = named(to)?;
            Some(Gain { case, ratio: speed_up(case, named(from)?)? })
        };
        Self { from, to, gains: by_size.iter().filter_map(gain).collect() }
    }

    /// What follows the upper variant's name, such as `over typical buys nothing at size 1,000 [0.98, 1.03]`.
    pub(crate) fn text(&self) -> String {
        let gains: Vec<String> = self.gains.iter().map(Gain::text).collect();
        format!("over {} buys {}.", self.from, gains.join("; "))
    }
}

impl Gain<'_> {
    /// Whether the step is clearly faster or slower.
    pub(crate) fn is_clear(&self) -> bool {
        self.ratio.is_clear() && self.ratio.value().ln().abs() > LEAST_GAIN.ln()
    }

    fn text(&self) -> String {
        let size = units::count(self.case.size);
        let gain = self.ratio.value();
        let interval = units::interval(&self.ratio);
        if !self.is_clear() {
            format!("nothing clear at size {size} {interval}")
        } else if gain > 1.0 {
            format!("{} at size {size} {interval}", units::times(gain))
        } else {
            format!("nothing at size {size}, where it is only {} as fast {interval}", units::times(gain))
        }
    }
}
