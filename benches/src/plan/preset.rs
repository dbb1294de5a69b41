//! `--preset`: a TOML file, or the name of a built-in one.

use std::path::Path;

use crate::contract::{Error, Request, files, simulation::Worlds};

/// Gives `request` the preset's values and text.
pub(crate) fn apply(preset: &Path, worlds: &Worlds, request: &mut Request) -> Result<(), Error> {
    let text = if is_bare_word(preset) && !preset.is_file() {
        let name = preset.to_string_lossy();
        let unknown = || Error::unknown("file or built-in preset", &name, worlds.preset_names());
        let (_, text) =
            worlds.presets.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).ok_or_else(unknown)?;
        (*text).to_owned()
    } else {
        files::read_text(preset)?
    };
    if text.trim().is_empty() {
        return Err(Error::in_file(preset, "the preset is empty; leave --preset out for the defaults"));
    }
    if text.split(['\r', '\n']).all(|line| line.trim().is_empty() || line.trim_start().starts_with('#')) {
        eprintln!("{} is empty but for comments, so the defaults apply", preset.display());
    }
    let setup = worlds.defaults.clone().with_preset(&text);
    let setup = setup.map_err(|fault| Error::at_line(preset, fault.line(), fault))?;
    request.params = setup.values().clone();
    request.preset = Some(text.into());
    Ok(())
}

/// Whether it could be the name of a built-in preset.
pub(super) fn is_bare_word(preset: &Path) -> bool {
    preset.extension().is_none() && preset.components().count() == 1
}
