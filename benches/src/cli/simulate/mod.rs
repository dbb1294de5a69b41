//! `simulate`: runs one world from tick 0, and shows what became of it.

mod caption;
mod gif;
mod progress;
mod trace;

use std::path::PathBuf;

use serde_json::{Map, Value, json};
use swarmbench_engine::Phases;
use swarmbench_reports::{terminal::Screen, units};
use swarmbench_scenarios::scenario::json_number;

use self::{
    caption::Caption,
    gif::Film,
    progress::{Latest, Progress},
    trace::Trace,
};
use super::{Context, Outcome};
use crate::{
    contract::{
        Error, Failure, Fault, numbers,
        simulation::{Simulation, WorldState},
    },
    host::{
        output::{Kind, Output, print, write_png},
        screen,
    },
    measure::Harness,
    plan::{OneCase, Select},
};

/// A trace of more is hundreds of megabytes, which viewers do not open.
const MAX_TRACED_TICKS: u64 = 100_000;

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
    /// Print every message of the world to standard error, and not only the last on each subject
    #[arg(long)]
    messages: bool,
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

/// The files that were asked for, each known to be writable.
struct Outputs {
    png: Option<Output>,
    gif: Option<Output>,
    trace: Option<Output>,
}

pub(super) fn run(context: &Context, args: &Args) -> Result<Outcome, Error> {
    let case = OneCase::selected(&args.select, context.workloads, &args.scenario, "simulate runs one world")?;
    let variant = case.variant.name;
    let Some(worlds) = &case.workload.description.worlds else {
        return Err(Error::new(format!("{} has no world to simulate; `run` times it", args.scenario)));
    };
    let Some(simulate) = case.variant.simulate else {
        return Err(Error::new(format!(
            "{variant} cannot be simulated, as `Variant::stepper` did not make it"
        )));
    };
    case.fit.require_some(case.workload)?;
    let outputs = args.outputs(&case.request.paths())?;

    let harness = Harness::new(args.select.settings())?;
    let title = format!("{}, {variant}", args.scenario);
    let ended = harness.pools.on(harness.settings.most_threads(), || {
        args.simulate(simulate((worlds.create)(&case.request)?), &outputs, &title)
    });
    let (world, messages) = match ended {
        Ok(ended) => ended?,
        Err(fault) => return Outcome::of_failure(variant, fault.into()),
    };
    if ![outputs.png, outputs.gif, outputs.trace].iter().flatten().any(Output::is_stdout) {
        print(&if args.json {
            as_json(&world, args.ticks)
        } else {
            as_table(&world, &messages, &title, args.ticks, context.screen)
        })?;
    }
    world.notes.iter().for_each(|note| eprint!("{}", screen::of_stderr().paragraph(note)));
    world
        .fault
        .map_or(Ok(Outcome::Fine), |fault| Outcome::of_failure(variant, Failure::Case(Fault::wrong(fault))))
}

impl Args {
    fn outputs(&self, inputs: &[PathBuf]) -> Result<Outputs, Error> {
        if self.trace.is_some() && self.ticks > MAX_TRACED_TICKS {
            return Err(Error::new(format!(
                "--trace takes at most {} ticks",
                units::count(MAX_TRACED_TICKS)
            )));
        }
        let claim = |file: &Option<PathBuf>, kind: Kind, earlier: &[&Option<Output>]| {
            let Some(file) = file else { return Ok(None) };
            if earlier.iter().copied().flatten().any(|earlier| earlier.is_named(file)) {
                return Err(Error::in_file(file, "is named for two outputs"));
            }
            Output::claim(file, kind, inputs).map(Some)
        };
        let png = claim(&self.png, Kind::Png, &[])?;
        let gif = claim(&self.gif, Kind::Gif, &[&png])?;
        let trace = claim(&self.trace, Kind::Trace, &[&png, &gif])?;
        Ok(Outputs { png, gif, trace })
    }

    /// Runs all ticks in the current pool, and writes the `outputs`.
    fn simulate(
        &self,
        mut simulation: Box<dyn Simulation>,
        outputs: &Outputs,
        title: &str,
    ) -> Result<(WorldState, Latest), Error> {
        let caption = (outputs.png.is_some() || outputs.gif.is_some())
            .then(|| Caption::fitting(self.pixels.into(), self.ticks, |side| simulation.draw(side)));
        let mut film = outputs.gif.as_ref().map(|_| Film::default());
        let trace = outputs.trace.as_ref().map(|_| Trace::new());
        let messages = self.tick_all(&mut *simulation, film.as_mut().zip(caption.as_ref()), trace.as_ref());
        let png = outputs.png.as_ref().zip(caption.as_ref());
        let world = simulation.finish(png.map(|(_, caption)| caption.world_side));
        if let Some(((out, caption), picture)) = png.zip(world.picture.as_ref()) {
            out.save_with(|file| write_png(&caption.add_to(picture, self.ticks), file))?;
        }
        if let Some((out, film)) = outputs.gif.as_ref().zip(film) {
            out.save_with(|file| film.write(file))?;
        }
        if let Some((out, trace)) = outputs.trace.as_ref().zip(trace) {
            out.save_with(|file| trace.write(title, file))?;
        }
        Ok((world, messages))
    }

    /// Shows the world's messages as they come, and gives the last on each subject.
    fn tick_all(
        &self,
        simulation: &mut dyn Simulation,
        mut film: Option<(&mut Film, &Caption)>,
        trace: Option<&Trace>,
    ) -> Latest {
        let mut progress = Progress::new(self.ticks, self.messages);
        let frame_every = self.ticks.div_ceil(u64::from(self.frames) - 1).max(1);
        for tick in 0..=self.ticks {
            if let Some((film, caption)) =
                film.as_mut().filter(|_| tick.is_multiple_of(frame_every) || tick == self.ticks)
            {
                film.add(&caption.add_to(&simulation.draw(caption.world_side), tick));
            }
            if tick < self.ticks {
                match trace {
                    Some(trace) => trace.tick(tick, || simulation.tick(Phases::observed(trace))),
                    None => simulation.tick(Phases::default()),
                }
                simulation.audit();
                progress.after_tick(simulation.messages());
            }
        }
        progress.finish()
    }
}

fn as_json(world: &WorldState, ticks: u64) -> String {
    let metrics: Map<_, _> =
        world.metrics.iter().map(|&(name, value)| (name.into(), json_number(value))).collect();
    format!(
        "{:#}\n",
        json!({"checksum": world.checksum.to_string(), "ticks": ticks, "metrics": Value::from(metrics)})
    )
}

fn as_table(world: &WorldState, messages: &Latest, title: &str, ticks: u64, screen: Screen) -> String {
    let rows =
        world.metrics.iter().map(|&(name, value)| [name.to_owned(), units::metric(&json_number(value))]);
    let size = units::count(world.agents as u64);
    let ticks = units::count(ticks);
    format!(
        "{}{}{} checksum {}\n",
        screen.paragraph(&format!("{title}: size {size}, after tick {ticks}")),
        screen.list(&["metric", "value"], &[], rows),
        progress::lines(messages, screen),
        world.checksum
    )
}
