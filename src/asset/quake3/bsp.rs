//! Reads an IBSP 46 file. Once it has passed, every index in it can be used unchecked.

use bytemuck::Pod;
use glam::{Vec2, Vec3};

use super::limits;
use super::lumps::*;
use crate::asset::import::cause::{Place, Result, quoted};

#[derive(Clone, Default)]
pub struct Bsp {
    pub entities: String,
    pub shaders: Vec<ShaderRef>,
    pub planes: Vec<Plane>,
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    pub leaf_faces: Vec<u32>,
    pub models: Vec<Model>,
    pub brushes: Vec<Brush>,
    pub sides: Vec<Side>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub fogs: Vec<FogVolume>,
    pub faces: Vec<Face>,
    pub lightmaps: Vec<Page>,
    /// For each cluster, a bit for each cluster that may show from it. A map may come without.
    pub sets: Vec<Vec<u8>>,
}

impl Bsp {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file = Directory::of(bytes)?;
        let mut bsp = Self {
            entities: String::from_utf8_lossy(file.bytes(Lump::Entities)?).into_owned(),
            shaders: file.records(Lump::Shaders)?,
            planes: file.records(Lump::Planes)?,
            nodes: file.records(Lump::Nodes)?,
            leaves: file.records(Lump::Leaves)?,
            leaf_faces: file.records(Lump::LeafFaces)?,
            models: file.records(Lump::Models)?,
            brushes: file.records(Lump::Brushes)?,
            sides: file.records(Lump::Sides)?,
            vertices: file.records(Lump::Vertices)?,
            indices: file.records(Lump::Indices)?,
            fogs: file.records(Lump::Fogs)?,
            faces: file.records(Lump::Faces)?,
            lightmaps: file.records(Lump::Lightmaps)?,
            sets: sets(file.bytes(Lump::Visibility)?).at("lump", "Visibility")?,
        };
        // Map compilers leave NaN in the attributes that a face does not use.
        for vertex in &mut bsp.vertices {
            for uv in [&mut vertex.uv, &mut vertex.lightmap_uv] {
                *uv = if uv.abs().cmplt(Vec2::splat(1e9)).all() { *uv } else { Vec2::ZERO };
            }
            vertex.normal = vertex.normal.normalize_or_zero();
        }
        bsp.check_tree()?;
        bsp.check_brushes()?;
        bsp.check_faces().map(|()| bsp)
    }

    fn check_tree(&self) -> Result<()> {
        if self.models.is_empty() || self.leaves.is_empty() {
            return Err("it has no world: the lump Models or Leaves is empty".into());
        }
        each(&self.planes, "plane", |_, plane| {
            let is_sound = (plane.normal.length() - 1.0).abs() < 0.01 && plane.distance.abs() < 4.0 * limits::FARTHEST;
            is_sound.then_some(()).ok_or_else(|| format!("`{} {}` is not a plane", plane.normal, plane.distance))
        })?;
        each(&self.nodes, "node", |own, node| {
            index("plane", node.plane, self.planes.len())?;
            node.children.iter().try_for_each(|&child| match u32::try_from(child) {
                Ok(child) if child as usize <= own => Err(format!("its child `{child}` does not come after it")),
                Ok(child) => index("node", child, self.nodes.len()),
                Err(_) => index("leaf", !child as u32, self.leaves.len()),
            })
        })?;
        each(&self.leaves, "leaf", |_, leaf| {
            if !self.sets.is_empty() {
                optional_index("cluster", leaf.cluster, self.sets.len())?;
            }
            span("leaf faces", leaf.faces, self.leaf_faces.len())
        })?;
        limits::LISTED.check(total(self.leaves.iter().map(|leaf| leaf.faces))).at("lump", "Leaves")?;
        each(&self.leaf_faces, "leaf face", |_, &face| index("face", face, self.faces.len()))?;
        each(&self.models, "model", |_, model| {
            span("faces", model.faces, self.faces.len())?;
            span("brushes", model.brushes, self.brushes.len())
        })
    }

    fn check_brushes(&self) -> Result<()> {
        each(&self.brushes, "brush", |_, brush| {
            index("shader", brush.shader, self.shaders.len())?;
            span("sides", brush.sides, self.sides.len())
        })?;
        each(&self.sides, "brush side", |_, side| index("plane", side.plane, self.planes.len()))?;
        each(&self.fogs, "fog", |_, fog| {
            optional_index("brush", fog.brush, self.brushes.len())?;
            let Ok(brush) = usize::try_from(fog.brush) else { return Ok(()) };
            optional_index("side", fog.open_side, self.brushes[brush].sides.count as usize)
        })
    }

    fn check_faces(&self) -> Result<()> {
        limits::LIGHTMAPS.check(self.lightmaps.len())?;
        each(&self.vertices, "vertex", |_, vertex| position(vertex.position))?;
        limits::TRIANGLES.check(total(self.faces.iter().map(|face| face.indices)) / 3).at("lump", "Faces")?;
        each(&self.faces, "face", |_, face| {
            index("shader", face.shader, self.shaders.len())?;
            // Some compilers write 0 for none, if the map has none.
            if !self.fogs.is_empty() {
                optional_index("fog", face.fog, self.fogs.len())?;
            }
            if !self.lightmaps.is_empty() {
                optional_index("lightmap", face.lightmap, self.lightmaps.len())?;
            }
            span("vertices", face.vertices, self.vertices.len())?;
            span("indices", face.indices, self.indices.len())?;
            match face.kind {
                Face::POLYGON | Face::MESH if face.indices.count % 3 != 0 => {
                    Err(format!("`{}` indices are not whole triangles", face.indices.count))
                }
                Face::POLYGON | Face::MESH => (self.indices[face.indices.range()].iter())
                    .try_for_each(|&corner| index("vertex", corner, face.vertices.count as usize)),
                Face::PATCH => patch_size(face),
                Face::FLARE => position(face.origin),
                kind => Err(format!("the kind `{kind}` is none of 1 to 4")),
            }
        })
    }
}

struct Directory<'a> {
    header: Header,
    file: &'a [u8],
}

impl<'a> Directory<'a> {
    fn of(file: &'a [u8]) -> Result<Self> {
        let header = file.get(..size_of::<Header>()).ok_or("is too short for a map's header")?;
        match bytemuck::pod_read_unaligned(header) {
            header @ Header { magic: MAGIC, version: VERSION, .. } => Ok(Self { header, file }),
            Header { magic: MAGIC, version, .. } => {
                Err(format!("is of BSP version `{version}`; only Quake 3's version {VERSION} can be read"))
            }
            Header { magic, .. } => {
                Err(format!("starts with {}, where a Quake 3 map has `IBSP`", quoted(&String::from_utf8_lossy(&magic))))
            }
        }
    }

    fn bytes(&self, lump: Lump) -> Result<&'a [u8]> {
        let place = self.header.lumps[lump as usize];
        span("bytes", place, self.file.len()).at("lump", format_args!("{lump:?}")).map(|()| &self.file[place.range()])
    }

    fn records<T: Pod>(&self, lump: Lump) -> Result<Vec<T>> {
        let (bytes, size) = (self.bytes(lump)?, size_of::<T>());
        if bytes.len() % size != 0 {
            return Err(format!("lump {lump:?}: `{}` bytes are not whole records of {size}", bytes.len()));
        }
        Ok(bytemuck::pod_collect_to_vec(bytes))
    }
}

fn sets(lump: &[u8]) -> Result<Vec<Vec<u8>>> {
    let Some((head, rows)) = lump.split_at_checked(8) else { return Ok(Vec::new()) };
    let [clusters, row_bytes] = bytemuck::pod_read_unaligned::<[u32; 2]>(head).map(|count| count as usize);
    if 8 * row_bytes < clusters || clusters * row_bytes > rows.len() {
        return Err(format!("`{clusters}` sets of `{row_bytes}` bytes do not suit its {} bytes", rows.len()));
    }
    Ok(rows.chunks(row_bytes.max(1)).take(clusters).map(<[u8]>::to_vec).collect())
}

fn patch_size(face: &Face) -> Result<()> {
    let ([columns, rows], count) = (face.size, face.vertices.count);
    let is_sound = face.size.iter().all(|&side| side >= 3 && side % 2 == 1) && columns.checked_mul(rows) == Some(count);
    is_sound.then_some(()).ok_or_else(|| format!("`{columns}x{rows}` is not the size of a patch of {count} points"))
}

pub fn position(point: Vec3) -> Result<()> {
    let is_sound = point.abs().cmple(Vec3::splat(limits::FARTHEST)).all();
    is_sound.then_some(()).ok_or_else(|| format!("`{point}` is not within {} units of the origin", limits::FARTHEST))
}

pub fn total(spans: impl Iterator<Item = Span>) -> usize {
    spans.map(|span| span.count as usize).sum()
}

fn each<T>(items: &[T], kind: &str, check: impl Fn(usize, &T) -> Result<()>) -> Result<()> {
    items.iter().enumerate().try_for_each(|(index, item)| check(index, item).at(kind, index))
}

pub fn index(kind: &str, index: u32, count: usize) -> Result<()> {
    ((index as usize) < count).then_some(()).ok_or_else(|| format!("there is no {kind} `{index}` among {count}"))
}

fn optional_index(kind: &str, optional: i32, count: usize) -> Result<()> {
    u32::try_from(optional).map_or(Ok(()), |it| index(kind, it, count))
}

fn span(kind: &str, span: Span, count: usize) -> Result<()> {
    let range = span.range();
    (range.end <= count).then_some(()).ok_or_else(|| format!("the {kind} `{range:?}` run past the {count} there are"))
}
