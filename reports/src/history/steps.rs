//! Finds the breaks in the ratios of a history's variants, and says which variant moved.
//!
//! The clearest break of any pair is taken first and removed from the variants that moved, so that the other
//! pairs, which show the same step less clearly, do not report it again.

use std::collections::BTreeMap;

use super::{
    History,
    readings::{Reader, Reading},
    series::{Kind, Series, Shift, Window},
};

/// A variant takes a side at a break if that is likelier than the other by this logarithm.
const CLEAR_SIDE: f64 = 3.0;

/// What each variant that moved costs an explanation, among the log-likelihoods. Most commits change one.
const MOVE_COST: f64 = 2.0;

/// What it costs more if that is the baseline or the reference, which are seldom edited.
const BASELINE_COST: f64 = 1.0;

/// The drift between two stretches that the fixed loop does not see, as a standard deviation.
const UNSEEN_DRIFT: f64 = 0.04;

/// Times that are farther than so many standard deviations from both explanations decide nothing.
const FARTHEST: f64 = 3.0;

/// A change of all variants at once is told from this logarithm on.
const LEAST_SHARED: f64 = 0.2;

/// A lasting change in one variant's time.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// The first point that has it.
    pub(crate) point: usize,
    pub(crate) variant: usize,
    /// The logarithm of the new time over the old.
    pub(crate) change: f64,
    /// The variants that held still. None if it ran alone.
    pub(super) against: Vec<usize>,
    /// Whether it is clear that this variant moved, and not those.
    pub(super) is_attributed: bool,
    /// Whether a single run stands on one side of it.
    pub(super) rests_on_one_run: bool,
}

/// A change in the times of all variants, which their ratios do not show.
pub(super) struct Shared {
    pub(super) point: usize,
    pub(super) change: f64,
}

/// The series of each pair of variants, with the lower index over the higher.
struct Pairs(BTreeMap<(usize, usize), Series>);

impl History<'_> {
    /// `histories` is the number in the report, each of which is another chance to invent a step.
    pub(super) fn find_steps(&mut self, histories: usize) {
        let count = self.variants.len();
        let pairs = Pairs::new(self);
        let is_paired = |variant: &usize| pairs.0.keys().any(|&(a, b)| [a, b].contains(variant));
        let (paired, alone): (Vec<usize>, Vec<usize>) = (0..count).partition(is_paired);

        // Each turn removes a break, of which there are no more than points for a variant.
        for _ in 0..self.points.len() * count {
            let steps = Pairs::new(self).clearest_steps(self, histories);
            if steps.is_empty() {
                break;
            }
            steps.into_iter().for_each(|step| self.add(step));
        }
        for variant in alone {
            for (window, shift) in self.time_breaks(variant, histories) {
                self.add(Step::new(variant, &window, shift, Vec::new(), true));
            }
        }
        self.steps.retain(|step| step.change.abs() > Kind::RATIO.least_change);
        self.steps.sort_by_key(|step| (step.point, step.variant));

        let runs =
            |&variant: &usize| self.points.iter().filter(|point| point.cases[variant].is_some()).count();
        let breaks = paired.into_iter().max_by_key(runs).map(|variant| self.time_breaks(variant, histories));
        let large = breaks.into_iter().flatten().filter(|(_, shift)| shift.change.abs() > LEAST_SHARED);
        self.shared =
            large.map(|(window, shift)| Shared { point: window.after.start, change: shift.change }).collect();
    }

    fn add(&mut self, step: Step) {
        match self.steps.iter_mut().find(|known| (known.point, known.variant) == (step.point, step.variant)) {
            Some(known) => known.change += step.change,
            None => self.steps.push(step),
        }
    }

    fn time_breaks(&self, variant: usize, histories: usize) -> Vec<(Window, Shift)> {
        self.times(variant).map(|series| series.breaks(histories)).unwrap_or_default()
    }

    /// A variant's own times, without the steps that are known.
    fn times(&self, variant: usize) -> Option<Series> {
        let mut readings = Reader::new(&self.points).times(variant);
        self.take_out_steps(&mut readings, variant, 1.0);
        Series::new(readings, Kind::TIME)
    }

    /// `sign` is -1 for the variant under a ratio.
    fn take_out_steps(&self, readings: &mut [Reading], variant: usize, sign: f64) {
        readings.iter_mut().for_each(|reading| reading.value -= sign * self.stepped(variant, reading.point));
    }

    /// What it costs to say that `moved` moved.
    fn move_cost(&self, moved: &[usize]) -> f64 {
        let is_baseline = |&&variant: &&usize| {
            let name = &self.variants[variant];
            name == "reference"
                || [&self.case.typical, &self.case.baseline].iter().any(|own| own.as_ref() == Some(name))
        };
        MOVE_COST * moved.len() as f64 + BASELINE_COST * moved.iter().filter(is_baseline).count() as f64
    }

    /// Which of two `sides` moved, and whether that is clear. The other side's own time should have held still.
    fn moved_side(&self, sides: &[Vec<usize>; 2], window: &Window) -> (usize, bool) {
        let distances = sides.each_ref().map(|side| {
            let shift = self.times(side[0]).and_then(|series| series.shift(window));
            shift.map_or(f64::INFINITY, |shift| shift.change.abs() / shift.error.hypot(UNSEEN_DRIFT))
        });
        let has_times = distances.iter().any(|&distance| distance < FARTHEST);
        let times_cost = |still: usize| if has_times { distances[still].powi(2) / 2.0 } else { 0.0 };
        let [first, second] = [0, 1].map(|moved| self.move_cost(&sides[moved]) + times_cost(1 - moved));
        (usize::from(second <= first), (first - second).abs() >= MOVE_COST)
    }
}

impl Step {
    fn new(variant: usize, window: &Window, shift: Shift, against: Vec<usize>, is_attributed: bool) -> Self {
        let rests_on_one_run = shift.fewest_runs == 1;
        Self {
            point: window.after.start,
            variant,
            change: shift.change,
            against,
            is_attributed,
            rests_on_one_run,
        }
    }
}

impl Pairs {
    /// The ratios of `history`, without the steps that are known.
    fn new(history: &History) -> Self {
        let reader = Reader::new(&history.points);
        let all = (0..history.variants.len()).flat_map(|under| (0..under).map(move |over| (over, under)));
        let series = |(over, under)| {
            let mut readings = reader.ratios(over, under);
            history.take_out_steps(&mut readings, over, 1.0);
            history.take_out_steps(&mut readings, under, -1.0);
            Some(((over, under), Series::new(readings, Kind::RATIO)?))
        };
        Self(all.filter_map(series).collect())
    }

    /// A step for each variant that moved at the clearest break.
    fn clearest_steps(&self, history: &History, histories: usize) -> Vec<Step> {
        let breaks = self.0.iter().flat_map(|(&pair, series)| {
            series
                .breaks(histories * self.0.len())
                .into_iter()
                .map(move |(window, shift)| (pair, window, shift))
        });
        let clearness = |shift: &Shift| shift.change.abs() / shift.error;
        let Some((pair, window, _)) = breaks.max_by(|a, b| clearness(&a.2).total_cmp(&clearness(&b.2)))
        else {
            return Vec::new();
        };
        let sides = self.sides(pair.into(), &window, history.variants.len());
        let (moved, is_attributed) = history.moved_side(&sides, &window);
        let still = &sides[1 - moved];
        let step = |&variant: &usize| {
            Some(Step::new(
                variant,
                &window,
                self.shift(variant, still[0], &window)?,
                still.clone(),
                is_attributed,
            ))
        };
        sides[moved].iter().filter_map(step).collect()
    }

    /// Each variant of `pair`, followed by those that clearly kept their ratio to it and not to the other.
    fn sides(&self, pair: [usize; 2], window: &Window, variants: usize) -> [Vec<usize>; 2] {
        let mut sides = pair.map(|leader| vec![leader]);
        for variant in (0..variants).filter(|variant| !pair.contains(variant)) {
            let [Some(first), Some(second)] = pair.map(|leader| self.shift(variant, leader, window)) else {
                continue;
            };
            let error = first.error.max(second.error);
            let lean = (first.change.powi(2) - second.change.powi(2)) / (2.0 * error.powi(2));
            if lean.abs() > CLEAR_SIDE {
                sides[usize::from(lean > 0.0)].push(variant);
            }
        }
        sides
    }

    fn shift(&self, over: usize, under: usize, window: &Window) -> Option<Shift> {
        let mut shift = self.0.get(&(over.min(under), over.max(under)))?.shift(window)?;
        if over > under {
            shift.change = -shift.change;
        }
        Some(shift)
    }
}
