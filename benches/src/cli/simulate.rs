//! `simulate`: runs one world from tick 0, and shows what became of it.

use std::{collections::BTreeMap, path::PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use swarmbench_engine::Phases;
use swarmbench_reports::{terminal, units};

use super::{Outcome, numbers, print, select::Select};
use crate::{
    Bench, Error,
    contract::{
        TUNED, json_number,
        simulation::{Frame, Simulation},
    },
    files::Output,
    harness::{Fit, Harness},
    simulate::{gif::Film, png, trace::Trace},
};

/// A trace of more is hundreds of megabytes, which viewers do not open.
const MAX_TRACED_TICKS: u64 = 100_000;

/// The last message on each subject.
type Latest = BTreeMap<&'static str, String>;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A scenario from `list`
    scenario: String,
    /// How many ticks to run
    #[arg(long, value_name = "N", default_value = "1000", value_parser = numbers::count)]
    ticks: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Draw the world after the last tick
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Draw the whole run as an animation
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Save each thread's phases for Perfetto, in the Chrome trace format
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// The most pixels along a picture's longer side
    #[arg(long, value_name = "N", default_value_t = 1280, value_parser = clap::value_parser!(u16).range(16..=8192))]
    pixels: u16,
    /// The most frames of the animation, spread evenly over the run
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u16).range(2..=1000))]
    frames: u16,
    #[command(flatten)]
    select: Select,
}

pub(super) fn run(bench: &Bench, args: &Args) -> Result<Outcome, Error> {
    let plans = args.select.plans(bench, std::slice::from_ref(&args.scenario), None)?;
    let ([plan], ..=1, ..=1) = (&plans[..], args.select.variant.len(), args.select.threads.len()) else {
        return Err(Error::new(
            "simulate runs one world: give at most one size, variant, thread count and value of each parameter",
        ));
    };
    let Some(worlds) = &plan.workload.description.worlds else {
        return Err(Error::new(format!("{} has no world to simulate; `run` times it", args.scenario)));
    };
    let harness = Harness::new(args.select.settings())?;
    if let Fit::Not(reason) = harness.fit(plan)? {
        return Err(Error::new(format!("{} does not fit: {reason}", args.scenario)));
    }
    let [png_out, gif_out, trace_out] = args.outputs()?;

    let chosen = plan.variants.iter().find(|variant| variant.name == TUNED).unwrap_or(&plan.variants[0]);
    let variant = chosen.name;
    let Some(simulate) = chosen.simulate else {
        return Err(Error::new(format!(
            "{variant} cannot be simulated, as `Variant::stepper` did not make it"
        )));
    };
    let title = format!("{}, {variant}", args.scenario);
    let ended = harness.on(harness.most_threads(), || {
        let mut simulation = simulate((worlds.create)(&plan.requests[0])?);
        let (mut film, trace) =
            (gif_out.as_ref().map(|_| Film::default()), trace_out.as_ref().map(|_| Trace::new()));
        let messages = args.tick_all(&mut *simulation, film.as_mut(), trace.as_ref());
        let frame = simulation.finish(png_out.as_ref().map(|_| args.pixels.into()));
        png_out
            .iter()
            .zip(&frame.picture)
            .try_for_each(|(out, picture)| out.save_with(|file| png::write(picture, file)))?;
        gif_out.iter().zip(film).try_for_each(|(out, film)| out.save_with(|file| film.write(file)))?;
        trace_out
            .iter()
            .zip(trace)
            .try_for_each(|(out, trace)| out.save_with(|file| trace.write(&title, file)))?;
        Ok::<_, Error>((frame, messages))
    });
    let (frame, messages) = match ended {
        Ok(ended) => ended?,
        Err(fault) => {
            eprintln!("{variant} is marked {}: {}", fault.status, fault.reason);
            return Ok(Outcome::Faulty);
        }
    };
    print(&if args.json {
        as_json(&frame, args.ticks)
    } else {
        as_table(&frame, &messages, &title, args.ticks)
    })?;
    frame.notes.iter().for_each(|note| eprintln!("{note}"));
    frame.fault.iter().for_each(|fault| eprintln!("{variant} is marked wrong: {fault}"));
    Ok(if frame.fault.is_some() { Outcome::Faulty } else { Outcome::Fine })
}

impl Args {
    /// The PNG, the GIF and the trace, each known to be writable.
    fn outputs(&self) -> Result<[Option<Output>; 3], Error> {
        if self.trace.is_some() && self.ticks > MAX_TRACED_TICKS {
            return Err(Error::new(format!(
                "--trace takes at most {} ticks",
                units::count(MAX_TRACED_TICKS)
            )));
        }
        let mut outputs: [Option<Output>; 3] = Default::default();
        for (place, file) in [&self.png, &self.gif, &self.trace].into_iter().enumerate() {
            let Some(file) = file else { continue };
            let output = Output::check(file, self.select.input_files())?;
            if outputs.iter().flatten().any(|earlier| earlier.is_same_as(&output)) {
                return Err(Error::in_file(file, "is named for two outputs"));
            }
            outputs[place] = Some(output);
        }
        Ok(outputs)
    }

    /// Shows the world's messages as they come, and gives the last on each subject.
    fn tick_all(
        &self,
        simulation: &mut dyn Simulation,
        mut film: Option<&mut Film>,
        trace: Option<&Trace>,
    ) -> Latest {
        let mut latest = Latest::new();
        let style = ProgressStyle::with_template("{bar:24} tick {human_pos} of {human_len}, {eta} left");
        let progress = ProgressBar::new(self.ticks).with_style(style.expect("a valid template"));
        let frame_every = self.ticks.div_ceil(u64::from(self.frames) - 1).max(1);
        for tick in 0..=self.ticks {
            if let Some(film) =
                film.as_mut().filter(|_| tick.is_multiple_of(frame_every) || tick == self.ticks)
            {
                film.add(&simulation.draw(self.pixels.into()));
            }
            if tick < self.ticks {
                match trace {
                    Some(trace) => trace.tick(tick, || simulation.tick(Phases::observed(trace))),
                    None => simulation.tick(Phases::default()),
                }
                simulation.audit();
                for (subject, text) in simulation.messages() {
                    progress.suspend(|| eprintln!("tick {}, {subject}: {text}", tick + 1));
                    latest.insert(subject, text);
                }
                progress.inc(1);
            }
        }
        progress.finish_and_clear();
        latest
    }
}

fn as_json(frame: &Frame, ticks: u64) -> String {
    let metrics: Map<_, _> =
        frame.metrics.iter().map(|&(name, value)| (name.into(), json_number(value))).collect();
    format!(
        "{:#}\n",
        json!({"checksum": frame.checksum.to_string(), "ticks": ticks, "metrics": Value::from(metrics)})
    )
}

fn as_table(frame: &Frame, messages: &Latest, title: &str, ticks: u64) -> String {
    let rows =
        frame.metrics.iter().map(|&(name, value)| [name.to_owned(), units::metric(&json_number(value))]);
    let (size, ticks) = (units::count(frame.agents as u64), units::count(ticks));
    let table = terminal::list(&["metric", "value"], rows);
    let messages: String = messages.iter().map(|(subject, text)| format!(" {subject}: {text}\n")).collect();
    format!("{title}: size {size}, after tick {ticks}\n{table}{messages} checksum {}\n", frame.checksum)
}
