//! A collider as cloth and the walker see it.

use glam::Vec3;
use parry3d::math::Pose;
use parry3d::shape::SharedShape;

use super::BodyKind;

pub struct Obstacle {
    /// Among the bodies.
    pub index: usize,
    pub kind: BodyKind,
    pub shape: SharedShape,
    /// Before and after the last step.
    pub previous: Pose,
    pub pose: Pose,
}

/// From a surface to a point.
#[derive(Clone, Copy)]
pub struct Gap {
    /// On the surface.
    pub point: Vec3,
    pub normal: Vec3,
    /// Negative inside a solid.
    pub distance: f32,
}

impl Obstacle {
    /// With the obstacle at `pose`. `None` if `point` is more than `reach` outside.
    pub fn gap(&self, pose: &Pose, point: Vec3, reach: f32) -> Option<Gap> {
        let local = pose.inverse_transform_point(point);
        let (nearest, is_inside) = if self.shape.as_trimesh().is_some() {
            (self.shape.project_local_point_with_max_dist(local, false, reach)?.point, false)
        } else {
            let projection = self.shape.project_local_point(local, false);
            (projection.point, projection.is_inside)
        };
        let (offset, side) = (pose.rotation * (local - nearest), if is_inside { -1.0 } else { 1.0 });
        let (distance, normal) = (side * offset.length(), (side * offset).normalize_or(Vec3::Y));
        (distance <= reach).then_some(Gap { point: point - offset, normal, distance })
    }

    /// How far the last step took the part of it that was at `point`.
    pub fn shift(&self, point: Vec3) -> Vec3 {
        if self.previous == self.pose {
            return Vec3::ZERO;
        }
        self.pose.transform_point(self.previous.inverse_transform_point(point)) - point
    }
}
