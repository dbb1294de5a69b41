//! What is timed and counted, and what is left out.

use std::{
    hint::black_box,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread::sleep,
    time::Duration,
};

use rayon::prelude::*;
use swarmbench::{Method, Probe, Variant};
use swarmbench_reports::terminal;

use crate::{
    batch::{Squares, Variants, honest, variants},
    run,
};

const MS: f64 = 1e6;

/// Squares each number after `.0` has had its way, in parallel and under the probe.
struct EachItem(fn(u64, &Probe));

impl<C: Variants> Method<Squares<C>> for EachItem {
    type State = Vec<u64>;

    fn start(&self, input: &Squares<C>) -> Vec<u64> {
        vec![0; input.numbers.len()]
    }

    fn pass(&self, input: &Squares<C>, squares: &mut Vec<u64>, probe: &Probe) {
        let items = squares.par_iter_mut().zip(&input.numbers).enumerate().with_max_len(1);
        items.for_each(|(index, (square, &number))| {
            *square = probe.item(index, || {
                self.0(number, probe);
                number * number
            });
        });
    }

    fn answer(&self, _: &Squares<C>, squares: Vec<u64>) -> Vec<u64> {
        squares
    }
}

#[test]
fn a_slow_start_restore_or_drop_is_left_out_of_the_time() {
    const SLOW: Duration = Duration::from_millis(20);
    struct SlowToDrop(Vec<u64>);
    impl Drop for SlowToDrop {
        fn drop(&mut self) {
            sleep(SLOW);
        }
    }
    /// Squares in place, so that a missed restore would be a wrong answer.
    struct InPlace;
    impl<C: Variants> Method<Squares<C>> for InPlace {
        type State = SlowToDrop;
        const NEEDS_RESTORE: bool = true;
        fn start(&self, input: &Squares<C>) -> SlowToDrop {
            sleep(SLOW);
            SlowToDrop(input.numbers.clone())
        }
        fn pass(&self, _: &Squares<C>, state: &mut SlowToDrop, _: &Probe) {
            state.0.iter_mut().for_each(|number| *number *= *number);
        }
        fn answer(&self, _: &Squares<C>, state: SlowToDrop) -> Vec<u64> {
            state.0.clone()
        }
    }
    variants!(Slow: honest("reference"), Variant::new("in-place", InPlace));
    let ran = run::<Squares<Slow>>("run --size 20k --time 1ms --threads 1 --variant in-place");
    assert!(ran.case("in-place").median_ns.unwrap() < 10.0 * MS, "{:?}", ran.case("in-place"));
}

#[test]
fn setup_is_timed_apart_and_its_tables_count_as_memory() {
    struct Tables(#[expect(dead_code, reason = "it is there to be weighed")] Vec<u8>);
    impl<C: Variants> Method<Squares<C>> for Tables {
        type State = ();
        fn start(&self, _: &Squares<C>) {}
        fn pass(&self, _: &Squares<C>, (): &mut (), _: &Probe) {}
        fn answer(&self, input: &Squares<C>, (): ()) -> Vec<u64> {
            input.right()
        }
    }
    variants!(Prepared: honest("reference"), Variant::with_setup("tables", |()| {
        sleep(Duration::from_millis(30));
        drop(black_box(vec![1_u8; 5_000_000]));
        Ok(Tables(vec![1; 2_000_000]))
    }));
    let ran = run::<Squares<Prepared>>("run --time 1ms --threads 1");
    let case = ran.case("tables");
    assert!(case.setup_ns.unwrap() as f64 >= 30.0 * MS && case.median_ns.unwrap() < 10.0 * MS);
    assert!((1_900_000..2_500_000).contains(&case.setup_bytes.unwrap()));
    assert!((4_900_000..5_500_000).contains(&case.heap_bytes.unwrap()));
    assert_eq!(ran.case("reference").setup_ns, Some(0));
}

#[test]
fn memory_allocated_on_workers_is_counted_with_the_input() {
    variants!(Hoarder: honest("reference"), Variant::from_fn("hoarder", |input: &Squares<_>| {
        drop(black_box(rayon::broadcast(|_| vec![1_u8; 3_000_000])));
        input.right()
    }));
    let ran = run::<Squares<Hoarder>>("verify --size 125k --threads 3");
    assert!((1_900_000..2_500_000).contains(&ran.case("reference").heap_bytes.unwrap()));
    assert!((9_900_000..10_500_000).contains(&ran.case("hoarder").heap_bytes.unwrap()));
}

#[test]
fn one_query_of_five_seconds_among_microseconds_is_not_clamped() {
    static STALLED: AtomicBool = AtomicBool::new(false);
    variants!(Stalling, true: honest("reference"), Variant::new("stalling", EachItem(|number, probe| {
        if number == 7 && probe.is_on() && !STALLED.swap(true, Relaxed) {
            sleep(Duration::from_secs(5));
        }
    })));
    let ran = run::<Squares<Stalling>>("run --size 1000 --time 1ms --threads 1");
    let latency = ran.case("stalling").latency.as_ref().unwrap();
    assert!(latency.max_ns >= 5_000_000_000 && latency.at(50.0).unwrap() < 100_000, "{latency:?}");
    assert!(ran.case("stalling").median_ns.unwrap() < 1000.0 * MS, "the stall has leaked into every sample");
}

#[test]
fn throughput_is_by_the_wall_clock_at_every_thread_count() {
    variants!(Sleepy, true: honest("reference"), Variant::new("sleepy", EachItem(|_, _| sleep(Duration::from_millis(10)))));
    let ran = run::<Squares<Sleepy>>("run --size 8 --time 1ms --threads 1,8 --variant sleepy");
    let [one, eight] =
        [0, 1].map(|index| ran.cases[index].samples_ns.iter().copied().fold(f64::MAX, f64::min));
    // Summed thread time would give 80 ms for both, and processor time nearly nothing.
    assert!(one >= 80.0 * MS && (10.0 * MS..80.0 * MS).contains(&eight), "{one} {eight}");
}

#[test]
fn a_slow_batch_is_timed_in_slices_and_scaled_to_the_whole() {
    static ITEMS: AtomicUsize = AtomicUsize::new(0);
    variants!(Sleepy, true: honest("reference"), Variant::new("sleepy", EachItem(|_, _| {
        ITEMS.fetch_add(1, Relaxed);
        sleep(Duration::from_micros(200));
    })));
    let ran = run::<Squares<Sleepy>>("run --size 1600 --time 1ms --threads 1");
    let case = ran.case("sleepy");
    assert_eq!((case.sliced, ran.verified("sleepy")), (Some(1.0 / 32.0), "full".to_owned()));
    // The whole batch sleeps 320 ms and a slice 10.
    assert!(case.median_ns.unwrap() > 100.0 * MS && ITEMS.load(Relaxed) < 3 * 1600, "{case:?}");
    assert_eq!(ran.case("reference").checksum, case.checksum);
}

#[test]
fn rounds_are_interleaved_in_changing_order_each_with_a_new_state() {
    static STARTS: Mutex<String> = Mutex::new(String::new());
    struct Logged(char);
    impl<C: Variants> Method<Squares<C>> for Logged {
        type State = ();
        fn start(&self, _: &Squares<C>) {
            STARTS.lock().unwrap().push(self.0);
        }
        fn pass(&self, _: &Squares<C>, (): &mut (), _: &Probe) {
            sleep(Duration::from_micros(50));
        }
        fn answer(&self, input: &Squares<C>, (): ()) -> Vec<u64> {
            input.right()
        }
    }
    variants!(Logs: Variant::new("reference", Logged('a')), Variant::new("b", Logged('b')), Variant::new("c", Logged('c')), Variant::new("d", Logged('d')));
    let ran = run::<Squares<Logs>>("run --time 20ms --threads 1");
    let starts = STARTS.lock().unwrap();
    let rounds: Vec<_> = starts.as_bytes().rchunks(4).take(ran.case("b").samples_ns.len()).collect();
    assert!(rounds.len() >= 5 && rounds.iter().all(|round| b"abcd".iter().all(|name| round.contains(name))));
    assert!(rounds.iter().any(|round| round != &rounds[0]), "{starts}");
}

#[test]
fn across_ranks_the_values_of_a_parameter_in_one_group() {
    variants!(Pair: honest("reference"), honest("tuned"));
    let ran = run::<Squares<Pair>>(
        "run --time 1ms --threads 1 --set from=1,2 --across from --size 10,20 --cache cold",
    );
    assert_eq!(ran.cases.iter().map(|case| case.group).collect::<Vec<_>>(), [0, 0, 0, 0, 1, 1, 1, 1]);
    assert!(ran.cases[0].checksum != ran.cases[2].checksum && ran.cases[0].cold);
    let table = terminal::timings(&ran.cases[..4]);
    assert!(table.contains("tuned from=2") && table.matches("baseline").count() == 1, "{table}");
}

#[cfg(unix)]
#[test]
fn a_stall_of_our_variant_does_not_make_an_honest_contestant_look_too_fast() {
    static PASSES: AtomicUsize = AtomicUsize::new(0);
    variants!(Stalled: Variant::from_fn("reference", |input: &Squares<Stalled>| {
        // The two passes that verify it stall, and then one sample with its warm-up.
        if PASSES.fetch_add(1, Relaxed) < 4 {
            sleep(Duration::from_millis(3));
        }
        input.right()
    }));
    let script = tempfile::NamedTempFile::new().unwrap();
    let replies = "while read -r word _; do case $word in
        hello) echo set protocol 1; echo ok;;
        load | answer) echo ok;;
        time) sleep 0.01; echo set pass_ns 20000; echo ok;;
    esac; done";
    std::fs::write(&script, replies).unwrap();
    let own = format!("--contestant own=sh\t{}", script.path().display());
    let ran = run::<Squares<Stalled>>(&format!("run --time 1ms --threads 1 {own}"));
    assert_eq!(ran.case("own").median_ns, Some(20_000.0), "{}", ran.reason("own"));
}
