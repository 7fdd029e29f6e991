//! Spreads a directional light's maps over the view, so that they do not shimmer when the camera moves or turns:
//! each covers a sphere, whose size changes only in steps, and it moves in whole texels (Valient, 2008).

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};

use crate::asset::Aabb;
use crate::render::frame::Frame;
use crate::render::shaders;
use crate::scene::{Camera, facing};

/// Each cascade ends at most this many times farther away than the one before it.
const SPLIT_RATIO: f32 = 3.5;

/// Room around a map's content for the filter, in texels.
const BORDER: f32 = 4.0;

/// A square prism along the light.
#[derive(Clone, Copy, PartialEq)]
pub struct Cascade {
    /// Of the light, which shines along its -Z.
    rotation: Quat,
    /// In the light's axes.
    center: DVec3,
    half_width: f32,
    half_depth: f32,
}

impl Cascade {
    pub fn center(&self) -> Vec3 {
        (self.rotation.as_dquat() * self.center).as_vec3()
    }

    /// From positions relative to `origin`. Y is down and depth is reversed, as for the camera.
    pub fn clip_from_relative(&self, origin: Vec3) -> Mat4 {
        let to_light: DQuat = self.rotation.as_dquat().inverse();
        let scale = Vec3::new(self.half_width, -self.half_width, 2.0 * self.half_depth).as_dvec3().recip();
        let shift = DMat4::from_rotation_translation(to_light, to_light * origin.as_dvec3() - self.center);
        (DMat4::from_translation(0.5 * DVec3::Z) * DMat4::from_scale(scale) * shift).as_mat4()
    }

    pub fn lookup(&self, origin: Vec3, size: u32) -> shaders::Cascade {
        let to_uv = Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0)) * Mat4::from_scale(Vec3::new(0.5, 0.5, 1.0));
        let map_from_world = to_uv * self.clip_from_relative(origin);
        let texel = 2.0 * self.half_width / size as f32;
        shaders::Cascade { map_from_world, texel, ..Default::default() }
    }
}

/// From the finest to the widest. It stops early at a map that holds every caster.
pub fn fit(frame: &Frame, direction: Vec3) -> Vec<Cascade> {
    let Frame { settings, scene, view, .. } = frame;
    let (rotation, casters) = (facing(direction), scene.stage().extents.casters);
    let seen = Aabb::around(casters.corners().map(|corner| rotation.inverse() * corner));
    let size = settings.shadows_size as f32;
    let half_depth = round_up(seen.half_size().z.max(0.01 * seen.half_size().max_element()), 2.0) * 1.25;
    let around = |center: Vec3, radius: f32| {
        let half_width = round_up(radius, 8.0) * size / (size - 2.0 * BORDER);
        let steps = Vec3::new(2.0 * half_width / size, 2.0 * half_width / size, 0.25 * half_depth).as_dvec3();
        let center = (center.with_z(seen.center().z).as_dvec3() / steps).round() * steps;
        Cascade { rotation, center, half_width, half_depth }
    };
    let whole = around(seen.center(), seen.half_size().truncate().max_element());
    if settings.shadows_cascades == 1 {
        return vec![whole];
    }

    let ends = split_depths(&view.camera, casters, settings.shadows_distance, settings.shadows_cascades);
    let (mut start, mut cascades) = (0.0, Vec::new());
    for end in ends {
        let (depth, radius) = sphere_around_slice(&view.camera, view.aspect(), start, end);
        let cascade = around(rotation.inverse() * (view.camera.eye + view.camera.forward() * depth), radius);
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
    let farthest = casters.corners().into_iter().map(|corner| corner.distance(camera.eye)).fold(0.0, f32::max);
    let far = if distance > 0.0 { distance } else { round_up(farthest, 2.0) };
    // A caster at the edge of the view has less depth than distance.
    let nearest = 0.5 * camera.eye.distance(camera.eye.clamp(casters.min, casters.max));
    let ratio = (far / round_up(nearest, 2.0).min(far)).powf(1.0 / count as f32).min(SPLIT_RATIO);
    (0..count).rev().map(|steps_left| far / ratio.powi(steps_left as i32)).collect()
}

/// The depth of the centre, and the radius, of the smallest sphere around a slice of the view.
fn sphere_around_slice(camera: &Camera, aspect: f32, near: f32, far: f32) -> (f32, f32) {
    let [near_reach, far_reach] = [near, far].map(|depth| camera.half_extent(depth, aspect).length_squared());
    let depth = (0.5 * (near + far + (far_reach - near_reach) / (far - near).max(f32::MIN_POSITIVE))).min(far);
    (depth, ((far - depth).powi(2) + far_reach).sqrt())
}

/// To the next of `per_octave` steps between powers of two.
fn round_up(value: f32, per_octave: f32) -> f32 {
    ((value.max(1e-12).log2() * per_octave).ceil() / per_octave).exp2()
}
