//! Pictures as a looping GIF.

use std::io::{self, Write};

use swarmbench_scenarios::scenario::Picture;

/// How long a frame shows, in hundredths of a second.
const DELAY: u16 = 8;

/// Frames so far, each compressed as it comes.
#[derive(Default)]
pub(super) struct Film {
    frames: Vec<gif::Frame<'static>>,
}

impl Film {
    pub(super) fn add(&mut self, picture: &Picture) {
        let width = picture.pixels.width() as u16;
        let height = picture.pixels.height() as u16;
        let pixels = picture.pixels.cells();
        let palette = picture.palette.as_flattened();
        let mut frame = gif::Frame::from_palette_pixels(width, height, pixels, palette, None);
        frame.delay = DELAY;
        frame.make_lzw_pre_encoded();
        self.frames.push(frame);
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (width, height) =
            self.frames.iter().fold((1, 1), |(w, h), frame| (frame.width.max(w), frame.height.max(h)));
        let encode = || {
            let mut encoder = gif::Encoder::new(out, width, height, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            self.frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
            encoder.into_inner().map(drop)
        };
        encode().map_err(io::Error::other)
    }
}
