//! The arrays of `ability`: one for each column of the units, and four for the table.

use std::path::Path;

use swarmbench_kernels::ability::{Ability, MOST_ABILITIES, Mask, Resources, Role, Row, Temperament};
use swarmbench_scenarios::arena;

use super::{Deciding, Decisions};
use crate::{
    Array, Dump, Error,
    contract::arrays::{file_of, has_array},
    workloads::columns,
};

const UNITS: [&str; 9] =
    ["distance", "facing", "prefers_range", "elite", "equipment", "cooling", "ammunition", "mana", "stamina"];
const TABLE: [&str; 4] = ["ability_role", "ability_range", "ability_facing", "ability_cost"];

/// The roles, by their codes.
const ROLES: [Role; 4] = [Role::Melee, Role::Ranged, Role::Support, Role::Charge];

pub(super) fn code(role: Role) -> u8 {
    ROLES.iter().position(|&known| known == role).expect("each role has a code") as u8
}

pub(super) fn unit_count(folder: &Path) -> Result<usize, Error> {
    let array = Array::open(folder, UNITS[0], &[None])?;
    columns::check_point_count(array.shape()[0]).map_err(|error| Error::in_file(array.path(), error))?;
    Ok(array.shape()[0])
}

pub(super) fn read(folder: &Path) -> Result<Deciding, Error> {
    let has_table = TABLE.iter().any(|name| has_array(folder, name));
    let abilities = if has_table { read_table(folder)? } else { arena::built_in_abilities() };
    let [distance, facing, prefers_range, elite, equipment, cooling, ammunition, mana, stamina] =
        columns::open_alike(folder, UNITS, &[None])?;
    let distance = distance.read()?;
    let facing = facing.read()?;
    let prefers_range = prefers_range.read()?;
    let elite = elite.read()?;
    let equipment = read_masks(equipment, abilities.len())?;
    let cooling = read_masks(cooling, abilities.len())?;
    let ammunition = ammunition.read()?;
    let mana = mana.read()?;
    let stamina = stamina.read()?;
    let rows = (0..distance.len()).map(|unit| Row {
        distance: distance[unit],
        facing: facing[unit],
        temperament: Temperament::new(prefers_range[unit], elite[unit]),
        equipment: equipment[unit],
        cooling: cooling[unit],
        ammunition: ammunition[unit],
        mana: mana[unit],
        stamina: stamina[unit],
    });
    Ok(Deciding::new(abilities, rows))
}

fn read_masks(array: Array, abilities: usize) -> Result<Vec<Mask>, Error> {
    let path = array.path().to_owned();
    let masks = array.read::<Mask>()?;
    let Some(row) = masks.iter().position(|&mask| u32::from(mask) >> abilities != 0) else {
        return Ok(masks);
    };
    let mask = masks[row];
    let bit = masks[row].ilog2();
    Err(Error::in_file(
        &path,
        format!("row {row} holds {mask}, which has bit {bit} set, but the table has {abilities} abilities"),
    ))
}

fn read_table(folder: &Path) -> Result<Vec<Ability>, Error> {
    let roles = Array::open(folder, TABLE[0], &[None])?;
    let path = roles.path().to_owned();
    let count = roles.shape()[0];
    if count > MOST_ABILITIES {
        return Err(Error::in_file(
            &path,
            format!("it has {count} rows, but a table holds {MOST_ABILITIES}"),
        ));
    }
    let ranges: Vec<f32> = Array::open(folder, TABLE[1], &[Some(count), Some(2)])?.read()?;
    let facings: Vec<f32> = Array::open(folder, TABLE[2], &[Some(count)])?.read()?;
    let costs: Vec<u16> = Array::open(folder, TABLE[3], &[Some(count), Some(3)])?.read()?;
    let ability = |(row, code): (usize, u8)| {
        let Some(&role) = ROLES.get(usize::from(code)) else {
            let known = "0 (melee), 1 (ranged), 2 (support) or 3 (charge)";
            return Err(Error::in_file(&path, format!("row {row} holds {code}, but {known} is expected")));
        };
        let [min, max] = ranges.as_chunks().0[row];
        let [ammunition, mana, stamina] = costs.as_chunks().0[row];
        if min > max {
            let cause = format!("row {row} holds a least range of {min}, which is above its greatest, {max}");
            return Err(Error::in_file(&file_of(folder, TABLE[1]), cause));
        }
        Ok(Ability::new(role, min..=max, facings[row], Resources::new(ammunition, mana, stamina)))
    };
    roles.read()?.into_iter().enumerate().map(ability).collect()
}

pub(super) fn write(input: &Deciding, answer: &Decisions, out: &mut Dump) -> Result<(), Error> {
    let table = input.abilities();
    let units = input.units();
    let shape = [input.units.len()];
    out.write(TABLE[0], &[table.len()], table.iter().map(|row| code(row.role)))?;
    out.write(TABLE[1], &[table.len(), 2], table.iter().flat_map(|row| [row.min_range, row.max_range]))?;
    out.write(TABLE[2], &[table.len()], table.iter().map(|row| row.min_facing))?;
    let costs = table.iter().flat_map(|row| [row.cost.ammunition, row.cost.mana, row.cost.stamina]);
    out.write(TABLE[3], &[table.len(), 3], costs)?;

    let [distance, facing, prefers_range, elite, equipment, cooling, ammunition, mana, stamina] = UNITS;
    for (name, column) in [(distance, units.distance), (facing, units.facing)] {
        out.write(name, &shape, column.iter().copied())?;
    }
    out.write(prefers_range, &shape, units.temperament.iter().map(|one| one.prefers_range()))?;
    out.write(elite, &shape, units.temperament.iter().map(|one| one.is_elite()))?;
    for (name, column) in [(ammunition, units.ammunition), (mana, units.mana), (stamina, units.stamina)] {
        out.write(name, &shape, column.iter().copied())?;
    }
    for (name, masks) in
        [(equipment, units.equipment), (cooling, units.cooling), ("secondary", &answer.secondary)]
    {
        if table.len() <= u8::BITS as usize {
            out.write(name, &shape, masks.iter().map(|&mask| mask as u8))?;
        } else {
            out.write(name, &shape, masks.iter().copied())?;
        }
    }
    out.write("main", &shape, answer.main.iter().copied())
}
