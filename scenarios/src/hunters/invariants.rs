//! What must hold after every tick.

use super::{
    groups::Stage,
    killer::{FULL_HEALTH, Killer, State, Task},
    target::{Kind, Target},
    window::all_ones,
    world::World,
};
use crate::scenario::agree;

pub(super) fn validate(world: &World) -> Result<(), String> {
    let World { ground, killers, .. } = world;
    if let Some((id, fault)) =
        (0..).zip(killers).find_map(|(id, killer)| Some((id, fault(world, id, killer)?)))
    {
        return Err(format!("killer {id} {fault}: {:?}", killers[id as usize]));
    }
    let count = |test: &dyn Fn(&Killer) -> bool| killers.iter().filter(|killer| test(killer)).count() as u64;
    let is_member =
        |killer: &Killer| killer.group.is_some_and(|group| ground.groups.stage(group) == Stage::Forming);
    let counters = ground.counters;
    let by_kind = &ground.target_lists.by_kind;
    let claimed = by_kind.iter().map(|layers| layers.claimed.count_ones() as u64).sum();
    let members = ground.groups.forming.iter().map(|group| u64::from(group.members)).sum();
    let enemies = ground.enemies.in_row.iter().map(|&count| u64::from(count)).sum();
    let packs = counters.packs_intercepted + counters.packs_arrived + world.running_packs();
    agree("killers live", ground.living(), count(&|killer| killer.state != State::Lost))?;
    agree("targets are claimed", claimed, count(&|killer| killer.holds_claim))?;
    agree("places in groups are taken", members, count(&is_member))?;
    agree("enemies stand", enemies, ground.enemies.alive.count_ones() as u64)?;
    agree("packs were sent", counters.packs_sent, packs)?;
    if ground.groups.places_to_fill() > ground.living() {
        return Err(format!(
            "{} killers cannot fill {} places in groups",
            ground.living(),
            ground.groups.places_to_fill()
        ));
    }
    for kind in Kind::ALL {
        let mut listed =
            all_ones(ground.target_lists.listed(kind)).map(|bit| Target { kind, cell: kind.cell(bit) });
        let is_gone = |target: &Target| kind == Kind::Enemy && !ground.enemies.is_at(target.cell);
        let is_taken = |target: &Target| {
            target.cluster(ground.enemies.side()).any(|near| ground.target_lists.is_claimed(near))
        };
        if let Some(target) = listed.find(|target| is_gone(target) || is_taken(target)) {
            return Err(format!("{target:?} is on offer, though it is dead or within 16 tiles of a claim"));
        }
    }
    Ok(())
}

fn fault(World { ground, .. }: &World, id: u32, killer: &Killer) -> Option<&'static str> {
    let holder = killer.target().and_then(|target| ground.target_lists.holders.get(&target.cell));
    let needs_task = !matches!(killer.state, State::Idle | State::Retreat | State::Lost);
    if !ground.land.is_dry(killer.motion.cell()) {
        Some("stands in water")
    } else if killer.health > FULL_HEALTH || (killer.health == 0) != (killer.state == State::Lost) {
        Some("has the wrong health")
    } else if killer.holds_claim != (holder == Some(&id)) {
        Some("disagrees with the target lists about its claim")
    } else if needs_task && killer.task == Task::None {
        Some("has no task")
    } else if matches!(killer.state, State::Leader | State::Follower) && killer.group.is_none() {
        Some("has no group")
    } else {
        None
    }
}
