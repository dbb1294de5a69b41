//! The `schedule` workload: the order in which a table of processes runs.

use std::{cmp::Reverse, collections::BinaryHeap, path::Path};

use swarmbench_kernels::schedule::{self, NO_LIMIT, NONE, Table};
use swarmbench_scenarios::processes::Processes;

use super::{
    columns,
    indices::{Indexed, Reusing},
};
use crate::{
    Array, Checksum, Cost, Description, Dump, Error, Footprint, Param, Request, Source, SpotCheck, Variant,
    Workload,
};

/// The bytes for each process: the three columns, and the most that a variant or the check needs with two answers.
const INPUT_BYTES: f64 = 10.0;
const WORKING_BYTES: f64 = 48.0;

/// The input of `schedule`. The answer is the processes in the order that they ran, padded with −1.
pub struct Schedule {
    processes: Processes,
    allowance: u64,
}

impl Schedule {
    /// The processes.
    pub fn table(&self) -> Table<'_> {
        self.processes.table()
    }

    /// The cost from which no more processes start.
    pub fn allowance(&self) -> u64 {
        self.allowance
    }

    /// The order by a binary heap of the waiting processes, which shares no code with a variant.
    fn by_heap(&self) -> Vec<i32> {
        let Processes { priority, cost, parent, .. } = &self.processes;
        let mut by_parent: Vec<i32> = (0..parent.len() as i32).collect();
        by_parent.sort_by_key(|&row| parent[row as usize]);
        let children = |of: i32| {
            let rest = &by_parent[by_parent.partition_point(|&row| parent[row as usize] < of)..];
            let own = rest.iter().take_while(move |&&row| parent[row as usize] == of);
            own.map(|&row| (priority[row as usize], Reverse(row)))
        };
        let mut waiting: BinaryHeap<_> = children(NONE).collect();
        let mut order = Vec::with_capacity(parent.len());
        let mut spent = 0;
        while let Some((_, Reverse(row))) = waiting.pop().filter(|_| spent < self.allowance) {
            order.push(row);
            spent += u64::from(cost[row as usize]);
            waiting.extend(children(row));
        }
        order.resize(parent.len(), NONE);
        order
    }
}

impl Indexed for Schedule {
    fn rows(&self) -> usize {
        self.processes.parent.len()
    }
}

fn open(folder: &Path) -> Result<[Array; 3], Error> {
    columns::open_alike(folder, ["priority", "cost", "parent"], &[None])
}

fn row_count(request: &Request) -> Result<usize, Error> {
    let rows = match request.file(Source::Input) {
        Some(folder) => open(folder)?[0].shape()[0],
        None => request.size(),
    };
    let too_many = |_| Error::new(format!("{rows} processes are more than int32 can index"));
    i32::try_from(rows).map(|_| rows).map_err(too_many)
}

fn read(folder: &Path) -> Result<Processes, Error> {
    let [priority, cost, parent] = open(folder)?;
    let file = parent.path().to_owned();
    let parent: Vec<i32> = parent.read()?;
    if let Some(row) = schedule::first_invalid_parent(&parent) {
        let found = parent[row];
        let last = parent.len() - 1;
        let cause = format!("row {row} holds {found}, but a parent is -1 or a row from 0 to {last}");
        return Err(Error::in_file(&file, cause));
    }
    Ok(Processes::new(priority.read()?, cost.read()?, parent))
}

impl Workload for Schedule {
    type Answer = Vec<i32>;

    fn describe() -> Description {
        let about = "the cost from which no more processes start; the default is no limit";
        Description::kernel("schedule", "The waiting process of highest priority runs, and may add others")
            .item("process")
            .size(1000)
            .cost(Cost::per_item(6.0).serial())
            .input_cost(Cost::per_item(30.0))
            .tour(1000)
            .param(Param::integer("allowance", NO_LIMIT, 0..=NO_LIMIT, about))
            .reads(Source::Input)
            .answer_arrays(&["order"])
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new(
                "reference",
                Reusing(|input: &Self, order, ()| schedule::reference(input.table(), input.allowance, order)),
            )
            .about("Filters and sorts the table at every pick: `schedule::reference`")
            .cost(Cost::per_pair(5.0).serial()),
            Variant::new(
                "cached-sort",
                Reusing(|input: &Self, order, ()| {
                    schedule::cached_sort(input.table(), input.allowance, order)
                }),
            )
            .about("Keeps the sorted list until a process is added: `schedule::cached_sort`")
            .cost(Cost::per_pair(0.06).serial()),
            Variant::new(
                "typical",
                Reusing(|input: &Self, order, scratch| {
                    schedule::typical(input.table(), input.allowance, order, scratch)
                }),
            )
            .about("One sort, merged with a heap of added processes: `schedule::typical`"),
            Variant::new(
                "tuned",
                Reusing(|input: &Self, order, scratch| {
                    schedule::tuned(input.table(), input.allowance, order, scratch)
                }),
            )
            .about("One counting sort, mended where a child must wait: `schedule::tuned`"),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let rows = row_count(request)? as f64;
        Ok(Footprint::new(INPUT_BYTES * rows, WORKING_BYTES * rows).of_size(rows as usize))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let rows = row_count(request)?;
        let generate = || Ok(Processes::generate(rows, request.seed()));
        let processes = request.file(Source::Input).map_or_else(generate, read)?;
        Ok(Self { processes, allowance: request.integer("allowance") })
    }

    fn items(&self) -> usize {
        self.rows()
    }

    fn digest(&self) -> Checksum {
        let Processes { priority, cost, parent, .. } = &self.processes;
        let digests = [
            columns::digest(priority, |&priority| priority.into()),
            columns::digest(cost, |&cost| cost.into()),
            Self::checksum(parent),
        ];
        Checksum::of_rows(digests.map(Checksum::to_bits))
    }

    fn checksum(order: &Vec<i32>) -> Checksum {
        columns::digest(order, |&process| process as u64)
    }

    fn difference(&self, expected: &Vec<i32>, actual: &Vec<i32>) -> String {
        columns::difference(expected, actual, |place| format!("order[{place}]"))
    }

    fn spot_check(&self, order: &Vec<i32>) -> SpotCheck {
        let expected = self.by_heap();
        if *order == expected {
            SpotCheck::Independent
        } else {
            SpotCheck::Wrong(self.difference(&expected, order))
        }
    }

    /// Of a user's table the first rows are kept, and a parent beyond them becomes one of them.
    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        if request.file(Source::Input).is_none() {
            return Self::make(&request.with_size(size)).ok();
        }
        let Processes { priority, cost, parent, .. } = &self.processes;
        let parent = parent.get(..size)?.iter().map(|&of| if of == NONE { NONE } else { of % size as i32 });
        let processes = Processes::new(priority[..size].to_vec(), cost[..size].to_vec(), parent.collect());
        Some(Self { processes, allowance: self.allowance })
    }

    fn dump(&self, order: &Vec<i32>, out: &mut Dump) -> Result<(), Error> {
        let Processes { priority, cost, parent, .. } = &self.processes;
        let shape = [self.rows()];
        out.write("priority", &shape, priority.iter().copied())?;
        out.write("cost", &shape, cost.iter().copied())?;
        out.write("parent", &shape, parent.iter().copied())?;
        out.write("order", &shape, order.iter().copied())
    }

    fn read_answer(&self, folder: &Path) -> Result<Vec<i32>, Error> {
        Array::open(folder, "order", &[Some(self.rows())])?.read()
    }
}
