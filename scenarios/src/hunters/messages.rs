//! Counts that are reported with their recent history as bars: `123 ▁▂▃▄▁▆▇█ 456`.

use std::fmt;

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const KEPT: usize = 8;

/// The last eight different values of a count. It displays as its message.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct History {
    /// The values, the oldest first.
    values: [usize; KEPT],
    length: usize,
    reported_at: Option<u32>,
}

impl History {
    pub(super) fn latest(&self) -> usize {
        self.values[self.length.saturating_sub(1)]
    }

    pub(super) fn report_change(&mut self, value: usize, now: u32) {
        if self.push(value) {
            self.reported_at = Some(now);
        }
    }

    pub(super) fn report_rise(&mut self, value: usize, now: u32) {
        if value > self.latest() {
            self.reported_at = Some(now);
        }
        self.push(value);
    }

    fn push(&mut self, value: usize) -> bool {
        let is_new = self.length == 0 || value != self.latest();
        if is_new {
            self.values.rotate_left(usize::from(self.length == KEPT));
            self.length = KEPT.min(self.length + 1);
            self.values[self.length - 1] = value;
        }
        is_new
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = &self.values[..self.length];
        let least = *values.iter().min().unwrap_or(&0);
        let most = *values.iter().max().unwrap_or(&0);
        let span = (most - least).max(1);
        let bar = |value: &usize| BARS[((value - least) * (BARS.len() - 1) + span / 2) / span];
        write!(f, "{} {} {}", self.values[0], values.iter().map(bar).collect::<String>(), self.latest())
    }
}

#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct Messages {
    pub(super) homebases: History,
    pub(super) killers: History,
    /// The counts of enemies, and then of places to visit.
    pub(super) targets: [History; 2],
}

impl Messages {
    /// What was reported during tick `tick`, if no later one has run.
    pub(super) fn of_tick(&self, tick: u32) -> Vec<(&'static str, String)> {
        let [enemies, places] = self.targets;
        let named = [
            ("homebases", self.homebases),
            ("killers", self.killers),
            ("enemies", enemies),
            ("places to visit", places),
        ];
        let reported = named.into_iter().filter(|(_, history)| history.reported_at == Some(tick));
        reported.map(|(name, history)| (name, history.to_string())).collect()
    }
}
