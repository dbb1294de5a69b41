//! The ranking at one size and thread count.

use crate::{
    Case, Ratio,
    budget::Fit,
    ranking::{Payoff, Row, speed_up, variant_label},
};

/// A frame's time has no interval, so a worst frame counts as worse only from this factor on.
const WORSE_FRAME: f64 = 1.25;

pub(crate) struct Race<'a> {
    /// The rows, fastest first.
    pub(super) rows: &'a [Row<'a>],
    pub(super) winner_label: String,
    /// The winner's speed-up over the second.
    pub(super) lead: Option<Ratio>,
}

impl<'a> Race<'a> {
    pub(crate) fn new(rows: &'a [Row<'a>]) -> Self {
        let lead = rows.get(1).and_then(|second| speed_up(rows[0].case, second.case));
        Self { rows, winner_label: variant_label(rows[0].case), lead }
    }

    pub(super) fn winner(&self) -> &'a Case {
        self.rows[0].case
    }

    pub(crate) fn is_clear(&self) -> bool {
        self.lead.is_some_and(|lead| lead.interval().0 > 1.0)
    }

    /// Whether the variant with `label` won, or is not clearly behind the winner.
    pub(super) fn is_near_the_top(&self, label: &str) -> bool {
        let own = self.rows.iter().find(|row| variant_label(row.case) == label);
        own.and_then(|own| speed_up(self.winner(), own.case)).is_some_and(|lead| lead.interval().0 <= 1.0)
    }

    /// Whether one finding can tell of this race and of `next`, at a larger size.
    pub(super) fn goes_on_in(&self, next: &Self) -> bool {
        self.winner().size < next.winner().size
            && self.winner_label == next.winner_label
            && self.is_clear() == next.is_clear()
            && self.fits() == next.fits()
            && self.steadier_rival().is_some() == next.steadier_rival().is_some()
    }

    /// Whether the winner keeps to the budget, if there is one.
    fn fits(&self) -> Option<bool> {
        Fit::of(self.winner()).map(|fit| fit.fits())
    }

    /// The clear winner's payoff, if its set-up keeps it behind for more than one item.
    pub(super) fn payoff(&self) -> Option<Payoff<'a>> {
        self.rows[0].payoff.filter(|payoff| self.is_clear() && payoff.items.is_finite() && payoff.items > 1.0)
    }

    /// In a sequence, the variant with the shortest worst frame, if the winner's is worse.
    pub(super) fn steadier_rival(&self) -> Option<&'a Case> {
        let worst_ns = |case: &Case| case.frames.as_ref().map_or(f64::INFINITY, |frames| frames.worst_ns);
        let steadiest =
            self.rows.iter().map(|row| row.case).min_by(|a, b| worst_ns(a).total_cmp(&worst_ns(b)))?;
        (self.winner().frames.as_ref()?.worst_ns > WORSE_FRAME * worst_ns(steadiest)).then_some(steadiest)
    }
}
