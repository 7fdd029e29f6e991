//! The shadow techniques on one scene of boxes: time, memory, and error against the path tracer.
//! It also writes their pictures.

use std::fmt::Write;
use std::path::Path;

use ashlight::{Renderer, RendererOptions, Scene};
use glam::{Vec3, vec3};
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};
use rayon::prelude::*;

const SIZE: [u32; 2] = [1280, 720];
const FRAMES: u32 = 5;
const EYE: Vec3 = vec3(-0.9, 2.0, 2.5);
const TARGET: Vec3 = vec3(0.3, 0.3, -2.2);
const FOV_DEGREES: f32 = 45.0;
const TO_SUN: Vec3 = vec3(-0.8, 0.75, -0.35);

const SUN_DEGREES: f32 = 0.53;

/// The sun alone, so that a picture differs from the path tracer's only by its shadows and its edges.
const DIRECT: [(&str, &str); 3] = [("environment", "none"), ("path.bounces", "0"), ("path.samples", "64")];

/// Its name, and the settings that choose it.
const ROWS: [(&str, &[(&str, &str)]); 8] = [
    ("off", &[("shadows.technique", "off")]),
    ("hard", &[("shadows.technique", "hard")]),
    ("pcf", &[("shadows.technique", "pcf")]),
    ("variance", &[("shadows.technique", "variance")]),
    ("virtual", &[("shadows.technique", "virtual")]),
    ("virtual-all-tiles", &[("shadows.technique", "virtual"), ("shadows.virtual.adaptive", "false")]),
    ("volume", &[("shadows.technique", "volume")]),
    ("rays", &[("shadows.technique", "rays")]),
];

pub fn compare() {
    let (boxes, folder) = (pergola(), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let path = folder.join("pergola.ron");
    std::fs::write(&path, scene_text(&boxes)).unwrap();
    let is_floor: Vec<_> = (0..SIZE[0] * SIZE[1]).into_par_iter().map(|pixel| shows_floor(&boxes, pixel)).collect();
    let (truth, true_picture) = in_direct_light(&path, &[("renderer", "path")]);
    let (unshadowed, _) = in_direct_light(&path, ROWS[0].1);
    let errors = |(light, picture): (Vec<[f32; 3]>, FlipImageRgb8), reference: FlipImageRgb8| {
        let floor = || (0..light.len()).filter(|&pixel| is_floor[pixel]);
        let wrong: f64 = floor().map(|it| f64::from((light[it][0] - truth[it][0]).abs())).sum();
        let all: f64 = floor().map(|it| f64::from(unshadowed[it][0])).sum();
        let flips = nv_flip::flip(reference, picture, DEFAULT_PIXELS_PER_DEGREE).to_vec();
        let flip = flips.iter().copied().map(f64::from).sum::<f64>() / flips.len() as f64;
        format!("{:>9.2}{flip:>8.4}", 100.0 * wrong / all)
    };
    println!(
        "technique          frame ms  cached ms  GPU MiB  tiles  floor %    FLIP  (pictures in {})",
        folder.display()
    );
    for (name, settings) in ROWS {
        let (mut scene, mut renderer) =
            (Scene::open(&path).unwrap(), Renderer::new(&RendererOptions::default()).unwrap());
        settings.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
        let [redrawn, cached] = ["false", "true"].map(|cache| {
            scene.set("shadows.cache", cache).unwrap();
            for frame in 0..=FRAMES {
                renderer.render(&mut scene, 0.0, SIZE).unwrap();
                if frame == 0 { renderer.reset_timings() } else { renderer.wait() }.unwrap();
            }
            renderer.stats().unwrap()
        });
        let picture = renderer.picture().unwrap().data;
        let file = folder.join(format!("shadows-{name}.png"));
        image::save_buffer(file, picture.as_flattened(), SIZE[0], SIZE[1], image::ColorType::Rgb8).unwrap();

        let errors = errors(in_direct_light(&path, settings), true_picture.clone());
        let (memory, tiles) = (redrawn.gpu_memory_bytes >> 20, redrawn.shadow_tiles);
        println!(
            "{name:<18}{:>9.0}{:>11.0}{memory:>9}{tiles:>7}{errors}",
            redrawn.frame_ms.median, cached.frame_ms.median
        );
    }
    let other_seed = in_direct_light(&path, &[("renderer", "path"), ("path.seed", "1")]);
    println!("{:<54}{}\n", "the truth, with another seed", errors(other_seed, true_picture));
}

fn in_direct_light(path: &Path, settings: &[(&str, &str)]) -> (Vec<[f32; 3]>, FlipImageRgb8) {
    let (mut scene, mut renderer) = (Scene::open(path).unwrap(), Renderer::new(&RendererOptions::default()).unwrap());
    DIRECT.iter().chain(settings).for_each(|(key, value)| scene.set(key, value).unwrap());
    renderer.render(&mut scene, 0.0, SIZE).unwrap();
    let picture = FlipImageRgb8::with_data(SIZE[0], SIZE[1], renderer.picture().unwrap().data.as_flattened());
    (renderer.radiance().unwrap().data, picture)
}

/// A walk of 60 m between picket fences and under slats. Each box is a centre and a size.
fn pergola() -> Vec<(Vec3, Vec3)> {
    let row = |count: u16, step: f32, start: Vec3, size: Vec3| {
        (0..count).map(move |index| (start - Vec3::Z * step * f32::from(index), size))
    };
    let side = |x: f32| {
        let (posts, pickets) = (vec3(0.16, 2.8, 0.16), vec3(0.025, 1.0, 0.07));
        let rails = [(0.75, 0.06), (2.75, 0.18)].map(|(y, height)| (vec3(x, y, -28.0), vec3(0.06, height, 60.0)));
        row(21, 3.0, vec3(x, 1.4, 2.0), posts).chain(row(300, 0.2, vec3(x, 0.5, 1.9), pickets)).chain(rails)
    };
    side(-1.6).chain(side(1.6)).chain(row(100, 0.6, vec3(0.0, 2.9, 2.0), vec3(4.0, 0.12, 0.05))).collect()
}

fn scene_text(boxes: &[(Vec3, Vec3)]) -> String {
    let tuple = |vector: Vec3| format!("{:?}", <(f32, f32, f32)>::from(vector));
    let mut entities = String::new();
    for &(center, size) in boxes {
        writeln!(entities, "(shape: Box(size: {}), position: {}, material: \"paint\"),", tuple(size), tuple(center))
            .unwrap();
    }
    let (eye, target, sun) = (tuple(EYE), tuple(TARGET), tuple(TO_SUN));
    format!(
        r##"Scene(
            version: 1,
            settings: {{ "shadows.size": 1024, "shadows.virtual.tiles": 16, "exposure": 1.3 }},
            camera: (eye: {eye}, target: {target}, fov: {FOV_DEGREES}),
            materials: {{ "paint": (color: "#2f7f86"), "floor": (color: "#d9bf9a", roughness: 0.9) }},
            entities: [
                (position: {sun}, look_at: (0, 0, 0),
                    light: Directional(lux: 3, color: "#fff0d8", angle: {SUN_DEGREES})),
                (shape: Disc(radius: 500), material: "floor", casts_shadow: false),
                {entities}
            ],
        )"##
    )
}

fn shows_floor(boxes: &[(Vec3, Vec3)], pixel: u32) -> bool {
    let is_blocked = |ray: Ray, limit: f32| {
        boxes
            .iter()
            .any(|&(center, size)| Aabb::from_half_extents(center, size / 2.0).intersects_local_ray(&ray, limit))
    };
    let forward = (TARGET - EYE).normalize();
    let right = forward.cross(Vec3::Y).normalize();
    let [x, y] =
        [(pixel % SIZE[0], SIZE[0]), (pixel / SIZE[0], SIZE[1])].map(|(at, side)| at as f32 + 0.5 - side as f32 / 2.0);
    let per_pixel = 2.0 * (FOV_DEGREES.to_radians() / 2.0).tan() / SIZE[1] as f32;
    let direction = forward + (right * x + forward.cross(right) * y) * per_pixel;
    let distance = -EYE.y / direction.y;
    (0.0..200.0).contains(&distance) && !is_blocked(Ray::new(EYE, direction), distance)
}
