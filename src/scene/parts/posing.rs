//! Skinning and morphing on the CPU: a box that follows the pose each frame, and exact vertices when asked.

use std::ops::{AddAssign, Mul};

use glam::{Affine3A, Vec3, Vec4};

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
            mesh.influences(vertex).map(|(joint, weight)| self.joints[joint].transform_point3(morphed) * weight).sum()
        })
    }

    /// A mesh with the morphed colours and UVs, and otherwise only the positions at rest.
    pub fn repainted(self, mesh: &Mesh) -> Mesh {
        fn add<T: Copy + AddAssign + Mul<f32, Output = T>>(values: &mut [T], offsets: &[T], weight: f32) {
            values.iter_mut().zip(offsets).for_each(|(value, &offset)| *value += offset * weight);
        }
        let (mut uvs, mut colors) = (mesh.uvs.clone(), mesh.colors.clone());
        for (target, &weight) in mesh.morph_targets.iter().zip(self.morph_weights).filter(|(_, it)| **it != 0.0) {
            uvs.iter_mut().zip(&target.uvs).for_each(|(uvs, offsets)| add(uvs, offsets, weight));
            add(&mut colors, &target.colors, weight);
        }
        colors.iter_mut().for_each(|color| *color = color.clamp(Vec4::ZERO, Vec4::ONE));
        Mesh { positions: mesh.positions.clone(), uvs, colors, ..Mesh::default() }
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
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            for (joint, _) in mesh.influences(vertex).filter(|(_, weight)| *weight > 0.0) {
                joints[joint] = joints[joint].union(Aabb::around([position]));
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
