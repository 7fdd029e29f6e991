//! Decodes one primitive's indices and vertices.

use glam::{Mat2, Vec2, Vec4};

use super::accessor::Accessor;
use super::draco::DracoMesh;
use super::material::Needs;
use super::opened::Gltf;
use super::schema::{self, Attributes, Shape, Whole};
use super::{skin, topology};
use crate::asset::import::cause::{Place, Result};
use crate::asset::import::{flaws, limits, normals, tangents};
use crate::asset::{Mesh, MorphTarget, UV_SETS, uv_sets};

/// All that decides a mesh's content: primitives with equal recipes share one mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Recipe<'a> {
    attributes: &'a Attributes,
    indices: Option<Whole>,
    mode: usize,
    targets: &'a [Attributes],
    draco: Option<&'a schema::Draco>,
    needs: Needs,
}

impl<'a> Recipe<'a> {
    pub fn new(primitive: &'a schema::Primitive, needs: Needs) -> Self {
        Self {
            attributes: &primitive.attributes,
            indices: primitive.indices,
            mode: primitive.mode.map_or(topology::TRIANGLES, |mode| mode.0),
            targets: &primitive.targets,
            draco: primitive.extensions.draco.as_ref(),
            needs,
        }
    }

    /// About how large the mesh will be.
    pub fn declared_bytes(&self, gltf: &Gltf) -> Result<usize> {
        let index_bytes = gltf.declared_bytes(self.indices, usize::MAX)?;
        let most_vertices = if self.indices.is_some() { index_bytes / size_of::<u32>() } else { usize::MAX };
        let accessors = self.targets.iter().chain([self.attributes]).flat_map(Attributes::values);
        Ok(index_bytes + gltf.declared_bytes(accessors.copied(), most_vertices)?)
    }

    /// `None` if the primitive is empty, and a mesh without indices if all its faces are flawed.
    pub fn decode(&self, gltf: &Gltf) -> Result<Option<Mesh>> {
        let draco = self.draco.map(|draco| DracoMesh::decode(gltf, draco.buffer_view)).transpose()?;
        let mut vertices = Vertices { gltf, recipe: self, draco, count: 0, used: None };
        let Some(count) = vertices.accessor("POSITION", &[Shape::Vec3])?.map(|positions| positions.count) else {
            return Ok(None);
        };
        vertices.count = count;

        let (mode, indices) = match (vertices.draco.as_ref().map(DracoMesh::indices), self.indices) {
            (Some(Some(triangles)), _) => (topology::TRIANGLES, triangles),
            (None, Some(index)) => (self.mode, gltf.accessor(index, &[Shape::Scalar])?.indices()?),
            _ => (self.mode, (0..vertices.count as u32).collect()),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.count) {
            return Err(format!("index `{index}` is beyond the {} vertices", vertices.count));
        }
        let (topology, mut indices) = topology::to_list(mode, indices)?;
        limits::TRIANGLES.check(indices.len() / 3)?;
        if indices.is_empty() {
            return Ok(None);
        }
        // Some exporters have thousands of primitives index one vertex array. A copy for each would be quadratic.
        if indices.len() < vertices.count || !uses_all(&indices, vertices.count) {
            vertices.used = Some(renumber(&mut indices));
        }

        let mut mesh = Mesh { topology, indices, ..vertices.read()? };
        flaws::mend(gltf.job, &mut mesh);
        if mesh.indices.is_empty() {
            return Ok(Some(mesh));
        }
        mesh.colors.iter_mut().for_each(|color| *color = color.clamp(Vec4::ZERO, Vec4::ONE));
        normals::normalize(&mut mesh);
        if let Some((uv_set, turn)) = self.needs.tangents {
            tangents::provide(gltf.job, &mut mesh, uv_set, Mat2::from_cols_array(&turn.map(f32::from)))?;
        } else if self.needs.normals {
            tangents::provide_normals(gltf.job, &mut mesh)?;
        }
        Ok(Some(mesh))
    }
}

fn uses_all(indices: &[u32], vertices: usize) -> bool {
    let mut is_used = vec![false; vertices];
    indices.iter().for_each(|&index| is_used[index as usize] = true);
    !is_used.contains(&false)
}

/// Returns the vertices that are used, ascending, and makes `indices` point into that list.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
    used
}

struct Vertices<'a> {
    gltf: &'a Gltf<'a>,
    recipe: &'a Recipe<'a>,
    draco: Option<DracoMesh>,
    /// How many the file has.
    count: usize,
    /// Those to read, if not all.
    used: Option<Vec<u32>>,
}

impl Vertices<'_> {
    fn read(&self) -> Result<Mesh> {
        let needs_tangents = self.recipe.needs.tangents.is_some();
        let (joints, weights) = skin::merge_influences(self.gltf.job, self.influence_sets().collect::<Result<_>>()?)?;
        let targets = self.recipe.targets.iter().enumerate();
        let targets = targets.map(|(place, target)| self.morph_target(target, needs_tangents).at("target", place));
        // Integer colours are always normalized, though some exporters forget to say so.
        let colors =
            self.accessor("COLOR_0", &[Shape::Vec3, Shape::Vec4])?.map(|it| Accessor { normalized: true, ..it });
        let tangents = if needs_tangents { self.accessor("TANGENT", &[Shape::Vec3, Shape::Vec4])? } else { None };
        Ok(Mesh {
            positions: self.attribute("POSITION", Shape::Vec3)?,
            normals: self.attribute("NORMAL", Shape::Vec3)?,
            tangents: self.values("TANGENT", tangents, 1.0)?,
            uvs: self.uvs(|name| self.attribute(name, Shape::Vec2))?,
            colors: self.values("COLOR_0", colors, 1.0)?,
            joints,
            weights,
            morph_targets: targets.collect::<Result<_>>()?,
            ..Mesh::default()
        })
    }

    fn uvs(&self, read: impl Fn(&str) -> Result<Vec<Vec2>>) -> Result<[Vec<Vec2>; UV_SETS]> {
        let sets = self.recipe.needs.uv_sets.iter().flatten().map(|set| read(&format!("TEXCOORD_{set}")));
        sets.collect::<Result<Vec<_>>>().map(uv_sets)
    }

    /// Joints and their weights, four to a vertex in each set.
    fn influence_sets(&self) -> impl Iterator<Item = Result<(Vec<Vec4>, Vec<Vec4>)>> {
        let names = (0..).map(|set| [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")]);
        let present = names.take_while(|names| names.iter().all(|name| self.recipe.attributes.contains_key(name)));
        present.map(|[joints, weights]| {
            Ok((self.attribute(&joints, Shape::Vec4)?, self.attribute(&weights, Shape::Vec4)?))
        })
    }

    fn morph_target(&self, target: &Attributes, needs_tangents: bool) -> Result<MorphTarget> {
        let open = |name: &str, shapes: &[Shape]| {
            target.get(name).map(|&index| self.gltf.accessor(index, shapes)).transpose().at("attribute", name)
        };
        // A fourth component of a tangent's offset is not allowed, but it is written, and it does no harm.
        let offsets = |name: &str| self.values(name, open(name, &[Shape::Vec3, Shape::Vec4])?, 0.0);
        let colors = open("COLOR_0", &[Shape::Vec3, Shape::Vec4])?.map(|it| Accessor { normalized: true, ..it });
        Ok(MorphTarget {
            positions: offsets("POSITION")?,
            normals: offsets("NORMAL")?,
            tangents: if needs_tangents { offsets("TANGENT")? } else { Vec::new() },
            uvs: self.uvs(|name| self.values(name, open(name, &[Shape::Vec2])?, 0.0))?,
            colors: self.values("COLOR_0", colors, 0.0)?,
        })
    }

    /// Empty if the primitive lacks it.
    fn attribute<T: From<[f32; N]>, const N: usize>(&self, name: &str, shape: Shape) -> Result<Vec<T>> {
        self.values(name, self.accessor(name, &[shape])?, 1.0)
    }

    fn accessor(&self, name: &str, shapes: &[Shape]) -> Result<Option<Accessor<'_>>> {
        let Some(&index) = self.recipe.attributes.get(name) else { return Ok(None) };
        let draco_id = self.recipe.draco.and_then(|draco| draco.attributes.get(name));
        let accessor = match self.draco.as_ref().zip(draco_id) {
            Some((draco, &id)) => {
                let declared = self.gltf.declared_accessor(index, shapes);
                declared.and_then(|declared| draco.attribute(self.gltf.job, id, index, declared))
            }
            None => self.gltf.accessor(index, shapes),
        };
        accessor.map(Some).at("attribute", name)
    }

    fn values<T: From<[f32; N]>, const N: usize>(
        &self,
        name: &str,
        from: Option<Accessor>,
        missing: f32,
    ) -> Result<Vec<T>> {
        let values = match from {
            None => Ok(Vec::new()),
            Some(accessor) if accessor.count == self.count => Ok(accessor.raw_vectors(self.used.as_deref(), missing)),
            Some(Accessor { index, count, .. }) => {
                Err(format!("accessor {index}: count `{count}` differs from the {} positions", self.count))
            }
        };
        values.at("attribute", name)
    }
}
