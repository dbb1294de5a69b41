//! Groups, from a leader's accepting a target until enough of them stand at the assembly point.

use super::{board::Target, geometry::Cell, parameters::Parameters};

/// A group that is not complete after five minutes disbands: those that could fill it may be out of
/// range, or hurt with no homebase.
pub(super) const PATIENCE_TICKS: u32 = 18_000;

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
    /// The tick at which the group began, which tells it from the leader's others.
    since: u32,
    pub(super) has_arrived: bool,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Group {
    pub(super) leader: u32,
    pub(super) since: u32,
    pub(super) target: Target,
    /// Where the leader stood, and then the assembly point.
    pub(super) point: Cell,
    /// The leader included.
    pub(super) members: u32,
    pub(super) arrived: u32,
}

/// What has become of the last group that a killer led.
#[derive(Clone, Copy, Debug, Hash)]
struct Record {
    since: u32,
    /// Its place among the forming groups.
    row: u32,
    stage: Stage,
    has_point: bool,
}

#[derive(Clone, Debug, Hash)]
pub(super) struct Groups {
    pub(super) forming: Vec<Group>,
    /// By leader.
    records: Vec<Record>,
    /// The forming groups that attack, and those that explore.
    counts: [u64; 2],
    pub(super) assembled: u64,
}

impl Groups {
    pub(super) fn new(killers: usize) -> Self {
        let none = Record { since: 0, row: 0, stage: Stage::Disbanded, has_point: false };
        Self { forming: Vec::new(), records: vec![none; killers], counts: [0; 2], assembled: 0 }
    }

    #[inline]
    pub(super) fn stage(&self, member: Membership) -> Stage {
        let record = self.records[member.leader as usize];
        if record.since == member.since { record.stage } else { Stage::Disbanded }
    }

    pub(super) fn has_point(&self, member: Membership) -> bool {
        self.stage(member) == Stage::Forming && self.records[member.leader as usize].has_point
    }

    /// The group of `member`, while it is forming.
    pub(super) fn of(&self, member: Membership) -> Option<&Group> {
        self.row(member).map(|row| &self.forming[row])
    }

    /// The killers that it would take to fill every forming group.
    pub(super) fn seats(&self, parameters: &Parameters) -> u64 {
        let seats = |kind| self.counts[kind as usize] * u64::from(parameters.group_size(kind));
        super::board::Kind::ALL.into_iter().map(seats).sum()
    }

    /// Begins a group with no members, and returns its row.
    pub(super) fn found(&mut self, leader: u32, target: Target, point: Cell, now: u32) -> usize {
        let row = self.forming.len();
        self.records[leader as usize] =
            Record { since: now, row: row as u32, stage: Stage::Forming, has_point: false };
        self.forming.push(Group { leader, since: now, target, point, members: 0, arrived: 0 });
        self.counts[target.kind as usize] += 1;
        row
    }

    pub(super) fn join(&mut self, row: usize) -> Membership {
        let group = &mut self.forming[row];
        group.members += 1;
        Membership { leader: group.leader, since: group.since, has_arrived: false }
    }

    pub(super) fn set_point(&mut self, leader: Membership, point: Cell) {
        if let Some(row) = self.row(leader) {
            self.forming[row].point = point;
            self.records[leader.leader as usize].has_point = true;
        }
    }

    pub(super) fn arrive(&mut self, member: Membership, parameters: &Parameters) {
        if let Some(row) = self.row(member) {
            self.forming[row].arrived += 1;
            self.complete_if_all_there(row, parameters);
        }
    }

    /// A group loses a follower, or disbands with its leader.
    pub(super) fn leave(&mut self, killer: u32, member: Membership) {
        match self.row(member) {
            Some(row) if killer == member.leader => self.close(row, Stage::Disbanded),
            Some(row) => {
                self.forming[row].members -= 1;
                self.forming[row].arrived -= u32::from(member.has_arrived);
            }
            None => {}
        }
    }

    pub(super) fn disband(&mut self, member: Membership) {
        self.leave(member.leader, member);
    }

    /// Lets go the groups that a lower size has made complete.
    pub(super) fn resize(&mut self, parameters: &Parameters) {
        (0..self.forming.len()).rev().for_each(|row| self.complete_if_all_there(row, parameters));
    }

    /// Disbands a few groups that have waited too long, and any that `living` killers cannot fill.
    pub(super) fn review(&mut self, living: u64, parameters: &Parameters, now: u32) {
        const REVIEW_TICKS: u32 = 600;
        for row in super::geometry::turn(self.forming.len(), now, REVIEW_TICKS).rev() {
            if now - self.forming[row].since >= PATIENCE_TICKS {
                self.close(row, Stage::Disbanded);
            }
        }
        while self.seats(parameters) > living {
            self.close(self.forming.len() - 1, Stage::Disbanded);
        }
    }

    fn row(&self, member: Membership) -> Option<usize> {
        (self.stage(member) == Stage::Forming).then(|| self.records[member.leader as usize].row as usize)
    }

    fn complete_if_all_there(&mut self, row: usize, parameters: &Parameters) {
        if self.forming[row].arrived >= parameters.group_size(self.forming[row].target.kind) {
            self.assembled += 1;
            self.close(row, Stage::Complete);
        }
    }

    fn close(&mut self, row: usize, stage: Stage) {
        let group = self.forming.swap_remove(row);
        self.records[group.leader as usize].stage = stage;
        self.counts[group.target.kind as usize] -= 1;
        if let Some(moved) = self.forming.get(row) {
            self.records[moved.leader as usize].row = row as u32;
        }
    }
}
