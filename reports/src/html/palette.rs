//! Gives each variant one colour and one marker for the whole report.

use std::collections::HashMap;

use maud::{Markup, html};
use plotters::style::RGBColor;

use crate::{
    Case,
    gather::{distinct, gather},
    ranking::variant_label,
};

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

/// A marker's outline in pixels, and its character when it is filled and when it is hollow.
struct Shape(&'static [(i32, i32)], [char; 2]);

const SHAPES: [Shape; 8] = [
    Shape(&[(-4, -4), (4, -4), (4, 4), (-4, 4)], ['■', '□']),
    Shape(&[], ['●', '○']),
    Shape(&[(0, -6), (5, 4), (-5, 4)], ['▲', '△']),
    Shape(&[(0, -6), (6, 0), (0, 6), (-6, 0)], ['◆', '◇']),
    Shape(&[(0, 6), (5, -4), (-5, -4)], ['▼', '▽']),
    Shape(
        &[(0, -7), (2, -2), (7, -2), (3, 1), (4, 6), (0, 3), (-4, 6), (-3, 1), (-7, -2), (-2, -2)],
        ['★', '☆'],
    ),
    Shape(&[(6, 0), (-4, 5), (-4, -5)], ['►', '▷']),
    Shape(&[(-6, 0), (4, 5), (4, -5)], ['◄', '◁']),
];

/// Each shape filled, and then hollow.
const MARKERS: usize = 2 * SHAPES.len();

/// These variants take the first colours and markers in every report.
const FIXED: [&str; 3] = ["reference", "tuned", "typical"];

/// A colour and a marker, by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Look {
    colour: usize,
    marker: usize,
}

impl Look {
    pub(super) fn colour(self) -> RGBColor {
        COLOURS[self.colour]
    }

    /// The corners of its marker, or none for a circle.
    pub(super) fn corners(self) -> &'static [(i32, i32)] {
        SHAPES[self.marker % SHAPES.len()].0
    }

    pub(super) fn is_hollow(self) -> bool {
        self.marker >= SHAPES.len()
    }

    /// Its marker as text, for a legend.
    pub(super) fn key(self) -> Markup {
        let RGBColor(red, green, blue) = self.colour();
        let glyph = SHAPES[self.marker % SHAPES.len()].1[usize::from(self.is_hollow())];
        html! { span style=(format!("color:#{red:02X}{green:02X}{blue:02X}")) { (glyph) } }
    }
}

/// By a variant's name, and by its label under `--across`.
pub(super) struct Palette(HashMap<String, Look>);

impl Palette {
    /// A colour or marker is used again only when all are taken, and then by another workload if it can be.
    pub(super) fn new(cases: &[Case]) -> Self {
        let fixed =
            (0..).zip(FIXED).map(|(index, name)| (name.to_owned(), Look { colour: index, marker: index }));
        let mut looks: HashMap<String, Look> = fixed.collect();
        let names = |own: &Vec<&Case>| {
            distinct(own.iter().flat_map(|case| [case.variant.clone(), variant_label(case)]))
        };
        let workloads: Vec<Vec<String>> = gather(cases, |case| &case.workload).iter().map(names).collect();
        for name in distinct(workloads.iter().flatten()) {
            let rivals = workloads.iter().filter(|names| names.contains(name)).flatten();
            let near: Vec<Look> = rivals.filter_map(|rival| looks.get(rival)).copied().collect();
            let least_used = |count: usize, part: fn(&Look) -> usize| {
                let uses = |&index: &usize| {
                    let is_it = |look: &&Look| part(look) == index;
                    (near.iter().filter(is_it).count(), looks.values().filter(is_it).count())
                };
                (0..count).min_by_key(uses).unwrap_or(0)
            };
            let colour = least_used(COLOURS.len(), |look| look.colour);
            let marker = least_used(MARKERS, |look| look.marker);
            looks.entry(name.clone()).or_insert(Look { colour, marker });
        }
        Self(looks)
    }

    /// For a chart in which each value of `--across` has its own line.
    pub(super) fn of(&self, case: &Case) -> Look {
        self.0[&variant_label(case)]
    }

    pub(super) fn of_variant(&self, case: &Case) -> Look {
        self.0[&case.variant]
    }
}
