//! The cube map in which glass and films see the scene. It is drawn from among them, and shared.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Quat, UVec2, Vec3};

use super::mips::copy_with_mips;
use crate::asset::{Aabb, Lens};
use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::scene::Camera;
use crate::settings::{Background, Settings, ShadowTechnique};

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

/// What `frame.rs` draws a view of for each face.
pub struct Probe {
    pub cube: Image,
    pub cameras: [Camera; 6],
    pub settings: Settings,
}

impl Probe {
    /// `None` unless glass or a film is in view.
    pub fn of(graph: &mut Graph, frame: &Frame) -> Result<Option<Self>> {
        let (size, bounds) = (UVec2::splat(frame.settings.probe_size), around_mirrors(frame));
        if size.x == 0 || bounds.is_empty() {
            return Ok(None);
        }
        // One map serves all faces, and stays in the cache.
        let settings = Settings {
            shadows_technique: match frame.settings.shadows_technique {
                ShadowTechnique::Off => ShadowTechnique::Off,
                _ => ShadowTechnique::Pcf,
            },
            shadows_cascades: 1,
            background: Background::Environment,
            shadows_kernel: 3,
            shadows_size: frame.settings.shadows_size.min(SHADOW_SIZE),
            ssao_enabled: false,
            camera_fade: 0.0,
            ..frame.settings.clone()
        };
        let cameras = FACES.map(|(forward, up)| Camera {
            eye: bounds.center(),
            rotation: Quat::from_mat3(&Mat3::from_cols(forward.cross(up), up, -forward)),
            lens: Lens::Perspective { fov: FRAC_PI_2, near: 1e-3 * frame.view.camera.distance, far: None },
            ..frame.view.camera
        });
        let cube = graph.image("probe", ImageDesc::target(size, HDR_FORMAT).cube().with_all_mips())?;
        Ok(Some(Self { cube, cameras, settings }))
    }

    pub fn store(&self, graph: &mut Graph, face: u32, light: &Image) -> Result<()> {
        copy_with_mips(graph, "probe", light, &self.cube.layer(face))
    }
}

/// Empty unless one of them is in view.
fn around_mirrors(frame: &Frame) -> Aabb {
    let (mut bounds, mut is_seen) = (Aabb::EMPTY, false);
    for single in frame.scene.transparent.iter().filter(|single| frame.scene.is_mirror(&single.entry.key)) {
        bounds = bounds.union(single.bounds.transformed(&single.transform));
        is_seen |= frame.view.sees(single.bounds, &single.transform);
    }
    if is_seen { bounds } else { Aabb::EMPTY }
}
