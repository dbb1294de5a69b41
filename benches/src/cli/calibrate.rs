//! `calibrate`: what this machine's memory can do, and how steady its timings are.

use serde_json::{Value, json};
use swarmbench_reports::{Machine, terminal, units};

use super::{Outcome, print};
use crate::{
    Error,
    calibration::{self, Bandwidth, Noise},
    machine,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, typed: Vec<String>) -> Result<Outcome, Error> {
    machine::warn_of_debug_build();
    let (machine, rates, noise) =
        (machine::describe(typed), calibration::bandwidths()?, calibration::noise());
    let render = if args.json { as_json } else { as_text };
    print(&render(&machine, &rates, &noise))?;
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

fn as_text(machine: &Machine, rates: &[Bandwidth], noise: &Noise) -> String {
    let rows = rates.iter().map(|rate| {
        let place = [rate.threads.to_string(), rate.level.to_owned(), units::bytes(rate.bytes as u64)];
        place.into_iter().chain(rate.gb_per_s.map(|rate| format!("{rate:.1} GB/s")))
    });
    let same_code = noise.same_code.map_or_else(String::new, |ratio| {
        let (low, high) = ratio.interval();
        format!(" Against itself, it shows a speed-up of {low:.3} to {high:.3} (99%).\n")
    });
    format!(
        "{}, {} cores, vectors: {}\n\nBandwidth, counting bytes read and bytes written\n{}\n\
         Noise\n Fixed work takes {}. Half of its timings lie within a span of {:.1}%, and 99% below {:.2} times that time.\n\
         {same_code} Reading the clock takes {}.\n",
        machine.cpu,
        machine.cores,
        machine.simd,
        terminal::list(&["threads", "level", "size", "read", "in place", "copy"], rows),
        units::time(noise.median_ns),
        100.0 * noise.spread,
        noise.tail,
        units::time(noise.clock_ns),
    )
}
