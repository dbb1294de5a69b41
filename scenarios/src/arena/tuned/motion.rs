//! Aiming and steering, each one vector loop over a block.
//!
//! The columns that a loop changes are arguments of their own, which tells the compiler that they do not
//! overlap. Given the block, it guards the loop with a test for overlap that the interleaved columns always
//! fail, and the scalar code runs, at a quarter of the speed.

use glam::{Vec2, vec2};

use super::{
    block::{Block, LANES, Lanes},
    bounds::Bounds,
};
use crate::arena::{
    ability_table::AbilityTable,
    body::{Aim, Body},
    context::Context,
    layout::Team,
};

/// What a job works out about one block after another.
#[repr(C, align(64))]
pub(super) struct Aims {
    way_x: Lanes<f32>,
    way_y: Lanes<f32>,
    pub(super) distance: Lanes<f32>,
    pub(super) facing: Lanes<f32>,
    /// Where each unit's target is, which means nothing for a unit that has none.
    targets: Lanes<Vec2>,
    /// The least and greatest range of each unit's main ability.
    ranges: Lanes<[f32; 2]>,
    /// Those of every value of [`Body::main`], as a byte.
    range_table: [[f32; 2]; 256],
}

impl Aims {
    pub(super) fn new(table: &AbilityTable) -> Self {
        let mut range_table = [[0.0; 2]; 256];
        (0..table.abilities.len()).for_each(|row| range_table[row] = table.range(row as i8));
        Self {
            way_x: [0.0; LANES],
            way_y: [0.0; LANES],
            distance: [0.0; LANES],
            facing: [0.0; LANES],
            targets: [Vec2::ZERO; LANES],
            ranges: [[0.0; 2]; LANES],
            range_table,
        }
    }

    /// Begins the tick of the units of `block`, which are at `positions`.
    #[inline(always)]
    pub(super) fn aim(&mut self, block: &mut Block, positions: &Lanes<Vec2>, seen: &[Vec2]) {
        self.find_targets(&block.target, seen);
        let Block { target, goal_x, goal_y, busy, boost, heading_x, heading_y, .. } = block;
        let Self { way_x, way_y, distance, facing, targets, .. } = self;
        aim_lanes(
            target,
            goal_x,
            goal_y,
            busy,
            boost,
            way_x,
            way_y,
            distance,
            facing,
            [heading_x, heading_y],
            [positions, targets],
        );
    }

    /// Turns the units of `block`, and moves them from `old` to `new`. Gives the box around them, and the number
    /// of bots whose target is in range.
    #[inline(always)]
    pub(super) fn steer(
        &mut self,
        block: &mut Block,
        old: &Lanes<Vec2>,
        new: &mut Lanes<Vec2>,
        context: &Context,
    ) -> (Bounds, u32) {
        self.find_ranges(&block.main);
        let Block { heading_x, heading_y, stun, target, health, boost, team, .. } = block;
        steer_lanes(
            heading_x,
            heading_y,
            stun,
            new,
            Steering { old, target, health, boost, team, aims: self },
            context.layout.walls,
        )
    }

    /// Not inlined, because the compiler would use gather instructions, which take several times as long.
    #[inline(never)]
    fn find_targets(&mut self, targets: &Lanes<u32>, seen: &[Vec2]) {
        if let Some(last) = seen.len().checked_sub(1) {
            for (position, &target) in self.targets.iter_mut().zip(targets) {
                *position = seen[last.min(target as usize)];
            }
        }
    }

    /// Not inlined, for the same reason.
    #[inline(never)]
    fn find_ranges(&mut self, mains: &Lanes<i8>) {
        for (range, &main) in self.ranges.iter_mut().zip(mains) {
            *range = self.range_table[usize::from(main as u8)];
        }
    }
}

#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "each column that changes must be an argument")]
fn aim_lanes(
    target: &mut Lanes<u32>,
    goal_x: &mut Lanes<f32>,
    goal_y: &mut Lanes<f32>,
    busy: &mut Lanes<u16>,
    boost: &mut Lanes<u16>,
    way_x: &mut Lanes<f32>,
    way_y: &mut Lanes<f32>,
    distance: &mut Lanes<f32>,
    facing: &mut Lanes<f32>,
    [heading_x, heading_y]: [&Lanes<f32>; 2],
    [positions, targets]: [&Lanes<Vec2>; 2],
) {
    for lane in 0..LANES {
        let mut body = Body {
            position: positions[lane],
            heading: vec2(heading_x[lane], heading_y[lane]),
            goal: vec2(goal_x[lane], goal_y[lane]),
            target: target[lane],
            busy: busy[lane],
            boost: boost[lane],
            ..Body::ABSENT
        };
        let aim = body.aim(targets[lane]);
        target[lane] = body.target;
        goal_x[lane] = body.goal.x;
        goal_y[lane] = body.goal.y;
        busy[lane] = body.busy;
        boost[lane] = body.boost;
        way_x[lane] = aim.way.x;
        way_y[lane] = aim.way.y;
        distance[lane] = aim.distance;
        facing[lane] = aim.facing;
    }
}

/// The columns that steering only reads.
struct Steering<'a> {
    old: &'a Lanes<Vec2>,
    target: &'a Lanes<u32>,
    health: &'a Lanes<u16>,
    boost: &'a Lanes<u16>,
    team: &'a Lanes<Team>,
    aims: &'a Aims,
}

#[inline(always)]
fn steer_lanes(
    heading_x: &mut Lanes<f32>,
    heading_y: &mut Lanes<f32>,
    stun: &mut Lanes<u16>,
    new: &mut Lanes<Vec2>,
    Steering { old, target, health, boost, team, aims }: Steering,
    walls: Vec2,
) -> (Bounds, u32) {
    let mut bounds = Bounds::EMPTY;
    let mut engaged = 0_u32;
    for lane in 0..LANES {
        let mut body = Body {
            position: old[lane],
            heading: vec2(heading_x[lane], heading_y[lane]),
            target: target[lane],
            health: health[lane],
            stun: stun[lane],
            boost: boost[lane],
            ..Body::ABSENT
        };
        let is_animal = team[lane] == Team::Wild;
        let way = vec2(aims.way_x[lane], aims.way_y[lane]);
        let aim = Aim { way, distance: aims.distance[lane], facing: aims.facing[lane] };
        let range = [aims.ranges[lane][0], aims.ranges[lane][1]];
        engaged = engaged.wrapping_add(u32::from(!is_animal & body.is_engaged(aim, range)));
        body.steer(aim, range, is_animal, walls);
        heading_x[lane] = body.heading.x;
        heading_y[lane] = body.heading.y;
        stun[lane] = body.stun;
        new[lane] = body.position;
        bounds.cover(body.position);
    }
    (bounds, engaged)
}
