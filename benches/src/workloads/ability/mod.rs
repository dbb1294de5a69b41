//! The `ability` workload: the units of a settled arena, each of which decides what to fire.

mod arrays;

use std::path::Path;

use swarmbench_engine::Table;
use swarmbench_kernels::ability::{self, Ability, Columns, Decision, Mask, Row, Thresholds};
use swarmbench_scenarios::arena;

use super::columns;
use crate::{
    Array, Checksum, Cost, Description, Dump, Error, Footprint, Method, Probe, Request, Source, Variant,
    Workload,
};

/// The bytes of a unit in columns.
const INPUT_BYTES: f64 = 19.0;

/// The bytes of a unit as a struct with its list, and two answers.
const WORKING_BYTES: f64 = 100.0;

/// The bytes of a unit of the arena that is generated, held once as a struct and once in blocks.
const ARENA_BYTES: f64 = 330.0;

/// A decision with no row and not −1, so that a unit that is never decided for is seen.
const UNWRITTEN: Decision = Decision::new(-2, Mask::MAX);

/// The input of `ability`. The answer is each unit's [`Decisions`].
pub struct Deciding {
    abilities: Vec<Ability>,
    units: Table<Row, false>,
}

impl Deciding {
    /// The ability table.
    pub fn abilities(&self) -> &[Ability] {
        &self.abilities
    }

    /// The units. `Unit::from` turns a row into a struct with a list.
    pub fn units(&self) -> Columns<'_> {
        self.units.columns()
    }

    fn new(abilities: Vec<Ability>, rows: impl Iterator<Item = Row>) -> Self {
        let mut units = Table::new();
        units.spawn(rows);
        Self { abilities, units }
    }
}

/// The answer of `ability`. It can be collected from the kernel's [`Decision`]s.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decisions {
    /// The row of each unit's main ability, or −1 for none.
    pub main: Vec<i8>,
    /// What else each unit fires.
    pub secondary: Vec<Mask>,
}

impl Decisions {
    /// Takes a main ability and a mask for each unit.
    pub fn new(main: Vec<i8>, secondary: Vec<Mask>) -> Self {
        Self { main, secondary }
    }
}

impl FromIterator<Decision> for Decisions {
    fn from_iter<I: IntoIterator<Item = Decision>>(decisions: I) -> Self {
        let (main, secondary) = decisions.into_iter().map(|one| (one.main, one.secondary())).unzip();
        Self { main, secondary }
    }
}

impl Workload for Deciding {
    type Answer = Decisions;

    fn describe() -> Description {
        Description::kernel("ability", "What does each unit fire?")
            .item("unit")
            .size(1_000_000)
            .cost(Cost::per_item(2.0))
            .input_cost(Cost::per_item(60.0))
            .tour(100_000)
            .reads(Source::Input)
            .answer_arrays(&["main", "secondary"])
            .input_is_snapshot()
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new("reference", Structs(ability::reference))
                .about("A struct for each unit, with a list of abilities: `ability::reference`")
                .cost(Cost::per_item(20.0)),
            Variant::new("typical", Structs(ability::typical))
                .about("A flat struct for each unit, with a bit for each ability: `ability::typical`")
                .cost(Cost::per_item(15.0)),
            Variant::new("tuned", Masks)
                .about("Columns and masks, for a vector of units at once: `ability::tuned`"),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let (count, working_bytes) = match request.file(Source::Input) {
            Some(folder) => (arrays::unit_count(folder)?, WORKING_BYTES),
            None => (request.size(), ARENA_BYTES),
        };
        Ok(Footprint::new(INPUT_BYTES * count as f64, working_bytes * count as f64).of_size(count))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        if let Some(folder) = request.file(Source::Input) {
            return arrays::read(folder);
        }
        let progress = |share| request.show_progress(share, "settling an arena");
        let units = arena::deciding_units(request.size(), request.seed(), &progress).map_err(Error::new)?;
        Ok(Self::new(arena::built_in_abilities(), units.iter().map(Row::from)))
    }

    fn items(&self) -> usize {
        self.units.len()
    }

    fn digest(&self) -> Checksum {
        let units = self.units();
        let floats =
            [units.distance, units.facing].map(|all| columns::digest(all, |one| one.to_bits().into()));
        let words = [units.equipment, units.cooling, units.ammunition, units.mana, units.stamina]
            .map(|all| columns::digest(all, |&one| one.into()));
        let temperaments = columns::digest(units.temperament, |one| one.to_bits().into());
        let table = self.abilities.iter().flat_map(|row| {
            let limits = [row.min_range, row.max_range, row.min_facing].map(f32::to_bits);
            let costs = [arrays::code(row.role).into(), row.cost.ammunition, row.cost.mana, row.cost.stamina];
            limits.map(u64::from).into_iter().chain(costs.map(u64::from))
        });
        let columns = floats.into_iter().chain(words).chain([temperaments]);
        Checksum::of_rows(columns.map(Checksum::to_bits).chain(table))
    }

    fn checksum(Decisions { main, secondary }: &Decisions) -> Checksum {
        let digests =
            [columns::digest(main, |&row| row as u64), columns::digest(secondary, |&mask| mask.into())];
        Checksum::of_rows(digests.map(Checksum::to_bits))
    }

    fn difference(&self, expected: &Decisions, actual: &Decisions) -> String {
        if expected.main == actual.main {
            columns::difference(&expected.secondary, &actual.secondary, |unit| format!("secondary[{unit}]"))
        } else {
            columns::difference(&expected.main, &actual.main, |unit| format!("main[{unit}]"))
        }
    }

    fn metrics(&self, answer: &Decisions) -> Vec<(&'static str, f64)> {
        let share = |count: usize| count as f64 / self.items().max(1) as f64;
        vec![
            ("main_share", share(answer.main.iter().filter(|&&row| row >= 0).count())),
            ("secondary_share", share(answer.secondary.iter().filter(|&&mask| mask != 0).count())),
        ]
    }

    /// Units do not depend on each other, so the first of them are a like input.
    fn smaller(&self, _: &Request, size: usize) -> Option<Self> {
        Some(Self::new(self.abilities.clone(), self.units.iter().take(size)))
    }

    fn dump(&self, answer: &Decisions, out: &mut Dump) -> Result<(), Error> {
        arrays::write(self, answer, out)
    }

    fn read_answer(&self, folder: &Path) -> Result<Decisions, Error> {
        let open = |name| Array::open(folder, name, &[Some(self.items())]);
        Ok(Decisions::new(open("main")?.read()?, open("secondary")?.read()?))
    }
}

/// A kernel over one struct `U` for each unit.
struct Structs<U>(fn(&[Ability], &[U], &mut [Decision]));

impl<U: From<Row> + Send + 'static> Method<Deciding> for Structs<U> {
    type State = (Vec<U>, Vec<Decision>);

    /// One thread makes any lists, so that they lie in memory in the order in which they are read.
    fn start(&self, input: &Deciding) -> Self::State {
        (input.units.iter().map(U::from).collect(), vec![UNWRITTEN; input.items()])
    }

    fn pass(&self, input: &Deciding, (units, decisions): &mut Self::State, _: &Probe) {
        self.0(&input.abilities, units, decisions);
    }

    fn answer(&self, _: &Deciding, (_, decisions): Self::State) -> Decisions {
        decisions.into_iter().collect()
    }
}

struct Masks;

struct MasksState {
    units: Table<Row, false>,
    main: Vec<i8>,
    fire: Vec<Mask>,
}

impl Method<Deciding> for Masks {
    type State = MasksState;

    fn start(&self, input: &Deciding) -> Self::State {
        MasksState {
            units: input.units.clone(),
            main: vec![UNWRITTEN.main; input.items()],
            fire: vec![UNWRITTEN.fire; input.items()],
        }
    }

    fn pass(&self, input: &Deciding, MasksState { units, main, fire }: &mut Self::State, _: &Probe) {
        ability::tuned(&Thresholds::new(&input.abilities), units.columns(), main, fire);
    }

    fn answer(&self, _: &Deciding, MasksState { main, fire, .. }: Self::State) -> Decisions {
        main.into_iter().zip(fire).map(|(main, fire)| Decision::new(main, fire)).collect()
    }
}
