//! The surface that `Cover` strews copies over.

use glam::{Affine3A, Vec3};

use crate::asset::{Mesh, Topology};

/// The cosine of the steepest slope that is covered.
const STEEPEST: f32 = 0.5;

/// Triangles that face up, each with the area of all up to and including it.
#[derive(Default)]
pub struct Ground(Vec<([Vec3; 3], f64)>);

impl Ground {
    /// `None` if nothing faces up.
    pub fn of<'a>(meshes: impl Iterator<Item = (&'a Mesh, Affine3A)>) -> Option<Self> {
        let (mut triangles, mut area) = (Vec::new(), 0.0);
        for (mesh, transform) in meshes.filter(|(mesh, _)| mesh.topology == Topology::Triangles) {
            for triangle in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| transform.transform_point3(mesh.positions[index as usize]));
                let normal = (b - a).cross(c - a) * transform.matrix3.determinant().signum();
                if normal.y > STEEPEST * normal.length() {
                    area += f64::from(normal.length());
                    triangles.push(([a, b, c], area));
                }
            }
        }
        (!triangles.is_empty()).then_some(Self(triangles))
    }

    /// Three numbers that are uniform from 0 up to 1 give a point that is uniform over the area.
    pub fn point(&self, [pick, across, along]: [f32; 3]) -> Vec3 {
        let Some((_, total)) = self.0.last() else { return Vec3::ZERO };
        let ([a, b, c], _) = self.0[self.0.partition_point(|(_, area)| *area < total * f64::from(pick))];
        a.lerp(b.lerp(c, across), along.sqrt())
    }
}
