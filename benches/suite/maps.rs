//! How long each of OpenArena's maps takes from the start of the program to its first frame.

use std::process::Command;

use ashlight::Scene;
use serde_json::Value;

const SHOWN: usize = 5;

pub fn time_opening() {
    let Some(folder) = std::env::var_os("ASHLIGHT_OPENARENA") else {
        return println!("map-table needs OpenArena's baseoa folder in ASHLIGHT_OPENARENA\n");
    };
    // Without a name, the refusal lists them.
    let list = Scene::open(&folder).err().expect("the folder holds several maps").to_string();
    let open = |name: &str| {
        // No pipeline is in any cache, as on a first run.
        let cache = tempfile::tempdir().unwrap();
        let mut program = Command::new(env!("CARGO_BIN_EXE_ashlight"));
        program.arg(&folder).args(["--map", name, "--headless", "--stats", "-"]).env("XDG_CACHE_HOME", cache.path());
        let stats: Value = serde_json::from_slice(&program.output().unwrap().stdout).expect("the map opens");
        (stats["startup_ms"].as_f64().unwrap() / 1e3, name.to_owned())
    };
    let mut times: Vec<_> = list.lines().skip(1).flat_map(str::split_whitespace).map(open).collect();
    assert!(!times.is_empty(), "{list}");
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("Seconds to the first frame at 1280x720, for the slowest of {} maps", times.len());
    times.iter().take(SHOWN).for_each(|(seconds, name)| println!("{name:<20}{seconds:>6.2}"));
    println!("{:<20}{:>6.2}\n", "median", times[times.len() / 2].0);
}
