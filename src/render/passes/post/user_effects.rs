//! A user's own screen effects, one pass for each.

use std::path::Path;

use super::exposure::Metered;
use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::context::Frame;
use crate::render::passes::level::VisibleSurfaces;
use crate::render::passes::motion::{self, Drawn};
use crate::render::passes::{HDR_FORMAT, geometry};
use crate::render::shaders::{self, EffectValues};
use crate::settings::MOST_USER_NUMBERS;

/// What effects read besides the light.
pub struct Guides {
    depth: Image,
    normal: Image,
    motion: Image,
}

impl Guides {
    /// They are drawn for the effects, since a sub-frame's are jittered and the path tracer has none.
    pub fn draw(graph: &mut Graph, frame: &Frame) -> Result<Self> {
        let (effects, unused) = (&frame.scene.now.effects, frame.placeholders.texture.clone());
        if !effects.iter().any(|it| it.reads_surfaces) {
            return Ok(Self { depth: unused.clone(), normal: unused.clone(), motion: unused });
        }
        graph.scoped("effect.guides", |graph| {
            let levels = VisibleSurfaces::of(graph, frame)?;
            let (gbuffer, visible) = geometry::gbuffer_in_frustum(graph, frame, &levels)?;
            let drawn = Drawn { depth: &gbuffer.depth, visible: &visible, clouds: None, glow: None };
            let motion = effects.iter().any(|it| it.reads_motion).then(|| motion::vectors(graph, frame, drawn));
            let motion = motion.transpose()?.flatten().unwrap_or(unused);
            Ok(Self { depth: gbuffer.depth, normal: gbuffer.normal, motion })
        })
    }
}

/// `name` is that of the images.
pub fn user_effects(
    graph: &mut Graph,
    frame: &Frame,
    name: &str,
    mut light: Image,
    guides: &Guides,
    metered: Option<&Metered>,
) -> Result<Image> {
    for (index, effect) in frame.scene.now.effects.iter().map(|it| &it.snippet).enumerate() {
        let numbers: [f32; MOST_USER_NUMBERS] = frame.settings.user.numbers(&effect.uniforms);
        let picture_size = (light.size() / frame.settings.supersample).as_vec2();
        let values = EffectValues { values: bytemuck::cast(numbers), picture_size, ..Default::default() };
        let shader = shaders::UserEffect {
            view: frame.view.uniform(),
            light: light.bilinear(),
            depths: guides.depth.nearest(),
            normals: guides.normal.nearest(),
            motion: guides.motion.nearest(),
            eye: metered.map_or(&frame.placeholders.buffer, Metered::adaptation).clone(),
            own: graph.stream(&[values])?,
            is_metered: metered.is_some(),
            effect_snippet: graph.snippets_number(std::slice::from_ref(effect)),
        };
        light = graph.image(&format!("{name}.{index}"), ImageDesc::target(light.size(), HDR_FORMAT))?;
        let label = Path::new(effect.path()).file_name().unwrap_or_default().to_string_lossy();
        graph.fullscreen(&label, shader, &light)?;
    }
    Ok(light)
}
