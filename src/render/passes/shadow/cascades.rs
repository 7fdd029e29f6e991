//! Spreads a directional light's maps over the view, so that they do not shimmer when the camera moves or turns:
//! each covers a sphere, whose size changes only in steps, and it moves in whole texels (Valient, 2008).

use glam::{DMat4, DVec3, DVec4, Quat, UVec2, Vec3};

use super::views::{MapView, border, round_up};
use crate::asset::Aabb;
use crate::render::context::Frame;
use crate::scene::{Camera, facing};

/// Each cascade ends at most this many times farther away than the one before it.
const SPLIT_RATIO: f32 = 3.5;
/// Unless the first would then end beyond this many times the distance to the camera's target, as on a huge floor.
const TARGET_REACH: f32 = 4.0;
/// That brings it no nearer than this many metres, since a file's camera has no true target.
const LEAST_REACH: f32 = 2.0;
/// Nor nearer than this share of the last one's end, or rounding would shadow that floor.
const LEAST_SHARE: f32 = 1.0 / 4096.0;

/// A square prism along a light.
#[derive(Clone, Copy)]
pub struct Prism {
    /// Of the light, which shines along its -Z.
    rotation: Quat,
    /// In the light's axes.
    center: DVec3,
    half_width: f32,
    half_depth: f32,
}

impl Prism {
    /// Holds every caster, in a map of `size` texels a side.
    pub fn whole(frame: &Frame, casters: Aabb, direction: Vec3, size: u32) -> Self {
        let rotation = facing(direction);
        let seen = Aabb::around(casters.corners().map(|corner| rotation.inverse() * corner));
        let half_depth = round_up(seen.half_size().z.max(0.01 * seen.half_size().max_element()), 2.0) * 1.25;
        let center = (seen.center().as_dvec3() / f64::from(0.25 * half_depth)).round() * f64::from(0.25 * half_depth);
        let along = Self { rotation, center, half_width: 0.0, half_depth };
        along.moved_to(frame, seen.center(), seen.half_size().truncate().max_element(), size)
    }

    /// One of `count` by `count` parts.
    pub fn tile(&self, place: UVec2, count: u32) -> Self {
        let offset = ((2 * place + 1).as_dvec2() / f64::from(count) - 1.0) * f64::from(self.half_width);
        Self { center: self.center + offset.extend(0.0), half_width: self.half_width / count as f32, ..*self }
    }

    pub fn view(&self) -> MapView {
        let (rotation, origin) = (self.rotation.as_dquat(), (self.rotation.as_dquat() * self.center).as_vec3());
        let scale = Vec3::new(self.half_width, -self.half_width, 2.0 * self.half_depth).as_dvec3().recip();
        // Rounding has left the origin a little off the centre.
        let shift =
            DMat4::from_rotation_translation(rotation.inverse(), rotation.inverse() * origin.as_dvec3() - self.center);
        MapView {
            origin,
            clip_from_relative: (DMat4::from_translation(0.5 * DVec3::Z) * DMat4::from_scale(scale) * shift).as_mat4(),
            is_perspective: false,
        }
    }

    /// Its sides and its end towards the light, `margin` farther out, for positions relative to `eye`. They are not
    /// negative in the space that its casters can shadow.
    pub fn shadowed_space(&self, eye: Vec3, margin: f32) -> [DVec4; 5] {
        let rotation = self.rotation.as_dquat();
        let from_center = rotation.inverse() * eye.as_dvec3() - self.center;
        [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::NEG_Z].map(|inwards| {
            let half = if inwards.z == 0.0 { self.half_width } else { self.half_depth };
            (rotation * inwards).extend(inwards.dot(from_center) + f64::from(half + margin))
        })
    }

    /// Around a circle, in whole texels. `center` is in the light's axes.
    fn moved_to(&self, frame: &Frame, center: Vec3, radius: f32, size: u32) -> Self {
        let half_width = round_up(radius, 8.0) / (1.0 - 2.0 * border(frame, size));
        let texel = f64::from(2.0 * half_width / size as f32);
        Self { center: ((center.as_dvec3() / texel).round() * texel).with_z(self.center.z), half_width, ..*self }
    }
}

/// From the finest to the widest. It stops early at a map that holds every caster.
pub fn fit(frame: &Frame, casters: Aabb, direction: Vec3, size: u32) -> Vec<Prism> {
    let Frame { settings, view, .. } = frame;
    let whole = Prism::whole(frame, casters, direction, size);
    if settings.shadows_cascades == 1 || view.sees_everything {
        return vec![whole];
    }
    let ends = split_depths(&view.camera, casters, settings.shadows_distance, settings.shadows_cascades);
    let (mut start, mut cascades) = (0.0, Vec::new());
    for end in ends {
        let (depth, radius) = sphere_around_slice(&view.camera, view.aspect(), start, end);
        let center = whole.rotation.inverse() * (view.camera.eye + view.camera.forward() * depth);
        let cascade = whole.moved_to(frame, center, radius, size);
        // Half again as sharp is not worth another map.
        if 1.5 * cascade.half_width >= whole.half_width {
            cascades.push(whole);
            return cascades;
        }
        cascades.push(cascade);
        start = end;
    }
    if settings.shadows_distance == 0.0 {
        cascades.pop();
        cascades.push(whole);
    }
    cascades
}

/// The depths at which the cascades end. They depend on where the camera is,
/// in coarse steps, and not on where it looks.
fn split_depths(camera: &Camera, casters: Aabb, distance: f32, count: u32) -> Vec<f32> {
    let farthest = casters.farthest_from(camera.eye);
    let far = if distance > 0.0 { distance } else { round_up(farthest, 2.0) };
    // A caster at the edge of the view has less depth than distance.
    let nearest = 0.5 * camera.eye.distance(camera.eye.clamp(casters.min, casters.max));
    let ratio = (far / round_up(nearest, 2.0).min(far)).powf(1.0 / count as f32);
    let first_end = round_up(TARGET_REACH * camera.distance, 2.0).max(LEAST_REACH).max(LEAST_SHARE * far);
    let ratio = ratio.min(SPLIT_RATIO.max((far / first_end).powf(1.0 / (count - 1) as f32)));
    (0..count).rev().map(|steps_left| far / ratio.powi(steps_left as i32)).collect()
}

/// The depth of the centre, and the radius, of the smallest sphere around a slice of the view.
fn sphere_around_slice(camera: &Camera, aspect: f32, near: f32, far: f32) -> (f32, f32) {
    let [near_reach, far_reach] = [near, far].map(|depth| camera.half_extent(depth, aspect).length_squared());
    let depth = (0.5 * (near + far + (far_reach - near_reach) / (far - near).max(f32::MIN_POSITIVE))).min(far);
    (depth, ((far - depth).powi(2) + far_reach).sqrt())
}
