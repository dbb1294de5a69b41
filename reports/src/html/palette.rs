//! Gives each variant one colour and one marker for the whole report.

use std::collections::HashMap;

use plotters::style::RGBColor;

use crate::{Case, ranking::gather};

/// Okabe and Ito's colours for colour-blind readers, with grey for their black and a darker yellow,
/// so that each shows on light and on dark.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0x88, 0x88, 0x88),
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0xb8, 0xb0, 0x2a),
];

/// These take the first colours in every report.
const FIXED: [&str; 2] = ["reference", "tuned"];

/// A colour and a marker. Markers repeat with another period, so 24 looks differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Look(usize);

#[derive(Clone, Copy)]
pub(super) enum Marker {
    Square,
    Disc,
    Triangle,
}

impl Look {
    pub(super) fn colour(self) -> RGBColor {
        COLOURS[self.0 % COLOURS.len()]
    }

    pub(super) fn marker(self) -> Marker {
        [Marker::Square, Marker::Disc, Marker::Triangle][self.0 % 3]
    }

    pub(super) fn css(self) -> String {
        let RGBColor(red, green, blue) = self.colour();
        format!("color:#{red:02X}{green:02X}{blue:02X}")
    }

    pub(super) fn glyph(self) -> char {
        match self.marker() {
            Marker::Square => '■',
            Marker::Disc => '●',
            Marker::Triangle => '▲',
        }
    }
}

pub(super) struct Palette<'a>(HashMap<&'a str, Look>);

impl<'a> Palette<'a> {
    /// Variants that share no workload may share a look.
    pub(super) fn new(cases: &'a [Case]) -> Self {
        let mut looks: HashMap<&str, Look> = FIXED.into_iter().zip((0..).map(Look)).collect();
        // For each workload, a look past all that it has used.
        let mut next_free = HashMap::<&str, usize>::new();
        for own in gather(cases, |case| &case.variant) {
            if !looks.contains_key(&*own[0].variant) {
                let free = own
                    .iter()
                    .filter_map(|case| next_free.get(&*case.workload))
                    .fold(FIXED.len(), |a, &b| a.max(b));
                next_free.extend(own.iter().map(|case| (&*case.workload, free + 1)));
                looks.insert(&own[0].variant, Look(free));
            }
        }
        Self(looks)
    }

    pub(super) fn of(&self, case: &Case) -> Look {
        self.0[&*case.variant]
    }
}
