//! What must hold after every tick.

use super::{
    World,
    board::{Kind, Target},
    groups::Stage,
    killer::{Errand, FULL_HEALTH, Killer, State},
    window::all_ones,
};

pub(super) fn check(world: &World) -> Result<(), String> {
    let World { ground, killers, .. } = world;
    if let Some((id, fault)) =
        (0..).zip(killers).find_map(|(id, killer)| Some((id, fault(world, id, killer)?)))
    {
        return Err(format!("killer {id} {fault}: {:?}", killers[id as usize]));
    }
    let count = |test: &dyn Fn(&Killer) -> bool| killers.iter().filter(|killer| test(killer)).count() as u64;
    let is_member =
        |killer: &Killer| killer.group.is_some_and(|group| ground.groups.stage(group) == Stage::Forming);
    let (tally, sheets) = (ground.tally, &ground.board.sheets);
    let books = [
        ("killers live", ground.living(), count(&|killer| killer.state != State::Lost)),
        (
            "targets are claimed",
            sheets.iter().map(|sheet| sheet.claimed.count_ones() as u64).sum(),
            count(&|killer| killer.holds_claim),
        ),
        (
            "seats in groups are taken",
            ground.groups.forming.iter().map(|group| u64::from(group.members)).sum(),
            count(&is_member),
        ),
        (
            "enemies stand",
            ground.enemies.in_row.iter().map(|&count| u64::from(count)).sum(),
            ground.enemies.alive.count_ones() as u64,
        ),
        (
            "packs were sent",
            tally.packs_sent,
            tally.packs_intercepted + tally.packs_arrived + world.running_packs(),
        ),
    ];
    if let Some((what, counted, found)) = books.into_iter().find(|(_, counted, found)| counted != found) {
        return Err(format!("{counted} {what}, but {found} are accounted for"));
    }
    if ground.groups.seats() > ground.living() {
        return Err(format!(
            "{} killers cannot fill {} seats in groups",
            ground.living(),
            ground.groups.seats()
        ));
    }
    for kind in Kind::ALL {
        let mut listed = all_ones(ground.board.listed(kind)).map(|bit| Target { kind, cell: kind.cell(bit) });
        let is_gone = |target: &Target| kind == Kind::Enemy && !ground.enemies.is_at(target.cell);
        let is_taken =
            |target: &Target| target.cluster(ground.enemies.side()).any(|near| ground.board.is_claimed(near));
        if let Some(target) = listed.find(|target| is_gone(target) || is_taken(target)) {
            return Err(format!("{target:?} is on offer, though it is dead or within 16 tiles of a claim"));
        }
    }
    Ok(())
}

fn fault(World { ground, .. }: &World, id: u32, killer: &Killer) -> Option<&'static str> {
    let holder = killer.target().and_then(|target| ground.board.holders.get(&target.cell));
    let needs_errand = !matches!(killer.state, State::Idle | State::Retreat | State::Lost);
    let laws = [
        (ground.land.is_dry(killer.gait.cell()), "stands in water"),
        (
            killer.health <= FULL_HEALTH && (killer.health == 0) == (killer.state == State::Lost),
            "has the wrong health",
        ),
        (killer.holds_claim == (holder == Some(&id)), "disagrees with the board about its claim"),
        (!needs_errand || killer.errand != Errand::None, "has no errand"),
        (!matches!(killer.state, State::Leader | State::Follower) || killer.group.is_some(), "has no group"),
    ];
    laws.into_iter().find(|law| !law.0).map(|law| law.1)
}
