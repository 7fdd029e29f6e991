//! A graphics pipeline's fixed-function state.

use ash::vk;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RasterState {
    pub vertex_streams: &'static [VertexStream],
    pub topology: vk::PrimitiveTopology,
    pub polygon_mode: vk::PolygonMode,
    pub cull_mode: vk::CullModeFlags,
    pub front_face: vk::FrontFace,
    pub depth_test: Option<vk::CompareOp>,
    pub depth_write: bool,
    pub depth_clamp: bool,
    /// Moves depth by this many pixels' worth of a triangle's slope.
    pub depth_bias_slope: i8,
    pub stencil: Option<Stencil>,
    pub blend: Option<Blend>,
    /// For all colour attachments. Lavapipe 26 ignores masks that differ, once a pass without colour has run.
    pub color_mask: vk::ColorComponentFlags,
}

impl RasterState {
    /// Triangles without vertex buffers, tests or blending.
    pub const PLAIN: Self = Self {
        vertex_streams: &[],
        topology: vk::PrimitiveTopology::TRIANGLE_LIST,
        polygon_mode: vk::PolygonMode::FILL,
        cull_mode: vk::CullModeFlags::NONE,
        front_face: vk::FrontFace::COUNTER_CLOCKWISE,
        depth_test: None,
        depth_write: false,
        depth_clamp: false,
        depth_bias_slope: 0,
        stencil: None,
        blend: None,
        color_mask: vk::ColorComponentFlags::RGBA,
    };
}

/// Compares with 0, and changes the stencil value only where the depth test fails.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stencil {
    pub compare: vk::CompareOp,
    pub front_depth_fail: vk::StencilOp,
    pub back_depth_fail: vk::StencilOp,
}

impl Stencil {
    pub(super) fn face(self, depth_fail_op: vk::StencilOp) -> vk::StencilOpState {
        vk::StencilOpState {
            depth_fail_op,
            compare_op: self.compare,
            compare_mask: 0xff,
            write_mask: 0xff,
            ..Default::default()
        }
    }
}

/// One vertex buffer's layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VertexStream {
    pub stride: u32,
    pub rate: vk::VertexInputRate,
    /// Location, format and offset.
    pub attributes: &'static [(u32, vk::Format, u32)],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Blend {
    pub source: vk::BlendFactor,
    pub destination: vk::BlendFactor,
    pub alpha_op: vk::BlendOp,
}

impl Blend {
    pub const ADD: Self =
        Self { source: vk::BlendFactor::ONE, destination: vk::BlendFactor::ONE, alpha_op: vk::BlendOp::ADD };
    pub const PREMULTIPLIED: Self = Self { destination: vk::BlendFactor::ONE_MINUS_SRC_ALPHA, ..Self::ADD };
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct AttachmentFormats {
    pub colors: Vec<vk::Format>,
    pub depth: vk::Format,
    pub stencil: vk::Format,
}
