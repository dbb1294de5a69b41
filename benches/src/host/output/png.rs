//! One picture as a PNG.

use std::io::{self, Write};

use swarmbench_scenarios::scenario::Picture;

pub(crate) fn write_png(picture: &Picture, out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, picture.pixels.width() as u32, picture.pixels.height() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(picture.palette.as_flattened());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.pixels.cells())?;
    Ok(writer.finish()?)
}
