//! What a camera or a light sees. Positions are relative to the camera's eye.

use std::mem::offset_of;

use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::gpu_scene::{GpuScene, shader_time};
use super::pace::SubFrame;
use super::shaders;
use crate::asset::{Aabb, Lens};
use crate::graph::{Buffer, Graph, Result};
use crate::scene::{Camera, SUN_LUX};
use crate::settings::{Exposure, Settings, ViewMode};

/// Sub-frames average out what sharper textures would alias, and the pixel's own area blurs them as much.
const JITTERED_MIP_BIAS: f32 = 1.0;

/// The camera's view.
pub struct View {
    pub camera: Camera,
    /// In samples: the image's size times `supersample`, and for a jittered sub-frame times `render.scale`.
    pub size: UVec2,
    /// Without `render.scale`.
    pub full_size: UVec2,
    /// From the middle of each pixel to where it is sampled.
    pub jitter: Vec2,
    pub sub_frame: u32,
    /// How much finer than usual the mips of textures are, in quarters of a level.
    pub mip_bias_quarters: u32,
    pub projection: Projection,
    /// What instances are culled with. Only frozen culling makes it differ from the projection's.
    culled_by: Frustum,
    /// Light is multiplied by this before it is stored.
    pub radiance_scale: f32,
    /// How far levels of detail may stray: in pixels here, and in texels in shadow maps.
    pub lod_pixels: f32,
    pub white: White,
    /// It is one of six that share their shadow maps.
    pub is_cube_face: bool,
    /// It is rehearsed. Its frustum holds everything, and a pass that has another test of the camera leaves that out.
    pub sees_everything: bool,
}

/// What unlit colours are multiplied by, so that exposure leaves them as they are.
#[derive(Clone, Default)]
pub enum White {
    #[default]
    Fixed,
    /// They are black, which the meter passes over.
    WhileMetering,
    /// One float.
    Metered(Buffer),
}

pub struct Projection {
    /// The block in `lib/view.glsl`.
    pub uniform: Buffer,
    pub clip_from_world: Mat4,
    pub frustum: Frustum,
    /// What its positions are relative to.
    pub origin: Vec3,
    /// It leaves out instances that are past their range.
    pub thins: bool,
    /// How far a level of detail may stray, in metres, where the clip position's w is 1.
    pub tolerance: f32,
}

impl View {
    /// Culls as the camera did when the user froze culling, if they have.
    pub fn with_frozen_culling(mut self, scene: &GpuScene) -> Self {
        if let Some((frozen, aspect)) = scene.now.frozen_view.filter(|_| !self.sees_everything) {
            let from_own_eye = Mat4::from_translation(self.camera.eye - frozen.eye);
            self.culled_by = Frustum::of(frozen.clip_from_relative(aspect) * from_own_eye);
        }
        self
    }

    pub fn new(
        graph: &mut Graph,
        scene: &GpuScene,
        settings: &Settings,
        camera: Camera,
        size: UVec2,
        white: White,
    ) -> Result<Self> {
        Self::of_sub_frame(graph, (scene, settings), camera, size, white, SubFrame::default())
    }

    pub fn of_sub_frame(
        graph: &mut Graph,
        (scene, settings): (&GpuScene, &Settings),
        camera: Camera,
        full_size: UVec2,
        white: White,
        sub_frame: SubFrame,
    ) -> Result<Self> {
        let mut clip_from_world = camera.clip_from_relative(full_size.x as f32 / full_size.y as f32);
        let (mut size, mut mip_bias_quarters) = (full_size, 0);
        if let Some(jitter) = sub_frame.jitter {
            size = (full_size.as_vec2() * settings.render_scale).round().as_uvec2().max(UVec2::ONE);
            mip_bias_quarters = (4.0 * (JITTERED_MIP_BIAS - settings.render_scale.log2())).round() as u32;
            clip_from_world = Mat4::from_translation((-2.0 * jitter / size.as_vec2()).extend(0.0)) * clip_from_world;
        }
        let radiance_scale = radiance_scale(scene, settings);
        let fog_falloff = if settings.fog_height > 0.0 { settings.fog_height.recip() } else { 0.0 };
        let block = [shaders::View {
            white: if matches!(white, White::Fixed) { radiance_scale.recip() } else { 0.0 },
            clip_from_world,
            world_from_clip: clip_from_world.as_dmat4().inverse().as_mat4(),
            origin: camera.eye,
            radiance_scale,
            forward: camera.forward(),
            perspective: f32::from(matches!(camera.lens, Lens::Perspective { .. })),
            fog_density: settings.fog_density * (-fog_falloff * camera.eye.y).clamp(-40.0, 20.0).exp(),
            fog_falloff,
            fade_distance: settings.camera_fade,
            time: shader_time(scene.now.time),
            pixel_angle: match camera.lens {
                Lens::Perspective { fov, .. } => 2.0 * (fov / 2.0).tan() / size.y as f32,
                Lens::Orthographic { .. } => 0.0,
            },
            sub_frame: sub_frame.number,
            user_values: bytemuck::cast(scene.now.user_values),
            ..Default::default()
        }];
        let uniform = match &white {
            White::Metered(value) => {
                let (uniform, word) = (graph.transient_with("view", &block)?, offset_of!(shaders::View, white) / 4);
                graph.copy("meter", value, &uniform.slice::<f32>(word..word + 1)).map(|()| uniform)?
            }
            _ => graph.stream(&block)?,
        };
        let lod_pixels = scene.now.lod_pixels(settings);
        let mut projection = Projection::new(uniform, camera.eye, clip_from_world).tolerating(lod_pixels, full_size.y);
        projection.thins = matches!(camera.lens, Lens::Perspective { .. });
        let sees_everything = graph.is_rehearsing();
        if sees_everything {
            projection.frustum = Frustum::default();
        }
        let jitter = sub_frame.jitter.unwrap_or_default();
        Ok(Self {
            camera,
            size,
            full_size,
            jitter,
            sub_frame: sub_frame.number,
            mip_bias_quarters,
            culled_by: projection.frustum,
            projection,
            radiance_scale,
            lod_pixels,
            white,
            is_cube_face: false,
            sees_everything,
        })
    }

    pub fn uniform(&self) -> Buffer {
        self.projection.uniform.clone()
    }

    /// Whether a box, placed in the world by `transform`, may be in view.
    pub fn sees(&self, bounds: Aabb, transform: &Affine3A) -> bool {
        self.projection.frustum.touches_box(bounds, &(Affine3A::from_translation(-self.camera.eye) * *transform))
    }

    /// As `sees`, for an instance that is to be drawn.
    pub fn keeps(&self, bounds: Aabb, transform: &Affine3A) -> bool {
        self.culled_by.touches_box(bounds, &(Affine3A::from_translation(-self.camera.eye) * *transform))
    }

    pub fn for_culling(&self) -> Projection {
        Projection { uniform: self.uniform(), frustum: self.culled_by, ..self.projection }
    }

    /// In pixels: how far a ray has to start above a coarse level of detail, to clear the finest.
    pub fn level_lift(&self) -> f32 {
        1.5 * self.lod_pixels
    }

    pub fn aspect(&self) -> f32 {
        self.full_size.x as f32 / self.full_size.y as f32
    }

    /// Along the side of a pixel of the picture.
    pub fn samples_per_pixel(&self, settings: &Settings) -> f32 {
        settings.supersample as f32 * (self.size.y as f32 / self.full_size.y as f32)
    }
}

impl Projection {
    /// A light's view, for passes that write only depth. Its positions are relative to `origin`.
    pub fn for_depth(graph: &mut Graph, origin: Vec3, clip_from_world: Mat4, scene: &GpuScene) -> Result<Self> {
        let (time, user_values) = (shader_time(scene.now.time), bytemuck::cast(scene.now.user_values));
        let block = shaders::View { clip_from_world, origin, time, user_values, ..Default::default() };
        Ok(Self::new(graph.stream(&[block])?, origin, clip_from_world))
    }

    /// Lets meshes stray by `pixels`, in a target that is `height` of them high.
    pub fn tolerating(self, pixels: f32, height: u32) -> Self {
        Self { tolerance: 2.0 * pixels / (height as f32 * self.clip_from_world.row(1).truncate().length()), ..self }
    }

    fn new(uniform: Buffer, origin: Vec3, clip_from_world: Mat4) -> Self {
        Self { uniform, clip_from_world, frustum: Frustum::of(clip_from_world), origin, thins: false, tolerance: 0.0 }
    }
}

/// A fixed exposure is applied before light is stored. An automatic one is guessed from the strongest source.
fn radiance_scale(scene: &GpuScene, settings: &Settings) -> f32 {
    match settings.exposure {
        _ if !matches!(settings.view, ViewMode::Final | ViewMode::Indirect) => 1.0,
        Exposure::Factor(factor) => factor,
        Exposure::Auto => {
            // Emission only has to fit, so it counts for much less.
            let strongest = scene.now.strongest_lux.max(scene.strongest_emission() / 1e4);
            if strongest > 0.0 { (SUN_LUX / strongest).clamp(1e-9, 1e9) } else { 1.0 }
        }
    }
}

/// Planes that are not negative inside (Gribb and Hartmann, 2001). A plane at infinity is all zeros.
#[derive(Clone, Copy, Default)]
pub struct Frustum {
    pub planes: [Vec4; 6],
}

impl Frustum {
    pub fn of(clip_from_world: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let unit = |plane: Vec4| plane.truncate().length_recip();
        Self {
            planes: [w + x, w - x, w + y, w - y, w - z, z]
                .map(|plane| if unit(plane).is_finite() { plane * unit(plane) } else { Vec4::ZERO }),
        }
    }

    pub fn touches_sphere(&self, center: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(center.extend(1.0)) >= -radius)
    }

    pub fn touches_box(&self, bounds: Aabb, transform: &Affine3A) -> bool {
        let (center, axes) = (transform.transform_point3(bounds.center()).extend(1.0), transform.matrix3.transpose());
        self.planes
            .iter()
            .all(|plane| plane.dot(center) + (axes * plane.truncate()).abs().dot(bounds.half_size()) >= 0.0)
    }
}
