//! Skinning and morphing on the CPU: a box that follows the pose each frame, and exact vertices when asked.

use glam::{Affine3A, Vec3};

use crate::asset::{Aabb, Mesh};

/// What moves a mesh's vertices. Either part may be empty.
#[derive(Clone, Copy)]
pub struct Deformation<'a> {
    /// From the mesh's space to the model's.
    pub joints: &'a [Affine3A],
    pub morph_weights: &'a [f32],
}

impl Deformation<'_> {
    pub fn positions(self, mesh: &Mesh) -> impl Iterator<Item = Vec3> {
        mesh.positions.iter().enumerate().map(move |(vertex, &rest)| {
            let targets = mesh.morph_targets.iter().zip(self.morph_weights);
            let offsets = targets.filter_map(|(target, weight)| Some(target.positions.get(vertex)? * weight));
            let morphed = rest + offsets.sum::<Vec3>();
            if self.joints.is_empty() {
                return morphed;
            }
            let influences = mesh.joints[vertex].into_iter().zip(mesh.weights[vertex].to_array());
            influences.map(|(joint, weight)| self.joints[usize::from(joint)].transform_point3(morphed) * weight).sum()
        })
    }
}

pub struct PoseBounds {
    /// Around the vertices that each joint has a hold on.
    joints: Vec<Aabb>,
    /// Around the offsets of each morph target.
    targets: Vec<Aabb>,
}

impl PoseBounds {
    pub fn of(mesh: &Mesh) -> Self {
        let count = mesh.joints.iter().flatten().max().map_or(0, |&last| usize::from(last) + 1);
        let mut joints = vec![Aabb::EMPTY; count];
        for ((indices, weights), &position) in mesh.joints.iter().zip(&mesh.weights).zip(&mesh.positions) {
            for (&joint, _) in indices.iter().zip(weights.to_array()).filter(|(_, weight)| *weight > 0.0) {
                let bounds = &mut joints[usize::from(joint)];
                *bounds = bounds.union(Aabb::around([position]));
            }
        }
        let targets = mesh.morph_targets.iter().map(|target| Aabb::around(target.positions.iter().copied())).collect();
        Self { joints, targets }
    }

    /// A skinned vertex is a weighted mean of points in its joints' boxes, so it lies in the box around those.
    pub fn posed(&self, rest: Aabb, deformation: Deformation) -> Aabb {
        let morphed = |mut bounds: Aabb| {
            for (offsets, &weight) in
                self.targets.iter().zip(deformation.morph_weights).filter(|(it, _)| !it.is_empty())
            {
                let (a, b) = (offsets.min * weight, offsets.max * weight);
                bounds = Aabb { min: bounds.min + a.min(b), max: bounds.max + a.max(b) };
            }
            bounds
        };
        if deformation.joints.is_empty() {
            return morphed(rest);
        }
        let boxes =
            self.joints.iter().zip(deformation.joints).map(|(&bounds, joint)| morphed(bounds).transformed(joint));
        boxes.fold(Aabb::EMPTY, Aabb::union)
    }
}
