//! Parses an OBJ file's vertices and faces.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::smoothing::Smoothing;
use super::statement::{numbers, statements, without_thousands, words};
use crate::asset::checked::srgb_to_linear;
use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::import::distinct::Distinct;
use crate::asset::import::{limits, origin, polygon};
use crate::asset::text::readable;
use crate::asset::{Aabb, Mesh, Topology};

const ABSENT: u32 = u32::MAX;

/// Indices from 0, or `ABSENT`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Corner {
    position: u32,
    uv: u32,
    normal: u32,
}

/// What the faces of one mesh have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch {
    /// An index into `material_names`.
    pub material: usize,
    topology: Topology,
    normals: Normals,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Normals {
    Flat,
    Written,
    Smoothed,
}

#[derive(Default)]
pub struct Geometry {
    positions: Vec<DVec3>,
    /// What the meshes' positions are measured from.
    pub origin: Vec3,
    /// As written. It ends at the last position that has a colour.
    colors: Vec<Option<Vec3>>,
    /// Whether colours run to 255, not to 1.
    byte_colors: bool,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    smoothing: Smoothing,
    /// The corners of each batch's primitives. None is empty.
    pub batches: BTreeMap<Batch, Vec<Corner>>,
    pub libraries: Distinct<String>,
    /// The empty name is for faces before any `usemtl`.
    pub material_names: Distinct<String>,
    material: usize,
}

impl Geometry {
    pub fn parse(text: &str) -> Result<Self> {
        let mut geometry = Self::default();
        geometry.material_names.add(String::new());
        let mut corners = Vec::new();
        for statement in statements(text) {
            geometry.apply(statement.parts(), &mut corners).at("line", statement.line)?;
        }
        if geometry.positions.is_empty() {
            return Err("holds no vertices".into());
        }
        // Scanners write point clouds as vertices alone.
        if geometry.batches.is_empty() {
            let has_normals = geometry.normals.len() == geometry.positions.len();
            let point = |position| Corner { position, uv: ABSENT, normal: if has_normals { position } else { ABSENT } };
            let points = (0..geometry.positions.len() as u32).map(point).collect();
            let normals = if has_normals { Normals::Written } else { Normals::Flat };
            geometry.batches.insert(Batch { material: 0, topology: Topology::Points, normals }, points);
        }
        let used = geometry.batches.values().flatten().map(|it| geometry.positions[it.position as usize].as_vec3());
        geometry.origin = origin::choose(Aabb::around(used.filter(|position| position.is_finite())));
        Ok(geometry)
    }

    pub fn has_colors(&self) -> bool {
        !self.colors.is_empty()
    }

    /// `corners` is scratch space, which saves an allocation for each face.
    fn apply(&mut self, (keyword, rest): (&str, &str), corners: &mut Vec<Corner>) -> Result<()> {
        match keyword {
            "v" => self.add_position(rest)?,
            "vn" => self.normals.push(DVec3::from(numbers(rest, 3)?.0).as_vec3()),
            "vt" => {
                let ([u, v], _) = numbers(rest, 1)?;
                self.uvs.push(Vec2::new(u as f32, 1.0 - v as f32));
            }
            "f" | "l" | "p" => {
                corners.clear();
                for word in words(rest) {
                    corners.push(self.corner(word).map_err(|cause| format!("corner {}: {cause}", quoted(word)))?);
                }
                self.add_element(keyword, corners)?;
            }
            "s" => self.smoothing.choose_group(words(rest).next().unwrap_or_default()),
            "usemtl" => self.material = self.material_names.add(readable(rest)),
            "mtllib" => _ = self.libraries.add(rest.into()),
            _ => {}
        }
        Ok(())
    }

    fn add_position(&mut self, text: &str) -> Result<()> {
        let ([x, y, z, red, green, blue], count) = numbers(text, 3)?;
        if count == 6 {
            let color = DVec3::new(red, green, blue).as_vec3();
            self.byte_colors |= color.max_element() >= 2.0;
            self.colors.resize(self.positions.len(), None);
            self.colors.push(Some(color));
        }
        self.positions.push(DVec3::new(x, y, z));
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<Corner> {
        let mut fields = word.split('/');
        let position = resolve(fields.next().unwrap_or_default(), self.positions.len())?;
        // Some exporters write 0 for "none", or number attributes that they never wrote.
        let mut optional = |count: usize| match fields.next() {
            None | Some("" | "0") => Ok(ABSENT),
            Some(_) if count == 0 => Ok(ABSENT),
            Some(field) => resolve(field, count),
        };
        Ok(Corner { position, uv: optional(self.uvs.len())?, normal: optional(self.normals.len())? })
    }

    fn add_element(&mut self, keyword: &str, corners: &[Corner]) -> Result<()> {
        let topology = match (keyword, corners.len()) {
            ("f", 3..) => Topology::Triangles,
            ("l", 2..) => Topology::Lines,
            ("p", 1..) => Topology::Points,
            _ => return Ok(()),
        };
        let normals = match topology {
            _ if corners.iter().all(|corner| corner.normal != ABSENT) => Normals::Written,
            Topology::Triangles if self.smoothing.is_on() => Normals::Smoothed,
            _ => Normals::Flat,
        };
        let batch = self.batches.entry(Batch { material: self.material, topology, normals }).or_default();
        let start = batch.len();
        match topology {
            Topology::Triangles if corners.len() > 3 => {
                let outline: Vec<_> = corners.iter().map(|corner| self.positions[corner.position as usize]).collect();
                batch.extend(polygon::triangulate(&outline)?.into_iter().map(|index| corners[index]));
            }
            Topology::Lines => batch.extend(corners.windows(2).flatten()),
            _ => batch.extend(corners),
        }
        if normals == Normals::Smoothed {
            for triangle in batch[start..].as_chunks_mut::<3>().0 {
                let places = self.smoothing.add_triangle(triangle.map(|corner| corner.position), &self.positions);
                triangle.iter_mut().zip(places).for_each(|(corner, place)| corner.normal = place);
            }
        }
        limits::TRIANGLES.check(batch.len() / 3)
    }

    /// Makes one vertex of each distinct corner.
    pub fn weld(&self, batch: &Batch, corners: &[Corner]) -> Mesh {
        let (count, indices) = meshopt::generate_vertex_remap(corners, None);
        let mut vertices = vec![corners[0]; count];
        indices.iter().zip(corners).for_each(|(&index, &corner)| vertices[index as usize] = corner);

        let position = |vertex: &Corner| (self.positions[vertex.position as usize] - self.origin.as_dvec3()).as_vec3();
        let positions = vertices.iter().map(position).collect();
        let mut mesh = Mesh { topology: batch.topology, indices, positions, ..Mesh::default() };
        mesh.normals = match batch.normals {
            Normals::Flat => Vec::new(),
            Normals::Written => vertices.iter().map(|vertex| self.normals[vertex.normal as usize]).collect(),
            Normals::Smoothed => vertices.iter().map(|vertex| self.smoothing.normal(vertex.normal)).collect(),
        };
        if vertices.iter().any(|vertex| vertex.uv != ABSENT) {
            let uv = |vertex: &Corner| self.uvs.get(vertex.uv as usize).copied().unwrap_or_default();
            mesh.uvs[0] = vertices.iter().map(uv).collect();
        }
        if self.has_colors() {
            mesh.colors = vertices.iter().map(|vertex| self.linear_color(vertex.position)).collect();
        }
        mesh
    }

    fn linear_color(&self, position: u32) -> Vec4 {
        let Some(Some(written)) = self.colors.get(position as usize) else { return Vec4::ONE };
        let white = if self.byte_colors { 255.0 } else { 1.0 };
        written.map(|channel| srgb_to_linear((channel / white).clamp(0.0, 1.0))).extend(1.0)
    }
}

/// An index counts from 1, or, if it is negative, back from the last of the `count` items so far.
fn resolve(field: &str, count: usize) -> Result<u32> {
    let written = field.parse::<i64>().or_else(|_| without_thousands(field).parse());
    let written = written.map_err(|_| format!("{} is not an index", quoted(field)))?;
    let index = if written < 0 { count as i64 + written } else { written - 1 };
    let inside = (0..count as i64).contains(&index);
    inside.then_some(index as u32).ok_or_else(|| format!("index `{written}` is not among the {count} defined so far"))
}
