//! Passes that draw. Barriers cannot stand inside a rendering scope, so the draws are collected before any is recorded.

use ash::vk::{
    self, AccessFlags2 as Flags, ImageAspectFlags as Aspect, ImageLayout as Layout, PipelineStageFlags2 as Stages,
};
use glam::UVec2;

use super::arguments::Bound;
use super::poison::poison_for;
use super::{Access, Arguments, Barriers, Buffer, Graph, Image, RasterState, Result, Shader, Work};
use crate::gpu::{AttachmentFormats, Commands};

/// Of one `Call::Indirect`: the least `maxDrawIndirectCount` of a device with multi-draw.
pub const MAX_INDIRECT_DRAWS: usize = 65_535;

/// What an attachment starts with. All but `ReadOnly` are stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    Keep,
    /// Every channel, and stencil, becomes 0: black, and the far plane of reversed depth.
    Clear,
    /// The pass covers every pixel.
    DontCare,
    /// Depth that is only tested, and that shaders may sample meanwhile.
    ReadOnly,
}

/// A part of a target, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Rect {
    pub fn whole(size: UVec2) -> Self {
        Self { corner: UVec2::ZERO, size }
    }

    fn raw(self) -> vk::Rect2D {
        let (offset, size) = (vk::Offset2D { x: self.corner.x as i32, y: self.corner.y as i32 }, self.size);
        vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } }
    }
}

/// The buffers that feed a draw's vertex streams, in order.
#[derive(Clone, Default)]
pub struct Geometry {
    pub vertices: Vec<Buffer>,
    pub indices: Option<Buffer>,
}

#[derive(Clone)]
pub enum Call {
    Vertices(u32),
    Indexed(vk::DrawIndexedIndirectCommand),
    /// Every command in the buffer; indexed ones if the geometry has indices.
    Indirect(Buffer),
    /// As many commands as a `u32` says. It needs `Device::has_indirect_count`.
    Counted {
        draws: Buffer,
        count: Buffer,
    },
}

struct Draw {
    geometry: Geometry,
    call: Call,
    viewport: Option<Rect>,
}

pub struct RasterPass {
    name: String,
    colors: Vec<(Image, Load)>,
    depth: Option<(Image, Load)>,
    stencil: Load,
    draws: Vec<(Arguments, RasterState, Draw)>,
    query_results: Option<Buffer>,
    area: Option<Rect>,
    cleared: Vec<Rect>,
    viewport: Option<Rect>,
}

impl RasterPass {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            colors: Vec::new(),
            depth: None,
            stencil: Load::ReadOnly,
            draws: Vec::new(),
            query_results: None,
            area: None,
            cleared: Vec::new(),
            viewport: None,
        }
    }

    pub fn color(mut self, image: &Image, load: Load) -> Self {
        self.colors.push((image.clone(), load));
        self
    }

    /// With its stencil, if it has one.
    pub fn depth(mut self, image: &Image, load: Load) -> Self {
        (self.depth, self.stencil) = (Some((image.clone(), load)), load);
        self
    }

    /// After `depth`, where stencil is to start differently.
    pub fn stencil(mut self, load: Load) -> Self {
        self.stencil = load;
        self
    }

    /// Wraps each draw in a precise occlusion query. After the pass, `results` holds a `u32` count for each.
    pub fn count_samples(mut self, results: &Buffer) -> Self {
        self.query_results = Some(results.clone());
        self
    }

    /// Nothing outside `area` is loaded, cleared or drawn.
    pub fn within(mut self, area: Rect) -> Self {
        self.area = Some(area);
        self
    }

    /// Clears that part of a pass's only attachment, before any of its draws.
    pub fn clear(&mut self, rect: Rect) {
        self.cleared.push(rect);
    }

    /// The draws from here on have that part for their target, as in an atlas.
    pub fn set_viewport(&mut self, viewport: Rect) {
        self.viewport = Some(viewport);
    }

    pub fn draw(&mut self, shader: impl Shader, state: RasterState, geometry: Geometry, call: Call) {
        self.draws.push((Arguments::of(shader), state, Draw { geometry, call, viewport: self.viewport }));
    }

    /// One triangle over the whole target, at the far plane.
    pub fn draw_fullscreen(&mut self, shader: impl Shader, state: RasterState) {
        self.draw(shader, state, Geometry::default(), Call::Vertices(3));
    }

    fn formats(&self) -> AttachmentFormats {
        let format_with = |aspect| {
            let desc = self.depth.as_ref().map(|(image, _)| image.desc());
            desc.filter(|desc| desc.aspects().contains(aspect)).map_or(vk::Format::UNDEFINED, |desc| desc.format)
        };
        AttachmentFormats {
            colors: self.colors.iter().map(|(image, _)| image.desc().format).collect(),
            depth: format_with(Aspect::DEPTH),
            stencil: format_with(Aspect::STENCIL),
        }
    }
}

impl Graph {
    /// A pass that shades every pixel of `target` once.
    pub fn fullscreen(&mut self, name: &str, shader: impl Shader, target: &Image) -> Result<()> {
        let mut pass = RasterPass::new(name).color(target, Load::DontCare);
        pass.draw_fullscreen(shader, RasterState::PLAIN);
        self.raster(pass)
    }

    pub fn raster_unless_empty(&mut self, pass: RasterPass) -> Result<()> {
        if pass.draws.is_empty() { Ok(()) } else { self.raster(pass) }
    }

    pub fn raster(&mut self, pass: RasterPass) -> Result<()> {
        let is_counted = |(.., draw): &(_, _, Draw)| matches!(draw.call, Call::Counted { .. });
        let lacks_numbers = self.numbers.is_none() && self.device.keeps_indirect_counts() && !self.is_rehearsing;
        if lacks_numbers && pass.draws.iter().any(is_counted) {
            self.numbers = Some(self.buffer_with("numbers", &Vec::from_iter(0..=MAX_INDIRECT_DRAWS as u32))?);
        }
        let (formats, mut barriers) = (pass.formats(), Barriers::default());
        if self.is_rehearsing {
            let rehearse = |(arguments, state, _)| self.rehearse_pipeline(arguments, Some((state, formats.clone())));
            return pass.draws.into_iter().try_for_each(rehearse);
        }
        let size = pass.colors.iter().chain(&pass.depth).next().expect("a pass has an attachment").0.size();
        self.expect(pass.area.map_or(size, |area| area.size).element_product(), Work::Thread);
        let is_poisoned = self.device.stand_ins().poison;
        let attach = |image: &Image, aspect, load, barriers: &mut Barriers| {
            attach(image, aspect, load, barriers).map(|info| match load {
                Load::DontCare if is_poisoned => {
                    info.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(poison_for(image))
                }
                _ => info,
            })
        };
        let colors = pass
            .colors
            .iter()
            .map(|(image, load)| attach(image, Aspect::COLOR, *load, &mut barriers))
            .collect::<Result<Vec<_>>>()?;
        let (mut depth, mut stencil) = (None, None);
        if let Some((image, load)) = &pass.depth {
            depth = Some(attach(image, Aspect::DEPTH, *load, &mut barriers)?);
            if formats.stencil != vk::Format::UNDEFINED {
                stencil = Some(attach(image, Aspect::STENCIL, pass.stencil, &mut barriers)?);
            }
        }

        let mut draws = Vec::<(Bound, Draw)>::with_capacity(pass.draws.len());
        for (arguments, state, mut draw) in pass.draws {
            self.counts.draw_calls += u64::from(draw.count());
            if let (Call::Indirect(list), Some(numbers)) = (&draw.call, &self.numbers) {
                let count = draw.count() as usize;
                draw.call = Call::Counted { draws: list.clone(), count: numbers.slice::<u32>(count..count + 1) };
            }
            draw.declare(&mut barriers);
            let previous = draws.last().map(|(bound, _)| bound);
            let bound = self.prepare(arguments, Some((state, formats.clone())), previous, &mut barriers)?;
            draws.push((bound, draw));
        }
        let mut queries = None;
        if let Some(results) = pass.query_results.filter(|_| !draws.is_empty()) {
            barriers.buffer(&results, Access::COPY_TO);
            queries = Some((self.frames[0].occlusion_queries(&self.device, draws.len() as u32)?, results));
        }
        self.record(&pass.name, barriers, |commands| {
            let pool = queries.as_ref().map(|(pool, _)| &**pool);
            pool.inspect(|pool| commands.reset_queries(pool));
            let (whole, aspect) = (Rect::whole(size), if depth.is_some() { Aspect::DEPTH } else { Aspect::COLOR });
            let area = pass.area.unwrap_or(whole);
            commands.begin_rendering(area.raw(), colors, [depth, stencil]);
            if !pass.cleared.is_empty() {
                commands.clear(aspect, pass.cleared.into_iter().map(Rect::raw));
            }
            let (mut previous, mut viewport) = (None, None);
            for (index, (bound, draw)) in (0..).zip(&draws) {
                if viewport.replace(draw.viewport) != Some(draw.viewport) {
                    commands.set_viewport(draw.viewport.unwrap_or(whole).raw(), draw.viewport.unwrap_or(area).raw());
                }
                bound.bind(commands, previous.replace(bound));
                pool.inspect(|pool| commands.begin_precise_query(pool, index));
                draw.record(commands);
                pool.inspect(|pool| commands.end_query(pool, index));
            }
            commands.end_rendering();
            if let Some((pool, results)) = &queries {
                let results = results.slice::<u32>(0..draws.len());
                commands.copy_query_results(pool, draws.len() as u32, &results.state.raw, results.offset);
            }
        })
    }
}

impl Draw {
    fn declare(&self, barriers: &mut Barriers) {
        self.geometry.vertices.iter().for_each(|buffer| barriers.buffer(buffer, Access::VERTICES));
        self.geometry.indices.iter().for_each(|buffer| barriers.buffer(buffer, Access::INDICES));
        match &self.call {
            Call::Indirect(buffer) => barriers.buffer(buffer, Access::INDIRECT),
            Call::Counted { draws, count } => {
                [draws, count].iter().for_each(|it| barriers.buffer(it, Access::INDIRECT))
            }
            Call::Vertices(_) | Call::Indexed(_) => {}
        }
    }

    /// The CPU does not know a count that is in a buffer.
    fn count(&self) -> u32 {
        if let Call::Indirect(list) = &self.call { self.commands_in(list) } else { 1 }
    }

    fn commands_in(&self, list: &Buffer) -> u32 {
        match self.geometry.indices {
            Some(_) => list.capacity::<vk::DrawIndexedIndirectCommand>() as u32,
            None => list.capacity::<vk::DrawIndirectCommand>() as u32,
        }
    }

    fn record(&self, commands: &Commands) {
        for (binding, buffer) in (0..).zip(&self.geometry.vertices) {
            commands.bind_vertex_buffer(binding, &buffer.state.raw, buffer.offset);
        }
        if let Some(indices) = &self.geometry.indices {
            commands.bind_index_buffer(&indices.state.raw, indices.offset);
        }
        match (&self.call, &self.geometry.indices) {
            (Call::Vertices(count), _) => commands.draw(*count),
            (Call::Indexed(draw), _) => commands.draw_indexed(draw),
            (Call::Indirect(list), Some(_)) => {
                commands.draw_indexed_indirect(&list.state.raw, list.offset, self.count())
            }
            (Call::Indirect(list), None) => commands.draw_indirect(&list.state.raw, list.offset, self.count()),
            (Call::Counted { draws, count }, indices) => {
                let [list, count] = [draws, count].map(|buffer| (&buffer.state.raw, buffer.offset));
                commands.draw_indirect_count(list, count, self.commands_in(draws), indices.is_some())
            }
        }
    }
}

fn attach(
    image: &Image,
    aspect: Aspect,
    load: Load,
    barriers: &mut Barriers,
) -> Result<vk::RenderingAttachmentInfo<'static>> {
    let (stages, read, write) = match aspect {
        Aspect::COLOR => (Stages::COLOR_ATTACHMENT_OUTPUT, Flags::COLOR_ATTACHMENT_READ, Flags::COLOR_ATTACHMENT_WRITE),
        _ => (
            Stages::EARLY_FRAGMENT_TESTS | Stages::LATE_FRAGMENT_TESTS,
            Flags::DEPTH_STENCIL_ATTACHMENT_READ,
            Flags::DEPTH_STENCIL_ATTACHMENT_WRITE,
        ),
    };
    let (access, store_op) = match load {
        Load::ReadOnly => (Access::new(stages, read, Layout::READ_ONLY_OPTIMAL), vk::AttachmentStoreOp::NONE),
        _ => (Access::new(stages, read | write, Layout::ATTACHMENT_OPTIMAL), vk::AttachmentStoreOp::STORE),
    };
    barriers.image(&image.aspects(aspect), access);
    Ok(vk::RenderingAttachmentInfo::default()
        .image_view(image.state.raw.view(image.part)?)
        .image_layout(access.layout)
        .load_op(match load {
            Load::Keep | Load::ReadOnly => vk::AttachmentLoadOp::LOAD,
            Load::Clear => vk::AttachmentLoadOp::CLEAR,
            Load::DontCare => vk::AttachmentLoadOp::DONT_CARE,
        })
        .store_op(store_op))
}
