//! The charts of one group. Each is left out where it would have nothing to show.

use maud::Markup;

use super::{
    axis::{Axis, label},
    chart::{self, Bar, Guide, Line},
    palette::Palette,
};
use crate::{
    Phase,
    gather::gather,
    ranking::{Group, Row, variant_label},
    units,
};

/// A chart is about this many pixels wide, so more points of one line would only add bytes.
const MOST_FRAME_POINTS: usize = 300;

pub(super) fn all(group: &Group, palette: &Palette) -> Vec<Markup> {
    let Some(charts) = Charts::new(group, palette) else { return Vec::new() };
    let fewest_threads = group.by_threads().next().filter(|rows| !std::ptr::eq(*rows, charts.rows));
    let speed_ups = [fewest_threads, Some(charts.rows)].map(|rows| charts.speed_ups(rows?));
    let fastest_and_baseline =
        charts.rows.iter().enumerate().filter(|(index, row)| *index == 0 || row.is_baseline());
    let phases = fastest_and_baseline.map(|(_, row)| charts.phases(row));
    let others = [charts.frames(), charts.scaling(), charts.bandwidth(), charts.latency()];
    speed_ups.into_iter().chain(others).chain(phases).flatten().collect()
}

/// A sequence's time by frame, which no table holds.
pub(super) fn frames(group: &Group, palette: &Palette) -> Option<Markup> {
    Charts::new(group, palette)?.frames()
}

struct Charts<'a> {
    group: &'a Group<'a>,
    /// The rows with the most threads that had their cores, for charts that show one thread count.
    rows: &'a [Row<'a>],
    threads: String,
    palette: &'a Palette,
}

impl<'a> Charts<'a> {
    fn new(group: &'a Group<'a>, palette: &'a Palette) -> Option<Self> {
        let rows = group.by_trusted_threads().next_back()?;
        Some(Self { group, rows, palette, threads: units::threads(rows[0].case.threads) })
    }

    fn speed_ups(&self, rows: &[Row]) -> Option<Markup> {
        let bar = |row: &Row| Bar::of_gain(variant_label(row.case), self.palette.of(row.case), row.speed_up);
        let bars: Vec<Bar> = rows.iter().filter(|row| row.gain().is_some()).map(bar).collect();
        let title = format!("Speed-up on {}", units::threads(rows[0].case.threads));
        let note = format!("Against {}, with 99% intervals.", variant_label(rows[0].baseline));
        (bars.len() > 1).then(|| chart::gains(&title, &note, &bars))
    }

    fn phases(&self, row: &Row) -> Option<Markup> {
        let case = row.case;
        let look = self.palette.of(case);
        let total_ns = Some(case.phases.iter().map(|phase| phase.ns).sum::<f64>()).filter(|&ns| ns > 0.0)?;
        let bar = |phase: &Phase| Bar {
            name: phase.name.clone(),
            look,
            value: phase.ns,
            interval: None,
            text: units::percent(phase.ns / total_ns),
        };
        let bars: Vec<Bar> = case.phases.iter().map(bar).collect();
        let axis = Axis::linear("mean time per tick", bars.iter().map(|bar| bar.value), label::time).sparse();
        Some(chart::bars(
            &format!("Phases of {} on {}", variant_label(case), self.threads),
            "",
            axis,
            &bars,
            None,
        ))
    }

    fn frames(&self) -> Option<Markup> {
        let line = |row: &Row| {
            let frames = row.case.frames.as_ref().filter(|frames| !frames.ns.is_empty())?;
            let times = &frames.ns;
            let number = |index: usize| frames.numbers.get(index).copied().unwrap_or(index as f64);
            let points: Vec<(f64, f64)> = (0..).map(number).zip(times.iter().copied()).collect();
            let longest = |points: &[(f64, f64)]| points.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1));
            let points = points.chunks(times.len().div_ceil(MOST_FRAME_POINTS)).filter_map(longest).collect();
            Some(Line::new(variant_label(row.case), self.palette.of(row.case), points))
        };
        let lines: Vec<Line> = self.rows.iter().filter_map(line).collect();
        let frames = self.rows.iter().filter_map(|row| Some(row.case.frames.as_ref()?.ns.len())).max()?;
        let x = Axis::around("frame", lines.iter().flat_map(|line| &line.points).map(|point| point.0));
        let times = lines.iter().flat_map(Line::heights);
        let y = Axis::log("time of the frame (log)", times, label::time);
        let mut note = "Each frame's median over the rounds.".to_owned();
        if frames > MOST_FRAME_POINTS {
            note += " A point is the longest of the frames around it.";
        }
        Some(chart::lines(&format!("Time by frame on {}", self.threads), &note, [x, y], &lines, &[]))
    }

    fn scaling(&self) -> Option<Markup> {
        let fewest = self.group.rows[0].case.threads as f64;
        let line = |rows: Vec<&Row>| {
            let (first, rest) = rows
                .split_first()
                .filter(|(first, rest)| first.case.threads as f64 == fewest && !rest.is_empty())?;
            let mut line =
                Line::new(variant_label(first.case), self.palette.of(first.case), vec![(fewest, 1.0)]);
            line.intervals.push(None);
            for row in rest {
                let gain = row.scaling?.gain;
                line.points.push((row.case.threads as f64, gain.value()));
                line.intervals.push(Some(gain.interval()));
            }
            Some(line)
        };
        let rows = self.group.by_trusted_threads().flatten();
        let lines: Vec<Line> =
            gather(rows, |row| variant_label(row.case)).into_iter().filter_map(line).collect();
        let ideal = [fewest, self.rows[0].case.threads as f64].map(|threads| (threads, threads / fewest));
        let threads: Vec<f64> = lines.iter().flat_map(|line| &line.points).map(|point| point.0).collect();
        let x = Axis::log("threads (log)", threads.clone(), label::number).ticked_at(threads, label::number);
        let gains = lines.iter().flat_map(Line::heights).chain(ideal.map(|point| point.1));
        let y = Axis::log(format!("times as fast as on {fewest} (log)"), gains, label::times);
        let note = "With 99% intervals. The dashed line is the ideal.";
        (!lines.is_empty())
            .then(|| chart::lines("Thread scaling", note, [x, y], &lines, &[Guide::Through(ideal)]))
    }

    fn bandwidth(&self) -> Option<Markup> {
        let bar = |row: &Row| {
            let value = row.case.metrics.get("bandwidth_share")?.as_f64()?;
            let look = self.palette.of(row.case);
            Some(Bar {
                name: variant_label(row.case),
                look,
                value,
                interval: None,
                text: units::percent(value),
            })
        };
        let bars = Some(Vec::from_iter(self.rows.iter().filter_map(bar))).filter(|bars| !bars.is_empty())?;
        let axis =
            Axis::linear("share of the limit", bars.iter().map(|bar| bar.value).chain([1.0]), units::percent)
                .sparse();
        let note = "The dashed line is what this machine's memory can move.";
        Some(chart::bars(&format!("Memory bandwidth on {}", self.threads), note, axis, &bars, Some(1.0)))
    }

    fn latency(&self) -> Option<Markup> {
        const PERCENTS: [f64; 5] = [50.0, 90.0, 99.0, 99.9, 99.99];
        let latencies = || self.rows.iter().filter_map(|row| Some((row.case, row.case.latency.as_ref()?)));
        let shown: Vec<f64> = PERCENTS
            .into_iter()
            .filter(|&percent| latencies().any(|(_, own)| own.at(percent).is_some()))
            .collect();
        let lines: Vec<Line> = latencies()
            .map(|(case, latency)| {
                let times = shown.iter().map(|&percent| latency.at(percent)).chain([Some(latency.max_ns)]);
                let points =
                    (0..).zip(times).filter_map(|(at, ns)| Some((f64::from(at), ns? as f64))).collect();
                Line::new(variant_label(case), self.palette.of(case), points)
            })
            .collect();
        let of = &latencies().next().filter(|_| !shown.is_empty())?.1.of;
        let x = Axis::names(
            "percentile",
            shown.iter().map(|percent| format!("p{percent}")).chain(["max".to_owned()]),
        );
        let y =
            Axis::log(format!("time of one {of} (log)"), lines.iter().flat_map(Line::heights), label::time);
        Some(chart::lines(&format!("Latency on {}", self.threads), "", [x, y], &lines, &[]))
    }
}
