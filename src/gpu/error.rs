use ash::vk;
use gpu_allocator::AllocationError;

pub type Result<T> = std::result::Result<T, GpuError>;

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("the device is out of memory; try a smaller size, supersample or shadows.size")]
    OutOfMemory,
    #[error("the device was lost: its driver crashed or a frame took too long")]
    DeviceLost,
    #[error("Vulkan failed: {0} ({0:?})")]
    Vulkan(vk::Result),
    /// What this machine lacks, or a limit that was passed.
    #[error("{0}")]
    Unsupported(String),
    /// A compiler's message.
    #[error("{0}")]
    Shader(String),
}

impl From<vk::Result> for GpuError {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => Self::OutOfMemory,
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            other => Self::Vulkan(other),
        }
    }
}

impl From<AllocationError> for GpuError {
    fn from(error: AllocationError) -> Self {
        match error {
            AllocationError::OutOfMemory => Self::OutOfMemory,
            other => Self::Unsupported(format!("cannot allocate device memory: {other}")),
        }
    }
}
