//! The cube map in which glass and films see the scene. It is drawn from among them, and shared.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Quat, UVec2, Vec3};

use super::mips::copy_with_mips;
use crate::asset::{Aabb, Lens};
use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::view::View;
use crate::scene::{Camera, Drawable, WorldTransform};
use crate::settings::{Settings, ShadowTechnique};

/// Where each face's camera looks, and its up. They are opposite to Vulkan's faces, which are mirror images.
const FACES: [(Vec3, Vec3); 6] = [
    (Vec3::NEG_X, Vec3::NEG_Y),
    (Vec3::X, Vec3::NEG_Y),
    (Vec3::NEG_Y, Vec3::Z),
    (Vec3::Y, Vec3::NEG_Z),
    (Vec3::NEG_Z, Vec3::NEG_Y),
    (Vec3::Z, Vec3::NEG_Y),
];

const SHADOW_SIZE: u32 = 1024;

/// `draw_opaque` returns the light of a view's opaque surfaces and background.
pub fn probe(
    graph: &mut Graph,
    frame: &Frame,
    mut draw_opaque: impl FnMut(&mut Graph, &Frame) -> Result<Image>,
) -> Result<Option<Image>> {
    let (size, bounds) = (UVec2::splat(frame.settings.probe_size), around_mirrors(frame));
    if size.x == 0 || bounds.is_empty() {
        return Ok(None);
    }
    // One map serves all faces, and stays in the cache.
    let settings = &Settings {
        shadows_technique: match frame.settings.shadows_technique {
            ShadowTechnique::Off => ShadowTechnique::Off,
            _ => ShadowTechnique::Pcf,
        },
        shadows_cascades: 1,
        shadows_kernel: 3,
        shadows_size: frame.settings.shadows_size.min(SHADOW_SIZE),
        ssao_enabled: false,
        ..frame.settings.clone()
    };
    let cube = graph.image("probe", ImageDesc::target(size, HDR_FORMAT).cube().with_all_mips())?;
    for (face, (forward, up)) in (0..).zip(FACES) {
        let camera = Camera {
            eye: bounds.center(),
            rotation: Quat::from_mat3(&Mat3::from_cols(forward.cross(up), up, -forward)),
            lens: Lens::Perspective { fov: FRAC_PI_2, near: 1e-3 * frame.view.camera.distance, far: None },
            ..frame.view.camera
        };
        let view = &View::new(graph, frame.scene, camera, size, 0.0, frame.view.white.clone())?;
        let light = graph.scoped("probe", |graph| draw_opaque(graph, &Frame { view, settings, ..*frame }))?;
        copy_with_mips(graph, "probe", &light, &cube.layer(face))?;
    }
    Ok(Some(cube))
}

/// Empty unless one of them is in view.
fn around_mirrors(frame: &Frame) -> Aabb {
    let mut drawables = frame.scene.world().ecs.view::<(&Drawable, &WorldTransform)>();
    let (mut bounds, mut is_seen) = (Aabb::EMPTY, false);
    for entry in frame.store.batches.transparent.iter().filter(|entry| frame.store.is_mirror(&entry.key)) {
        if let Some((drawable, transform)) = drawables.get_mut(entry.entity) {
            bounds = bounds.union(drawable.bounds.transformed(&transform.0));
            is_seen |= frame.view.sees(drawable.bounds, &transform.0);
        }
    }
    if is_seen { bounds } else { Aabb::EMPTY }
}
