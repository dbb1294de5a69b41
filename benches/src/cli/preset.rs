//! `--preset`: a TOML file, or the name of a built-in one.

use std::path::Path;

use crate::{Error, Request, contract::simulation::Worlds, files};

/// Gives `request` the preset's values and text.
pub(crate) fn apply(preset: &Path, worlds: &Worlds, request: &mut Request) -> Result<(), Error> {
    let text = if is_bare_word(preset) && !preset.is_file() {
        let (name, known) = (preset.to_string_lossy(), worlds.presets.iter());
        let unknown = || Error::unknown("file or built-in preset", &name, known.clone().map(|known| known.0));
        known.clone().find(|known| known.0 == name).ok_or_else(unknown)?.1.to_owned()
    } else {
        files::read_text(preset)?
    };
    let setup = worlds.defaults.clone().with_preset(&text);
    let setup = setup.map_err(|fault| Error::at_line(preset, fault.line(), fault))?;
    request.params.extend(setup.values().map(|(name, value)| (name.to_owned(), value.clone())));
    request.preset = Some(text.into());
    Ok(())
}

/// Whether it could be the name of a built-in preset.
pub(super) fn is_bare_word(preset: &Path) -> bool {
    preset.extension().is_none() && preset.components().count() == 1
}
