//! Makes a map from a BSP and the files that it names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::Vec3;

use super::bsp::{Bsp, total};
use super::entities::Entities;
use super::files::{Files, without_extension};
use super::images::{self, Atlas, brighten};
use super::lumps::{Face, FogVolume, ShaderRef};
use super::patch::{self, Triangles};
use super::script::{self, Definitions};
use super::shader::{Shader, Source};
use super::{Batch, Flare, Fog, Map, Surface, Vertex, Viewpoint, Visibility, collision, limits, sprites};
use crate::asset::Aabb;
use crate::asset::import::cause::{Result, quoted};
use crate::asset::import::job::Job;

pub fn assemble(job: &Job, files: &Files, bsp: Bsp) -> Result<Map> {
    let Entities { models, mut starts } = Entities::of(&bsp)?;
    let placed_faces = models.iter().flat_map(|placed| &bsp.faces[placed.model.faces.range()]);
    limits::VERTICES.check(total(placed_faces.map(|face| face.vertices)))?;
    let names = bsp.shaders.iter().map(|it| it.name).chain(bsp.fogs.iter().map(|it| it.shader));
    let names: BTreeSet<_> = names.map(|name| without_extension(&name.text()).to_owned()).collect();
    let definitions = script::read_all(files, |name| names.contains(name))?;
    let patches = patch::tessellate(&bsp.faces, &bsp.vertices)?;
    let mut shaders =
        Shaders { job, bsp: &bsp, definitions, list: Vec::new(), indices: HashMap::new(), bad: BTreeSet::new() };

    let (mut groups, mut flares) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (index, origin) in models.iter().flat_map(|it| it.model.faces.range().map(|face| (face, it.origin))) {
        let face = &bsp.faces[index];
        if face.kind == Face::FLARE {
            flares.extend(shaders.flare(index, origin));
        } else if bsp.shaders[face.shader as usize].flags & ShaderRef::NOT_DRAWN == 0 {
            groups.entry((shaders.of_face(face), face.fog)).or_default().push((index, origin));
            limits::BATCHES.check(groups.len())?;
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by(|((a, _), _), ((b, _), _)| shaders.list[*a].sort.total_cmp(&shaders.list[*b].sort));

    let (atlas, mut geometry, mut batches) = (Atlas::of(&bsp.lightmaps), Geometry::default(), Vec::new());
    for ((shader, fog), faces) in groups {
        let first = geometry.surfaces.len();
        for (index, origin) in faces {
            let face = &bsp.faces[index];
            let triangles = patches.get(&index).cloned().unwrap_or_else(|| Triangles {
                vertices: bsp.vertices[face.vertices.range()].to_vec(),
                indices: bsp.indices[face.indices.range()].to_vec(),
            });
            let page = atlas.place_of(face.lightmap.max(0) as u32).as_vec2();
            geometry.add(index, triangles, &shaders.list[shader], (origin, page))?;
        }
        let fog = bsp.fogs.get(fog as usize).and_then(|volume| shaders.fog(volume));
        batches.push(Batch { shader, fog, surfaces: first..geometry.surfaces.len() });
    }
    let Geometry { vertices, indices, surfaces } = geometry;
    if indices.is_empty() {
        return Err("it has no faces to draw".into());
    }
    let bounds = Aabb::around(vertices.iter().map(|vertex| vertex.position));
    if starts.is_empty() {
        job.warn("it has no spawn point, so the camera starts in its middle");
        starts.push(Viewpoint { eye: bounds.center(), yaw: 0.0 });
    }
    let Shaders { list: shaders, bad, .. } = shaders;
    let images = images::load(job, files, &shaders, &bad)?;
    let collision = collision::triangles(&bsp, &models, &patches)?;
    let visibility = Visibility::of(bsp);
    Ok(Map {
        vertices,
        indices,
        surfaces,
        batches,
        shaders,
        images,
        atlas,
        flares,
        visibility,
        collision,
        starts,
        bounds,
    })
}

/// The shaders that faces use, each once with a lightmap and once without.
struct Shaders<'a> {
    job: &'a Job<'a>,
    bsp: &'a Bsp,
    definitions: Definitions,
    list: Vec<Shader>,
    indices: HashMap<(String, bool), usize>,
    bad: BTreeSet<String>,
}

impl Shaders<'_> {
    fn of_face(&mut self, face: &Face) -> usize {
        let name = self.bsp.shaders[face.shader as usize].name.text();
        let has_lightmap = face.kind != Face::MESH && face.lightmap >= 0 && !self.bsp.lightmaps.is_empty();
        if let Some(&index) = self.indices.get(&(name.clone(), has_lightmap)) {
            return index;
        }
        let mut shader = self.defined(&name).unwrap_or_else(|| Shader::plain(&name, has_lightmap));
        for stage in shader.stages.iter_mut().filter(|stage| stage.source == Source::Lightmap && !has_lightmap) {
            stage.source = Source::White;
        }
        self.list.push(shader);
        *self.indices.entry((name, has_lightmap)).or_insert(self.list.len() - 1)
    }

    fn defined(&mut self, name: &str) -> Option<Shader> {
        let definition = self.definitions.get(without_extension(name))?.clone();
        let warn = |cause: &String| {
            self.job.warn(format!("shader {} {cause}; it gets a stand-in", quoted(name)));
            self.bad.insert(name.into());
        };
        definition.inspect_err(warn).ok()
    }

    fn fog(&mut self, volume: &FogVolume) -> Option<Fog> {
        let (color, opaque_at) = self.defined(&volume.shader.text())?.fog?;
        let sides = self.bsp.brushes.get(volume.brush as usize).map(|brush| &self.bsp.sides[brush.sides.range()]);
        let open_side = sides.and_then(|sides| sides.get(volume.open_side as usize));
        Some(Fog { color, opaque_at, surface: open_side.map(|side| self.bsp.planes[side.plane as usize]) })
    }

    /// Compilers also write flares that only make the game load a sky's images. Those have no script.
    fn flare(&self, face: usize, origin: Vec3) -> Option<Flare> {
        let Face { shader, origin: position, color, normal, .. } = self.bsp.faces[face];
        let is_real = self.definitions.contains_key(without_extension(&self.bsp.shaders[shader as usize].name.text()));
        (is_real && color.is_finite()).then(|| Flare {
            face,
            position: position + origin,
            normal: normal.normalize_or_zero(),
            color: color.clamp(Vec3::ZERO, Vec3::ONE),
        })
    }
}

#[derive(Default)]
struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    surfaces: Vec<Surface>,
}

impl Geometry {
    fn add(
        &mut self,
        face: usize,
        mut triangles: Triangles,
        shader: &Shader,
        (origin, page): (Vec3, glam::Vec2),
    ) -> Result<()> {
        let mut reach = shader.reach();
        if let Some(sprite) = shader.sprite {
            sprites::pivot(sprite, &mut triangles);
            reach += triangles.vertices.iter().map(|vertex| vertex.normal.length()).fold(0.0, f32::max);
        }
        if triangles.indices.is_empty() {
            return Ok(());
        }
        let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
        limits::VERTICES.check(first_vertex + triangles.vertices.len())?;
        limits::TRIANGLES.check((first_index + triangles.indices.len()) / 3)?;
        self.indices.extend(triangles.indices.iter().map(|index| first_vertex as u32 + index));
        self.vertices.extend(triangles.vertices.iter().map(|vertex| {
            let [red, green, blue, alpha] = vertex.color;
            let [red, green, blue] = brighten([red, green, blue]);
            let (position, color) = (vertex.position + origin, [red, green, blue, alpha]);
            Vertex { position, normal: vertex.normal, uv: vertex.uv, lightmap_uv: vertex.lightmap_uv, page, color }
        }));
        let Aabb { min, max } = Aabb::around(self.vertices[first_vertex..].iter().map(|vertex| vertex.position));
        let bounds = Aabb { min: min - reach, max: max + reach };
        self.surfaces.push(Surface { face, bounds, indices: first_index..self.indices.len() });
        Ok(())
    }
}
