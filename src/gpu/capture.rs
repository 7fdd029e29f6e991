//! RenderDoc captures, through its in-application API.

use std::path::Path;
use std::ptr::null;

use renderdoc::{RenderDoc, V110};

use super::{GpuError, Result};

pub struct Capture {
    api: RenderDoc<V110>,
}

impl Capture {
    /// Finds RenderDoc in this process.
    pub fn connect() -> Result<Self> {
        let advice =
            "a capture needs RenderDoc: start the program from it, or as `renderdoccmd capture -w -d . ashlight ...`";
        Ok(Self { api: RenderDoc::new().map_err(|_| GpuError::Unsupported(advice.into()))? })
    }

    /// Captures what `frame` submits into the file `path`.
    pub fn record<T>(&mut self, path: &Path, frame: impl FnOnce() -> T) -> std::io::Result<T> {
        // RenderDoc chooses the file's name itself, so it gets a folder of its own beside the target.
        let folder = tempfile::tempdir_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
        self.api.set_log_file_path_template(folder.path().join("frame"));
        let index = self.api.get_num_captures();
        self.api.start_frame_capture(null(), null());
        let result = frame();
        self.api.end_frame_capture(null(), null());
        let (written, _) =
            self.api.get_capture(index).ok_or_else(|| std::io::Error::other("RenderDoc wrote nothing"))?;
        crate::atomic::replace(&written, path)?;
        Ok(result)
    }
}
