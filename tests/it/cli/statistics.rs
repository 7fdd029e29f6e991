//! `--stats` and `bench`.

use serde_json::{Value, json};

use crate::process::{Folder, builtin_scenes, column};

/// For a run of `still.ron` at 64x36.
fn assert_complete(stats: &Value, frames: u32) {
    let exact = json!({
        "version": 1, "scene": "still", "size": [64, 36], "frames": frames,
        "triangles": 12 + 2, "instances": 2, "particles_alive": 0, "validation_errors": 0,
    });
    for (field, expected) in exact.as_object().unwrap() {
        assert_eq!(&stats[field], expected, "{field}");
    }
    for field in ["device", "driver"] {
        assert!(stats[field].as_str().is_some_and(|text| !text.trim().is_empty()), "{field}");
    }
    for field in ["startup_ms", "draw_calls", "gpu_memory_bytes"] {
        assert!(stats[field].as_f64() > Some(0.0), "{field}");
    }
    for field in ["frame_ms", "cpu_ms"] {
        let times = ["median", "p95", "p99"].map(|percentile| stats[field][percentile].as_f64().unwrap());
        assert!(times[0] > 0.0 && times.is_sorted(), "{field}: {times:?}");
    }
    assert!(stats["upload_bytes"].is_u64());
    assert!(column(&stats["passes"], "name").contains(&"gbuffer".into()));
    assert!(stats["passes"].as_array().unwrap().iter().all(|pass| pass["gpu_ms"].as_f64() >= Some(0.0)));
}

#[test]
fn statistics_have_every_field_and_leave_out_the_warm_up() {
    let (folder, args) = (Folder::new(), "still.ron --headless --size 64x36");
    assert_complete(&folder.json(&format!("{args} --stats -")), 1);
    assert_eq!(folder.run(&format!("{args} --frames 4 --warmup 2 --stats stats.json")), "");
    assert_complete(&serde_json::from_str(&folder.read("stats.json")).unwrap(), 4);
}

#[test]
fn bench_prints_the_same_statistics_as_json() {
    assert_complete(&Folder::new().json("bench still.ron --size 64x36 --json"), 20);
}

#[test]
fn bench_prints_a_table_of_the_scene_and_its_passes() {
    let table = Folder::new().run("bench still.ron --size 64x36 --frames 2");
    let numbers_after = |name: &str| {
        let row = table.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_else(|| panic!("{table}"));
        row.split_whitespace().map(|cell| cell.parse().unwrap()).collect::<Vec<f64>>()
    };
    assert!(table.contains("64x36, 2 frames") && table.contains("frame ms"), "{table}");
    assert!(numbers_after("still ").contains(&14.0), "{table}");
    assert_eq!(numbers_after("gbuffer ").len(), 1);
}

#[test]
#[ignore = "takes a minute"]
fn long_bench_all_covers_every_scene() {
    let results =
        Folder::new().json("bench --all --json --plain --size 8x8 --frames 1 --warmup 0 --set particles.count=2000");
    assert_eq!(column(&results, "scene"), builtin_scenes());
}
