//! The charts of one group. Each is left out where it would have nothing to show.

use maud::{Markup, html};

use super::{
    axis::{Axis, label},
    chart::{self, Bar, Guide, Line},
    palette::Palette,
};
use crate::{
    Phase,
    ranking::{Group, Row, contestant, gather},
    units,
};

pub(super) fn all(group: &Group, palette: &Palette) -> Markup {
    let Some(most_threads) = group.by_threads().next_back() else { return html! {} };
    let charts =
        Charts { group, rows: most_threads, palette, threads: units::threads(most_threads[0].case.threads) };
    let others = [charts.scaling(), charts.bandwidth(), charts.latency(), charts.setup(), charts.memory()];
    html! {
        div.cards {
            @for rows in group.by_threads() { (charts.speed_ups(rows).unwrap_or_default()) }
            @for row in most_threads { (charts.phases(row).unwrap_or_default()) }
            @for chart in others.into_iter().flatten() { (chart) }
        }
    }
}

struct Charts<'a> {
    group: &'a Group<'a>,
    /// The rows with the most threads, for charts that show one thread count.
    rows: &'a [Row<'a>],
    threads: String,
    palette: &'a Palette<'a>,
}

impl Charts<'_> {
    /// A bar for each of `rows` that has a value, or `None` if none has.
    fn bars(
        &self,
        rows: &[Row],
        value: impl Fn(&Row) -> Option<f64>,
        text: fn(f64) -> String,
    ) -> Option<Vec<Bar>> {
        let bar = |row: &Row| {
            let value = value(row)?;
            Some(Bar {
                name: contestant(row.case),
                look: self.palette.of(row.case),
                value,
                interval: None,
                text: text(value),
            })
        };
        Some(rows.iter().filter_map(bar).collect::<Vec<_>>()).filter(|bars| !bars.is_empty())
    }

    fn speed_ups(&self, rows: &[Row]) -> Option<Markup> {
        let known = |row: &Row| row.speed_up.map(|ratio| ratio.value()).or(row.is_baseline().then_some(1.0));
        let mut bars = self.bars(rows, known, units::times).filter(|bars| bars.len() > 1)?;
        for (bar, row) in bars.iter_mut().zip(rows.iter().filter(|row| known(row).is_some())) {
            bar.interval = row.speed_up.map(|ratio| ratio.interval());
        }
        let ends = bars.iter().filter_map(|bar| bar.interval).flat_map(<[f64; 2]>::from).chain([1.0]);
        let axis = Axis::log("times as fast (log)", ends, label::times).sparse();
        let title = format!("Speed-up on {}", units::threads(rows[0].case.threads));
        let note = format!("Against {}, with 99% intervals.", contestant(rows[0].baseline));
        Some(chart::bars(&title, &note, axis, &bars, Some(1.0)))
    }

    fn phases(&self, row: &Row) -> Option<Markup> {
        let (case, look) = (row.case, self.palette.of(row.case));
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
            &format!("Phases of {} on {}", contestant(case), self.threads),
            "",
            axis,
            &bars,
            None,
        ))
    }

    fn scaling(&self) -> Option<Markup> {
        let fewest = self.group.rows[0].case.threads as f64;
        let line = |rows: Vec<&Row>| {
            let point = |row: &&Row| {
                (row.case.threads as f64, row.efficiency.unwrap_or(1.0) * row.case.threads as f64 / fewest)
            };
            let is_whole =
                rows[0].case.threads as f64 == fewest && rows[1..].iter().all(|row| row.efficiency.is_some());
            let points = rows.iter().map(point).collect();
            (is_whole && rows.len() > 1).then(|| Line {
                name: contestant(rows[0].case),
                look: self.palette.of(rows[0].case),
                points,
            })
        };
        let lines: Vec<Line> =
            gather(&self.group.rows, |row| contestant(row.case)).into_iter().filter_map(line).collect();
        let ideal = [fewest, self.rows[0].case.threads as f64].map(|threads| (threads, threads / fewest));
        let points = || lines.iter().flat_map(|line| &line.points).chain(&ideal);
        let threads: Vec<f64> = points().map(|point| point.0).collect();
        let x = Axis::log("threads (log)", threads.clone(), label::number).ticked_at(threads, label::number);
        let y = Axis::log(
            format!("times as fast as on {fewest} (log)"),
            points().map(|point| point.1),
            label::times,
        );
        let note = "The dashed line is the ideal.";
        (!lines.is_empty())
            .then(|| chart::lines("Thread scaling", note, [x, y], &lines, &[Guide::Through(ideal)]))
    }

    fn bandwidth(&self) -> Option<Markup> {
        let bars =
            self.bars(self.rows, |row| row.case.metrics.get("bandwidth_share")?.as_f64(), units::percent)?;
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
                Line { name: contestant(case), look: self.palette.of(case), points }
            })
            .collect();
        let of = &latencies().next().filter(|_| !shown.is_empty())?.1.of;
        let x = Axis::names(
            "percentile",
            shown.iter().map(|percent| format!("p{percent}")).chain(["max".to_owned()]),
        );
        let y = Axis::log(
            format!("time of one {of} (log)"),
            lines.iter().flat_map(|line| &line.points).map(|point| point.1),
            label::time,
        );
        Some(chart::lines(&format!("Latency on {}", self.threads), "", [x, y], &lines, &[]))
    }

    fn setup(&self) -> Option<Markup> {
        let bars = self.bars(
            self.rows,
            |row| row.case.setup_ns.filter(|&ns| ns > 0).map(|ns| ns as f64),
            units::time,
        )?;
        let axis = Axis::linear("time", bars.iter().map(|bar| bar.value), label::time).sparse();
        Some(chart::bars(
            "Set-up time",
            "Paid once per map. Variants without set-up are left out.",
            axis,
            &bars,
            None,
        ))
    }

    fn memory(&self) -> Option<Markup> {
        let bytes = |row: &Row| row.case.heap_bytes.filter(|&bytes| bytes > 0).map(|bytes| bytes as f64);
        let bars = self.bars(self.rows, bytes, |bytes| units::bytes(bytes as u64))?;
        let axis = Axis::linear("peak heap", bars.iter().map(|bar| bar.value), label::bytes).sparse();
        Some(chart::bars(
            &format!("Memory on {}", self.threads),
            "Input and set-up tables included.",
            axis,
            &bars,
            None,
        ))
    }
}
