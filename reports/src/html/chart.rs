//! The kinds of chart, drawn by `plotters` as inline SVG.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::{
    coord::{Shift, ranged1d::Ranged},
    element::DashedPathElement,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    axis::{Axis, label},
    palette::Look,
};
use crate::{Ratio, gather::gather, table::printable, units};

/// The style sheet swaps these two colours for the theme's colours.
const INK: RGBColor = RGBColor(1, 1, 1);
const RULE: RGBColor = RGBColor(2, 2, 2);

/// A phone shows a chart at about this width, so that text keeps its size.
const WIDTH: u32 = 400;
const FONT_SIZE: u32 = 15;
const CHAR_WIDTH: u32 = 7;
const ROW_HEIGHT: u32 = 22;

/// Longer labels lose their middle. The table beside the chart has them whole.
pub(super) const LONGEST_LABEL: usize = 24;

/// More rows or lines than this make no readable chart.
const MOST_ROWS: usize = 40;

/// More markers would hide their line, so a longer line has one, at its highest point.
const MOST_MARKERS: usize = 30;

/// An interval stretches an axis by at most this factor, so that one stall does not flatten the rest.
const WIDEST_INTERVAL: f64 = 3.0;

type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) struct Line {
    pub(super) name: String,
    pub(super) look: Look,
    pub(super) points: Vec<(f64, f64)>,
    /// The ends of a whisker for each point, or none at all.
    pub(super) intervals: Vec<Option<(f64, f64)>>,
}

/// A dashed line that says where something is.
pub(super) enum Guide {
    AtX(f64, String),
    AtY(f64, String),
    Through([(f64, f64); 2]),
}

/// One row of a bar chart, or of a dot chart if its axis has no zero.
pub(super) struct Bar {
    pub(super) name: String,
    pub(super) look: Look,
    pub(super) value: f64,
    pub(super) interval: Option<(f64, f64)>,
    /// The value in words.
    pub(super) text: String,
}

impl Line {
    /// A line without whiskers.
    pub(super) fn new(name: String, look: Look, points: Vec<(f64, f64)>) -> Self {
        Self { name, look, points, intervals: Vec::new() }
    }

    /// What its axis must hold.
    pub(super) fn heights(&self) -> impl Iterator<Item = f64> {
        let interval = |index: usize| self.intervals.get(index).copied().flatten();
        self.points.iter().enumerate().flat_map(move |(index, point)| extent(point.1, interval(index)))
    }
}

impl Bar {
    /// A speed-up, or the baseline if there is no `ratio`.
    pub(super) fn of_gain(name: String, look: Look, ratio: Option<Ratio>) -> Self {
        let value = ratio.map_or(1.0, |ratio| ratio.value());
        Self { name, look, value, interval: ratio.map(|ratio| ratio.interval()), text: units::times(value) }
    }

    /// What its axis must hold.
    pub(super) fn extent(&self) -> [f64; 2] {
        extent(self.value, self.interval)
    }
}

fn extent(value: f64, interval: Option<(f64, f64)>) -> [f64; 2] {
    let (low, high) = interval.unwrap_or((value, value));
    [low.max(value / WIDEST_INTERVAL).min(value), high.min(value * WIDEST_INTERVAL).max(value)]
}

/// A chart of lines, with a legend that can wrap.
pub(super) fn lines(title: &str, note: &str, [x, y]: [Axis; 2], lines: &[Line], guides: &[Guide]) -> Markup {
    let (lines, left_out) = lines.split_at(lines.len().min(MOST_ROWS));
    let Range { start: bottom, end: top } = y.range();
    let svg = draw(270, 26, [x.clone(), y], |plot| {
        for (index, guide) in guides.iter().enumerate() {
            let ends = match guide {
                Guide::Through(ends) => *ends,
                Guide::AtY(at, text) => {
                    let Range { start: left, end: right } = x.range();
                    let label =
                        Text::new(text.clone(), (4, -2), font().pos(Pos::new(HPos::Left, VPos::Bottom)));
                    plot.draw_series([EmptyElement::at((left, *at)) + label])?;
                    [(left, *at), (right, *at)]
                }
                Guide::AtX(at, text) => {
                    // Labels take turns on three lines, and lean away from the nearer edge.
                    let (side, shift) =
                        if x.map(at, (0, 100)) > 60 { (HPos::Right, -3) } else { (HPos::Left, 3) };
                    let label = Text::new(
                        text.clone(),
                        (shift, 14 * (index % 3) as i32),
                        font().pos(Pos::new(side, VPos::Top)),
                    );
                    plot.draw_series([EmptyElement::at((*at, top)) + label])?;
                    [(*at, bottom), (*at, top)]
                }
            };
            plot.draw_series([DashedPathElement::new(ends, 5, 5, INK.stroke_width(1))])?;
        }
        for line in lines {
            plot.draw_series([PathElement::new(line.points.clone(), line.look.colour().stroke_width(2))])?;
            for (&(at, _), interval) in line.points.iter().zip(&line.intervals) {
                interval.map_or(Ok(()), |(low, high)| {
                    whisker(plot, [(at, low), (at, high)], (4, 0), line.look)
                })?;
            }
            if line.points.len() <= MOST_MARKERS {
                line.points.iter().try_for_each(|&point| mark(plot, point, line.look))?;
            } else if let Some(&highest) = line.points.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
                mark(plot, highest, line.look)?;
            }
        }
        Ok(())
    });
    let legend = html! {
        ul.legend {
            @for line in lines { li { (line.look.key()) " " (line.name) } }
        }
    };
    figure(title, note, left_out.len(), html! { (svg) (legend) })
}

/// A chart of speed-ups, with a dashed line at no gain.
pub(super) fn gains(title: &str, note: &str, gains: &[Bar]) -> Markup {
    let axis =
        Axis::log("times as fast (log)", gains.iter().flat_map(Bar::extent).chain([1.0]), label::times);
    bars(title, note, axis.sparse(), gains, Some(1.0))
}

/// A chart with one row for each bar, from the top, and a dashed line at `guide`.
pub(super) fn bars(title: &str, note: &str, x: Axis, bars: &[Bar], guide: Option<f64>) -> Markup {
    let (bars, left_out) = bars.split_at(bars.len().min(MOST_ROWS));
    let y = Axis::names(
        "",
        short_names(bars.iter().map(|bar| bar.name.as_str()), LONGEST_LABEL).into_iter().rev(),
    );
    let rows = y.range();
    let has_zero = x.holds(0.0);
    let svg = draw(55 + ROW_HEIGHT * bars.len() as u32, 62, [x.clone(), y], |plot| {
        if let Some(at) = guide {
            plot.draw_series([DashedPathElement::new(
                [(at, rows.start), (at, rows.end)],
                5,
                5,
                INK.stroke_width(1),
            )])?;
        }
        for (row, bar) in (0..).map(f64::from).zip(bars.iter().rev()) {
            if has_zero {
                plot.draw_series([Rectangle::new(
                    [(0.0, row - 0.3), (bar.value, row + 0.3)],
                    bar.look.colour().filled(),
                )])?;
            } else {
                mark(plot, (bar.value, row), bar.look)?;
            }
            if let Some((low, high)) = bar.interval {
                whisker(plot, [(low, row), (high, row)], (0, 5), bar.look)?;
            }
            let label = Text::new(bar.text.clone(), (5, 0), font().pos(Pos::new(HPos::Left, VPos::Center)));
            plot.draw_series([EmptyElement::at((x.range().end, row)) + label])?;
        }
        Ok(())
    });
    figure(title, note, left_out.len(), svg)
}

/// Names of about `longest` characters at most, and that differ wherever the full names do.
pub(super) fn short_names<'a>(names: impl IntoIterator<Item = &'a str>, longest: usize) -> Vec<String> {
    let shorten = |name: &'a str| {
        let chars: Vec<char> = printable(name).chars().collect();
        let short = match chars.len() {
            length if length <= longest => chars.iter().collect(),
            length => {
                chars[..longest / 2].iter().chain(&['…']).chain(&chars[length - longest / 2 + 1..]).collect()
            }
        };
        (name, short)
    };
    let names: Vec<(&str, String)> = names.into_iter().map(shorten).collect();
    let numbered = |(name, short): &(&str, String)| {
        let rivals = gather(names.iter().filter(|other| other.1 == *short), |other| other.0);
        let place = rivals.iter().position(|same| same[0].0 == *name).filter(|_| rivals.len() > 1);
        place.map_or_else(|| short.clone(), |place| format!("{short} ({})", place + 1))
    };
    names.iter().map(numbered).collect()
}

/// `text` as the start of a sentence.
pub(super) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

fn figure(title: &str, note: &str, left_out: usize, chart: Markup) -> Markup {
    html! {
        figure {
            figcaption { (title) }
            @if !note.is_empty() { p.note { (note) } }
            (chart)
            @if left_out > 0 { p.note { (left_out) " more are in the tables only." } }
        }
    }
}

fn font() -> TextStyle<'static> {
    ("sans-serif", FONT_SIZE).into_font().color(&INK)
}

fn mark(plot: &mut Plot, at: (f64, f64), look: Look) -> Drawn {
    let place = EmptyElement::at(at);
    let outline = look.colour().stroke_width(2);
    let fill = look.colour().filled();
    match (look.corners(), look.is_hollow()) {
        ([], is_hollow) => {
            plot.draw_series([place + Circle::new((0, 0), 4, if is_hollow { outline } else { fill })])
        }
        (corners, true) => {
            plot.draw_series([place + PathElement::new([corners, &corners[..2]].concat(), outline)])
        }
        (corners, false) => plot.draw_series([place + Polygon::new(corners, fill)]),
    }
    .map(drop)
}

/// A line between `ends`, each with a cap that reaches `cap` pixels to either side.
fn whisker(plot: &mut Plot, ends: [(f64, f64); 2], cap: (i32, i32), look: Look) -> Drawn {
    let style = look.colour().stroke_width(1);
    plot.draw_series([PathElement::new(ends, style)])?;
    let caps = ends.map(|end| EmptyElement::at(end) + PathElement::new([(-cap.0, -cap.1), cap], style));
    plot.draw_series(caps).map(drop)
}

fn draw(
    height: u32,
    right_margin: u32,
    [x, y]: [Axis; 2],
    content: impl FnOnce(&mut Plot) -> Drawn,
) -> Markup {
    let mut svg = String::new();
    let paint = |area: DrawingArea<SVGBackend, Shift>| {
        let x_title = x.title.clone();
        let y_title = y.title.clone();
        let left = CHAR_WIDTH * y.longest_label() as u32 + if y_title.is_empty() { 18 } else { 32 };
        let mut frame = ChartBuilder::on(&area);
        frame
            .margin_top(10)
            .margin_left(4)
            .margin_right(right_margin)
            .x_label_area_size(42)
            .y_label_area_size(left);
        let mut plot = frame.build_cartesian_2d(x, y)?;
        let mut mesh = plot.configure_mesh();
        mesh.bold_line_style(RULE)
            .axis_style(INK)
            .label_style(font())
            .x_desc(&x_title)
            .y_desc(&y_title)
            .draw()?;
        content(&mut plot)?;
        area.present()
    };
    paint(SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area())
        .expect("a string takes any drawing");
    // The backend escapes every text and attribute that it writes.
    PreEscaped(svg)
}
