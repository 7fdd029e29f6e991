//! Primitives compressed by `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointIndex};

use super::accessor::{Accessor, Component};
use super::opened::Gltf;
use super::schema::{self, Whole};
use crate::asset::import::cause::Result;
use crate::asset::import::job::Job;
use crate::asset::import::limits;

pub struct DracoMesh(draco_core::Mesh);

impl DracoMesh {
    pub fn decode(gltf: &Gltf, view: Whole) -> Result<Self> {
        let limits = DecodeLimits::default().with_max_faces(limits::TRIANGLES.most as u64);
        let mut stream = DecoderBuffer::new(gltf.view(view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        let outcome = MeshDecoder::new().decode(&mut stream, &mut mesh);
        outcome.map_err(|error| format!("buffer view {view}: damaged Draco data: {error}"))?;
        gltf.job.reserve(size_of_val(mesh.faces()))?;
        Ok(Self(mesh))
    }

    /// A list of triangles, or `None` for a point cloud.
    pub fn indices(&self) -> Option<Vec<u32>> {
        let corners = self.0.faces().as_flattened();
        (!corners.is_empty()).then(|| corners.iter().map(|point| point.0).collect())
    }

    /// The attribute that Draco calls `id`, in place of the accessor `declared`. Draco splits vertices at seams, so its
    /// count is the one to trust.
    pub fn attribute(&self, job: &Job, id: Whole, index: Whole, declared: &schema::Accessor) -> Result<Accessor<'_>> {
        let attribute = self.0.attribute_by_unique_id(id.0 as u32);
        let attribute = attribute.ok_or_else(|| format!("the Draco data has no attribute `{id}`"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            other => return Err(format!("Draco attribute {id}: the type `{other:?}` is not one of glTF's")),
        };
        let &schema::Accessor { shape, normalized, .. } = declared;
        if usize::from(attribute.num_components()) < shape.components() {
            return Err(format!("Draco attribute {id}: `{}` components make no {shape:?}", attribute.num_components()));
        }
        let (count, stride) = (self.0.num_points(), component.bytes() * shape.components());
        job.reserve(count * stride)?;
        let mut data = Vec::with_capacity(count * stride);
        for point in 0..count as u32 {
            let start = attribute.mapped_index(PointIndex(point)).0 as usize * attribute.byte_stride() as usize;
            let value = attribute.buffer().data().get(start..start + stride);
            data.extend(value.ok_or_else(|| format!("Draco attribute {id}: vertex `{point}` has no value"))?);
        }
        Ok(Accessor { index, count, shape, component, normalized, data: data.into(), stride, sparse: Vec::new() })
    }
}
