//! Groups, from a leader's accepting a target until enough of them stand at the assembly point.

use swarmbench_engine::prefetch;

use super::{
    geometry::Cell,
    round_robin::round_robin,
    target::{Kind, ListChange, Target},
};

/// A group that is unfilled after a minute and a half disbands: the killers that could fill it may be out of
/// range, or hurt with no homebase.
const TIMEOUT_TICKS: u32 = 5400;
const REVIEW_TICKS: u32 = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Forming,
    Complete,
    Disbanded,
}

/// What a killer knows of its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Membership {
    pub(super) leader: u32,
    /// Tells this group from the leader's earlier groups.
    pub(super) serial: u32,
    pub(super) has_arrived: bool,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Group {
    pub(super) leader: u32,
    pub(super) since: u32,
    pub(super) target: Target,
    /// The number of members, the leader included.
    pub(super) members: u32,
    pub(super) arrived: u32,
}

/// What has become of the last group that a killer led.
#[derive(Clone, Copy, Debug, Hash)]
struct Record {
    serial: u32,
    /// The group's place among the forming groups.
    row: u32,
    stage: Stage,
    /// Where the group assembles, once the leader has a path.
    point: Cell,
}

#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Groups {
    pub(super) forming: Vec<Group>,
    /// A record for each killer, by id.
    records: Vec<Record>,
    /// By kind of target: the size of a group, and how many are forming.
    sizes: [u32; 2],
    counts: [u64; 2],
    pub(super) assembled: u64,
    /// The groups that have filled or opened since the index last looked, by their targets.
    pub(super) list_changes: Vec<ListChange>,
}

impl Groups {
    pub(super) fn new(killers: usize, sizes: [u32; 2]) -> Self {
        let records =
            vec![Record { serial: 0, row: 0, stage: Stage::Disbanded, point: Cell::NOWHERE }; killers];
        Self { forming: Vec::new(), records, sizes, counts: [0; 2], assembled: 0, list_changes: Vec::new() }
    }

    #[inline]
    pub(super) fn stage(&self, member: Membership) -> Stage {
        let record = self.records[member.leader as usize];
        if record.serial == member.serial { record.stage } else { Stage::Disbanded }
    }

    /// The assembly point of a forming group.
    pub(super) fn point(&self, member: Membership) -> Option<Cell> {
        self.row(member).map(|_| self.records[member.leader as usize].point).filter(|&at| at != Cell::NOWHERE)
    }

    /// The group of `member`, while it is forming.
    pub(super) fn of(&self, member: Membership) -> Option<&Group> {
        self.row(member).map(|row| &self.forming[row])
    }

    /// The group that `leader` is forming.
    pub(super) fn led_by(&self, leader: u32) -> &Group {
        &self.forming[self.records[leader as usize].row as usize]
    }

    /// Starts loading what has become of the last group that `leader` led.
    #[inline]
    pub(super) fn prefetch(&self, leader: u32) {
        prefetch(&self.records, leader as usize);
    }

    /// Starts loading the group of `member`, which reads what [`Self::prefetch`] loads.
    #[inline]
    pub(super) fn prefetch_group(&self, member: Membership) {
        prefetch(&self.forming, self.records[member.leader as usize].row as usize);
    }

    pub(super) fn is_unfilled(&self, group: &Group) -> bool {
        group.members < self.sizes[group.target.kind as usize]
    }

    /// The killers that it would take to fill every forming group.
    pub(super) fn places_to_fill(&self) -> u64 {
        self.counts.into_iter().zip(self.sizes).map(|(count, size)| count * u64::from(size)).sum()
    }

    /// Whether `living` killers could fill one more group, or need none for a target of this kind.
    pub(super) fn has_room_for(&self, kind: Kind, living: u64) -> bool {
        let size = u64::from(self.sizes[kind as usize]);
        size == 1 || self.places_to_fill() + size <= living
    }

    /// Begins a group, and makes `leader` its first member.
    pub(super) fn found(&mut self, leader: u32, target: Target, now: u32) -> Membership {
        let record = &mut self.records[leader as usize];
        let row = self.forming.len() as u32;
        *record = Record {
            serial: record.serial.wrapping_add(1),
            row,
            stage: Stage::Forming,
            point: Cell::NOWHERE,
        };
        self.forming.push(Group { leader, since: now, target, members: 0, arrived: 0 });
        self.counts[target.kind as usize] += 1;
        self.join(leader)
    }

    /// Adds a member to the group that `leader` is forming.
    pub(super) fn join(&mut self, leader: u32) -> Membership {
        let Record { serial, row, .. } = self.records[leader as usize];
        self.forming[row as usize].members += 1;
        self.update_listing(row as usize);
        Membership { leader, serial, has_arrived: false }
    }

    pub(super) fn set_point(&mut self, leader: Membership, point: Cell) {
        self.records[leader.leader as usize].point = point;
    }

    pub(super) fn arrive(&mut self, member: Membership) {
        if let Some(row) = self.row(member) {
            self.forming[row].arrived += 1;
            self.complete_if_all_there(row);
        }
    }

    /// A group loses a follower, or disbands with its leader.
    pub(super) fn leave(&mut self, killer: u32, member: Membership) {
        match self.row(member) {
            Some(row) if killer == member.leader => self.close(row, Stage::Disbanded),
            Some(row) => {
                self.forming[row].members -= 1;
                self.forming[row].arrived -= u32::from(member.has_arrived);
                self.update_listing(row);
            }
            None => {}
        }
    }

    pub(super) fn disband(&mut self, member: Membership) {
        self.leave(member.leader, member);
    }

    /// Completes the groups that a lower size has filled, and reopens those that a higher size leaves
    /// unfilled.
    pub(super) fn resize(&mut self, sizes: [u32; 2]) {
        self.sizes = sizes;
        for row in (0..self.forming.len()).rev() {
            self.update_listing(row);
            self.complete_if_all_there(row);
        }
    }

    /// Disbands a few groups that have waited too long, and any that `living` killers cannot fill.
    pub(super) fn review(&mut self, living: u64, now: u32) {
        for row in round_robin(self.forming.len(), now, REVIEW_TICKS).rev() {
            if now - self.forming[row].since >= TIMEOUT_TICKS && self.is_unfilled(&self.forming[row]) {
                self.close(row, Stage::Disbanded);
            }
        }
        while self.places_to_fill() > living {
            self.close(self.forming.len() - 1, Stage::Disbanded);
        }
    }

    fn row(&self, member: Membership) -> Option<usize> {
        (self.stage(member) == Stage::Forming).then(|| self.records[member.leader as usize].row as usize)
    }

    fn update_listing(&mut self, row: usize) {
        let group = self.forming[row];
        self.notify(group.target, self.is_unfilled(&group));
    }

    fn notify(&mut self, target: Target, is_listed: bool) {
        self.list_changes.push(ListChange { target, is_listed });
    }

    fn complete_if_all_there(&mut self, row: usize) {
        if self.forming[row].arrived >= self.sizes[self.forming[row].target.kind as usize] {
            self.assembled += 1;
            self.close(row, Stage::Complete);
        }
    }

    fn close(&mut self, row: usize, stage: Stage) {
        let group = self.forming.swap_remove(row);
        self.notify(group.target, false);
        self.records[group.leader as usize].stage = stage;
        self.counts[group.target.kind as usize] -= 1;
        if let Some(moved) = self.forming.get(row) {
            self.records[moved.leader as usize].row = row as u32;
        }
    }
}
