//! The driver's acceleration structures, for ray queries.

use std::rc::Rc;

use ash::vk;
use ash::vk::{AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as Flags};

use super::owned::Owned;
use super::{Buffer, Device, Result};

type Geometry = vk::AccelerationStructureGeometryKHR<'static>;

/// What a structure is built over, by device addresses.
#[derive(Clone, Copy)]
pub enum Primitives {
    /// Vertices of three floats, and 32-bit indices. Those that `change` are built often, so they are built fast.
    Triangles {
        vertices: u64,
        vertex_count: u32,
        indices: u64,
        count: u32,
        change: bool,
    },
    Instances {
        instances: u64,
        count: u32,
    },
}

impl Primitives {
    /// Of the structure, and of the scratch memory that building it takes.
    pub fn sizes(&self, device: &Device) -> [u64; 2] {
        let (geometry, mut sizes) = ([self.geometry()], vk::AccelerationStructureBuildSizesInfoKHR::default());
        let (on_device, counts) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, [self.range().primitive_count]);
        // SAFETY: primitives have addresses, so the device has ray queries.
        unsafe {
            device.structures.get_acceleration_structure_build_sizes(
                on_device,
                &self.info(&geometry),
                &counts,
                &mut sizes,
            )
        };
        [sizes.acceleration_structure_size, sizes.build_scratch_size]
    }

    pub(super) fn geometry(&self) -> Geometry {
        let at = |device_address| vk::DeviceOrHostAddressConstKHR { device_address };
        match *self {
            Self::Triangles { vertices, vertex_count, indices, .. } => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(at(vertices))
                    .vertex_stride(size_of::<[f32; 3]>() as u64)
                    .max_vertex(vertex_count.saturating_sub(1))
                    .index_type(vk::IndexType::UINT32)
                    .index_data(at(indices));
                let data = vk::AccelerationStructureGeometryDataKHR { triangles };
                Geometry::default().geometry_type(vk::GeometryTypeKHR::TRIANGLES).geometry(data)
            }
            Self::Instances { instances, .. } => {
                let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(at(instances));
                let data = vk::AccelerationStructureGeometryDataKHR { instances };
                Geometry::default().geometry_type(vk::GeometryTypeKHR::INSTANCES).geometry(data)
            }
        }
    }

    pub(super) fn range(&self) -> vk::AccelerationStructureBuildRangeInfoKHR {
        let (Self::Triangles { count, .. } | Self::Instances { count, .. }) = *self;
        vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count)
    }

    fn level(&self) -> Level {
        if matches!(self, Self::Instances { .. }) { Level::TOP_LEVEL } else { Level::BOTTOM_LEVEL }
    }

    fn info<'a>(&self, geometry: &'a [Geometry; 1]) -> vk::AccelerationStructureBuildGeometryInfoKHR<'a> {
        let changes = matches!(self, Self::Triangles { change: true, .. });
        vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(self.level())
            .flags(if changes { Flags::PREFER_FAST_BUILD } else { Flags::PREFER_FAST_TRACE })
            .mode(vk::BuildAccelerationStructureModeKHR::BUILD)
            .geometries(geometry)
    }
}

pub struct AccelerationStructure {
    handle: Owned<vk::AccelerationStructureKHR>,
    pub address: u64,
}

impl AccelerationStructure {
    /// Not yet built. It lies at `offset` in `storage`, which has to outlive it.
    pub fn new(
        device: &Rc<Device>,
        name: &str,
        primitives: &Primitives,
        storage: &Buffer,
        offset: u64,
    ) -> Result<Self> {
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .buffer(storage.handle.raw)
            .offset(offset)
            .size(primitives.sizes(device)[0])
            .ty(primitives.level());
        // SAFETY: the caller has left that much room, at an aligned offset.
        unsafe {
            let handle = Owned::new(device, name, device.structures.create_acceleration_structure(&info, None)?);
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(handle.raw);
            Ok(Self { address: device.structures.get_acceleration_structure_device_address(&info), handle })
        }
    }

    pub fn build(&self, primitives: Primitives, scratch: u64) -> Build {
        Build { target: self.handle.raw, primitives, scratch }
    }
}

pub struct Build {
    target: vk::AccelerationStructureKHR,
    pub(super) primitives: Primitives,
    scratch: u64,
}

impl Build {
    pub(super) fn info<'a>(&self, geometry: &'a [Geometry; 1]) -> vk::AccelerationStructureBuildGeometryInfoKHR<'a> {
        let scratch = vk::DeviceOrHostAddressKHR { device_address: self.scratch };
        self.primitives.info(geometry).dst_acceleration_structure(self.target).scratch_data(scratch)
    }
}
