//! The tile layers of a `.tmx` file, with their data still encoded.

use std::{fmt::Display, str::FromStr};

use glam::I64Vec2;
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::{
    area::Area,
    block::{Block, Encoding},
};
use crate::{ParseError, parse_error::quoted};

/// Far above what an editor makes. Each layer holds the names of all its groups.
const MOST_PATH_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct Outline {
    pub(super) is_infinite: bool,
    pub(super) layers: Vec<Layer>,
    has_map: bool,
    /// The names of the groups that are open, each with a slash after it.
    groups: Vec<String>,
}

pub(super) struct Layer {
    pub(super) name: String,
    /// The name after those of its groups, as in `Town/Walls`.
    pub(super) path: String,
    /// The byte of the file at which its tag ends.
    position: usize,
    size: I64Vec2,
    pub(super) encoding: Encoding,
    /// One for a finite layer, and one for each chunk of an infinite one.
    pub(super) blocks: Vec<Block>,
}

impl Layer {
    /// A fault in this layer of the file `text`.
    pub(super) fn fault(&self, text: &str, cause: impl Display) -> ParseError {
        ParseError::new(line_at(text, self.position), format!("layer {}: {cause}", quoted(&self.path)))
    }
}

fn line_at(text: &str, position: usize) -> usize {
    text.bytes().take(position).filter(|&byte| byte == b'\n').count() + 1
}

impl Outline {
    pub(super) fn read(text: &str) -> Result<Self, ParseError> {
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true).trim_text(true);
        let mut outline = Self::default();
        let read = outline.read_events(&mut reader);
        read.map_err(|cause| ParseError::new(line_at(text, reader.buffer_position()), cause))?;
        Ok(outline)
    }

    fn read_events(&mut self, reader: &mut Reader<&[u8]>) -> Result<(), String> {
        loop {
            match reader.read_event().map_err(not_xml)? {
                Event::Start(tag) => {
                    let is_of_use = self.enter(&tag, reader.buffer_position())?;
                    if !is_of_use {
                        reader.read_to_end(tag.name()).map_err(not_xml)?;
                    }
                }
                Event::End(tag) if tag.name().as_ref() == b"map" => return Ok(()),
                Event::End(tag) if tag.name().as_ref() == b"group" => drop(self.groups.pop()),
                Event::Text(text) => self.add_data(&text.unescape().map_err(not_xml)?),
                Event::CData(text) => self.add_data(&String::from_utf8_lossy(&text)),
                Event::Eof if self.has_map => return Err("the file is cut off".to_owned()),
                Event::Eof => return Err("not a Tiled map: it is empty, or has no <map>".to_owned()),
                _ => {}
            }
        }
    }

    /// Takes in an element's attributes, and says whether its contents are of use.
    fn enter(&mut self, tag: &BytesStart, position: usize) -> Result<bool, String> {
        let size = || Ok::<_, String>(I64Vec2::new(side(tag, "width")?, side(tag, "height")?));
        let name = || attribute(tag, "name").map(Option::unwrap_or_default);
        match (tag.name().as_ref(), self.layers.last_mut()) {
            (b"map", _) if !self.has_map => {
                check_orientation(tag)?;
                self.is_infinite = attribute(tag, "infinite")?.as_deref() == Some("1");
                self.has_map = true;
            }
            _ if !self.has_map => return Err("not a Tiled map: it does not start with <map>".to_owned()),
            (b"group", _) => {
                self.groups.push(name()? + "/");
                if self.groups.iter().map(String::len).sum::<usize>() > MOST_PATH_BYTES {
                    return Err(format!(
                        "the names of nested groups may have {MOST_PATH_BYTES} bytes in all"
                    ));
                }
            }
            (b"layer", _) => self.layers.push(Layer {
                path: self.groups.concat() + &name()?,
                name: name()?,
                position,
                size: if self.is_infinite { I64Vec2::ZERO } else { size()? },
                encoding: Encoding::default(),
                blocks: Vec::new(),
            }),
            (b"data", Some(layer)) => {
                layer.encoding = Encoding {
                    name: attribute(tag, "encoding")?,
                    compression: attribute(tag, "compression")?,
                };
                if !self.is_infinite {
                    layer.blocks.push(Block::new(Area { least: I64Vec2::ZERO, end: layer.size }));
                }
            }
            (b"chunk", Some(layer)) if self.is_infinite => {
                let least =
                    I64Vec2::new(required::<i32>(tag, "x")?.into(), required::<i32>(tag, "y")?.into());
                layer.blocks.push(Block::new(Area { least, end: least + size()? }));
            }
            (b"tile", Some(_)) => {
                // The oldest encoding has an element for each tile. The `tiled` crate gets it as CSV.
                let number = attribute(tag, "gid")?;
                self.add_data(number.as_deref().unwrap_or("0"));
                self.add_data(",");
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_data(&mut self, text: &str) {
        if let Some(block) = self.layers.last_mut().and_then(|layer| layer.blocks.last_mut()) {
            block.data.extend(text.split_ascii_whitespace());
        }
    }
}

/// An isometric or oblique map is a square grid that is only drawn askew.
fn check_orientation(map: &BytesStart) -> Result<(), String> {
    match attribute(map, "orientation")?.as_deref() {
        None | Some("orthogonal" | "isometric" | "oblique") => Ok(()),
        Some(other) => Err(format!(
            "its orientation is {}, whose tiles have other neighbours than on a square grid: only \
             orthogonal, isometric and oblique maps are read",
            quoted(other)
        )),
    }
}

fn not_xml(error: quick_xml::Error) -> String {
    let cause: String = error.to_string().chars().take(200).collect();
    format!("not a Tiled map, or cut off: {cause}")
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, String> {
    let found = tag.try_get_attribute(name).map_err(not_xml)?;
    found.map(|found| found.unescape_value().map(String::from).map_err(not_xml)).transpose()
}

fn required<T: FromStr>(tag: &BytesStart, name: &str) -> Result<T, String> {
    let text = attribute(tag, name)?.unwrap_or_default();
    text.trim().parse().map_err(|_| format!("{name} must be a whole number of tiles, not {}", quoted(&text)))
}

fn side(tag: &BytesStart, name: &str) -> Result<i64, String> {
    required::<std::num::NonZeroU32>(tag, name).map(|tiles| tiles.get().into())
}
