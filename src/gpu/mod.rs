//! Vulkan itself: the only module with `unsafe`.
//!
//! Objects free themselves when dropped. The `SAFETY` comments here lean on two duties of the caller, which is the
//! graph: it keeps whatever a command uses alive until that command has run, and it orders accesses with barriers.
#![allow(unsafe_code)]

mod abilities;
mod acceleration;
mod adapter;
mod buffer;
#[cfg(feature = "cli")]
#[cfg_attr(target_os = "macos", path = "no_capture.rs")]
mod capture;
mod commands;
mod descriptors;
mod device;
mod error;
mod image;
mod instance;
mod limits;
mod loader;
mod offer;
mod owned;
mod pipeline;
mod pipeline_cache;
mod pipelines;
mod program;
mod query;
mod raster_state;
mod sampler;
mod stand_in;
mod submit;
mod surface;
mod swapchain;

pub use abilities::DeviceInfo;
pub use acceleration::{AccelerationStructure, Build, Primitives};
pub use adapter::describe_devices;
pub use buffer::{Buffer, MemoryLocation, STRUCTURE_ALIGNMENT};
#[cfg(feature = "cli")]
pub use capture::Capture;
pub use commands::Commands;
pub use descriptors::{Descriptor, DescriptorSets};
pub use device::Device;
pub use error::{GpuError, Result};
pub use image::{Image, ImageDesc, Subresources};
pub use instance::Instance;
pub use pipeline::Pipeline;
pub use pipelines::Pipelines;
pub use program::{Program, Slot};
pub use query::QueryPool;
pub use raster_state::{AttachmentFormats, Blend, RasterState, Stencil, VertexStream};
pub use sampler::{SamplerDesc, Samplers};
pub use submit::{Batch, PresentSync};
pub use surface::Surface;
pub use swapchain::Swapchain;
