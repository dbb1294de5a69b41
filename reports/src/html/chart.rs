//! The two kinds of chart, drawn by `plotters` as inline SVG.

use maud::{Markup, PreEscaped, html};
use plotters::{
    coord::{Shift, ranged1d::Ranged},
    element::DashedPathElement,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    axis::Axis,
    palette::{Look, Marker},
};
use crate::{ranking::gather, terminal::printable};

/// The style sheet swaps these two for the theme's colours.
const INK: RGBColor = RGBColor(1, 1, 1);
const RULE: RGBColor = RGBColor(2, 2, 2);

/// A phone shows a chart at about this width, so that text keeps its size.
const WIDTH: u32 = 400;
const FONT_SIZE: u32 = 15;
const CHAR_WIDTH: u32 = 7;
const ROW_HEIGHT: u32 = 22;

/// Longer labels lose their middle. The table beside the chart has them whole.
const LONGEST_LABEL: usize = 24;

/// More rows or lines than this make no readable chart.
const MOST_ROWS: usize = 40;

type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) struct Line {
    pub(super) name: String,
    pub(super) look: Look,
    pub(super) points: Vec<(f64, f64)>,
}

/// A dashed line that says where something is.
pub(super) enum Guide {
    AtX(f64, String),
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

/// A chart of lines, with a legend that can wrap.
pub(super) fn lines(title: &str, note: &str, [x, y]: [Axis; 2], lines: &[Line], guides: &[Guide]) -> Markup {
    let (lines, left_out) = lines.split_at(lines.len().min(MOST_ROWS));
    let (bottom, top) = (y.range().start, y.range().end);
    let svg = draw(270, 26, [x.clone(), y], |plot| {
        for (index, guide) in guides.iter().enumerate() {
            let ends = match guide {
                Guide::Through(ends) => *ends,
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
            line.points.iter().try_for_each(|&point| mark(plot, point, line.look))?;
        }
        Ok(())
    });
    let legend = html! {
        ul.legend {
            @for line in lines { li { span style=(line.look.css()) { (line.look.glyph()) } " " (line.name) } }
        }
    };
    figure(title, note, left_out.len(), html! { (svg) (legend) })
}

/// A chart with one row for each bar, from the top, and a dashed line at `guide`.
pub(super) fn bars(title: &str, note: &str, x: Axis, bars: &[Bar], guide: Option<f64>) -> Markup {
    let (bars, left_out) = bars.split_at(bars.len().min(MOST_ROWS));
    let y = Axis::names("", short_names(bars.iter().map(|bar| bar.name.as_str())).into_iter().rev());
    let (rows, has_zero) = (y.range(), x.holds(0.0));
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
            let colour = bar.look.colour();
            if has_zero {
                plot.draw_series([Rectangle::new(
                    [(0.0, row - 0.3), (bar.value, row + 0.3)],
                    colour.filled(),
                )])?;
            } else {
                mark(plot, (bar.value, row), bar.look)?;
            }
            if let Some((low, high)) = bar.interval {
                let whisker = |at| [(at, row), (at, row - 0.3), (at, row + 0.3), (at, row)];
                plot.draw_series([PathElement::new(
                    [whisker(low), whisker(high)].concat(),
                    colour.stroke_width(2),
                )])?;
            }
            let label = Text::new(bar.text.clone(), (5, 0), font().pos(Pos::new(HPos::Left, VPos::Center)));
            plot.draw_series([EmptyElement::at((x.range().end, row)) + label])?;
        }
        Ok(())
    });
    figure(title, note, left_out.len(), svg)
}

/// Names that fit beside an axis, and that differ wherever the full names do.
pub(super) fn short_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let shorten = |name: &'a str| {
        let chars: Vec<char> = printable(name).chars().collect();
        let short = match chars.len() {
            ..=LONGEST_LABEL => chars.iter().collect(),
            length => chars[..LONGEST_LABEL / 2]
                .iter()
                .chain(&['…'])
                .chain(&chars[length - LONGEST_LABEL / 2 + 1..])
                .collect(),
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
    let (place, fill) = (EmptyElement::at(at), look.colour().filled());
    match look.marker() {
        Marker::Square => plot.draw_series([place + Rectangle::new([(-4, -4), (4, 4)], fill)]),
        Marker::Disc => plot.draw_series([place + Circle::new((0, 0), 4, fill)]),
        Marker::Triangle => plot.draw_series([place + TriangleMarker::new((0, 0), 5, fill)]),
    }
    .map(drop)
}

fn draw(
    height: u32,
    right_margin: u32,
    [x, y]: [Axis; 2],
    content: impl FnOnce(&mut Plot) -> Drawn,
) -> Markup {
    let mut svg = String::new();
    let paint = |area: DrawingArea<SVGBackend, Shift>| {
        let (titles, labels) = ([x.title.clone(), y.title.clone()], CHAR_WIDTH * y.longest_label() as u32);
        let left = labels + if titles[1].is_empty() { 18 } else { 32 };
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
            .x_desc(&titles[0])
            .y_desc(&titles[1])
            .draw()?;
        content(&mut plot)?;
        area.present()
    };
    paint(SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area())
        .expect("a string takes any drawing");
    // The backend escapes every text and attribute that it writes.
    PreEscaped(svg)
}
