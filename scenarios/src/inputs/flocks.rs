//! Seeded agents for the `flock` and `circles` kernels.

use std::{array, f64::consts::PI};

use rayon::prelude::*;
use swarmbench_engine::Random;

const BLOB_AGENTS: usize = 2_000;

/// The mean density that an agent's own blob has around it, as a multiple of the world's.
const BLOB_DENSITY: f64 = 3.0;

/// The most that an agent moves in a frame, in radii. It leaves room under a twentieth for rounding.
const TOP_SPEED: f64 = 0.049;

/// The courses of so many agents are held at once, so that they never outweigh a large frame.
const BATCH_AGENTS: usize = 1 << 14;

/// How agents are spread over the world. They are numbered with no regard to place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Anywhere.
    Uniform,
    /// In Gaussian blobs of about 2,000, where an agent has about four times the neighbours.
    Clustered,
}

/// The flock to generate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// The agents of each frame.
    pub agents: usize,
    /// How many frames.
    pub frames: usize,
    /// How far an agent sees.
    pub radius: f64,
    /// The mean count within the radius at even density. It must be above 0.
    pub neighbours: f64,
    /// How the agents are spread.
    pub layout: Layout,
    /// The seed.
    pub seed: u64,
}

/// The positions of all agents in each frame, frame after frame. `D` is 2 or 3.
///
/// Agents, or their blobs, move in straight lines and bounce off the walls. The first frame is the same for
/// any number of frames.
pub fn generate<const D: usize>(plan: &Plan) -> Vec<[f32; D]> {
    let ball = if D == 2 { PI } else { 4.0 / 3.0 * PI };
    let side_for = |agents: f64| plan.radius * root::<D>(agents * ball / plan.neighbours);
    let side = side_for(plan.agents as f64);
    let speed = TOP_SPEED * plan.radius;
    let stream = |agent: usize| Random::new(plan.seed, agent as u64, 0);
    match plan.layout {
        Layout::Uniform => record(plan, |agent| {
            let course = Course::<D>::new(&mut stream(agent), side, speed);
            move |frame| course.at(frame)
        }),
        Layout::Clustered => {
            let blobs = plan.agents.div_ceil(BLOB_AGENTS).max(1);
            // Averaged over its members, a Gaussian blob is as dense as a box of side σ√(4π).
            let sigma = side_for(plan.agents as f64 / blobs as f64 / BLOB_DENSITY) / (4.0 * PI).sqrt();
            record(plan, |agent| {
                let random = &mut stream(agent);
                let blob = random.below(blobs as u64);
                let centre = Course::<D>::new(&mut Random::new(plan.seed, blob, 1), side, speed / 2.0);
                let home: [f64; D] = array::from_fn(|_| (bell(random) - 0.5) * sigma);
                let stroll = Course::<D>::new(random, sigma, speed / 2.0);
                move |frame| {
                    let [centre, stroll] = [centre.at(frame), stroll.at(frame)];
                    array::from_fn(|axis| centre[axis] + home[axis] + stroll[axis])
                }
            })
        }
    }
}

/// So many `agents` anywhere in a cube, one to a unit of volume, as in the Circles benchmark.
pub fn cube(agents: usize, seed: u64) -> Vec<[f32; 3]> {
    let side = root::<3>(agents as f64);
    let place = |agent: usize| {
        let mut random = Random::new(seed, agent as u64, 0);
        array::from_fn(|_| (random.unit() * side) as f32)
    };
    (0..agents).into_par_iter().map(place).collect()
}

/// All frames, where `track_of` gives an agent's position as a function of the frame.
fn record<const D: usize, T: Fn(f64) -> [f64; D] + Send + Sync>(
    plan: &Plan,
    track_of: impl Fn(usize) -> T + Sync,
) -> Vec<[f32; D]> {
    let mut position = vec![[0.0; D]; plan.frames * plan.agents];
    for first in (0..plan.agents).step_by(BATCH_AGENTS) {
        let batch = first..plan.agents.min(first + BATCH_AGENTS);
        let tracks: Vec<T> = batch.into_par_iter().map(&track_of).collect();
        position.par_chunks_mut(plan.agents).enumerate().for_each(|(frame, rows)| {
            for (row, track) in rows[first..].iter_mut().zip(&tracks) {
                *row = track(frame as f64).map(|coordinate| coordinate as f32);
            }
        });
    }
    position
}

/// A straight line that bounces about in a box.
struct Course<const D: usize> {
    start: [f64; D],
    velocity: [f64; D],
    side: f64,
}

impl<const D: usize> Course<D> {
    fn new(random: &mut Random, side: f64, top_speed: f64) -> Self {
        let start = array::from_fn(|_| random.unit() * side);
        loop {
            let point: [f64; D] = array::from_fn(|_| 2.0 * random.unit() - 1.0);
            if point.iter().map(|part| part * part).sum::<f64>() <= 1.0 {
                return Self { start, velocity: point.map(|part| part * top_speed), side };
            }
        }
    }

    fn at(&self, frame: f64) -> [f64; D] {
        array::from_fn(|axis| {
            let mut travelled = (self.start[axis] + self.velocity[axis] * frame).abs();
            if travelled > self.side {
                travelled %= 2.0 * self.side;
            }
            travelled.min(2.0 * self.side - travelled)
        })
    }
}

/// A sum of twelve draws: close to normal, with σ 1.
fn bell(random: &mut Random) -> f64 {
    (0..12).map(|_| random.unit()).sum::<f64>() - 6.0
}

/// The square or cube root. `cbrt` differs between platforms, and `sqrt` does not.
fn root<const D: usize>(value: f64) -> f64 {
    // Each step quarters the error of the logarithm.
    if D == 2 { value.sqrt() } else { (0..40).fold(1.0, |root: f64, _| (root * value).sqrt().sqrt()) }
}
