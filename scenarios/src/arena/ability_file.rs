//! The `[[ability]]` rows of a TOML preset.

use std::ops::RangeInclusive;

use serde::Deserialize;
use swarmbench_kernels::ability::{Ability, MOST_ABILITIES, Resources, Role};
use toml::Spanned;

use super::ability_row::{Effect, FULL_RESOURCES, Row, Source};
use crate::{ParseError, parse_error::quoted, scenario::Setup};

/// The longest range, in tiles. A unit sees as far as it can shoot, and the cost of a look grows with
/// the square of that.
const LONGEST_RANGE: f64 = 100.0;

/// The longest time in a row. With the longest reaction delay on top, a cooldown still fits in 16 bits.
const MOST_TICKS: u16 = 60_000;

const LONGEST_NAME: usize = 40;

const ROLES: [(&str, Role); 4] =
    [("melee", Role::Melee), ("ranged", Role::Ranged), ("support", Role::Support), ("charge", Role::Charge)];
const SOURCES: [(&str, Source); 3] =
    [("start", Source::Start), ("pickup", Source::Pickup), ("animal", Source::Animal)];

type Word = Option<Spanned<String>>;
type Number = Option<Spanned<f64>>;

#[derive(Deserialize)]
struct Tables {
    #[serde(default)]
    ability: Vec<RawRow>,
}

/// One `[[ability]]` table, as the preset gives it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "an [[ability]] table")]
struct RawRow {
    name: Spanned<String>,
    role: Word,
    source: Word,
    slot: Word,
    min_range: Number,
    max_range: Number,
    arc: Number,
    ammunition: Number,
    mana: Number,
    stamina: Number,
    damage: Number,
    stun: Number,
    speed: Number,
    duration: Number,
    cooldown: Number,
}

/// `rows`, with the preset's rows laid over them by name or added after them.
pub(super) fn extended(mut rows: Vec<Row>, setup: &Setup) -> Result<Vec<Row>, ParseError> {
    let mut seen = Vec::new();
    for raw in setup.tables::<Tables>()?.ability {
        let name = identifier(setup, "name", &raw.name)?;
        let refuse = |cause: &str| Err(setup.fault(raw.name.span(), format!("{} {cause}", quoted(&name))));
        let known = rows.iter().position(|row| row.name == name);
        if seen.contains(&name) {
            return refuse("is defined twice");
        } else if known.is_none() && rows.len() == MOST_ABILITIES {
            return refuse(&format!("is one too many: the table holds {MOST_ABILITIES} abilities in all"));
        } else if known.is_none() && raw.max_range.is_none() {
            let names: Vec<_> = rows.iter().map(|row| row.name.as_str()).collect();
            return refuse(&format!("needs a max-range, since it is not one of {}", names.join(", ")));
        }
        let index = known.unwrap_or_else(|| {
            rows.push(Row::named(&name));
            rows.len() - 1
        });
        let row = &mut rows[index];
        raw.lay_over(row, setup)?;
        let Ability { role, min_range, max_range, .. } = row.ability;
        if min_range >= max_range {
            return refuse(&format!(
                "has a min-range of {min_range}, which is not below its max-range of {max_range}"
            ));
        } else if row.effect.boost > 0 && role != Role::Charge {
            return refuse("has a speed, which only the role \"charge\" may have");
        } else if raw.slot.is_some() && row.source != Source::Pickup {
            return refuse("has a slot, so its source must be \"pickup\"");
        }
        seen.push(name);
    }
    Ok(rows)
}

impl Row {
    /// A new ability, with the default of each key.
    fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ability: Ability::new(Role::Support, 0.0..=0.0, min_facing(90.0), Resources::default()),
            effect: Effect { damage: 0, stun: 0, boost: 0, duration: 10, cooldown: 60 },
            source: Source::Start,
            slot: None,
        }
    }
}

impl RawRow {
    fn lay_over(&self, row: &mut Row, setup: &Setup) -> Result<(), ParseError> {
        let number = |key: &str, value: &Number, range: RangeInclusive<f64>, is_whole: bool| {
            let Some(value) = value else { return Ok(None) };
            let number = *value.get_ref();
            let kind = if is_whole { "whole number" } else { "number" };
            if range.contains(&number) && !(is_whole && number.fract() != 0.0) {
                return Ok(Some(number));
            }
            let (least, most) = range.into_inner();
            Err(setup
                .fault(value.span(), format!("{key} must be a {kind} from {least} to {most}, not {number}")))
        };
        let Row { ability, effect, .. } = row;
        for (key, value, field, range) in [
            ("ammunition", &self.ammunition, &mut ability.cost.ammunition, 0..=FULL_RESOURCES.ammunition),
            ("mana", &self.mana, &mut ability.cost.mana, 0..=FULL_RESOURCES.mana),
            ("stamina", &self.stamina, &mut ability.cost.stamina, 0..=FULL_RESOURCES.stamina),
            ("damage", &self.damage, &mut effect.damage, 0..=u16::MAX),
            ("stun", &self.stun, &mut effect.stun, 0..=MOST_TICKS),
            ("duration", &self.duration, &mut effect.duration, 1..=MOST_TICKS),
            ("cooldown", &self.cooldown, &mut effect.cooldown, 0..=MOST_TICKS),
        ] {
            let range = f64::from(*range.start())..=f64::from(*range.end());
            *field = number(key, value, range, true)?.map_or(*field, |whole| whole as u16);
        }
        for (key, value, field) in [
            ("min-range", &self.min_range, &mut ability.min_range),
            ("max-range", &self.max_range, &mut ability.max_range),
        ] {
            *field = number(key, value, 0.0..=LONGEST_RANGE, false)?.map_or(*field, |tiles| tiles as f32);
        }
        ability.min_facing =
            number("arc", &self.arc, 1.0..=360.0, false)?.map_or(ability.min_facing, min_facing);
        effect.boost =
            number("speed", &self.speed, 0.0..=10.0, false)?.map_or(effect.boost, Effect::boost_of);
        ability.role = choice(setup, "role", &self.role, &ROLES)?.unwrap_or(ability.role);
        row.source = choice(setup, "source", &self.source, &SOURCES)?.unwrap_or(row.source);
        if let Some(slot) = &self.slot {
            row.slot = Some(identifier(setup, "slot", slot)?);
        }
        Ok(())
    }
}

/// The cosine of half an arc. Rounding it to `f32` hides the last bits, in which maths libraries differ.
fn min_facing(arc_degrees: f64) -> f32 {
    (arc_degrees / 2.0).to_radians().cos() as f32
}

fn choice<T: Copy>(
    setup: &Setup,
    key: &str,
    word: &Word,
    known: &[(&str, T)],
) -> Result<Option<T>, ParseError> {
    let Some(word) = word else { return Ok(None) };
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.get_ref().trim()));
    found.map(|&(_, value)| Some(value)).ok_or_else(|| {
        let words = known.iter().map(|&(name, _)| name).collect::<Vec<_>>().join("\", \"");
        setup.fault(word.span(), format!("{key} must be one of \"{words}\", not {}", quoted(word.get_ref())))
    })
}

/// `word` as it stands in a metric's name: `Shard Rifle` is `shard_rifle`.
fn identifier(setup: &Setup, key: &str, word: &Spanned<String>) -> Result<String, ParseError> {
    let name = word.get_ref().trim().to_lowercase().replace([' ', '-'], "_");
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_plain && (1..=LONGEST_NAME).contains(&name.chars().count()) {
        return Ok(name);
    }
    let allowed = format!("1 to {LONGEST_NAME} letters, digits, spaces, hyphens or underscores");
    Err(setup.fault(word.span(), format!("{key} must be {allowed}, not {}", quoted(word.get_ref()))))
}
