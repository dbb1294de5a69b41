//! A rectangle of encoded tiles, and its way through the `tiled` crate.

use std::{
    io::{self, Read},
    path::Path,
};

use base64::{engine::general_purpose::STANDARD, read::DecoderReader};
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::I64Vec2;

use super::area::Area;
use crate::parse_error::quoted;

/// The bytes of a tile in base64 data.
const TILE_BYTES: u64 = 4;

/// The bits of a tile's number. The four above them say how it is flipped or turned.
const NUMBER_BITS: u32 = 0x0fff_ffff;

/// The attributes of a layer's `data` element.
#[derive(Default)]
pub(super) struct Encoding {
    pub(super) name: Option<String>,
    pub(super) compression: Option<String>,
}

pub(super) struct Block {
    pub(super) area: Area,
    /// The encoded tiles, without white space.
    pub(super) data: String,
}

impl Block {
    pub(super) fn new(area: Area) -> Self {
        Self { area, data: String::new() }
    }

    /// Calls `visit` with the place and the number of each tile. The area must be within the limits.
    pub(super) fn decode(
        &self,
        encoding: &Encoding,
        visit: &mut impl FnMut(I64Vec2, u32),
    ) -> Result<(), String> {
        let data = self.data.trim_end_matches(',');
        let I64Vec2 { x: width, y: height } = self.area.size();
        let attributes = check(data, encoding, (width * height) as u64)?;
        // One tileset that starts at 1 takes in every number.
        let document = format!(
            r#"<map version="1" orientation="orthogonal" width="{width}" height="{height}" tilewidth="1" tileheight="1">
            <tileset firstgid="1" tilewidth="1" tileheight="1" tilecount="0" columns="0"/>
            <layer width="{width}" height="{height}"><data {attributes}>{}</data></layer></map>"#,
            quick_xml::escape::escape(data)
        );
        let open = |_: &Path| Ok::<_, io::Error>(document.as_bytes());
        let map = tiled::Loader::with_reader(open).load_tmx_map("block.tmx").map_err(damaged)?;
        let layer =
            map.get_layer(0).and_then(|layer| layer.as_tile_layer()).expect("it is the document's layer");
        for y in 0..height {
            for x in 0..width {
                if let Some(tile) = layer.get_tile(x as i32, y as i32) {
                    visit(self.area.least + I64Vec2::new(x, y), (tile.id() + 1) & NUMBER_BITS);
                }
            }
        }
        Ok(())
    }
}

/// Demands that `data` holds so many `tiles`, without keeping any. It gives the encoding's attributes.
fn check(data: &str, encoding: &Encoding, tiles: u64) -> Result<&'static str, String> {
    let bytes = || DecoderReader::new(data.as_bytes(), &STANDARD);
    let count = |stream: &mut dyn Read| {
        let unpacked = io::copy(&mut stream.take((tiles + 1) * TILE_BYTES), &mut io::sink());
        unpacked.map(|bytes| bytes / TILE_BYTES).map_err(damaged)
    };
    let compression = encoding.compression.as_deref().unwrap_or_default();
    let (held, attributes) = match (encoding.name.as_deref(), compression) {
        (None | Some("csv"), "") => (data.split_terminator(',').count() as u64, r#"encoding="csv""#),
        (Some("base64"), "") => (count(&mut bytes())?, r#"encoding="base64""#),
        (Some("base64"), "zlib") => {
            (count(&mut ZlibDecoder::new(bytes()))?, r#"encoding="base64" compression="zlib""#)
        }
        (Some("base64"), "gzip") => {
            (count(&mut GzDecoder::new(bytes()))?, r#"encoding="base64" compression="gzip""#)
        }
        (name, _) => {
            let format = format!("{} {compression}", name.unwrap_or_default());
            return Err(format!(
                "its format {} is not read: in Tiled's map properties, set Tile Layer Format to CSV or zlib",
                quoted(format.trim())
            ));
        }
    };
    match held.cmp(&tiles) {
        std::cmp::Ordering::Equal => Ok(attributes),
        std::cmp::Ordering::Less => {
            Err(format!("its data holds {held} of the {tiles} tiles that its size needs"))
        }
        std::cmp::Ordering::Greater => Err(format!("its data holds more than the {tiles} tiles of its size")),
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("its data is damaged: {error}")
}
