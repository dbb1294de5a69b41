//! Finds the rooms in a JSON file: alone, in a list, keyed by name, or in a server's database.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use swarmbench_kernels::path::{Map, MapError, ROOM_SIDE};

use super::{PLAIN, SIMULATION, Terrain, WALL, place, tiles};
use crate::{ParseError, parse_error::quoted};

/// The keys of a room's name, of its tiles, and of several rooms, in lower case and without `_`.
const NAME_KEYS: [&str; 3] = ["room", "roomname", "name"];
const TERRAIN_KEYS: [&str; 3] = ["terrain", "serial", "layout"];
const ROOMS_KEYS: [&str; 3] = ["rooms", "terrain", "data"];

/// Each level of nesting reads its text again. No layout needs more than five.
const MOST_DEPTH: usize = 8;

/// Far above a room with each of its numbers on an indented line.
const MOST_ROOM_BYTES: usize = 1 << 20;

/// Values stay raw until they are used, so that a fault in one can be traced to its line.
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// The rooms of `text`, which may be none.
pub(super) fn read(text: &str) -> Result<Terrain, ParseError> {
    let whole: &RawValue = serde_json::from_str(text)
        .map_err(|error| ParseError::new(error.line(), format!("not Screeps terrain: {error}")))?;
    let mut reader = Reader { text, rooms: Terrain::new(), is_simulation: false };
    let is_bare_room = is_terrain(whole) || object(whole).is_some_and(|fields| terrain_of(&fields).is_some());
    reader.visit(whole, is_bare_room.then_some(SIMULATION), 0)?;
    Ok(reader.rooms)
}

struct Reader<'a> {
    text: &'a str,
    rooms: Terrain,
    /// Whether the rooms so far are the one that has no place in the world.
    is_simulation: bool,
}

impl Reader<'_> {
    /// Adds the rooms of `value`. `name` is that of the room that it is a part of.
    fn visit(&mut self, value: &RawValue, name: Option<&str>, depth: usize) -> Result<(), ParseError> {
        if depth > MOST_DEPTH {
            return Ok(());
        }
        if let Some(fields) = object(value) {
            return self.visit_object(value, &fields, name, depth + 1);
        }
        match name {
            Some(name) if is_terrain(value) => {
                self.add_room(name, value).map_err(|cause| self.fault(value, cause))
            }
            _ => list(value).into_iter().try_for_each(|item| self.visit(item, name, depth + 1)),
        }
    }

    fn visit_object(
        &mut self,
        value: &RawValue,
        fields: &Object,
        name: Option<&str>,
        depth: usize,
    ) -> Result<(), ParseError> {
        if let Some(collections) = fields.get("collections") {
            let is_of_terrain = |collection: &Object| typed(collection, "name") == Some("rooms.terrain");
            for collection in list(collections).into_iter().filter_map(object).filter(is_of_terrain) {
                collection.get("data").map_or(Ok(()), |data| self.visit(data, None, depth))?;
            }
        }
        let own_name = name_of(fields, name.is_some());
        let name = own_name.as_deref().or(name);
        let is_tile = ["x", "y", "type"].iter().all(|&key| fields.contains_key(key));
        let added = match (name, terrain_of(fields)) {
            (Some(name), Some(terrain)) => self.add_room(name, terrain),
            (Some(name), None) if is_tile => self.add_tile(name, fields),
            (None, Some(_)) => Err("this room has no name: missing field `room`".to_owned()),
            _ => return self.visit_members(value, fields, name, depth),
        };
        added.map_err(|cause| self.fault(value, cause))
    }

    fn visit_members(
        &mut self,
        value: &RawValue,
        fields: &Object,
        name: Option<&str>,
        depth: usize,
    ) -> Result<(), ParseError> {
        let mut has_members = false;
        for (key, member) in fields {
            if place(key).is_some() {
                self.visit(member, Some(key), depth)?;
            } else if ROOMS_KEYS.contains(&key.as_str()) {
                self.visit(member, name, depth)?;
            } else {
                continue;
            }
            has_members = true;
        }
        // Before the first room, the file may hold no terrain at all, which has a message of its own.
        match name.filter(|_| !has_members && !self.rooms.is_empty()) {
            Some(name) => {
                let cause = "the entry has neither `terrain` nor all of `x`, `y` and `type`";
                Err(self.fault(value, in_room(name, cause)))
            }
            None => Ok(()),
        }
    }

    fn add_room(&mut self, name: &str, terrain: &RawValue) -> Result<(), String> {
        let place = self.admit(name)?;
        if terrain.get().len() > MOST_ROOM_BYTES {
            return Err(in_room(name, "its terrain is far longer than 2500 tiles"));
        }
        let terrain: Value = serde_json::from_str(terrain.get()).map_err(|error| in_room(name, error))?;
        let weights = tiles::of_json(&terrain).map_err(|cause| in_room(name, cause))?;
        match **self.rooms.entry(place).or_insert_with(|| Box::new(weights)) == weights {
            true => Ok(()),
            false => Err(in_room(name, "it is given twice, with different terrain")),
        }
    }

    /// Tiles that are not listed are plain, and a wall in a swamp is wall.
    fn add_tile(&mut self, name: &str, fields: &Object) -> Result<(), String> {
        let place = self.admit(name)?;
        let (Some(x), Some(y)) = (typed::<i64>(fields, "x"), typed::<i64>(fields, "y")) else {
            return Err(in_room(name, "a tile's x and y must be whole numbers"));
        };
        if [x, y].iter().any(|coordinate| !(0..ROOM_SIDE as i64).contains(coordinate)) {
            let cause = format!("the tile ({x}, {y}) is off the room, where x and y run from 0 to 49");
            return Err(in_room(name, cause));
        }
        let kind = typed::<String>(fields, "type").unwrap_or_default();
        let weight = tiles::of_word(&kind).ok_or_else(|| {
            in_room(name, format!("unknown tile type {}: it must be wall, swamp or plain", quoted(&kind)))
        })?;
        let room = self.rooms.entry(place).or_insert_with(|| Box::new([[PLAIN; ROOM_SIDE]; ROOM_SIDE]));
        let tile = &mut room[y as usize][x as usize];
        if *tile != WALL && weight != PLAIN {
            *tile = weight;
        }
        Ok(())
    }

    /// The place of the room `name`, if it can join those so far.
    fn admit(&mut self, name: &str) -> Result<[i32; 2], String> {
        let place = place(name).ok_or_else(|| format!("{} is no room name, such as W3N12", quoted(name)))?;
        if self.rooms.len() > Map::MAX_TILES / ROOM_SIDE.pow(2) {
            return Err(MapError::TooLarge.to_string());
        }
        let is_simulation = name.trim().eq_ignore_ascii_case(SIMULATION);
        if is_simulation != self.is_simulation && !self.rooms.is_empty() {
            return Err("the room sim has no place beside other rooms: give it a file of its own".to_owned());
        }
        self.is_simulation = is_simulation;
        Ok(place)
    }

    fn fault(&self, value: &RawValue, cause: String) -> ParseError {
        let before = &self.text[..value.get().as_ptr().addr() - self.text.as_ptr().addr()];
        ParseError::new(before.matches('\n').count() + 1, cause)
    }
}

fn in_room(name: &str, cause: impl std::fmt::Display) -> String {
    format!("room {}: {cause}", name.trim().chars().take(40).collect::<String>())
}

/// The name that an object gives its room. A `name` that is no room's may be a title, and so may any
/// other if the room `is_named` by a key or needs no name.
fn name_of(fields: &Object, is_named: bool) -> Option<String> {
    let mut names = NAME_KEYS.into_iter().filter_map(|key| Some((key, typed::<String>(fields, key)?)));
    names.find(|(key, name)| place(name).is_some() || !(is_named || *key == "name")).map(|(_, name)| name)
}

fn terrain_of<'a>(fields: &Object<'a>) -> Option<&'a RawValue> {
    TERRAIN_KEYS.iter().filter_map(|&key| fields.get(key).copied()).find(|value| is_terrain(value))
}

/// Whether `value` is text, or a list of anything but objects.
fn is_terrain(value: &RawValue) -> bool {
    let text = value.get();
    let first = text.trim_start_matches(|letter: char| letter == '[' || letter.is_whitespace());
    text.starts_with(['"', '[']) && !first.starts_with(['{', ']'])
}

fn object(value: &RawValue) -> Option<Object<'_>> {
    let fields: Object = value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok())??;
    Some(fields.into_iter().map(|(key, value)| (key.to_ascii_lowercase().replace('_', ""), value)).collect())
}

fn list(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

fn typed<'a, T: Deserialize<'a>>(fields: &Object<'a>, key: &str) -> Option<T> {
    serde_json::from_str(fields.get(key)?.get()).ok()
}
