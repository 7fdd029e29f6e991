//! Handles to images and buffers. They are cheap to clone, and the last one frees the resource.

use std::cell::Cell;
use std::rc::Rc;

use ash::vk;
use glam::UVec2;

use super::access::{Access, History};
use super::{ImageDesc, Result, SamplerDesc};
use crate::gpu::{self, Device, MemoryLocation, Subresources};

/// The smallest unit that barriers are derived for.
#[derive(Default)]
pub(super) struct Tracked {
    pub history: Cell<History>,
    /// What the pass that is being declared does with it.
    pub pending: Cell<Option<Access>>,
}

pub(super) struct ImageState {
    pub raw: Rc<gpu::Image>,
    /// It is in a table of textures.
    pub is_resident: Cell<bool>,
    /// By aspect, then layer, then mip.
    cells: Vec<Tracked>,
}

/// An image, or some of its aspects, layers and mips.
#[derive(Clone)]
pub struct Image {
    pub(super) state: Rc<ImageState>,
    pub(super) part: Subresources,
}

impl Image {
    pub(super) fn new(raw: Rc<gpu::Image>) -> Self {
        let part = raw.desc.whole();
        let count = part.aspects.as_raw().count_ones() * part.layers * part.mips;
        let cells = (0..count).map(|_| Tracked::default()).collect();
        Self { state: Rc::new(ImageState { raw, is_resident: Cell::new(false), cells }), part }
    }

    pub(super) fn acquired(raw: Rc<gpu::Image>) -> Self {
        let image = Self::new(raw);
        let mut history = History::default();
        history.advance(Access::PRESENT);
        history.discard();
        image.state.cells[0].history.set(history);
        image
    }

    /// Describes the whole image, whichever part this is, in the format of this view.
    pub fn desc(&self) -> ImageDesc {
        let desc = self.state.raw.desc;
        ImageDesc {
            format: self.part.format,
            has_raw_view: desc.has_raw_view && desc.format == self.part.format,
            ..desc
        }
    }

    /// The sRGB values of an `ImageDesc::encoded_target`, as they are stored.
    pub fn raw_view(&self) -> Option<Self> {
        self.desc().has_raw_view.then(|| self.select(Subresources { format: vk::Format::R8G8B8A8_UNORM, ..self.part }))
    }

    /// Of the largest mip in this part.
    pub fn size(&self) -> UVec2 {
        (self.desc().size >> self.part.first_mip).max(UVec2::ONE)
    }

    pub fn mip(&self, level: u32) -> Self {
        assert!(level < self.part.mips);
        self.select(Subresources { first_mip: self.part.first_mip + level, mips: 1, ..self.part })
    }

    pub fn layer(&self, index: u32) -> Self {
        assert!(index < self.part.layers);
        let (first_layer, view_type) = (self.part.first_layer + index, vk::ImageViewType::TYPE_2D);
        self.select(Subresources { first_layer, layers: 1, view_type, ..self.part })
    }

    /// Of the whole image, whichever layer this is.
    pub fn last_layer(&self) -> Self {
        self.select(Subresources { first_layer: self.desc().layers - 1, ..self.layer(0).part })
    }

    /// Shaders read one aspect at a time: of depth and stencil, depth.
    pub fn sampled(&self, sampler: SamplerDesc) -> Sampled {
        Sampled { image: self.without_stencil(), sampler }
    }

    pub fn nearest(&self) -> Sampled {
        self.sampled(SamplerDesc::NEAREST)
    }

    pub fn bilinear(&self) -> Sampled {
        self.sampled(SamplerDesc::BILINEAR)
    }

    pub fn trilinear(&self) -> Sampled {
        self.sampled(SamplerDesc::TRILINEAR)
    }

    pub(super) fn without_stencil(&self) -> Self {
        self.aspects(!vk::ImageAspectFlags::STENCIL)
    }

    pub(super) fn aspects(&self, kept: vk::ImageAspectFlags) -> Self {
        self.select(Subresources { aspects: self.part.aspects & kept, ..self.part })
    }

    pub(super) fn whole(&self) -> Self {
        self.select(self.state.raw.desc.whole())
    }

    /// Each tracked unit of this part, with its place.
    pub(super) fn cells(&self) -> impl Iterator<Item = (&Tracked, vk::ImageSubresource)> {
        use vk::ImageAspectFlags as Aspect;
        let (desc, part) = (self.desc(), self.part);
        let aspects = [(Aspect::COLOR, 0), (Aspect::DEPTH, 0), (Aspect::STENCIL, 1)];
        aspects.into_iter().filter(move |(aspect, _)| part.aspects.contains(*aspect)).flat_map(
            move |(aspect_mask, plane)| {
                (part.first_layer..part.first_layer + part.layers).flat_map(move |array_layer| {
                    (part.first_mip..part.first_mip + part.mips).map(move |mip_level| {
                        let index = (plane * desc.layers + array_layer) * desc.mips + mip_level;
                        (
                            &self.state.cells[index as usize],
                            vk::ImageSubresource { aspect_mask, mip_level, array_layer },
                        )
                    })
                })
            },
        )
    }

    fn select(&self, part: Subresources) -> Self {
        Self { state: self.state.clone(), part }
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state) && self.part == other.part
    }
}

/// An image and how to filter it.
#[derive(Clone)]
pub struct Sampled {
    pub(super) image: Image,
    pub(super) sampler: SamplerDesc,
}

pub(super) struct BufferState {
    pub name: String,
    pub raw: gpu::Buffer,
    pub size: u64,
    pub location: MemoryLocation,
    pub cell: Tracked,
}

/// A buffer, or a range of it. Barriers treat the buffer as a whole.
#[derive(Clone)]
pub struct Buffer {
    pub(super) state: Rc<BufferState>,
    pub(super) offset: u64,
    pub(super) size: u64,
}

impl Buffer {
    pub(super) fn new(device: &Rc<Device>, name: &str, size: u64, location: MemoryLocation) -> Result<Self> {
        let raw = gpu::Buffer::new(device, name, size, location)?;
        let state = BufferState { name: name.into(), raw, size, location, cell: Tracked::default() };
        Ok(Self { state: Rc::new(state), offset: 0, size })
    }

    pub(super) fn whole(&self) -> Self {
        Self { state: self.state.clone(), offset: 0, size: self.state.size }
    }

    pub fn name(&self) -> &str {
        &self.state.name
    }

    /// How many `T` it has room for.
    pub fn capacity<T>(&self) -> usize {
        self.size as usize / size_of::<T>()
    }

    /// The elements in `range`, when the buffer is seen as an array of `T`.
    pub fn slice<T>(&self, range: std::ops::Range<usize>) -> Self {
        assert!(range.end <= self.capacity::<T>(), "`{}` is too small", self.state.name);
        let bytes = |count: usize| (count * size_of::<T>()) as u64;
        Self { state: self.state.clone(), offset: self.offset + bytes(range.start), size: bytes(range.len()) }
    }
}

impl PartialEq for Buffer {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state) && (self.offset, self.size) == (other.offset, other.size)
    }
}

#[derive(Clone)]
pub enum Resource {
    Image(Image),
    Buffer(Buffer),
}

impl Resource {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Image(image) => &image.state.raw.name,
            Self::Buffer(buffer) => &buffer.state.name,
        }
    }

    /// The same for all handles to one resource.
    pub(super) fn identity(&self) -> usize {
        match self {
            Self::Image(image) => Rc::as_ptr(&image.state).addr(),
            Self::Buffer(buffer) => Rc::as_ptr(&buffer.state).addr(),
        }
    }
}
