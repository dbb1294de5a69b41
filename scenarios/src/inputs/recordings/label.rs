//! What a recording calls its frames and its agents.

use std::{cmp::Ordering, fmt, time::SystemTime};

use rustc_hash::FxHashMap;

use crate::parse_error::quoted;

/// A frame's number or time, or an agent's id. Numbers sort by value, then come dates, and then names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label(Kind);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    Whole(i128),
    /// The bits of a finite `f64` that `Whole` cannot hold.
    Float(u64),
    Date(SystemTime),
    Name(Box<[u8]>),
}

impl Label {
    /// A whole number.
    pub fn whole(number: i128) -> Self {
        Self(Kind::Whole(number))
    }

    /// Any finite number. 3.0 is the same label as 3.
    pub fn number(number: f64) -> Option<Self> {
        let is_whole = number.abs() < 1e38 && number.fract() == 0.0;
        let kind = if is_whole { Kind::Whole(number as i128) } else { Kind::Float(number.to_bits()) };
        number.is_finite().then_some(Self(kind))
    }

    pub(super) fn date(date: SystemTime) -> Self {
        Self(Kind::Date(date))
    }

    pub(super) fn name(name: &[u8]) -> Self {
        Self(Kind::Name(name.into()))
    }

    /// Its value, if it is a number that an `f64` holds with no digit lost.
    pub fn to_f64(&self) -> Option<f64> {
        let is_rounded = matches!(self.0, Kind::Whole(number) if number.unsigned_abs() > 1 << 53);
        self.nearest().filter(|_| !is_rounded)
    }

    /// Its value, if it is a whole number that fits.
    pub fn to_i32(&self) -> Option<i32> {
        match self.0 {
            Kind::Whole(number) => number.try_into().ok(),
            _ => None,
        }
    }

    fn nearest(&self) -> Option<f64> {
        match self.0 {
            Kind::Whole(number) => Some(number as f64),
            Kind::Float(bits) => Some(f64::from_bits(bits)),
            Kind::Date(_) | Kind::Name(_) => None,
        }
    }
}

impl Ord for Label {
    fn cmp(&self, other: &Self) -> Ordering {
        let [own_value, other_value] = [self, other].map(|label| label.nearest().unwrap_or(f64::INFINITY));
        own_value.total_cmp(&other_value).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// For messages.
impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Whole(number) => number.fmt(f),
            Kind::Float(bits) => f64::from_bits(*bits).fmt(f),
            Kind::Date(date) => humantime::format_rfc3339(*date).fmt(f),
            Kind::Name(name) => quoted(&String::from_utf8_lossy(name)).fmt(f),
        }
    }
}

/// A column of labels, at four bytes a row.
#[derive(Debug, Default)]
pub struct Labels {
    /// Each different label, with its place in the order of first appearance.
    codes: FxHashMap<Label, u32>,
    rows: Vec<u32>,
}

impl Labels {
    /// The most rows that a column may have.
    pub const MAX_ROWS: usize = u32::MAX as usize;

    /// Adds a row.
    pub fn push(&mut self, label: Label) {
        let next = self.codes.len() as u32;
        self.rows.push(*self.codes.entry(label).or_insert(next));
    }

    /// The different labels, rising, and the place among them of each row's.
    pub(super) fn into_ranks(self) -> (Vec<Label>, Vec<u32>) {
        let Self { codes, mut rows } = self;
        let mut sorted = Vec::from_iter(codes);
        sorted.sort_unstable();
        let mut rank_of_code = vec![0; sorted.len()];
        for (rank, (_, code)) in (0..).zip(&sorted) {
            rank_of_code[*code as usize] = rank;
        }
        rows.iter_mut().for_each(|row| *row = rank_of_code[*row as usize]);
        (sorted.into_iter().map(|(label, _)| label).collect(), rows)
    }
}
