//! The driver's cache of pipelines, kept on disk.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::{Device, Result};
use crate::atomic;

pub struct PipelineCache {
    pub(super) handle: Owned<vk::PipelineCache>,
    path: Option<PathBuf>,
    saved_bytes: Cell<usize>,
}

impl PipelineCache {
    pub fn new(device: &Rc<Device>, is_kept: bool) -> Result<Self> {
        // RenderDoc makes up a new identity for each run.
        let path = path_for(device).filter(|_| is_kept && !device.adapter.is_debugged);
        let saved = path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&saved);
        // SAFETY: the data is this driver's own, written whole; a driver ignores data from another version.
        let handle = Owned::new(device, "pipeline cache", unsafe { device.raw.create_pipeline_cache(&info, None) }?);
        Ok(Self { handle, path, saved_bytes: saved.len().into() })
    }

    /// Whenever pipelines have been made, since a program may end without warning. A failure only slows the next start.
    pub fn save(&self) -> Option<()> {
        let path = self.path.as_ref()?;
        // SAFETY: the cache is alive.
        let data = unsafe { self.handle.device.raw.get_pipeline_cache_data(self.handle.raw) }.ok()?;
        if self.saved_bytes.replace(data.len()) != data.len() {
            fs::create_dir_all(path.parent()?).ok()?;
            atomic::write(path, &data).ok()?;
        }
        Some(())
    }
}

fn path_for(device: &Device) -> Option<PathBuf> {
    let uuid = u128::from_be_bytes(device.adapter.properties.pipeline_cache_uuid);
    Some(dirs::cache_dir()?.join("ashlight").join(format!("pipelines-{uuid:032x}.bin")))
}
