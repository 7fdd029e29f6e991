//! Goes through passes for the sake of their pipelines alone.

use std::rc::Rc;

use super::{Arguments, Buffer, Graph, Image, ImageDesc, RasterState, Result};
use crate::gpu::{self, AttachmentFormats};

impl Graph {
    /// Makes the pipelines that `passes` use, with the frame's own. Nothing is allocated, uploaded or run, and
    /// read-backs give zeros. The images and buffers that they get are stand-ins, which must not be kept.
    pub fn rehearse(&mut self, passes: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.is_rehearsing = true;
        let outcome = passes(self);
        self.is_rehearsing = false;
        outcome
    }

    pub fn is_rehearsing(&self) -> bool {
        self.is_rehearsing
    }

    pub(super) fn rehearse_pipeline(
        &mut self,
        arguments: Arguments,
        raster: Option<(RasterState, AttachmentFormats)>,
    ) -> Result<()> {
        let (table_length, Arguments { program, constants, .. }) = (arguments.table_length(), arguments);
        let pipeline = self.pipelines.get(program, constants, table_length, raster)?;
        self.frames[0].batch.record().map(|commands| commands.expect_pipeline(&pipeline))
    }

    /// `None` outside a rehearsal, as is the next.
    pub(super) fn stand_in_image(&self, desc: ImageDesc) -> Option<Result<Image>> {
        self.is_rehearsing.then(|| Ok(Image::new(Rc::new(gpu::Image::stand_in(&self.device, desc)))))
    }

    pub(super) fn stand_in_buffer(&self, size: u64) -> Option<Result<Buffer>> {
        self.is_rehearsing.then(|| Ok(Buffer { size, ..self.mailbox.clone() }))
    }
}
