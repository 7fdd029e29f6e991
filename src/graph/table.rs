//! Tables of textures. A draw binds one as a single argument, however long it is.

use std::rc::Rc;

use ash::vk::{self, AccessFlags2 as Flags, PipelineStageFlags2 as Stages};

use super::access::Access;
use super::resource::Image;
use crate::gpu::Result;

/// The state that a table's images are in between passes, so that no pass needs a barrier for them.
pub const RESIDENT: Access = Access::new(
    Stages::from_raw(
        Stages::VERTEX_SHADER.as_raw() | Stages::FRAGMENT_SHADER.as_raw() | Stages::COMPUTE_SHADER.as_raw(),
    ),
    Flags::SHADER_SAMPLED_READ,
    vk::ImageLayout::READ_ONLY_OPTIMAL,
);

/// Images that are finished, and from now on only read.
#[derive(Clone)]
pub struct TextureTable(pub(super) Rc<TableState>);

pub(super) struct TableState {
    /// Never reused.
    pub id: u64,
    pub images: Vec<Image>,
    pub views: Vec<vk::ImageView>,
}

impl TextureTable {
    pub(super) fn new(id: u64, images: Vec<Image>) -> Result<Self> {
        let views = images.iter().map(|image| image.state.raw.view(image.part)).collect::<Result<_>>()?;
        images.iter().for_each(|image| image.state.is_resident.set(true));
        Ok(Self(Rc::new(TableState { id, images, views })))
    }
}

impl PartialEq for TextureTable {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}
