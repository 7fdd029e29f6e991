//! Handles in the picture that move, turn and scale the selection. Places are in pixels.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec4Swizzles};

use crate::asset::Transform;
use crate::scene::{Camera, Placement};

/// In heights of the window.
const LENGTH: f32 = 0.14;
const REACH: f32 = 0.016;
const RING_SEGMENTS: u32 = 48;
/// The handle in the middle, after those of the three axes.
pub const CENTRE: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    /// Along the world's axes, or across the view.
    #[default]
    Move,
    /// These two go by the object's own axes.
    Rotate,
    Scale,
}

#[derive(Clone, Copy)]
pub struct Viewport {
    pub camera: Camera,
    pub size: Vec2,
}

impl Viewport {
    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.camera.clip_from_relative(self.size.x / self.size.y) * (point - self.camera.eye).extend(1.0);
        (clip.w > 0.0).then(|| (0.5 * clip.xy() / clip.w + 0.5) * self.size).filter(|place| place.is_finite())
    }

    fn ray(&self, place: Vec2) -> (Vec3, Vec3) {
        self.camera.ray(2.0 * place / self.size - 1.0, self.size.x / self.size.y)
    }
}

/// As it was when a drag began.
#[derive(Clone, Copy)]
pub struct Gizmo {
    pub tool: Tool,
    pub placement: Placement,
    pub viewport: Viewport,
}

impl Gizmo {
    /// The points along each handle.
    pub fn handles(&self) -> Vec<(usize, Vec<Vec2>)> {
        let Viewport { camera, .. } = self.viewport;
        let length = 2.0 * LENGTH * camera.half_extent((self.origin() - camera.eye).dot(camera.forward()), 1.0).y;
        let handle = |index: usize| {
            let offsets = match self.tool {
                Tool::Rotate if index == CENTRE => return None,
                _ if index == CENTRE => vec![Vec3::ZERO; 2],
                Tool::Rotate => {
                    let (first, second) = self.axis(index).any_orthonormal_pair();
                    let angles = (0..=RING_SEGMENTS).map(|step| TAU * step as f32 / RING_SEGMENTS as f32);
                    angles.map(|angle| 0.8 * (first * angle.cos() + second * angle.sin())).collect()
                }
                _ => vec![0.2 * self.axis(index), self.axis(index)],
            };
            let points = offsets.into_iter().map(|offset| self.viewport.project(self.origin() + length * offset));
            Some((index, points.collect::<Option<_>>()?))
        };
        (0..=CENTRE).filter_map(handle).collect()
    }

    pub fn handle_at(&self, place: Vec2) -> Option<usize> {
        let to_segment = |ends: &[Vec2]| {
            let (span, offset) = (ends[1] - ends[0], place - ends[0]);
            offset.distance(span * (offset.dot(span) / span.length_squared().max(1e-6)).clamp(0.0, 1.0))
        };
        let distance = |points: &[Vec2]| points.windows(2).map(to_segment).fold(f32::MAX, f32::min);
        let near = self.handles().into_iter().map(|(index, points)| (index, distance(&points)));
        near.filter(|it| it.1 < REACH * self.viewport.size.y).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// The object's transform once the handle has been dragged that way. `None` where the way says nothing.
    pub fn dragged(&self, handle: usize, [from, to]: [Vec2; 2]) -> Option<Transform> {
        let (Placement { mut transform, parent, own }, middle) =
            (self.placement, self.viewport.project(self.origin())?);
        let to_object = self.viewport.ray(middle).1;
        match self.tool {
            Tool::Move => {
                // The plane that holds the axis and faces the camera most.
                let axis = (handle != CENTRE).then(|| self.axis(handle));
                let normal = axis.map_or(self.viewport.camera.forward(), |axis| to_object.reject_from(axis));
                let step = self.on_plane(normal, to)? - self.on_plane(normal, from)?;
                transform.translation +=
                    parent.inverse().transform_vector3(axis.map_or(step, |it| step.project_onto(it)));
            }
            Tool::Rotate => {
                // Y is down, so this is clockwise, which is positive about an axis that points away.
                let angle = (from - middle).angle_to(to - middle) * self.axis(handle).dot(to_object).signum();
                let turn = Quat::from_axis_angle(Vec3::AXES[handle], angle * own.matrix3.determinant().signum());
                // A negative scale has turned the axis that is shown, and the determinant, but not the rotation.
                let is_undone = transform.scale[handle] * transform.scale.element_product() < 0.0;
                transform.rotation = (transform.rotation * if is_undone { turn.inverse() } else { turn }).normalize();
            }
            Tool::Scale if handle == CENTRE => {
                transform.scale *= ((to - from).x / (LENGTH * self.viewport.size.y)).exp2()
            }
            Tool::Scale => {
                transform.scale[handle] *= ((to - middle).dot(from - middle) / middle.distance_squared(from)).max(0.01)
            }
        }
        transform.affine().is_finite().then_some(transform)
    }

    fn origin(&self) -> Vec3 {
        self.placement.own.translation.into()
    }

    fn axis(&self, index: usize) -> Vec3 {
        let own = Vec3::from(self.placement.own.matrix3.col(index)).normalize_or(Vec3::AXES[index]);
        if self.tool == Tool::Move { Vec3::AXES[index] } else { own }
    }

    fn on_plane(&self, normal: Vec3, place: Vec2) -> Option<Vec3> {
        let (start, direction) = self.viewport.ray(place);
        let distance = (self.origin() - start).dot(normal) / direction.dot(normal);
        (distance > 0.0).then(|| start + direction * distance)
    }
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;

    fn gizmo(tool: Tool, scale: Vec3) -> Gizmo {
        let transform =
            Transform { translation: Vec3::new(0.3, 0.1, 0.2), rotation: Quat::from_rotation_y(0.3), scale };
        let parent = Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), Quat::from_rotation_x(0.2), Vec3::Y);
        let camera = Camera::look_at(Vec3::new(4.0, 5.0, 9.0), Vec3::ZERO, 0.8);
        let placement = Placement { transform, parent, own: parent * transform.affine() };
        Gizmo { tool, placement, viewport: Viewport { camera, size: Vec2::new(800.0, 600.0) } }
    }

    #[test]
    fn an_arrow_takes_the_object_to_where_the_pointer_points_on_its_axis() {
        let gizmo = gizmo(Tool::Move, Vec3::ONE);
        for (handle, axis) in Vec3::AXES.into_iter().enumerate() {
            let way = [0.7, 2.2].map(|along| gizmo.viewport.project(gizmo.origin() + along * axis).unwrap());
            assert_eq!(gizmo.handle_at(way[0]), Some(handle));
            let moved = gizmo.placement.parent.transform_point3(gizmo.dragged(handle, way).unwrap().translation);
            assert!(moved.abs_diff_eq(gizmo.origin() + 1.5 * axis, 1e-3), "{moved}");
        }
    }

    #[test]
    fn a_ring_turns_a_point_the_way_that_it_is_dragged_even_in_a_mirrored_object() {
        for scale in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.0, 1.0, -1.0)] {
            let gizmo = gizmo(Tool::Rotate, scale);
            for handle in 0..3 {
                let [grabbed, ahead] = [1, 2].map(|step| 0.3 * Vec3::AXES[(handle + step) % 3]);
                let [start, goal] = [grabbed, grabbed + 0.3 * ahead].map(|it| gizmo.placement.own.transform_point3(it));
                let turned =
                    gizmo.dragged(handle, [start, goal].map(|it| gizmo.viewport.project(it).unwrap())).unwrap();
                let end = (gizmo.placement.parent * turned.affine()).transform_point3(grabbed);
                assert!((end - start).normalize().dot((goal - start).normalize()) > 0.9, "{scale}, {handle}");
            }
        }
    }
}
