//! Names as people type them: presets take any letter case, and a slip is answered with the name that was meant.

use std::borrow::Cow;

use toml::{Spanned, de::DeValue};

/// Only so many characters of a name are compared, since that takes quadratic time.
const COMPARED: usize = 40;

/// A shorter name is part of too many others to count as near them.
const SHORTEST_PART: usize = 3;

/// The name among `known` that `typed` is most likely a slip for, if any is near. A name is near if a third
/// of its letters at most are wrong, missing or swapped, or if one of the two holds the other.
pub fn near_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let start = |name: &str| spelled(&String::from_iter(name.chars().take(COMPARED)));
    let typed = start(typed);
    let slips = |name: &str| {
        let name = start(name);
        let slips = strsim::osa_distance(&typed, &name);
        let lengths = [&typed, &name].map(|text| text.chars().count());
        let longer = lengths[0].max(lengths[1]);
        let is_part =
            lengths[0].min(lengths[1]) >= SHORTEST_PART && (name.contains(&typed) || typed.contains(&name));
        (slips <= longer / 3 || (slips, longer) == (1, 2) || is_part).then_some(slips)
    };
    known.into_iter().filter_map(|name| Some((slips(name)?, name))).min().map(|(_, name)| name)
}

/// Whether `typed` is the key `known`, in any letter case and with `_` for `-`.
pub(super) fn is_key(known: &str, typed: &str) -> bool {
    spelled(known) == spelled(typed)
}

fn spelled(key: &str) -> String {
    key.trim().to_lowercase().replace('_', "-")
}

/// Respells the keys in each `[[row]]` of `value`. Those of a plain table are the user's own names. A key
/// that is there in both spellings keeps the other one, and is then refused as unknown.
pub(super) fn respell_rows(value: &mut DeValue, is_in_row: bool) {
    match value {
        DeValue::Array(rows) => rows.iter_mut().for_each(|row| respell_rows(row.get_mut(), true)),
        DeValue::Table(table) if is_in_row => {
            let mut entries = Vec::from_iter(std::mem::take(table));
            entries.sort_by_key(|(key, _)| *key.get_ref() != spelled(key.get_ref()));
            for (key, mut value) in entries {
                respell_rows(value.get_mut(), true);
                let name = spelled(key.get_ref());
                let is_taken = table.contains_key(name.as_str());
                table.insert(if is_taken { key } else { Spanned::new(key.span(), Cow::Owned(name)) }, value);
            }
        }
        _ => {}
    }
}

/// Has an enum of lower-case words be read in any letter case. It derives `Deserialize` with
/// `#[serde(remote = "Self")]`.
macro_rules! in_any_case {
    ($words:ty) => {
        impl<'de> serde::Deserialize<'de> for $words {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let word = <String as serde::Deserialize>::deserialize(deserializer)?.trim().to_lowercase();
                Self::deserialize(serde::de::value::StringDeserializer::new(word))
            }
        }
    };
}

pub(crate) use in_any_case;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_name_is_offered() {
        let known = ["ants", "arena", "carts", "hunters", "lookahead", "path", "peer-rstar", "a"];
        let slips = ["Huntres", "pth", "cart", "look", "pathfinding", "rstar", "peer_rstar", "aa"];
        let meant = ["hunters", "path", "carts", "lookahead", "path", "peer-rstar", "peer-rstar", "a"];
        assert_eq!(slips.map(|typed| near_name(typed, known)), meant.map(Some));
        for typed in ["neighbours", "boids", "astar2000", "x", "", "math-kernels"] {
            assert_eq!(near_name(typed, known), None, "{typed}");
        }
    }
}
