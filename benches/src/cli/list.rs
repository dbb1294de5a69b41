//! `list`: the workloads, without building any input.

use serde_json::{Map, Value, json};
use swarmbench_reports::{terminal, units};

use super::{Outcome, print};
use crate::{Bench, Error, contract::erased::AnyWorkload};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(bench: &Bench, args: &Args) -> Result<Outcome, Error> {
    if args.json {
        print(&format!("{:#}\n", bench.workloads.iter().map(as_json).collect::<Value>()))?;
    } else {
        let suites = swarmbench_scenarios::SUITES.iter().map(|suite| suite.0).collect::<Vec<_>>().join(", ");
        print(&format!("{}suites: {suites}\n", bench.workloads.iter().map(as_text).collect::<String>()))?;
    }
    Ok(Outcome::Fine)
}

fn variants(workload: &AnyWorkload) -> Vec<&str> {
    workload.variants.iter().map(|variant| variant.name).collect()
}

fn presets(workload: &AnyWorkload) -> Vec<&str> {
    workload.description.worlds.iter().flat_map(|worlds| worlds.presets).map(|preset| preset.0).collect()
}

fn as_json(workload: &AnyWorkload) -> Value {
    let description = &workload.description;
    let params = description.params.iter().map(|param| (param.name.to_owned(), param.default.clone()));
    json!({
        "name": description.name,
        "kind": description.kind(),
        "about": description.about,
        "version": description.version,
        "size": description.size,
        "variants": variants(workload),
        "presets": presets(workload),
        "params": params.collect::<Map<_, _>>(),
    })
}

fn as_text(workload: &AnyWorkload) -> String {
    let description = &workload.description;
    let params = description.params.iter().map(|param| {
        [param.name.to_owned(), units::value(&param.default), param.about.to_owned(), param.allowed()]
    });
    let params = terminal::list(&["parameter", "default", "meaning", "values"], params);
    let presets = presets(workload).join(", ");
    let presets = if presets.is_empty() { presets } else { format!("\n presets: {presets}") };
    format!(
        "{} ({}): {}\n variants: {}{presets}\n default size: {}\n{}\n",
        description.name,
        description.kind(),
        description.about,
        variants(workload).join(", "),
        units::count(description.size as u64),
        if description.params.is_empty() { "" } else { &params },
    )
}
