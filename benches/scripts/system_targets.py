"""The speed targets of `path`, `ability`, `schedule` and the five scenarios, each printed as rows of a table."""

import statistics

from runs import Run, per_item, ratio


def path(args):
    variants = "--variant peer-pathfinding,jps,tuned --baseline peer-pathfinding"
    run = Run(args, f"path --map moving-ai {variants} --threads 1", "1s")
    groups = sorted({case["group"] for case in run.cases})
    for variant, target in [("tuned", 200), ("jps", 35)]:
        gains = [ratio(run.case("peer-pathfinding", group=at), run.case(variant, group=at)) for at in groups]
        run.row(None, f"`{variant}` times the peer, geometric mean", statistics.geometric_mean(gains), target)
    run = Run(args, "path --map screeps/default-world.json --variant peer-pathfinding,tuned --threads 1")
    run.row(run.case(), "times the peer", ratio(run.case("peer-pathfinding"), run.case()), 20)
    run = Run(args, "path --map moving-ai --variant tuned --threads 1,2", "1s", is_shown=False)
    gains = [ratio(run.case(group=at), run.case(group=at, threads=2)) for at in groups]
    run.row(None, "two threads against one, geometric mean", statistics.geometric_mean(gains), 1.8)
    run = Run(args, "path --set side=2048 --size 1M --variant tuned --threads 2")
    case = run.case(threads=2)
    run.row(case, "seconds, with set-up", (case["median_ns"] + case["setup_ns"]) / 1e9, 120, True)


def ability(args):
    run = Run(args, "ability --size 1M --threads 1")
    run.row(run.case(), "times `reference`", ratio(run.case("reference"), run.case()), 8)


def schedule(args):
    run = Run(args, "schedule --size 1000 --threads 1")
    for variant, target in [("cached-sort", 17), ("tuned", 200)]:
        run.row(run.case(), f"`{variant}` times `reference`", ratio(run.case("reference"), run.case(variant)), target)


def scenario(args, name, size, gain, second_thread):
    """A ratio near 1.6 needs more rounds than `reference` leaves time for, so it has a run of its own."""
    run = Run(args, f"{name} --size {size} --variant reference,tuned --threads 1,2")
    run.row(run.case(), "times `reference`", ratio(run.case("reference"), run.case()), gain)
    Run(args, f"{name} --size {size} --variant tuned --threads 1,2", "20s", is_shown=False).two_threads_row(second_thread)
    return run


def growth(args, name, sizes):
    run = Run(args, f"{name} --size {sizes} --variant tuned --threads 1", is_shown=False)
    small, large = sorted(run.cases, key=lambda case: case["size"])
    run.row(large, "time an agent, over that at a tenth", per_item(large) / per_item(small), 2, True)
    run.row(large, "GB", large["heap_bytes"] / 1e9, 2, True)


def phases_ns(case, is_counted):
    """The part of the median tick that some phases take."""
    times = {phase["name"]: phase["ns"] for phase in case["phases"]}
    return case["median_ns"] * sum(times[name] for name in times if is_counted(name)) / sum(times.values())


def ants(args):
    run = Run(args, "ants --size 10M --threads 1", "1s")
    run.row(run.case(), "times `reference`", ratio(run.case("reference"), run.case()), 4)
    run.row(run.case(), "bytes an ant", run.case()["heap_bytes"] / run.case()["items"], 96, True)
    Run(args, "ants --size 10M --variant tuned --threads 1,2", "15s").two_threads_row(1.7)


def carts(args):
    run = Run(args, "carts --size 1M --threads 1", "1s")
    run.row(run.case(), "times `reference`", ratio(run.case("reference"), run.case()), 5)
    Run(args, "carts --size 1M --variant tuned --threads 1,2", "10s")
    policies = "--set lookahead=every-tick,follow-leader --across lookahead"
    run = Run(args, f"carts --size 1M --variant tuned --threads 1 {policies}", "1s", is_shown=False)
    following = run.case(lookahead="follow-leader")
    run.row(following, "times `every-tick`", ratio(run.case(lookahead="every-tick"), following), 2)


def hunters(args):
    run = scenario(args, "hunters", "100k", 2, 1.6)
    tuned = run.case()
    plain, ours = (phases_ns(case, lambda name: name != "plan") for case in (run.case("reference"), tuned))
    run.row(tuned, "times `reference`, outside `plan`", plain / ours, 4)
    ticks = {tick["percent"]: tick["ns"] for tick in tuned["latency"]["percentiles"]}
    run.row(tuned, "p99 tick over the median", ticks[99] / ticks[50], 3, True)
    growth(args, "hunters", "10k,100k")
    radii = "--set radar-range=2 --set pollution-radius=2,50 --across pollution-radius"
    run = Run(args, f"hunters --size 100k --variant tuned --threads 1 {radii}", is_shown=False)
    narrow, wide = run.case(pollution_radius=2), run.case(pollution_radius=50)
    scans = [phases_ns(case, lambda name: name == "scan") for case in (wide, narrow)]
    run.row(wide, "`scan` at radius 50 over 2", scans[0] / scans[1], 4, True)
    run.row(wide, "the tick at radius 50 over 2", ratio(wide, narrow), 1.3, True)
    rules = "hunters --size 100k --variant tuned --threads 1 --set assignment=closest,steal --across assignment"
    for line in [rules, f"{rules} --set attack-group-size=1"]:
        Run(args, line)


def arena(args):
    scenario(args, "arena", "1M", 3, 1.6)
    growth(args, "arena", "100k,1M")


def creeps(args):
    scenario(args, "creeps", "100k", 3, 1.6)
    growth(args, "creeps", "10k,100k")
    Run(args, "creeps --size 2000 --variant tuned --threads 1 --set movement=move-to,directions,cached --across movement")


SYSTEMS = (path, ability, schedule, ants, carts, hunters, arena, creeps)
