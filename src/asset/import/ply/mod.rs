//! PLY, as text or binary: polygons or strips, or else lines, or else a point cloud.

mod header;
mod rows;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

use super::cause::{Result, quoted};
use super::job::Job;
use super::{Content, decoding, files, limits, polygon, scan};
use crate::asset::{Mesh, Model, Texture, Topology};
use header::{Element, Header, Scalar};
use rows::{Row, Rows};

/// The constant spherical harmonic, in whose units Gaussian splats give their colour about mid-grey.
const HARMONIC: f32 = 0.282_094_8;

#[derive(Default)]
struct Geometry {
    vertex_count: usize,
    positions: Vec<DVec3>,
    mesh: Mesh,
    /// The corners of all faces, and where each face ends.
    corners: Vec<u32>,
    ends: Vec<usize>,
    /// If faces have them: one for each face, and one for each corner.
    face_colors: Vec<Vec4>,
    corner_uvs: Vec<Vec2>,
    lines: Vec<u32>,
}

pub fn load(job: &Job) -> Result<Model> {
    let file = files::read(job, job.path)?;
    let (header, rest) = Header::parse(&file)?;
    let mut rows = Rows { encoding: header.encoding.ok_or("the header names no `format`")?, rest };
    let vertices =
        header.elements.iter().position(|it| it.name == "vertex" && it.count > 0).ok_or("holds no vertices")?;
    let mut content = Geometry { vertex_count: header.elements[vertices].count, ..Geometry::default() };
    for (index, element) in header.elements.iter().enumerate().filter(|(_, it)| it.count > 0) {
        rows.check_count(element)?;
        job.reserve(element.count.min(rows.rest.len()) * 4 * size_of::<DVec3>())?;
        match &*element.name {
            _ if index == vertices => content.read_vertices(&mut rows, element),
            "face" => content.read_faces(&mut rows, element),
            "tristrips" => content.read_strips(&mut rows, element),
            "edge" => content.read_edges(&mut rows, element),
            _ => rows.read(element, |_| Ok(())),
        }?;
    }
    let (positions, mesh) = content.finish()?;
    let texture = header.texture.filter(|_| !mesh.uvs[0].is_empty()).map(|name| texture(job, &name)).transpose()?;
    scan::model(job, &positions, mesh, texture.flatten())
}

fn texture(job: &Job, name: &str) -> Result<Option<Texture>> {
    let Some(path) = job.locate_optional("texture", &[job.path], name)? else { return Ok(None) };
    let image = files::read(job, &path).and_then(|bytes| decoding::decode(job, name, &bytes, Content::Color));
    Ok(Some(Texture::new(Arc::new(image.map_err(|cause| format!("file {}: {cause}", quoted(name)))?))))
}

fn places<const N: usize>(element: &Element, names: [&[&str]; N]) -> Option<[usize; N]> {
    let places = names.map(|names| element.place_of(names));
    places.iter().all(Option::is_some).then(|| places.map(Option::unwrap_or_default))
}

/// Gives sRGB from 0 to 1, if the element has colours.
fn color_reader(element: &Element) -> Option<impl Fn(&Row) -> Vec4> {
    let named = [&["red", "diffuse_red", "r"][..], &["green", "diffuse_green", "g"], &["blue", "diffuse_blue", "b"]];
    let (places, gain, offset) = match places(element, named) {
        Some(places) => match element.properties[places[0]].scalar {
            Scalar::Float(_) => (places, 1.0, 0.0),
            _ => (places, 1.0 / 255.0, 0.0),
        },
        None => (self::places(element, [&["f_dc_0"], &["f_dc_1"], &["f_dc_2"]])?, HARMONIC, 0.5),
    };
    Some(move |row: &Row| (DVec3::from(row.numbers(places)).as_vec3() * gain + offset).extend(1.0))
}

/// Floats may run to 255, and whole numbers to 65,535, whatever their type says. Splats only stray a little past 1.
fn fit_colors(colors: &mut [Vec4]) {
    if colors.iter().any(|color| color.is_finite() && color.max_element() > 16.0) {
        colors.iter_mut().for_each(|color| *color /= 255.0);
    }
}

/// V runs upwards in the file.
fn uv(numbers: [f64; 2]) -> Vec2 {
    DVec2::new(numbers[0], 1.0 - numbers[1]).as_vec2()
}

impl Geometry {
    fn read_vertices(&mut self, rows: &mut Rows, element: &Element) -> Result<()> {
        let position = places(element, [&["x"], &["y"], &["z"]]).ok_or("its vertices have no `x`, `y` and `z`")?;
        let normal = places(element, [&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]]);
        let uvs = places(element, [&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]]);
        let color = color_reader(element);
        rows.read(element, |row| {
            self.positions.push(row.numbers(position).into());
            self.mesh.normals.extend(normal.map(|places| DVec3::from(row.numbers(places)).as_vec3()));
            self.mesh.uvs[0].extend(uvs.map(|places| uv(row.numbers(places))));
            self.mesh.colors.extend(color.as_ref().map(|read| read(row)));
            Ok(())
        })
    }

    fn read_faces(&mut self, rows: &mut Rows, element: &Element) -> Result<()> {
        let (corners, uvs, color) = (corner_list(element)?, element.place_of(&["texcoord"]), color_reader(element));
        rows.read(element, |row| {
            let corners = row.list(corners);
            self.add_face(corners)?;
            self.face_colors.extend(color.as_ref().map(|read| read(row)));
            if let Some(uvs) = uvs {
                let given = row.list(uvs).as_chunks().0.iter().copied().map(uv);
                self.corner_uvs.extend(given.chain(std::iter::repeat(Vec2::ZERO)).take(corners.len()));
            }
            Ok(())
        })
    }

    /// An index of -1 starts another strip.
    fn read_strips(&mut self, rows: &mut Rows, element: &Element) -> Result<()> {
        let corners = corner_list(element)?;
        rows.read(element, |row| {
            let strips = row.list(corners).split(|&index| index == -1.0);
            let mut triangles = strips.flat_map(|strip| strip.array_windows().enumerate());
            triangles
                .try_for_each(|(place, &[a, b, c])| self.add_face(&if place % 2 == 0 { [a, b, c] } else { [b, a, c] }))
        })
    }

    fn read_edges(&mut self, rows: &mut Rows, element: &Element) -> Result<()> {
        let ends = places(element, [&["vertex1"], &["vertex2"]]);
        rows.read(element, |row| {
            for index in ends.iter().flat_map(|&ends| row.numbers(ends)) {
                self.lines.push(self.checked(index)?);
            }
            Ok(())
        })
    }

    fn add_face(&mut self, corners: &[f64]) -> Result<()> {
        for &index in corners {
            self.corners.push(self.checked(index)?);
        }
        self.ends.push(self.corners.len());
        limits::TRIANGLES.check(self.ends.len())
    }

    fn checked(&self, index: f64) -> Result<u32> {
        let is_inside = (0.0..self.vertex_count as f64).contains(&index);
        is_inside
            .then_some(index as u32)
            .ok_or_else(|| format!("index `{index}` is beyond the {} vertices", self.vertex_count))
    }

    fn finish(self) -> Result<(Vec<DVec3>, Mesh)> {
        // Each corner of each triangle: its place among the faces' corners, and its face.
        let (mut places, mut start) = (Vec::new(), 0);
        for (face, &end) in (0u32..).zip(&self.ends) {
            let own = match &self.corners[start..end] {
                [] | [_] | [_, _] => &[][..],
                [_, _, _] => &[0, 1, 2],
                many => &polygon::triangulate(&Vec::from_iter(many.iter().map(|&it| self.positions[it as usize])))?,
            };
            places.extend(own.iter().map(|corner| ((start + corner) as u32, face)));
            start = end;
        }
        let Self { mut positions, mut mesh, corners, ends, face_colors, corner_uvs, lines, .. } = self;
        mesh.indices = places.iter().map(|&(place, _)| corners[place as usize]).collect();
        let has_face_colors = face_colors.len() == ends.len() && mesh.colors.is_empty();
        let has_corner_uvs = corner_uvs.len() == corners.len();
        if places.is_empty() {
            let points = (Topology::Points, (0..positions.len() as u32).collect());
            (mesh.topology, mesh.indices) = if lines.is_empty() { points } else { (Topology::Lines, lines) };
        } else if has_face_colors || has_corner_uvs {
            unshare(&mut positions, &mesh.indices);
            unshare::<Vec3>(&mut mesh.normals, &mesh.indices);
            unshare(&mut mesh.colors, &mesh.indices);
            unshare(&mut mesh.uvs[0], &mesh.indices);
            mesh.indices = (0..places.len() as u32).collect();
            if has_face_colors {
                mesh.colors = places.iter().map(|&(_, face)| face_colors[face as usize]).collect();
            }
            if has_corner_uvs {
                mesh.uvs[0] = places.iter().map(|&(place, _)| corner_uvs[place as usize]).collect();
            }
        }
        fit_colors(&mut mesh.colors);
        Ok((positions, mesh))
    }
}

fn corner_list(element: &Element) -> Result<usize> {
    Ok(element.place_of(&["vertex_indices", "vertex_index"]).ok_or("its faces have no `vertex_indices`")?)
}

/// Gives each corner a vertex of its own.
fn unshare<T: Copy>(values: &mut Vec<T>, indices: &[u32]) {
    if !values.is_empty() {
        *values = indices.iter().map(|&index| values[index as usize]).collect();
    }
}
