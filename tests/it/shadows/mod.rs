//! Shadows, against shadow rays. The scenes that several proofs use are here.

mod cache;
mod casters;
mod cubes;
mod filters;
mod lightmaps;
mod limits;
mod many;
mod panorama;
mod sun;
mod techniques;
mod tints;
mod virtual_maps;
mod volumes;

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::support::{Camera, Lamp, Solids, With, random_boxes, scene};

const TECHNIQUES: [&str; 5] = ["hard", "pcf", "variance", "virtual", "volume"];

/// Over the yard, with all of its solids inside the spot light's cone.
const LAMPS: [Lamp; 3] = Lamp::each_kind(dvec3(-2.4, 5.0, -1.8));

/// Is to a picture of 320x180 what the default is to one of 640x360.
const FITTING_SIZE: u32 = 1024;

/// It receives shadows and casts none.
const FLOOR: &str = "(shape: Plane(size: (400, 400)), casts_shadow: false)";

/// A floor that casts on itself, a block and a thin wall that stand on it, and a slab and a ball above it.
fn yard() -> Solids {
    Solids::default()
        .cuboid([0.0, -0.1, 0.0], [8.0, 0.2, 8.0], 0.0)
        .cuboid([-1.5, 0.75, -0.5], [1.0, 1.5, 1.0], 25.0)
        .cuboid([1.5, 0.5, -1.0], [2.0, 1.0, 0.04], -15.0)
        .cuboid([-1.0, 0.6, 1.5], [1.2, 0.05, 0.8], 60.0)
        .ball([1.0, 0.9, 0.8], 0.6)
}

fn yard_camera() -> Camera {
    Camera::new([1.0, 4.5, 5.5], DVec3::ZERO).sized(320, 180)
}

/// Shows how much of the lamp reaches the entities. The maps are small, to save time.
fn shadow_view(lamp: Lamp, entities: &str) -> Scene {
    let mut scene = scene(&format!("entities: [{}, {entities}]", lamp.entity("")));
    scene.with("view", "shadow").with("shadows.technique", "pcf").with("shadows.size", 512);
    scene
}

/// In pixels: how far from its true place a technique may put a shadow's edge.
fn margin(technique: &str) -> u32 {
    if technique == "volume" { 1 } else { 4 }
}
