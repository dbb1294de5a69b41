//! `--label`: what a history calls a run.

use swarmbench_reports::Machine;

#[derive(clap::Args)]
pub(super) struct Label {
    /// What `report` calls this run among others [default: your commit]
    #[arg(long, value_name = "TEXT", value_parser = text)]
    label: Option<String>,
}

impl Label {
    /// `machine` with the label, if one was given.
    pub(super) fn on(&self, mut machine: Machine) -> Machine {
        if let Some(label) = &self.label {
            machine.label.clone_from(label);
        }
        machine
    }
}

fn text(typed: &str) -> Result<String, &'static str> {
    Some(typed.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("expected some text")
}
