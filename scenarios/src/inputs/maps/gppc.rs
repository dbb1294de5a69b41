//! Scenarios of the dynamic track of the Grid-based Path Planning Competition: a `.scen` file of
//! commands, and the `.patch` file that it names.

use glam::IVec2;
use swarmbench_kernels::path::{Edit, Map, Query};

use super::{Frame, Published, filled_lines, scen::decimals};
use crate::{ParseError, parse_error::quoted};

/// The most tiles that all `P` lines may lay, and the most that they may change.
const MAX_LAID: usize = 1 << 32;
const MAX_EDITS: usize = Map::MAX_TILES;

/// A `.scen` file of version 2.
#[derive(Clone, Debug)]
pub struct Gppc {
    size: IVec2,
    patch_file: String,
    patch_line: usize,
    commands: Vec<Command>,
}

#[derive(Clone, Copy, Debug)]
enum Command {
    Patch { line: usize, patch: usize, corner: IVec2 },
    Query(Query, Published),
}

/// A `.patch` file.
#[derive(Clone, Debug)]
pub struct Patches(Vec<Map>);

impl Gppc {
    /// Reads the text of a `.scen` file.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut lines = KeyedLines { lines: filled_lines(text), line: 1 };
        let version = lines.value("version")?;
        match version.parse() {
            Ok(2.0) => {}
            Ok(1.0_f64) => {
                return Err(lines.fault(
                    "a .scen file of version 1 is for `path`, and needs the --map that it was made for",
                ));
            }
            _ => return Err(lines.fault(format!("the version is {}, and not 2", quoted(version)))),
        }
        let height = lines.number("height")?;
        let width = lines.number("width")?;
        Map::check_size(width, height).map_err(|error| lines.fault(error))?;
        let size = IVec2::new(width as i32, height as i32);

        let costs: Vec<&str> = lines.value("cost")?.split_whitespace().collect();
        let names = costs.split_first().filter(|(count, names)| count.parse() == Ok(names.len()));
        let (_, names) = names.ok_or_else(|| lines.fault("`cost` takes a number, and then so many names"))?;
        let octile = names.iter().position(|name| name.eq_ignore_ascii_case("octile"));
        let octile = octile.ok_or_else(|| lines.fault("none of the costs is called `octile`"))?;
        let patch_file = lines.value("patch")?.replace('\\', "/");
        let patch_line = lines.line;
        lines.value("commands")?;

        let rows: Vec<(usize, &str)> = lines.lines.collect();
        // Writers drop trailing zeros, so the file's precision shows only in its longest number.
        let lengths = rows.iter().filter_map(|(_, row)| row.split_whitespace().nth(6 + octile));
        let form = CommandForm {
            size,
            costs: names.len(),
            octile,
            decimals: lengths.map(decimals).fold(0, i32::max),
        };
        let commands = rows
            .iter()
            .map(|&(line, row)| form.parse(line, row).map_err(|cause| ParseError::new(line, cause)));
        Ok(Self { size, patch_file, patch_line, commands: commands.collect::<Result<_, _>>()? })
    }

    /// The name of the `.patch` file, relative to the `.scen` file.
    pub fn patch_file(&self) -> &str {
        &self.patch_file
    }

    /// The line that names the `.patch` file.
    pub fn patch_line(&self) -> usize {
        self.patch_line
    }

    /// The map before the first frame, which is all open.
    pub fn map(&self) -> Map {
        let [width, height] = self.size.to_array().map(|side| side as usize);
        Map::grid(width, height, &vec![true; width * height]).expect("the size has been checked")
    }

    /// The published length of each query of [`Self::frames`], in their order.
    pub fn published(&self) -> impl Iterator<Item = Published> {
        self.commands.iter().filter_map(|command| match command {
            Command::Query(_, published) => Some(*published),
            Command::Patch { .. } => None,
        })
    }

    /// The frames, of which there is at least one. Their edits are the tiles that the patches change.
    pub fn frames(&self, patches: &Patches) -> Result<Vec<Frame>, ParseError> {
        let mut map = self.map();
        let mut frames = Vec::new();
        let mut frame = Frame::default();
        let mut laid = 0;
        let mut edits = 0;
        for &command in &self.commands {
            let (line, number, corner) = match command {
                Command::Query(query, _) => {
                    frame.queries.push(query);
                    continue;
                }
                Command::Patch { line, patch, corner } => (line, patch, corner),
            };
            if !frame.queries.is_empty() {
                frames.push(std::mem::take(&mut frame));
            }
            let patch = self.placed(patches, number, corner).map_err(|cause| ParseError::new(line, cause))?;
            for offset in patch.tiles() {
                let edit = Edit { tile: corner + offset, weight: patch.terrain_at(offset) };
                laid += 1;
                if map.terrain_at(edit.tile) != edit.weight {
                    map.set(edit.tile, edit.weight).map_err(|error| ParseError::new(line, error))?;
                    frame.edits.push(edit);
                    edits += 1;
                }
            }
            if laid > MAX_LAID || edits > MAX_EDITS {
                let cause = format!("all patches together may lay {MAX_LAID} tiles, and change {MAX_EDITS}");
                return Err(ParseError::new(line, cause));
            }
        }
        frames.push(frame);
        Ok(frames)
    }

    /// The patch with this `number`, if it fits the map at `corner`.
    fn placed<'a>(
        &self,
        Patches(patches): &'a Patches,
        number: usize,
        corner: IVec2,
    ) -> Result<&'a Map, String> {
        let missing = || format!("there is no patch {number}: {} holds {}", self.patch_file, patches.len());
        let patch = patches.get(number).ok_or_else(missing)?;
        if corner.min_element() < 0 || corner.cmpgt(self.size - patch.size()).any() {
            return Err(format!(
                "patch {number} is {}x{}, and at ({}, {}) reaches past the edge of the map, which is {}x{}",
                patch.size().x,
                patch.size().y,
                corner.x,
                corner.y,
                self.size.x,
                self.size.y
            ));
        }
        Ok(patch)
    }
}

/// What the header says of the commands.
struct CommandForm {
    size: IVec2,
    costs: usize,
    /// The place of our cost among them.
    octile: usize,
    decimals: i32,
}

impl CommandForm {
    fn parse(&self, line: usize, row: &str) -> Result<Command, String> {
        let fields: Vec<&str> = row.split_whitespace().collect();
        let tile = |x: &str, y: &str| {
            let [x, y] = [x, y].map(|text| {
                text.parse().map_err(|_| format!("{} is no whole number of tiles", quoted(text)))
            });
            Ok::<_, String>(IVec2::new(x?, y?))
        };
        let end = |name: &str, x, y| match tile(x, y)? {
            tile if tile.min_element() >= 0 && tile.cmplt(self.size).all() => Ok(tile),
            IVec2 { x, y } => {
                Err(format!("the {name} ({x}, {y}) is off the map, which is {}x{}", self.size.x, self.size.y))
            }
        };
        match fields[..] {
            ["P" | "p", _, patch, x, y] => {
                let patch =
                    patch.parse().map_err(|_| format!("{} is no number of a patch", quoted(patch)))?;
                Ok(Command::Patch { line, patch, corner: tile(x, y)? })
            }
            ["Q" | "q", _, start_x, start_y, goal_x, goal_y, ref costs @ ..] if costs.len() == self.costs => {
                let query =
                    Query { start: end("start", start_x, start_y)?, goal: end("goal", goal_x, goal_y)? };
                let text = costs[self.octile];
                let length = match text.parse::<f64>() {
                    Ok(-1.0) => f64::INFINITY,
                    Ok(length) if length.is_finite() && length >= 0.0 => length,
                    _ => {
                        return Err(format!(
                            "the cost {} is neither -1 nor a number from 0 up",
                            quoted(text)
                        ));
                    }
                };
                Ok(Command::Query(query, Published::new(line, Some(length), self.decimals)))
            }
            _ => Err(format!(
                "{} is neither `P bucket patch x y` nor `Q bucket sx sy gx gy` with {} of cost",
                quoted(row),
                if self.costs == 1 { "1 column".to_owned() } else { format!("{} columns", self.costs) }
            )),
        }
    }
}

impl Patches {
    /// Reads the text of a `.patch` file.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut lines = KeyedLines { lines: filled_lines(text).peekable(), line: 1 };
        if !lines.value("type")?.eq_ignore_ascii_case("patch") {
            return Err(lines.fault("a .patch file starts with `type patch`"));
        }
        let count = lines.number("patches")?;
        let mut patches = Vec::new();
        while patches.len() < count {
            let number = patches.len();
            if lines.lines.peek().is_none() {
                return Err(lines
                    .fault(format!("the file ends after {number} of the {count} patches that it promises")));
            }
            if lines.number("patch")? != number {
                return Err(lines.fault(format!("patch {number} should come next")));
            }
            // From here to the next patch, the lines are those of a Moving AI map.
            let next_row = || lines.lines.next_if(|(_, row)| value_of(row, "patch").is_none());
            let (numbers, rows): (Vec<usize>, Vec<&str>) = std::iter::from_fn(next_row).unzip();
            let patch = super::parse(&format!("type octile\n{}", rows.join("\n"))).map_err(|error| {
                let line = error.line().checked_sub(2).and_then(|index| numbers.get(index));
                ParseError::new(*line.unwrap_or(&lines.line), format!("in patch {number}, {error}"))
            })?;
            patches.push(patch);
            lines.line = numbers.last().copied().unwrap_or(lines.line);
        }
        match lines.lines.next() {
            Some((line, _)) => {
                Err(ParseError::new(line, format!("there are more than the {count} patches promised")))
            }
            None => Ok(Self(patches)),
        }
    }
}

/// Lines that each start with a known word.
struct KeyedLines<I> {
    lines: I,
    /// The number of the last line read.
    line: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> KeyedLines<I> {
    fn fault(&self, cause: impl ToString) -> ParseError {
        ParseError::new(self.line, cause)
    }

    /// What follows `key` on the next line.
    fn value(&mut self, key: &str) -> Result<&'a str, ParseError> {
        let (line, row) =
            self.lines.next().ok_or_else(|| self.fault(format!("the file ends before the line `{key}`")))?;
        self.line = line;
        value_of(row, key)
            .ok_or_else(|| self.fault(format!("the line `{key}` should come here, not {}", quoted(row))))
    }

    fn number(&mut self, key: &str) -> Result<usize, ParseError> {
        let value = self.value(key)?;
        value.parse().map_err(|_| self.fault(format!("`{key}` takes a whole number, not {}", quoted(value))))
    }
}

fn value_of<'a>(row: &'a str, key: &str) -> Option<&'a str> {
    let (first, rest) = row.split_once(char::is_whitespace).unwrap_or((row, ""));
    first.eq_ignore_ascii_case(key).then(|| rest.trim())
}
