//! Each variant gives the world that `reference` does.

use swarmbench_engine::Random;

use super::*;

#[test]
fn variants_agree_at_awkward_sizes_parameters_and_thread_counts() {
    for (seed, size) in (0..).zip([1, 2, 47, 49, 63, 65, 97, 500, 4095, 4097, 8300]) {
        let mut random = Random::new(seed, 0, 0);
        let setup = setup(size, seed, POLICIES[seed as usize % 3])
            .with("lookahead-every", 1 + random.below(30))
            .unwrap();
        let setup = setup
            .with("placements", random.below(3000))
            .unwrap()
            .with("drone-range", random.below(200))
            .unwrap();
        let world = Carts::new(&setup).unwrap();
        let ticks = (200_000 / size as u32).clamp(40, 1000);
        let expected = advanced::<_, Reference>(world.clone(), ticks as usize);
        for threads in [1, 2 + random.below(4) as usize] {
            for run in [advanced::<_, Typical>, advanced::<_, Tuned>] {
                assert_same(&expected, &on_threads(threads, || run(world.clone(), ticks as usize)));
            }
        }
    }
}

#[test]
fn a_reloaded_stepper_keeps_nothing_of_its_last_world() {
    let world = advanced::<_, Tuned>(Carts::new(&setup(9000, 1, "follow-leader")).unwrap(), 300);
    let expected = advanced::<_, Reference>(world.clone(), 40);
    for first in [Carts::new(&setup(5, 2, "periodic")).unwrap(), expected.clone()] {
        for run in [reloaded::<_, Typical>, reloaded::<_, Tuned>] {
            assert_same(&expected, &on_threads(3, || run(first.clone(), &world, 40)));
        }
    }
}

#[test]
fn vehicles_listed_in_no_order_are_sorted_and_found_through_removals() {
    let mut roads = (0..40).collect::<Vec<_>>();
    let mut random = Random::new(1, 0, 0);
    random.shuffle(&mut roads);
    let mut layout = String::new();
    for (road, y) in roads.iter().map(|road| (road, 300 * road)) {
        layout += &format!("[[point]]\nname = 'a{road}'\nat = [0, {y}]\nred = 'b{road}'\n");
        layout += &format!("[[point]]\nname = 'b{road}'\nat = [400, {y}]\n");
        layout +=
            &format!("[[edit]]\ntick = {}\nremove = {}\nwall = [33, {y}]\n", 10 * road, random.below(160));
    }
    for (ahead, road) in
        [0, 14, 7, 21].into_iter().flat_map(|ahead| roads.iter().map(move |road| (ahead, road)))
    {
        layout += &format!("[[vehicle]]\nat = 'a{road}'\nahead = {ahead}\ncargo = 3\n");
    }
    let world = staged("follow-leader", &layout).after(800);
    assert!(world.agents() < 140);
    assert_eq!(world.metric("ammo_in_depots"), 3.0 * (160 - world.agents()) as f64);
}

/// A change of these figures is a change of behaviour, and needs a new `VERSION`.
#[test]
fn one_scene_has_a_pinned_checksum_at_any_thread_count() {
    let world = Carts::new(&setup(9000, 1, "follow-leader")).unwrap();
    for threads in [1, 2, 3, 7] {
        let world = on_threads(threads, || {
            let mut stepper = Tuned::load(world.clone());
            (0..600).for_each(|_| stepper.tick(Default::default()));
            stepper.into_world()
        });
        assert_eq!(
            (world.checksum().to_string().as_str(), world.metric("deliveries")),
            ("cbde97919f0f21d4", 849.0)
        );
    }
}
