//! From a plan to the bytes of an IBSP 46 file.

use bytemuck::{Zeroable, bytes_of, cast_slice};
use glam::{UVec2, Vec3, uvec2};

use super::bake::{Chart, bake};
use super::parts::Plan;
use super::sheet::Sheet;
use super::textures::Finish;
use super::tree::{add_brush, size_of_overlap, split, visible_sets};
use crate::asset::Aabb;
use crate::asset::quake3::bsp::Bsp;
use crate::asset::quake3::images::OVERBRIGHT;
use crate::asset::quake3::lumps::*;

/// The thickness of the rock around all rooms.
const SHELL: f32 = 64.0;

pub fn compile(plan: &Plan) -> Bsp {
    let mut bsp = Bsp { entities: plan.entities.clone(), sets: visible_sets(&plan.rooms), ..Bsp::default() };
    let rock = shader(&mut bsp, Finish::Ashlar);
    let (mut shelves, mut extents) = (Shelves::default(), Vec::new());
    for (sheet, chart) in plan.sheets.iter().zip(bake(plan)) {
        let is_misty = plan.mist.is_some_and(|mist| size_of_overlap(mist, sheet.bounds()).min_element() >= 0.0);
        let face = add_sheet(&mut bsp, sheet, chart.map(|chart| (shelves.place(chart.size), chart)));
        bsp.faces.push(Face { fog: if is_misty { 0 } else { -1 }, ..face });
        extents.push(sheet.bounds());
    }
    for lamp in plan.lamps.iter().filter(|lamp| lamp.has_flare) {
        let (shader, color) =
            (shader(&mut bsp, Finish::Flare), (lamp.strength / lamp.strength.max_element()).powf(0.5));
        bsp.faces.push(Face {
            shader,
            kind: Face::FLARE,
            fog: -1,
            lightmap: -1,
            origin: lamp.position,
            color,
            ..Face::zeroed()
        });
        extents.push(Aabb::around([lamp.position]));
    }
    let list_faces = |room: &Aabb| {
        let first = bsp.leaf_faces.len();
        let touching = (0..).zip(&extents).filter(|(_, extent)| size_of_overlap(*room, **extent).min_element() >= 0.0);
        bsp.leaf_faces.extend(touching.map(|(face, _): (u32, _)| face));
        Span::of(first..bsp.leaf_faces.len())
    };
    let faces: Vec<_> = plan.rooms.iter().map(list_faces).collect();
    let Aabb { min, max } = plan.rooms.iter().copied().fold(Aabb::EMPTY, Aabb::union);
    split(&mut bsp, &plan.rooms, &faces, Aabb { min: min - SHELL, max: max + SHELL });
    plan.blocks.iter().for_each(|block| add_brush(&mut bsp, *block, rock));
    if let Some(mist) = plan.mist {
        bsp.fogs.push(FogVolume {
            shader: Name::new(&Finish::Mist.name()),
            brush: bsp.brushes.len() as i32,
            open_side: 5,
        });
        let shader = shader(&mut bsp, Finish::Mist);
        add_brush(&mut bsp, mist, shader);
    }
    bsp.models.push(Model {
        bounds: [min, max],
        faces: Span::of(0..bsp.faces.len()),
        brushes: Span::of(0..bsp.brushes.len()),
    });
    bsp
}

pub fn bytes(bsp: &Bsp) -> Vec<u8> {
    let sets = [bytes_of(&[bsp.sets.len() as u32, bsp.sets[0].len() as u32]), &bsp.sets.concat()].concat();
    let lumps: [(Lump, &[u8]); 15] = [
        (Lump::Shaders, cast_slice(&bsp.shaders)),
        (Lump::Planes, cast_slice(&bsp.planes)),
        (Lump::Nodes, cast_slice(&bsp.nodes)),
        (Lump::Leaves, cast_slice(&bsp.leaves)),
        (Lump::LeafFaces, cast_slice(&bsp.leaf_faces)),
        (Lump::Models, cast_slice(&bsp.models)),
        (Lump::Brushes, cast_slice(&bsp.brushes)),
        (Lump::Sides, cast_slice(&bsp.sides)),
        (Lump::Vertices, cast_slice(&bsp.vertices)),
        (Lump::Indices, cast_slice(&bsp.indices)),
        (Lump::Fogs, cast_slice(&bsp.fogs)),
        (Lump::Faces, cast_slice(&bsp.faces)),
        (Lump::Lightmaps, cast_slice(&bsp.lightmaps)),
        (Lump::Visibility, &sets),
        (Lump::Entities, bsp.entities.as_bytes()),
    ];
    let (mut header, mut file) =
        (Header { magic: MAGIC, version: VERSION, ..Header::zeroed() }, vec![0; size_of::<Header>()]);
    for (lump, content) in lumps {
        header.lumps[lump as usize] = Span::of(file.len()..file.len() + content.len());
        file.extend(content);
    }
    file[..size_of::<Header>()].copy_from_slice(bytes_of(&header));
    file
}

fn shader(bsp: &mut Bsp, finish: Finish) -> u32 {
    let known = bsp.shaders.iter().position(|shader| shader.name.text() == finish.name());
    let contents = if finish == Finish::Mist { 0 } else { ShaderRef::SOLID };
    bsp.shaders.extend(known.is_none().then(|| ShaderRef { name: Name::new(&finish.name()), flags: 0, contents }));
    known.unwrap_or(bsp.shaders.len() - 1) as u32
}

/// A chart comes with its page and its corner there.
fn add_sheet(bsp: &mut Bsp, sheet: &Sheet, chart: Option<((usize, UVec2), Chart)>) -> Face {
    let (vertices, indices) =
        sheet.polygons.as_ref().map_or((&sheet.points, &[][..]), |it| (&it.vertices, &it.indices));
    let face = Face {
        shader: shader(bsp, sheet.finish),
        kind: if sheet.polygons.is_some() { Face::POLYGON } else { Face::PATCH },
        vertices: Span::of(bsp.vertices.len()..bsp.vertices.len() + vertices.len()),
        indices: Span::of(bsp.indices.len()..bsp.indices.len() + indices.len()),
        lightmap: chart.as_ref().map_or(-1, |((page, _), _)| *page as i32),
        normal: vertices[0].normal,
        size: sheet.size.map(|side| side as u32),
        ..Face::zeroed()
    };
    bsp.vertices.extend(vertices);
    bsp.indices.extend(indices);
    if let Some(((page, corner), Chart { size, light })) = chart {
        bsp.lightmaps.resize(bsp.lightmaps.len().max(page + 1), Page::zeroed());
        for (index, light) in (0..).zip(light) {
            let at = corner + uvec2(index % size.x, index / size.x);
            bsp.lightmaps[page][at.y as usize][at.x as usize] = stored(light);
        }
        for Vertex { lightmap_uv, .. } in &mut bsp.vertices[face.vertices.range()] {
            *lightmap_uv = (corner.as_vec2() + 0.5 + *lightmap_uv * (size - 1).as_vec2()) / PAGE_SIDE as f32;
        }
    }
    face
}

fn stored(light: Vec3) -> [u8; 3] {
    (light.powf(1.0 / 2.2) * 255.0 / OVERBRIGHT as f32 + 0.5).to_array().map(|part| part as u8)
}

/// Lays charts side by side in rows, page after page.
#[derive(Default)]
struct Shelves {
    page: usize,
    corner: UVec2,
    next_row: u32,
}

impl Shelves {
    fn place(&mut self, size: UVec2) -> (usize, UVec2) {
        if self.corner.x + size.x > PAGE_SIDE as u32 {
            self.corner = uvec2(0, self.next_row);
        }
        if self.corner.y + size.y > PAGE_SIDE as u32 {
            *self = Self { page: self.page + 1, ..Self::default() };
        }
        self.next_row = self.next_row.max(self.corner.y + size.y);
        self.corner.x += size.x;
        (self.page, self.corner - uvec2(size.x, 0))
    }
}
