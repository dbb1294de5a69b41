//! Ticks `ants` as a game does, and counts the late ticks. It checks an answer of `swarmbench capacity ants`:
//!
//! `RAYON_NUM_THREADS=2 cargo run --release -p swarmbench-scenarios --example game_loop -- ANTS BUDGET_MS`

use std::{
    env,
    error::Error,
    hint::black_box,
    thread,
    time::{Duration, Instant},
};

use swarmbench_engine::Phases;
use swarmbench_scenarios::{
    ants::{Tuned, World},
    scenario::{Scenario, Setup, Stepper},
};

const FRAME: Duration = Duration::from_micros(16_667);
const FRAMES: usize = 600;

fn main() -> Result<(), Box<dyn Error>> {
    let arg = |index: usize| env::args().nth(index).ok_or("give the number of ants and the budget in ms");
    let setup = Setup::new::<World>(arg(1)?.parse()?, 1)?;
    let budget = Duration::try_from_secs_f64(arg(2)?.parse::<f64>()? / 1e3)?;
    let mut ants = Tuned::load(World::settled(&setup, &|_| ())?);
    let mut scene = vec![1_u64; 8 << 20];

    let mut late = 0;
    for _ in 0..FRAMES {
        let frame = Instant::now();
        // The rest of the game takes the caches.
        black_box(&mut scene).iter_mut().for_each(|word| *word += 1);

        let tick = Instant::now();
        // Entering the pool once spares each parallel phase a wake-up of this thread.
        rayon::scope(|_| ants.tick(Phases::default()));
        late += usize::from(tick.elapsed() > budget);

        thread::sleep(FRAME.saturating_sub(frame.elapsed()));
    }
    println!("{late} of {FRAMES} ticks were late");
    Ok(())
}
