//! What one map, or one face of a cube, sees.

use glam::{Affine3A, DMat4, DVec3, Mat4, Vec3, Vec4};

use crate::asset::{Aabb, LightKind};
use crate::graph::{Graph, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::shaders::FlatMap;
use crate::render::shaders::shadow_depth_glsl::NEAR_SHARE;
use crate::render::view::{Frustum, Projection};
use crate::scene::facing;

/// A wider cone would waste a flat map on its rim, and gets a cube. This is a half-angle of 60 degrees.
const WIDEST_FLAT_CONE: f32 = 1.05;

/// Right, down and ahead on each face, by Vulkan's table.
const CUBE_FACES: [[Vec3; 3]; 6] = [
    [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X],
    [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X],
    [Vec3::X, Vec3::Z, Vec3::Y],
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z],
];

/// It has an origin of its own, so that a map's content does not depend on the camera.
#[derive(Clone, Copy, PartialEq)]
pub struct MapView {
    pub origin: Vec3,
    pub clip_from_relative: Mat4,
    pub up: Vec3,
    /// In metres; with perspective, at a depth of 1.
    pub texel: f32,
    pub is_perspective: bool,
}

impl MapView {
    /// `None` for a light that needs a cube.
    pub fn of_spot(frame: &Frame, light: &Placed, far: f32) -> Option<Self> {
        let LightKind::Spot { outer: outer @ ..WIDEST_FLAT_CONE, .. } = light.lamp.light.kind else { return None };
        let (size, rotation) = (frame.settings.shadows_size, facing(light.direction()));
        let slope = outer.max(1e-3).tan() / (1.0 - 2.0 * border(frame, size));
        let axes = [Vec3::X / slope, Vec3::NEG_Y / slope, Vec3::NEG_Z].map(|axis| rotation * axis);
        Some(Self { texel: 2.0 * slope / size as f32, ..Self::perspective(light, axes, far) })
    }

    pub fn of_cube(light: &Placed, far: f32) -> [Self; 6] {
        CUBE_FACES.map(|axes| Self::perspective(light, axes, far))
    }

    pub fn projection(&self, graph: &mut Graph, time: f64) -> Result<Projection> {
        Projection::for_depth(graph, self.origin, self.clip_from_relative, time)
    }

    pub fn touches(&self, bounds: Aabb) -> bool {
        // The frustum has no far plane, but what lies past the light's reach shadows nothing.
        let is_in_reach = |corner: Vec3| {
            let clip = self.clip_from_relative * (corner - self.origin).extend(1.0);
            clip.z >= NEAR_SHARE * clip.w
        };
        !bounds.is_empty()
            && (!self.is_perspective || bounds.corners().into_iter().any(is_in_reach))
            && Frustum::of(self.clip_from_relative).touches_box(bounds, &Affine3A::from_translation(-self.origin))
    }

    /// For positions relative to `eye`.
    pub fn lookup(&self, eye: Vec3) -> FlatMap {
        let uv_from_clip =
            DMat4::from_translation(DVec3::new(0.5, 0.5, 0.0)) * DMat4::from_scale(DVec3::new(0.5, 0.5, 1.0));
        let shift = DMat4::from_translation(eye.as_dvec3() - self.origin.as_dvec3());
        FlatMap {
            map_from_world: (uv_from_clip * self.clip_from_relative.as_dmat4() * shift).as_mat4(),
            up: self.up,
            texel: self.texel,
        }
    }

    fn perspective(light: &Placed, [right, down, ahead]: [Vec3; 3], far: f32) -> Self {
        let rows = Mat4::from_cols(right.extend(0.0), down.extend(0.0), Vec4::W * NEAR_SHARE * far, ahead.extend(0.0));
        Self {
            origin: light.position(),
            clip_from_relative: rows.transpose(),
            up: -down.normalize(),
            texel: 0.0,
            is_perspective: true,
        }
    }
}

/// How deep a point or spot light's maps have to be. It changes in steps, so that cached maps stay valid.
pub fn reach(light: &Placed, casters: Aabb) -> f32 {
    1.1 * round_up(casters.farthest_from(light.position()).min(light.lamp.light.range.unwrap_or(f32::MAX)), 2.0)
}

/// The share of a map's side to leave free at each edge, for the kernel and for snapping to texels.
pub fn border(frame: &Frame, size: u32) -> f32 {
    (frame.settings.odd_kernel() as f32 / 2.0 + 3.0) / size as f32
}

/// To the next of `per_octave` steps between powers of two.
pub fn round_up(value: f32, per_octave: f32) -> f32 {
    ((value.max(1e-12).log2() * per_octave).ceil() / per_octave).exp2()
}
