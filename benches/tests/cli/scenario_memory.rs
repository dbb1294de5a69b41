//! The five systems' memory estimates hold in a pool of any size.

use serde_json::Value;

use super::Sandbox;

const MANY_THREADS: u32 = 64;

/// Runs `selection` on `few_threads` and on [`MANY_THREADS`]. Each case must stay within its estimate,
/// and take little more memory in the large pool than in the small one.
fn assert_large_pool_adds_little(selection: &str, few_threads: u32) {
    let sandbox = Sandbox::new();
    // A reference that is named is never left out to save time.
    let line =
        format!("run {selection} --variant reference,tuned --threads {few_threads},{MANY_THREADS} --time 0s");
    let estimates = sandbox.json(&format!("{line} --dry-run --json"));
    let cases = sandbox.cases(&line);
    let heap_bytes = |case: &Value| case["heap_bytes"].as_u64().unwrap();
    assert!(cases.iter().any(|case| case["threads"] == MANY_THREADS));
    for case in &cases {
        let is_alike =
            |other: &&Value| ["workload", "size", "variant"].iter().all(|key| other[key] == case[key]);
        let estimate = estimates["cases"].as_array().unwrap().iter().find(is_alike).unwrap();
        assert!(heap_bytes(case) <= estimate["memory_bytes"].as_u64().unwrap(), "{case}\n{estimate}");
        let least = cases.iter().filter(is_alike).map(heap_bytes).min().unwrap();
        assert!(heap_bytes(case) <= least + least / 4 + 100_000, "{least} bytes on few threads, but {case}");
    }
}

#[test]
fn a_world_too_small_for_two_jobs_takes_no_more_memory_in_a_large_pool() {
    assert_large_pool_adds_little("ants carts hunters arena creeps --size 300", 1);
}

#[test]
fn the_memory_of_arena_follows_its_jobs_and_not_the_pool() {
    // The lookers fill two jobs at this size, so a larger pool has nothing more to hold.
    assert_large_pool_adds_little("arena --size 30k", 2);
}

#[test]
fn the_estimate_of_creeps_counts_the_search_scratch_of_each_job() {
    let estimate = |threads: u32| {
        let line =
            format!("run creeps --size 1M --set room-routing=false --threads {threads} --dry-run --json");
        Sandbox::new().json(&line)["memory_bytes"].as_u64().unwrap()
    };
    // A search over a whole zone keeps 16 bytes for each of its 128 × 64 × 64 tiles.
    let search_bytes = 16 * 128 * 64 * 64;
    assert!(estimate(MANY_THREADS) - estimate(1) >= u64::from(MANY_THREADS - 1) * search_bytes);
}
