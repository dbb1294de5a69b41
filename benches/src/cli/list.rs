//! `list`: the workloads, without building any input.

use serde_json::{Map, Value, json};
use swarmbench_reports::{terminal::Screen, units};
use swarmbench_scenarios::scenario::Parameter;

use super::{Context, Outcome};
use crate::{
    contract::{Error, REFERENCE, erased::AnyWorkload, simulation::Worlds},
    host::output::print,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(context: &Context, args: &Args) -> Result<Outcome, Error> {
    if args.json {
        print(&format!("{:#}\n", context.workloads.iter().map(as_json).collect::<Value>()))?;
    } else {
        let suites =
            swarmbench_scenarios::SUITES.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
        let workloads: String = context.workloads.iter().map(|own| as_text(own, context.screen)).collect();
        print(&format!("{workloads}suites: {suites}\n"))?;
    }
    Ok(Outcome::Fine)
}

fn variants(workload: &AnyWorkload) -> Vec<&str> {
    workload.variants.iter().map(|variant| variant.name).collect()
}

fn presets(workload: &AnyWorkload) -> Vec<&str> {
    workload.description.worlds.iter().flat_map(Worlds::preset_names).collect()
}

fn as_json(workload: &AnyWorkload) -> Value {
    let description = &workload.description;
    let params = description.params.iter().map(|param| (param.name().to_owned(), param.default.clone()));
    let lines =
        workload.variants.iter().filter_map(|variant| Some((variant.name.to_owned(), variant.about?.into())));
    json!({
        "name": description.name,
        "kind": description.kind(),
        "shape": description.shape.name(),
        "about": description.about,
        "version": description.version,
        "size": description.size,
        "variants": variants(workload),
        "variant_lines": lines.collect::<Map<_, _>>(),
        "typical": workload.typical(),
        "ladder": description.ladder,
        "presets": presets(workload),
        "params": params.collect::<Map<_, _>>(),
    })
}

fn as_text(workload: &AnyWorkload, screen: Screen) -> String {
    let description = &workload.description;
    let params = description.params.iter().map(|param| {
        let Parameter { name, about, domain, .. } = &param.parameter;
        [name.to_string(), units::value(&param.default), about.to_string(), domain.to_string()]
    });
    let lines = workload
        .variants
        .iter()
        .map(|variant| [variant.name, variant.about.unwrap_or_default()].map(str::to_owned));
    let size = units::count(description.size as u64);
    let presets = presets(workload).join(", ");
    [
        screen.paragraph(&format!("{} ({}): {}", description.name, description.kind(), description.about)),
        screen.paragraph(&format!(
            " default size: {size}, baseline: {}",
            workload.typical().unwrap_or(REFERENCE)
        )),
        if presets.is_empty() { presets } else { screen.paragraph(&format!(" presets: {presets}")) },
        screen.list(&["variant", "what it does"], &[], lines),
        screen.list(&["parameter", "default", "meaning", "values"], &[], params),
        "\n".to_owned(),
    ]
    .concat()
}
