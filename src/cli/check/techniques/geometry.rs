//! Vertices and particles that the GPU moves, against the same ones moved on the CPU.

use glam::{DVec3, UVec2, dvec3};

use crate::cli::check::lab::{Lab, model, scene};
use crate::cli::check::reference::arm::{bending_arm, bent};
use crate::cli::check::reference::{Camera, Gltf, Sea, Solids, Tolerance, sheet, sun};
use crate::error::Result;

/// The last depth buffer holds these triangles, to a millimetre, and nothing else.
fn expect_triangles(lab: &mut Lab, camera: Camera, time: f64, triangles: &Solids) -> Result<()> {
    let (positions, tolerance) = (camera.unproject(&lab.depths()?), lab.rounding(Tolerance::absolute(1e-3)));
    lab.expect_image(format!("positions at {time} s"), &positions, tolerance, |pixel| {
        match triangles.seen(&camera, pixel)? {
            Some(hit) => (hit.normal.dot(camera.ray(pixel)).abs() > 0.2).then_some(hit.point),
            None => Some(DVec3::ZERO),
        }
    });
    Ok(())
}

/// Two joints and a morph target.
pub fn skinning(lab: &mut Lab) -> Result<()> {
    let mut gltf = bending_arm();
    gltf.json["materials"][0]["doubleSided"] = true.into();
    let (mut scene, camera) = (model(&gltf)?, Camera::front(5.0));
    [0.0, 0.7, 1.6].into_iter().try_for_each(|time| {
        lab.render(&mut scene, camera, time)?;
        let vertices = Gltf::SQUARE.map(|rest| bent(rest, time).1);
        expect_triangles(lab, camera, time, &Solids::default().triangles(&vertices, vec![[0, 1, 2], [3, 4, 5]]))
    })
}

/// Gerstner's waves on a grid.
pub fn waves(lab: &mut Lab) -> Result<()> {
    let sea = Sea { amplitude: 0.3, wavelength: 9.0, shortest: 5.0, count: 2, steepness: 0.8 };
    let grid = format!("(shape: Grid(size: (4, 4), segments: 8), deform: Waves({}))", sea.fields());
    let mut scene = scene(&format!("entities: [{grid}, {}]", sun(dvec3(1.0, 1.0, 0.5), 2.0)), &[])?;
    let camera = Camera::new([1.0, 5.0, 3.0], DVec3::ZERO);
    [0.0, 1.5, 4.0].into_iter().try_for_each(|time| {
        lab.render(&mut scene, camera, time)?;
        let moved = sheet(UVec2::splat(8), |place| {
            let calm = 4.0 * place - 2.0;
            dvec3(calm.x, 0.0, calm.y) + sea.offset(calm, time)
        });
        expect_triangles(lab, camera, time, &moved)
    })
}

/// One particle is drawn on its parabola, and a steady stream numbers its rate times its lifetime.
pub fn particles(lab: &mut Lab) -> Result<()> {
    let emitter = |fields: &str| scene(&format!("entities: [(emitter: ({fields}))]"), &[]);
    let camera = Camera::front(12.0);
    // Between two steps.
    let time = 1.205;
    let mut single = emitter("rate: 0.1, warm: false, speed: (3, 3), spread: 0, gravity: (4, -2, 0)")?;
    let image = lab.render(&mut single, camera, time)?;
    let place = camera.project(dvec3(2.0 * time * time, 3.0 * time - time * time, 0.0)).as_uvec2();
    lab.expect_image("a parabola", &image, Tolerance::EXACT, |pixel| Some(DVec3::splat((pixel == place).into())));

    lab.render(&mut emitter("rate: 30000, lifetime: (1.5, 1.5), speed: (4, 7), spread: 30")?, camera, 2.0)?;
    let alive = lab.renderer.stats()?.particles_alive as f64;
    // A few may be born or die at this very moment.
    lab.expect_near("the living", alive, 45_000.0, 3.0);
    Ok(())
}
