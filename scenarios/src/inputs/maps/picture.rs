//! A PNG picture as a level: a tile for each pixel.

use std::io::{BufRead, Seek};

use png::{BitDepth, ColorType, Decoder, DecodingError, InterlaceInfo, Transformations};
use swarmbench_kernels::path::Map;

use super::Walls;

/// The thousandths of red, green and blue in luma, by ITU-R BT.601.
const LUMA_SHARES: [u32; 3] = [299, 587, 114];

/// Reads a PNG of any colour type. Dark pixels are walls, unless `walls` says light ones, and a pixel
/// that is more than half transparent is open. The error is the cause, in words.
pub fn parse_png(file: impl BufRead + Seek, walls: Option<&Walls>) -> Result<Map, String> {
    let are_light = walls.map_or(Ok(false), Walls::are_light)?;
    let unreadable = |error: DecodingError| format!("cannot be read as a PNG picture: {error}");
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    // Both are compressed, and could unpack to any size.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(unreadable)?;
    let width = header.width as usize;
    let height = header.height as usize;
    Map::check_size(width, height).map_err(|error| format!("it has {width}×{height} pixels, but {error}"))?;

    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (colour, depth) = reader.output_color_type();
    let format = PixelFormat { colour, sample_bytes: if depth == BitDepth::Sixteen { 2 } else { 1 } };
    // Row by row, so that no picture is held in its colours.
    let mut weights = vec![0; width * height];
    let mut row_weights = Vec::new();
    let mut done = 0;
    while done < weights.len() {
        let row = reader.next_interlaced_row().map_err(unreadable)?.ok_or("the picture is cut off")?;
        let pixels = row.data().chunks_exact(colour.samples() * format.sample_bytes);
        row_weights.clear();
        row_weights.extend(pixels.map(|pixel| u8::from(format.is_open(pixel, are_light))));
        match row.interlace() {
            InterlaceInfo::Null(_) => weights[done..][..width].copy_from_slice(&row_weights),
            InterlaceInfo::Adam7(pass) => {
                png::expand_interlaced_row(&mut weights, width, &row_weights, pass, 8)
            }
        }
        done += row_weights.len();
    }
    Map::weighted(width, height, &weights).map_err(|error| error.to_string())
}

/// A pixel after palettes and transparent colours have been expanded.
struct PixelFormat {
    colour: ColorType,
    sample_bytes: usize,
}

impl PixelFormat {
    #[inline]
    fn is_open(&self, pixel: &[u8], walls_are_light: bool) -> bool {
        // A sample of one byte is repeated, which scales it to 16 bits.
        let sample = |index: usize| {
            let first = index * self.sample_bytes;
            u32::from(u16::from_be_bytes([pixel[first], pixel[first + self.sample_bytes - 1]]))
        };
        let full = u32::from(u16::MAX);
        let has_alpha = matches!(self.colour, ColorType::GrayscaleAlpha | ColorType::Rgba);
        if has_alpha && 2 * sample(self.colour.samples() - 1) < full {
            return true;
        }
        let luma = match self.colour {
            ColorType::Rgb | ColorType::Rgba => (0..3).map(|index| LUMA_SHARES[index] * sample(index)).sum(),
            _ => 1000 * sample(0),
        };
        let is_dark = 2 * luma < 1000 * full;
        is_dark == walls_are_light
    }
}
