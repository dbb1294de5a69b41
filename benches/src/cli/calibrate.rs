//! `calibrate`: what this machine's memory can do, and how steady its timings are.

use serde_json::{Value, json};
use swarmbench_reports::{Machine, terminal::Screen, units};

use super::{Context, Outcome};
use crate::{
    contract::Error,
    host::{
        build,
        calibration::{self, Bandwidth, Noise},
        output::print,
    },
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(context: &Context, args: &Args) -> Result<Outcome, Error> {
    build::warn_if_debug();
    let machine = context.machine();
    let rates = calibration::bandwidths()?;
    let noise = calibration::noise();
    print(&if args.json {
        as_json(&machine, &rates, &noise)
    } else {
        as_text(&machine, &rates, &noise, context.screen)
    })?;
    Ok(Outcome::Fine)
}

fn as_json(machine: &Machine, rates: &[Bandwidth], noise: &Noise) -> String {
    let rates = rates.iter().map(|&Bandwidth { threads, level, bytes, gb_per_s: [read, in_place, copy] }| {
        json!({
            "threads": threads,
            "level": level,
            "bytes": bytes,
            "read_gb_per_s": read,
            "in_place_gb_per_s": in_place,
            "copy_gb_per_s": copy,
        })
    });
    let noise = json!({
        "clock_ns": noise.clock_ns,
        "median_ns": noise.median_ns,
        "spread": noise.spread,
        "tail": noise.tail,
        "same_code_interval": noise.same_code.map(|ratio| ratio.interval()),
    });
    format!("{:#}\n", json!({"machine": machine, "bandwidth": rates.collect::<Value>(), "noise": noise}))
}

fn as_text(machine: &Machine, rates: &[Bandwidth], noise: &Noise, screen: Screen) -> String {
    let rows = rates.iter().map(|rate| {
        let place = [rate.threads.to_string(), rate.level.to_owned(), units::bytes(rate.bytes as u64)];
        place.into_iter().chain(rate.gb_per_s.map(|rate| format!("{rate:.1} GB/s")))
    });
    let steadiness = format!(
        " Fixed work takes {}. Half of its timings lie within a span of {:.1}%, and 99% below {:.2} times that time.",
        units::time(noise.median_ns),
        100.0 * noise.spread,
        noise.tail,
    );
    let same_code = noise.same_code.map(|ratio| {
        let (low, high) = ratio.interval();
        format!(" Against itself, it shows a speed-up of {low:.3} to {high:.3} (99%).")
    });
    let clock = format!(" Reading the clock takes {}.", units::time(noise.clock_ns));
    let remarks = [steadiness].into_iter().chain(same_code).chain([clock]);
    format!(
        "{}\n{}{}\nNoise\n{}",
        screen.paragraph(&format!("{}, {} cores, vectors: {}", machine.cpu, machine.cores, machine.simd)),
        screen.paragraph("Bandwidth, counting bytes read and bytes written"),
        screen.list(&["threads", "level", "size", "read", "in place", "copy"], &["size", "copy"], rows),
        String::from_iter(remarks.map(|line| screen.paragraph(&line))),
    )
}
