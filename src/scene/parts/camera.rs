//! Cameras, and the matrices that they give.

use std::f32::consts::PI;
use std::fmt;

use glam::{DVec3, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

use crate::asset::{Aabb, Lens};
use crate::scene::file;

/// Reversed depth keeps its precision however close the near plane is.
const NEAR_PER_DISTANCE: f32 = 0.001;

const WIDEST_FOV: f32 = 179.0 * PI / 180.0;

const FITTED_FOV: f32 = 40.0 * PI / 180.0;
const FITTED_DIRECTION: Vec3 = Vec3::new(0.62, 0.3, 1.0);
const FITTED_MARGIN: f32 = 1.06;

/// Angles that are tried in half a turn, after which a box is as it was.
const FITTED_TURNS: u32 = 32;

const CENTRING_STEPS: u32 = 12;

/// Looks along its -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    pub rotation: Quat,
    pub lens: Lens,
    /// How far ahead its subject is.
    pub distance: f32,
}

impl Camera {
    /// `fov` is vertical, in radians.
    pub fn look_at(eye: Vec3, target: Vec3, fov: f32) -> Self {
        let distance = eye.distance(target).max(1e-6);
        let lens = Lens::Perspective { fov, near: distance * NEAR_PER_DISTANCE, far: None };
        Self { eye, rotation: facing(target - eye), lens, distance }
    }

    /// Shows all that an image of `wanted` aspect would, in one of `aspect`.
    pub fn widened(self, wanted: f32, aspect: f32) -> Self {
        let gain = (wanted / aspect).clamp(1.0, 1e6);
        let lens = match self.lens {
            Lens::Perspective { fov, near, far } if gain > 1.0 => {
                Lens::Perspective { fov: (2.0 * ((fov / 2.0).tan() * gain).atan()).min(WIDEST_FOV), near, far }
            }
            Lens::Orthographic { half_height, near, far } => {
                Lens::Orthographic { half_height: half_height * gain, near, far }
            }
            lens => lens,
        };
        Self { lens, ..self }
    }

    /// Orthographic depth is spread evenly between the planes, so they close in on all that there is to see: what lies
    /// within `reach` of `center`.
    pub fn narrowed(self, center: Vec3, reach: f32) -> Self {
        let Lens::Orthographic { half_height, near, far } = self.lens else { return self };
        let depth = (center - self.eye).dot(self.forward());
        let (near, far) = (near.max(depth - reach), far.min(depth + reach));
        if near < far { Self { lens: Lens::Orthographic { half_height, near, far }, ..self } } else { self }
    }

    /// From +X +Y +Z, just far enough to see all of `bounds`.
    pub fn fitted(bounds: Aabb, aspect: f32) -> Self {
        Self::fitted_to(bounds.center(), bounds.corners().into_iter().map(|corner| corner - bounds.center()), aspect)
    }

    /// The same, for every angle of a turntable.
    pub fn fitted_all_round(bounds: Aabb, aspect: f32) -> Self {
        let turns = (0..FITTED_TURNS).map(|turn| Quat::from_rotation_y(PI * turn as f32 / FITTED_TURNS as f32));
        let offsets = turns.flat_map(|turn| bounds.corners().map(|corner| turn * (corner - bounds.center())));
        Self::fitted_to(bounds.center(), offsets, aspect)
    }

    /// From the same side, as near as it can be with all points in view, which it has in the middle.
    /// With `turns`, that holds for every angle about the vertical through `center`.
    pub fn filled_by(points: &[Vec3], center: Vec3, aspect: f32, turns: bool) -> Self {
        let rotation = facing(-FITTED_DIRECTION);
        let angles = (0..if turns { 2 * FITTED_TURNS } else { 1 }).map(|turn| PI * turn as f32 / FITTED_TURNS as f32);
        let to_camera = angles.map(|angle| rotation.inverse() * Quat::from_rotation_y(angle));
        let seen = Vec::from_iter(to_camera.flat_map(|turn| points.iter().map(move |point| turn * (point - center))));
        let slopes = Vec2::new(aspect, 1.0) * (FITTED_FOV / 2.0).tan() / FITTED_MARGIN;
        // The planes on opposite sides touch the points, and meet at the eye.
        let touching =
            |side: f32| seen.iter().map(|it| side * it.truncate() + slopes * it.z).fold(Vec2::MIN, Vec2::max);
        let (high, low) = (touching(1.0), touching(-1.0));
        // A model that is a line along the view would have the eye on its tip.
        let least = seen.iter().map(|it| it.z + 0.05 * it.length()).fold(0.0, f32::max);
        let mut eye = ((high - low) / 2.0).extend(((high + low) / (2.0 * slopes)).max_element().max(least));
        for _ in 0..CENTRING_STEPS {
            let shown = seen.iter().map(|it| (it - eye).truncate() / (eye.z - it.z));
            let (low, high) = shown.fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it), high.max(it)));
            let nearest = seen.iter().map(|it| eye.z - it.z).fold(f32::MAX, f32::min);
            eye += ((low + high) / 2.0 * nearest).extend(0.0);
        }
        let (eye, forward) = (center + rotation * eye, -FITTED_DIRECTION.normalize());
        let distance = (center - eye).with_y(0.0).dot(forward) / forward.with_y(0.0).length_squared();
        Self { rotation, ..Self::look_at(eye, eye + forward * distance.max(0.1 * eye.distance(center)), FITTED_FOV) }
    }

    /// About the vertical through its subject, anticlockwise from above.
    pub fn orbited(self, radians: f32) -> Self {
        if radians == 0.0 {
            return self;
        }
        let (turn, to_subject) = (Quat::from_rotation_y(radians), self.forward() * self.distance);
        Self { eye: self.eye + (to_subject - turn * to_subject), rotation: (turn * self.rotation).normalize(), ..self }
    }

    fn fitted_to(center: Vec3, offsets: impl Iterator<Item = Vec3>, aspect: f32) -> Self {
        let to_camera = facing(-FITTED_DIRECTION).inverse();
        let slopes = Vec2::new(aspect, 1.0) * (FITTED_FOV / 2.0).tan() / FITTED_MARGIN;
        let needed = offsets.map(|offset| {
            let seen = to_camera * offset;
            seen.z + (seen.truncate().abs() / slopes).max_element()
        });
        let distance = needed.fold(0.0, f32::max);
        Self::look_at(center + FITTED_DIRECTION.normalize() * distance, center, FITTED_FOV)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Half the width and height of what is in view at `depth`.
    pub fn half_extent(&self, depth: f32, aspect: f32) -> Vec2 {
        Vec2::new(aspect, 1.0)
            * match self.lens {
                Lens::Perspective { fov, .. } => depth * (fov / 2.0).tan(),
                Lens::Orthographic { half_height, .. } => half_height,
            }
    }

    /// From positions relative to the eye to Vulkan's clip space: Y is down, and depth is 1 at the near plane.
    pub fn clip_from_relative(&self, aspect: f32) -> Mat4 {
        let scale = self.half_extent(1.0, aspect).recip();
        let (z_column, w_column) = match self.lens {
            Lens::Perspective { near, far, .. } => {
                let beyond = far.map_or(0.0, |far| near / (far - near));
                (Vec4::new(0.0, 0.0, beyond, -1.0), Vec4::Z * near * (1.0 + beyond))
            }
            Lens::Orthographic { near, far, .. } => {
                (Vec4::Z / (far - near), Vec4::new(0.0, 0.0, far / (far - near), 1.0))
            }
        };
        Mat4::from_cols(Vec4::X * scale.x, Vec4::NEG_Y * scale.y, z_column, w_column)
            * Mat4::from_quat(self.rotation.inverse())
    }

    /// The origin and unit direction of the ray through `point`, which runs from -1 to 1, rightwards and down.
    pub fn ray(&self, point: Vec2, aspect: f32) -> (Vec3, Vec3) {
        let at = |depth: f32| {
            self.rotation * (point * Vec2::new(1.0, -1.0) * self.half_extent(depth, aspect)).extend(-depth)
        };
        (self.eye + at(0.0), (at(1.0) - at(0.0)).normalize())
    }
}

/// A perspective camera in the coordinates of the user's file, which may be a map's.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    eye: DVec3,
    target: DVec3,
    fov_degrees: f32,
}

impl Viewpoint {
    pub fn checked(eye: DVec3, target: DVec3, fov_degrees: f32) -> Result<Self, String> {
        if !(1.0..=179.0).contains(&fov_degrees) {
            return Err(format!("the field of view `{fov_degrees}` is outside the range 1 to 179"));
        }
        if !(eye - target).as_vec3().length().is_normal() || !eye.as_vec3().length().is_finite() {
            return Err(format!("the eye `{eye}` and the target `{target}` have to be finite and apart"));
        }
        Ok(Self { eye, target, fov_degrees })
    }

    /// `origin` is where the file has the scene's origin.
    pub(in crate::scene) fn of(camera: Camera, origin: Vec3) -> Option<Self> {
        let Lens::Perspective { fov, .. } = camera.lens else { return None };
        let target = camera.eye + camera.forward() * camera.distance;
        let [eye, target] = [camera.eye, target].map(|point| point.as_dvec3() + origin.as_dvec3());
        Some(Self { eye, target, fov_degrees: fov.to_degrees() })
    }

    pub(in crate::scene) fn camera(self, origin: Vec3) -> Camera {
        let [eye, target] = [self.eye, self.target].map(|point| (point - origin.as_dvec3()).as_vec3());
        Camera::look_at(eye, target, self.fov_degrees.to_radians())
    }
}

/// As `--camera` takes it, with no more digits than it needs.
impl fmt::Display for Viewpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for number in self.eye.to_array().into_iter().chain(self.target.to_array()) {
            match number as f32 {
                short if f64::from(short) == number && short.abs() < 4096.0 => write!(formatter, "{short},")?,
                _ => write!(formatter, "{number},")?,
            }
        }
        write!(formatter, "{}", self.fov_degrees)
    }
}

/// Turns -Z to `direction` and keeps Y up. Looking straight down, -Z is at the top.
pub fn facing(direction: Vec3) -> Quat {
    let back = (-direction).normalize_or(Vec3::Z);
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back))
}

/// A closed Catmull-Rom spline through the camera's stops, which are evenly spaced in time.
pub fn along_path(camera: &file::Camera, time: f64) -> Camera {
    let count = camera.path.len() + 1;
    let stop = |index: usize| match index % count {
        0 => [camera.eye.0, camera.target.0],
        index => [camera.path[index - 1].eye.0, camera.path[index - 1].target.0],
    };
    let progress = (time / f64::from(camera.period.0)).fract() * count as f64;
    let (first, t) = (progress as usize + count - 1, progress.fract() as f32);
    let [eye, target] = [0, 1].map(|end| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| stop(first + step)[end]);
        // In differences, so that a camera with no path stays exactly where it is.
        let (before, span, after) = (b - a, c - b, d - c);
        b + 0.5 * t * (before + span + t * (3.0 * span - 2.0 * before - after + t * (before - 2.0 * span + after)))
    });
    let level = Camera::look_at(eye, target, camera.fov.0.to_radians());
    let lens = camera.orthographic.map_or(level.lens, |file::Orthographic { height, near, depth }| {
        Lens::Orthographic { half_height: height.0 / 2.0, near: near.0, far: (near.0 + depth.0).max(near.0.next_up()) }
    });
    Camera { rotation: level.rotation * Quat::from_rotation_z(camera.roll.0.to_radians()), lens, ..level }
}
