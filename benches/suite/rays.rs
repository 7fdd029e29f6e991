//! Rays a second by both kinds of structure, and what building those costs.

use std::time::Instant;

use ashlight::{Ray, Renderer, RendererOptions, Scene};
use glam::{Vec3, vec3};

use crate::terrain::Terrain;

const KINDS: [&str; 2] = ["compute", "query"];
const SIZE: [u32; 2] = [640, 360];
const ROUNDS: usize = 5;
const TO_SUN: Vec3 = vec3(-0.6, 0.5, 0.3);

/// What stands between a surface and the rays that leave it.
const LIFT: f32 = 1e-4;

/// Staging and scratch memory are given back over this many.
const FRAMES_TO_FREE: usize = 12;

pub fn compare() {
    println!("scene          rays     build ms  GPU MiB   million a second: primary  shadow  diffuse");
    measure("city", || Scene::builtin("occlusion-culling").unwrap(), [vec3(0.0, 25.0, 60.0), Vec3::ZERO]);
    for millions in [1, 10] {
        let terrain = Terrain::new(millions * 1_000_000);
        let view = [vec3(0.5, 0.3, 1.0), vec3(0.5, 0.0, 0.65)];
        measure(&format!("{millions} million"), || Scene::open(terrain.file.path()).unwrap(), view);
    }
    println!();
}

fn measure(name: &str, open: impl Fn() -> Scene, [eye, target]: [Vec3; 2]) {
    let mut sides = KINDS.map(|kind| {
        let (mut scene, mut renderer) = (open(), Renderer::new(&RendererOptions::default()).unwrap());
        scene.set_plain();
        scene.set("rays", kind).unwrap();
        scene.set_camera(eye.into(), target.into(), 40.0).unwrap();
        // This uploads the meshes, so that the build is measured alone.
        (0..FRAMES_TO_FREE).for_each(|_| renderer.render(&mut scene, 0.0, [16, 9]).unwrap());
        let (before, started) = (renderer.stats().unwrap().gpu_memory_bytes, Instant::now());
        renderer.nearest_hits(&mut scene, 0.0, &[]).unwrap();
        renderer.wait().unwrap();
        let build = started.elapsed().as_secs_f64() * 1e3;
        (0..FRAMES_TO_FREE).for_each(|_| drop(renderer.nearest_hits(&mut scene, 0.0, &[]).unwrap()));
        let memory = renderer.stats().unwrap().gpu_memory_bytes.saturating_sub(before) >> 20;
        (scene, renderer, build, memory)
    });
    let (scene, renderer, ..) = &mut sides[0];
    let lists = rays(renderer, scene, eye, target);
    let mut rates = [(); 2].map(|()| [(); 3].map(|()| Vec::new()));
    for _ in 0..ROUNDS {
        for ((scene, renderer, ..), rates) in sides.iter_mut().zip(&mut rates) {
            for (index, (rays, rates)) in lists.iter().zip(rates).enumerate() {
                renderer.reset_timings().unwrap();
                match index {
                    1 => drop(renderer.transmittances(scene, 0.0, rays).unwrap()),
                    _ => drop(renderer.nearest_hits(scene, 0.0, rays).unwrap()),
                }
                let passes = renderer.stats().unwrap().passes;
                rates.push(rays.len() as f64 / 1e3 / passes.iter().find(|it| it.name == "rays.cast").unwrap().gpu_ms);
            }
        }
    }
    for ((kind, (.., build, memory)), rates) in KINDS.iter().zip(&sides).zip(rates) {
        let [primary, shadow, diffuse] =
            rates.map(|mut rates| *rates.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
        println!("{name:<15}{kind:<8}{build:>9.0}{memory:>9}{primary:>28.2}{shadow:>8.2}{diffuse:>9.2}");
    }
}

/// A camera's; and from where those land, towards a sun and spread by the cosine.
fn rays(renderer: &mut Renderer, scene: &mut Scene, eye: Vec3, target: Vec3) -> [Vec<Ray>; 3] {
    let ray = |origin: Vec3, direction: Vec3| Ray {
        origin: origin.into(),
        direction: direction.normalize().into(),
        reach: f32::INFINITY,
    };
    let ([width, height], forward) = (SIZE, (target - eye).normalize());
    let right = forward.cross(Vec3::Y).normalize();
    let through = |pixel: u32| {
        let [x, y] = [(pixel % width, width), (pixel / width, height)]
            .map(|(at, side)| (at as f32 - side as f32 / 2.0) / height as f32);
        ray(eye, forward + 0.7 * (right * x + forward.cross(right) * y))
    };
    let primary = Vec::from_iter((0..width * height).map(through));
    let hits = renderer.nearest_hits(scene, 0.0, &primary).unwrap();
    let landed = Vec::from_iter(primary.iter().zip(hits).filter_map(|(ray, hit)| {
        let (distance, normal) = (hit?.distance, Vec3::from(hit?.normal));
        Some((eye + Vec3::from(ray.direction) * distance + normal * LIFT * distance, normal))
    }));
    let mut state = 1u64;
    let mut next = || {
        state = state * 48_271 % 0x7fff_ffff;
        state as f32 / 0x7fff_ffff as f32
    };
    let scattered = |&(point, normal): &(Vec3, Vec3)| {
        let (z, turn) = (2.0 * next() - 1.0, glam::Vec2::from_angle(std::f32::consts::TAU * next()));
        ray(point, normal + 0.999 * (turn * (1.0 - z * z).sqrt()).extend(z))
    };
    [primary, landed.iter().map(|&(point, _)| ray(point, TO_SUN)).collect(), landed.iter().map(scattered).collect()]
}
