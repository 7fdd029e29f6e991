//! What one map, or one face of a cube, sees.

use glam::{Affine3A, DMat4, DVec3, Mat4, Vec3, Vec4};

use crate::asset::{Aabb, LightKind};
use crate::graph::{Graph, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::shaders::shadow_depth_glsl::NEAR_SHARE;
use crate::render::view::{Frustum, Projection};
use crate::scene::facing;

/// A wider cone would waste a flat map on its rim, and gets a cube. This is a half-angle of 60 degrees.
const WIDEST_FLAT_CONE: f32 = 1.05;

/// Of a map's side.
const WIDEST_BORDER: f32 = 0.25;

/// It has an origin of its own, so that a map's content does not depend on the camera.
#[derive(Clone, Copy, PartialEq)]
pub struct MapView {
    pub origin: Vec3,
    pub clip_from_relative: Mat4,
    pub is_perspective: bool,
}

/// The pyramid of directions that one of a lamp's maps serves.
#[derive(Clone, Copy)]
pub struct Face {
    right: Vec3,
    ahead: Vec3,
    /// The tangent of half its angle.
    slope: f32,
}

impl Face {
    /// One for a spot light; otherwise a cube's, in the order of `lib/shadow_maps.glsl`.
    pub fn all_of(light: &Placed) -> Vec<Self> {
        if let LightKind::Spot { outer: outer @ ..WIDEST_FLAT_CONE, .. } = light.lamp.light.kind {
            let ahead = light.direction();
            return vec![Self { right: facing(ahead) * Vec3::X, ahead, slope: outer.max(1e-3).tan() }];
        }
        let face =
            |axis: usize, sign| Self { right: Vec3::AXES[(axis + 1) % 3], ahead: Vec3::AXES[axis] * sign, slope: 1.0 };
        (0..3).flat_map(|axis| [face(axis, 1.0), face(axis, -1.0)]).collect()
    }

    pub fn slope(self) -> f32 {
        self.slope
    }

    /// Its edges, at a depth of 1.
    pub fn edges(self) -> [Vec3; 4] {
        let (right, down) = (self.right * self.slope, self.ahead.cross(self.right) * self.slope);
        [right + down, right - down, down - right, -down - right].map(|across| self.ahead + across)
    }

    /// With a border, in a map of `side` texels.
    pub fn view(self, frame: &Frame, light: &Placed, far: f32, side: u32) -> MapView {
        let slope = self.slope / (1.0 - 2.0 * border(frame, side));
        let [right, down] = [self.right, self.ahead.cross(self.right)].map(|axis| (axis / slope).extend(0.0));
        let rows = Mat4::from_cols(right, down, Vec4::W * NEAR_SHARE * far, self.ahead.extend(0.0));
        MapView { origin: light.position(), clip_from_relative: rows.transpose(), is_perspective: true }
    }
}

impl MapView {
    /// For a map of `side` texels.
    pub fn projection(&self, graph: &mut Graph, frame: &Frame, side: u32) -> Result<Projection> {
        let projection = Projection::for_depth(graph, self.origin, self.clip_from_relative, frame.scene)?;
        Ok(projection.tolerating(frame.view.lod_pixels, side))
    }

    /// With perspective, at a depth of 1.
    pub fn uvs_per_metre(&self) -> f32 {
        0.5 * self.clip_from_relative.row(0).truncate().length()
    }

    /// A test of boxes in the world.
    pub fn touching(&self) -> impl Fn(Aabb) -> bool + use<> {
        let (frustum, origin) = (Frustum::of(self.clip_from_relative), self.origin);
        // The frustum has no far plane, but what lies past a lamp's reach shadows nothing.
        let far = if self.is_perspective { self.clip_from_relative.w_axis.z / NEAR_SHARE } else { f32::INFINITY };
        move |bounds| {
            !bounds.is_empty()
                && origin.distance(origin.clamp(bounds.min, bounds.max)) <= far
                && frustum.touches_box(bounds, &Affine3A::from_translation(-origin))
        }
    }

    /// Gives u, v and depth for positions relative to `eye`.
    pub fn map_from_world(&self, eye: Vec3) -> Mat4 {
        let uv_from_clip =
            DMat4::from_translation(DVec3::new(0.5, 0.5, 0.0)) * DMat4::from_scale(DVec3::new(0.5, 0.5, 1.0));
        let shift = DMat4::from_translation(eye.as_dvec3() - self.origin.as_dvec3());
        (uv_from_clip * self.clip_from_relative.as_dmat4() * shift).as_mat4()
    }
}

/// How deep a lamp's maps have to be. It changes in steps, so that cached maps stay valid.
pub fn reach(light: &Placed, casters: Aabb) -> f32 {
    1.1 * round_up(casters.farthest_from(light.position()), 2.0).min(light.lamp.light.range.unwrap_or(f32::MAX))
}

/// The share of a map's side to leave free at each edge, for the kernel and for snapping to texels.
pub fn border(frame: &Frame, size: u32) -> f32 {
    ((frame.settings.odd_kernel() as f32 / 2.0 + 3.0) / size as f32).min(WIDEST_BORDER)
}

/// To the next of `per_octave` steps between powers of two.
pub fn round_up(value: f32, per_octave: f32) -> f32 {
    ((value.max(1e-12).log2() * per_octave).ceil() / per_octave).exp2()
}
