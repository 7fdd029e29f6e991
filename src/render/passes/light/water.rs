//! Boxes of water: their part in `shade()`, and the view from inside one. `lib/water.glsl` has the formulas.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, DVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Lighting;
use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::GpuScene;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders;
use crate::scene::Water;

const VOLUME_SIZE: u32 = 160;
const VOLUME_SLICES: u32 = 40;

/// Seconds after which each of the two webs of caustics repeats, and the camera's swaying.
const WEB_PERIODS: DVec2 = DVec2::new(3.7, -2.9);
const SWAY_PERIOD: f64 = 11.0;

/// The noise volume that caustics are cut from.
#[derive(Default)]
pub struct Caustics(Option<Image>);

impl Caustics {
    /// Makes the volume when water first needs it, and frees it when there is none.
    pub fn update(&mut self, graph: &mut Graph, scene: &GpuScene) -> Result<()> {
        if scene.now.waters.is_empty() {
            self.0 = None;
        } else if self.0.is_none() {
            let desc = ImageDesc::storage(UVec2::splat(VOLUME_SIZE), HDR_FORMAT).volume(VOLUME_SLICES);
            let volume = graph.persistent_image("water.caustics", desc)?;
            let shader = shaders::CausticVolume { volume: volume.clone() };
            graph.compute("water.caustics", shader, [VOLUME_SIZE, VOLUME_SIZE, VOLUME_SLICES])?;
            self.0 = Some(volume);
        }
        Ok(())
    }

    pub fn volume(&self) -> Option<Image> {
        self.0.clone()
    }
}

/// A box of water as a view sees it.
pub struct Pool {
    water: Water,
    /// The middle of the water line, relative to the eye.
    top: Vec3,
    /// The box's X axis. Water stays level however its entity is tilted.
    across: Vec2,
    size: Vec3,
}

impl Pool {
    pub fn describe_all(block: &mut shaders::Ambient, frame: &Frame) {
        let (pools, room) = (Self::all(frame), block.pools.len());
        if pools.len() > room {
            frame.warnings.once(format!("{} boxes of water; only the {room} nearest to the camera show", pools.len()));
        }
        block.pool_count = pools.len().min(room) as u32;
        block.is_submerged = pools.first().is_some_and(Self::holds_camera).into();
        block.pools.iter_mut().zip(&pools).for_each(|(place, pool)| *place = pool.uniform(frame));
    }

    /// The nearest first.
    fn all(frame: &Frame) -> Vec<Self> {
        let place = |&(water, transform): &(Water, Affine3A)| {
            let (width, depth, length) = water.size;
            let scale = Vec3::from([0, 1, 2].map(|axis| transform.matrix3.col(axis).length()));
            Self {
                water,
                top: Vec3::from(transform.translation) - frame.view.camera.eye,
                across: transform.x_axis.xz().normalize_or(Vec2::X),
                size: Vec3::new(width.0, depth.0, length.0) * scale,
            }
        };
        let mut pools: Vec<_> = frame.scene.now.waters.iter().map(place).collect();
        pools.sort_by(|a, b| a.distance().total_cmp(&b.distance()));
        pools
    }

    /// From the eye, along the axis on which that is farthest out. Negative inside.
    fn distance(&self) -> f32 {
        let middle = self.top - Vec3::Y * self.size.y / 2.0;
        let offset = Vec3::new(self.across.dot(middle.xz()), middle.y, self.across.perp_dot(middle.xz()));
        (offset.abs() - self.size / 2.0).max_element()
    }

    fn holds_camera(&self) -> bool {
        self.distance() < 0.0
    }

    fn uniform(&self, frame: &Frame) -> shaders::Pool {
        let Self { water, top, across, size } = *self;
        shaders::Pool {
            top,
            across,
            size,
            color: water.color.0,
            absorption: water.absorption(),
            sunlight: frame
                .scene
                .lights
                .sun()
                .map_or(Vec3::ZERO, |sun| sun.intensity * (-sun.direction.y).max(0.0) / PI),
            caustics: if frame.settings.water_caustics { water.caustics.0 } else { 0.0 },
            caustics_size: water.caustics_size.0,
            phases: (self.time(frame) / WEB_PERIODS).fract_gl().as_vec2(),
            ..Default::default()
        }
    }

    fn time(&self, frame: &Frame) -> f64 {
        frame.scene.now.time * f64::from(self.water.speed.0)
    }
}

pub fn is_submerged(frame: &Frame) -> bool {
    Pool::all(frame).first().is_some_and(Pool::holds_camera)
}

/// The view's light, as it reaches a camera that may be in water.
pub fn underwater(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<Image> {
    let nearest = Pool::all(frame).into_iter().next();
    let Some(pool) = nearest.filter(|pool| pool.holds_camera() || frame.view.sees_everything) else {
        return Ok(gbuffer.hdr.clone());
    };
    let strength = f32::from(frame.settings.water_wobble);
    let seen = graph.image("underwater", gbuffer.hdr.desc())?;
    let shader = shaders::Underwater {
        view: frame.view.uniform(),
        image: gbuffer.hdr.bilinear(),
        depths: gbuffer.depth.nearest(),
        distortion: strength * pool.water.distortion.0,
        blur: strength * pool.water.blur.0,
        phase: TAU * (pool.time(frame) / SWAY_PERIOD).fract() as f32,
        ambient: lighting.ambient.clone(),
    };
    graph.fullscreen("underwater", shader, &seen).map(|()| seen)
}
