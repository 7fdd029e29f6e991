//! How much sooner an archive opens than the glTF file that it was packed from.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use image::RgbImage;
use serde_json::json;

use crate::loading::{FIRST_FRAME, OPEN, load_in_child};
use crate::terrain::Terrain;

const CHAIR: &str = "gltf/SheenChair/SheenChair.gltf";
const ROUNDS: usize = 15;

/// About as much as the chair has.
const TRIANGLES: u32 = 40_000;
const MAP_SIDE: u32 = 1024;

pub fn compare() {
    let folder = tempfile::tempdir().unwrap();
    let source = match env::var_os("ASHLIGHT_CORPUS") {
        Some(corpus) => Path::new(&corpus).join(CHAIR),
        None => textured_terrain(folder.path()),
    };
    let archive = folder.path().join("packed.ashpack");
    let mut pack = Command::new(env!("CARGO_BIN_EXE_ashlight"));
    assert!(pack.arg("pack").arg(&source).arg("--output").arg(&archive).status().unwrap().success());

    let megabytes = fs::metadata(&archive).unwrap().len() as f64 / 1e6;
    println!("\n{}, as an archive of {megabytes:.1} MB\n", source.file_name().unwrap().display());
    println!("| Stage | glTF ms | Archive ms | Speed-up |\n|---|---|---|---|");
    for stage in [OPEN, FIRST_FRAME] {
        // They take turns, so that a busy spell of the machine slows them alike.
        let rounds = [(); ROUNDS].map(|()| [&source, &archive].map(|path| load_in_child(stage, path).time));
        let [slow, fast] = [0, 1].map(|rival| {
            let mut times = rounds.map(|round| round[rival]);
            times.sort();
            times[ROUNDS / 2].as_secs_f64() * 1e3
        });
        println!("| {stage} | {slow:.1} | {fast:.1} | {:.1} |", slow / fast);
    }
}

/// With a colour map and a normal map, both PNG, and no tangents.
fn textured_terrain(folder: &Path) -> PathBuf {
    for (name, mean) in [("color.png", [150, 110, 70]), ("normal.png", [112, 112, 220])] {
        let grain = |x: u32, y: u32| ((x * 7919 + y * 104_729).wrapping_pow(2) >> 9) as u8 % 32;
        let map = RgbImage::from_fn(MAP_SIDE, MAP_SIDE, |x, y| mean.map(|level| level + grain(x, y)).into());
        map.save(folder.join(name)).unwrap();
    }
    let terrain = Terrain::edited(TRIANGLES, |document| {
        document["images"] = json!([{"uri": "color.png"}, {"uri": "normal.png"}]);
        document["textures"] = json!([{"source": 0}, {"source": 1}]);
        document["materials"] =
            json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}}]);
        document["meshes"][0]["primitives"][0]["material"] = 0.into();
    });
    let path = folder.join("terrain.glb");
    fs::copy(terrain.file.path(), &path).unwrap();
    path
}
