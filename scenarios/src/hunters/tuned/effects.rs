//! Applies the turns' effects as [`Ground::apply`] does, in a job for each part of the ground that they change.
//!
//! Only effects on one part can depend on each other's order, and those keep it. A kill takes its target off
//! the list too, but no effect puts one on. The searches run beside the first jobs, and so before any shot.

use std::{collections::VecDeque, mem};

use swarmbench_engine::{Phase, Phases};

use super::{
    Sharing,
    hints::{for_each_hinted, prefetch_killer, prefetch_one, prefetch_release},
    searches,
    turns::Turns,
};
use crate::hunters::{
    effect::Effect,
    ground::Ground,
    groups::Groups,
    killer::Killer,
    parameters::Parameters,
    planner::{Job, Request},
    planning::{ScratchPool, Terrain},
    target_lists::TargetLists,
    window::Window,
};

/// Applies all effects but the shots, and spends the planner's budget.
pub(super) fn apply_and_search(
    turns: &Turns,
    ground: &mut Ground,
    killers: &[Killer],
    pool: &mut ScratchPool,
    sharing: Sharing,
    phases: Phases,
) {
    let Ground { parameters, land, enemies, charted, target_lists, groups, planner, .. } = ground;
    let terrain = Terrain { land, avoided: &enemies.avoided, parameters };
    let mut apply = |phase: Phase| {
        let on_groups =
            || phase.job(|| change_groups(turns, killers, groups, &mut planner.waiting, parameters));
        let on_targets = || phase.job(|| change_targets(turns, target_lists));
        let on_chart = || {
            phase.job(|| {
                for cell in turns.effects().flat_map(|effects| &effects.charted) {
                    Window::around(cell.chunk(), parameters.radar_chunks, charted.width()).fill(charted);
                }
            });
        };
        sharing.join(on_targets, || sharing.join(on_groups, on_chart));
    };
    let mut search = |phase: Phase| searches::search(terrain, &mut planner.jobs, pool, phase);
    if sharing == Sharing::InTurn {
        phases.run("effects", apply);
        phases.run("plan", search);
    } else {
        phases.run("plan", |phase| rayon::join(|| apply(phase), || search(phase)));
    }
}

/// Applies the shots, and hands out the routes that were found.
pub(super) fn shoot_and_deliver(
    turns: &Turns,
    ground: &mut Ground,
    killers: &mut [Killer],
    pool: &mut ScratchPool,
    sharing: Sharing,
    phases: Phases,
) {
    let mut planner = mem::take(&mut ground.planner);
    let mut groups = mem::take(&mut ground.groups);
    let mut shoot = |phase: Phase| {
        let shots = || turns.effects().flat_map(|effects| &effects.shots);
        phase.job(|| {
            shots().for_each(|(at, _)| ground.enemies.prefetch(at.xy()));
            shots().for_each(|&(at, damage)| ground.shoot(at, damage));
        });
    };
    let mut deliver = |phase: Phase| {
        phase.job(|| {
            prefetch_routes(&planner.jobs, killers, &groups);
            planner.deliver(killers, &mut groups, pool)
        })
    };
    let counts = if sharing == Sharing::InTurn {
        phases.run("effects", shoot);
        phases.run("plan", deliver)
    } else {
        phases.run("effects", |phase| rayon::join(|| deliver(phase), || shoot(phase)).0)
    };
    counts.add_to(&mut ground.counters);
    ground.planner = planner;
    ground.groups = groups;
}

fn change_targets(turns: &Turns, lists: &mut TargetLists) {
    let hint = |lists: &TargetLists, effect: &Effect| {
        if let Effect::Released(target) = *effect {
            prefetch_release(lists, target);
        }
    };
    let effects = turns.effects().flat_map(|effects| &effects.on_targets);
    for_each_hinted(lists, effects, hint, |lists, effect| match *effect {
        Effect::Released(target) => lists.release(target),
        Effect::GaveUp(target) => lists.set_aside(target),
        other => unreachable!("{other:?} changes no target"),
    });
}

fn change_groups(
    turns: &Turns,
    killers: &[Killer],
    groups: &mut Groups,
    requests: &mut VecDeque<Request>,
    parameters: &Parameters,
) {
    let effects = || turns.effects().flat_map(|effects| &effects.on_groups);
    effects().for_each(|effect| match *effect {
        Effect::Arrived(group) | Effect::Left { group, .. } => groups.prefetch_group(group),
        Effect::AskedForPath { killer } => prefetch_killer(&killers[killer as usize]),
        _ => {}
    });
    effects().for_each(|effect| match *effect {
        Effect::Arrived(group) => groups.arrive(group),
        Effect::Left { killer, group } => groups.leave(killer, group),
        Effect::AskedForPath { killer } => {
            requests.push_back(Request::new(killer, &killers[killer as usize], groups, parameters));
        }
        other => unreachable!("{other:?} concerns no group"),
    });
}

/// Starts loading what a delivery reads, one link of each chain of pointers at a time.
fn prefetch_routes(jobs: &[Job], killers: &[Killer], groups: &Groups) {
    let killer = |job: &Job| &killers[job.request.killer as usize];
    let leader = |job: &Job| killer(job).group.map_or(job.request.killer, |group| group.leader);
    for job in jobs {
        prefetch_killer(killer(job));
        prefetch_one(&job.scratch.cells);
    }
    for job in jobs {
        killer(job).motion.prefetch_route();
        job.scratch.cells.first().inspect(|&cell| prefetch_one(cell));
        prefetch_killer(&killers[leader(job) as usize]);
        groups.prefetch(leader(job));
    }
    jobs.iter().for_each(|job| killers[leader(job) as usize].motion.prefetch_route());
}
