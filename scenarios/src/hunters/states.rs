//! The state machine: [`Turn::decide`] is its table, and [`Turn::make`] starts what each move leads to.

use super::{
    effect::Effect,
    geometry::is_within,
    groups::Stage,
    killer::{FULL_HEALTH, Killer, Plan, State, Task},
    motion::Motion,
    target::{Kind, Target},
    turn::Turn,
};

/// An approach becomes an attack a cell outside the range of the largest worm.
pub(super) const NEAR_TILES: u32 = 64;

/// A killer that found no way home waits a minute for what bars it to fall.
const CUT_OFF_TICKS: u32 = 3600;

/// A way out of a state.
#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    To(State),
    /// To planning, for a way to the closest homebase.
    PlanWayHome,
    /// To a state, setting its target aside as one that cannot be reached.
    GiveUp(State),
    /// To idle, repaired and supplied.
    Rearmed,
}

impl Turn<'_> {
    /// One state update.
    #[inline]
    pub(super) fn update(&mut self) {
        match self.decide() {
            Some(next) => self.make(next),
            None => self.carry_on(),
        }
    }

    /// Every transition that a killer makes by itself. The first that applies wins.
    #[inline]
    fn decide(&self) -> Option<Move> {
        use Move::{GiveUp, PlanWayHome, Rearmed, To};
        use State::*;
        let killer = &*self.killer;
        let has_stopped = killer.motion.is_standing();
        Some(match killer.state {
            Idle if killer.task != Task::None => To(Planning),
            Idle if self.needs_home() && self.may_try_for_home() => PlanWayHome,

            Planning if self.is_check_due() && self.has_lost_target() => To(Idle),
            Planning if self.stage().is_some_and(|stage| stage != Stage::Forming) => To(Idle),
            Planning if killer.plan == Plan::Failed && self.is_follower() => To(Idle),
            Planning if killer.plan == Plan::Failed => GiveUp(Idle),
            Planning if matches!(killer.plan, Plan::Found(_)) => To(match killer.task {
                _ if self.is_follower() => Follower,
                _ if killer.group.is_some() => Leader,
                Task::Target(Target { kind: Kind::Enemy, .. }) => Approach,
                Task::Home(_) => GoHome,
                _ => Walking,
            }),

            Walking if has_stopped => To(Idle),

            Leader | Follower if self.stage() == Some(Stage::Disbanded) => To(Idle),
            Leader | Follower if self.stage() == Some(Stage::Complete) => {
                To(if self.enemy().is_some() { Approach } else { Walking })
            }

            Approach if killer.is_hurt(&self.ground.parameters) => PlanWayHome,
            Approach if has_stopped || self.is_near_enemy() => To(Attack),

            Attack if has_stopped && self.is_out_of_reach() => GiveUp(Retreat),
            Attack if has_stopped && self.cell_to_shoot().is_none() => To(Retreat),
            Attack if self.has_lost_target() && self.cell_to_shoot().is_none() => To(Retreat),

            Retreat if has_stopped && self.needs_home() => PlanWayHome,
            Retreat if has_stopped => To(Idle),

            GoHome if killer.health == FULL_HEALTH && !self.needs_home() => To(Idle),
            GoHome if has_stopped => To(ReArm),

            ReArm if self.is_restored() => Rearmed,
            ReArm if !self.has_home() => To(Idle),

            Lost if self.is_replacement_due() => To(Idle),
            _ => return None,
        })
    }

    /// Leaves the present state, and begins what the next one does.
    pub(super) fn make(&mut self, next: Move) {
        let from = self.killer.state;
        let to = self.leave(next);
        self.effects.push(Effect::Moved { from, to });
        self.killer.state = to;
        self.killer.since = self.ground.now;
        match (to, self.killer.plan) {
            (State::Idle | State::Lost, _) => {
                self.change_task(Task::None);
                self.killer.motion.halt();
            }
            (State::Planning, _) => {
                self.killer.plan = Plan::Unasked;
                self.killer.unchecked = 0;
                if self.is_follower() {
                    self.killer.motion.halt()
                } else {
                    self.killer.motion.circle()
                }
                self.ask_for_path();
            }
            (_, Plan::Found(stop)) if from == State::Planning => self.killer.motion.set_out(stop as usize),
            (State::Approach | State::Walking, _) => {
                self.leave_group();
                self.killer.motion.go_on(self.killer.motion.route.len() - 1);
            }
            (State::Attack, _) => self.close_in(),
            (State::Retreat, _) => {
                self.change_task(Task::None);
                self.killer.motion.turn_back(self.ground.parameters.retreat_distance);
            }
            _ => {}
        }
    }

    /// Does what belongs to the move itself, and says where it leads.
    fn leave(&mut self, next: Move) -> State {
        match next {
            Move::To(state) if self.killer.state == State::Lost => {
                self.replace();
                state
            }
            Move::To(state) => state,
            Move::PlanWayHome => {
                self.change_task(self.way_home());
                State::Planning
            }
            Move::GiveUp(state) => {
                if matches!(self.killer.task, Task::Home(_)) {
                    self.killer.tries_home_at = self.ground.now + CUT_OFF_TICKS;
                }
                self.effects.extend(self.killer.target().map(Effect::GaveUp));
                state
            }
            Move::Rearmed => {
                self.effects.push(Effect::Rearmed);
                State::Idle
            }
        }
    }

    /// What a state does at an update that does not leave it.
    #[inline]
    fn carry_on(&mut self) {
        if self.killer.state == State::Planning {
            self.killer.unchecked = if self.is_check_due() { 0 } else { self.killer.unchecked + 1 };
            self.ask_for_path();
        } else if let Some(group) = &mut self.killer.group
            && self.killer.motion.is_standing()
            && !std::mem::replace(&mut group.has_arrived, true)
        {
            self.effects.push(Effect::Arrived(*group));
        }
    }

    /// A follower cannot ask until its leader's path has fixed the assembly point.
    fn ask_for_path(&mut self) {
        let group = self.killer.group.filter(|_| self.is_follower());
        if self.killer.plan == Plan::Unasked
            && group.is_none_or(|group| self.ground.groups.point(group).is_some())
        {
            self.killer.plan = Plan::Pending;
            self.killer.request_number = self.killer.request_number.wrapping_add(1);
            self.effects.push(Effect::AskedForPath { killer: self.id });
        }
    }

    /// A path may end out of range. The rest of the way is straight, unless water lies between.
    fn close_in(&mut self) {
        let enemy = self.enemy();
        let motion = &mut self.killer.motion;
        let end = motion.route[motion.route.len() - 1];
        motion
            .route
            .extend(enemy.map(|enemy| enemy.cell).filter(|&to| self.ground.land.is_dry_between(end, to)));
        motion.go_on(motion.route.len() - 1);
    }

    fn replace(&mut self) {
        let Some(home) = self.ground.homes.closest(self.killer.motion.cell()) else { return };
        let motion =
            Motion::standing(home.centre(), self.ground.now, std::mem::take(&mut self.killer.motion.route));
        *self.killer =
            Killer { request_number: self.killer.request_number, ..Killer::new(motion, self.loadout()) };
    }

    fn may_try_for_home(&self) -> bool {
        self.ground.now >= self.killer.tries_home_at && self.way_home() != Task::Home(None)
    }

    fn way_home(&self) -> Task {
        Task::Home(self.ground.homes.closest_on_foot(self.killer.motion.cell(), &self.ground.land))
    }

    fn stage(&self) -> Option<Stage> {
        self.killer.group.map(|group| self.ground.groups.stage(group))
    }

    fn is_follower(&self) -> bool {
        self.killer.group.is_some_and(|group| group.leader != self.id)
    }

    fn enemy(&self) -> Option<Target> {
        self.killer.target().filter(|target| target.kind == Kind::Enemy)
    }

    fn is_check_due(&self) -> bool {
        self.killer.unchecked >= self.ground.parameters.target_check_cycles
    }

    fn has_lost_target(&self) -> bool {
        self.enemy().is_some_and(|enemy| !self.ground.enemies.is_at(enemy.cell))
    }

    fn is_near_enemy(&self) -> bool {
        self.enemy()
            .is_some_and(|enemy| is_within(self.killer.motion.position, enemy.cell.centre(), NEAR_TILES))
    }

    fn is_out_of_reach(&self) -> bool {
        !self.has_lost_target() && self.enemy().is_some_and(|enemy| !self.has_in_range(enemy.cell))
    }

    fn is_restored(&self) -> bool {
        let mut items = self.killer.items.iter().zip(self.loadout().requests());
        self.killer.health == FULL_HEALTH && items.all(|(&held, requested)| held >= requested)
    }

    fn is_replacement_due(&self) -> bool {
        self.ground.now - self.killer.since >= self.ground.parameters.respawn_ticks
            && !self.ground.homes.cells().is_empty()
    }
}
