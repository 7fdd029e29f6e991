//! Turns a level's shader into what `level/stages.glsl` reads. The layout of its stages becomes specialization constants,
//! and their numbers at this moment a uniform block, so that shaders that differ only in numbers share a pipeline.

use ash::vk;
use glam::{Vec3, Vec4, vec4};

use crate::asset::quake3::Batch;
use crate::asset::quake3::motion::{Deform, TcMod};
use crate::asset::quake3::shader::{Alpha, Blend, Color, Coordinates, Shader, Source, Stage, sort};
use crate::graph::{Buffer, Graph, Result, Sampled, SamplerDesc};
use crate::render::context::Frame;
use crate::render::gpu_scene::{Level, flags};
use crate::render::shaders::stages_glsl::{self as glsl, FOG_COVERS, FOG_FADES, NO_FOG};
use crate::render::shaders::{LevelDeform, LevelInputs, LevelLook, LevelStage};

/// Brings a decal this much nearer, as a share of its distance.
const DECAL_LIFT: f32 = 2e-4;

/// The value of `FOG`.
pub fn fog_mode(shader: &Shader, batch: &Batch) -> u32 {
    if batch.fog.is_none() || shader.cloud_height.is_some() {
        NO_FOG
    } else if shader.sort <= sort::OPAQUE || shader.fog.is_some() {
        FOG_COVERS
    } else if shader.stages.first().is_some_and(|first| first.blend != Blend::REPLACE) {
        FOG_FADES
    } else {
        NO_FOG
    }
}

pub fn of(graph: &mut Graph, frame: &Frame, level: &Level, batch: &Batch, place: &Buffer) -> Result<LevelInputs> {
    let (shader, time) = (&level.source.shaders[batch.shader], frame.scene.now.time);
    let stage = |index: usize| shader.stages.get(index);
    let [stage_0, stage_1, stage_2, stage_3, stage_4, stage_5, stage_6, stage_7] =
        std::array::from_fn(|index| stage(index).map_or(0, layout));
    let image = |index| stage(index).and_then(|stage| image(level, shader, stage, time));
    Ok(LevelInputs {
        place: place.clone(),
        look: graph.stream(&[look(shader, batch, time)])?,
        images: std::array::from_fn(|index| image(index).unwrap_or_else(|| frame.placeholders.texture.nearest())),
        stage_0,
        stage_1,
        stage_2,
        stage_3,
        stage_4,
        stage_5,
        stage_6,
        stage_7,
        fog: fog_mode(shader, batch),
        is_sprite: shader.sprite.is_some(),
        sprite: shader.sprite.map_or(0, |sprite| sprite as u32),
        is_deformed: !shader.deforms.is_empty(),
        is_sky: shader.cloud_height.is_some(),
        is_hazy: frame.settings.fog_density > 0.0 && !shader.is_opaque(),
        mip_bias_quarters: frame.view.mip_bias_quarters,
    })
}

fn layout(stage: &Stage) -> u32 {
    let image = match stage.source {
        Source::White => glsl::WHITE,
        Source::Images { .. } => glsl::TEXTURE,
        Source::Lightmap => glsl::LIGHTMAP,
        Source::SkyBox(_) => glsl::SKY_BOX,
    };
    let coordinates = match stage.coordinates {
        Coordinates::Texture => glsl::FROM_TEXTURE,
        Coordinates::Lightmap => glsl::FROM_LIGHTMAP,
        Coordinates::Environment => glsl::FROM_REFLECTION,
        Coordinates::Vector(_) => glsl::FROM_POSITION,
    };
    let color = match stage.color {
        Color::White | Color::Constant(_) | Color::Wave(_) => glsl::FROM_TINT,
        Color::Vertex => glsl::FROM_VERTEX,
        Color::OneMinusVertex => glsl::FROM_ONE_MINUS_VERTEX,
    };
    let alpha = match stage.alpha {
        Alpha::One | Alpha::Constant(_) | Alpha::Wave(_) => glsl::FROM_TINT,
        Alpha::Vertex => glsl::FROM_VERTEX,
        Alpha::OneMinusVertex => glsl::FROM_ONE_MINUS_VERTEX,
        Alpha::Specular => glsl::FROM_HIGHLIGHT,
        Alpha::Portal => glsl::FROM_DISTANCE,
    };
    let is_tinted = matches!(stage.color, Color::Constant(_) | Color::Wave(_))
        || matches!(stage.alpha, Alpha::Constant(_) | Alpha::Wave(_));
    let is_turbulent = stage.tc_mods.iter().any(|tc_mod| matches!(tc_mod, TcMod::Turbulence(_)));
    let flags = flags([
        (glsl::IS_TINTED, is_tinted),
        (glsl::IS_TURBULENT, is_turbulent),
        (glsl::WRITES_DEPTH, stage.writes_depth),
        (glsl::NEEDS_DEPTH, stage.needs_depth),
    ]);
    let digits = [
        (glsl::IMAGE, image),
        (glsl::COORDINATES, coordinates),
        (glsl::OWN_FACTOR, stage.blend.0 as u32),
        (glsl::REST_FACTOR, stage.blend.1 as u32),
        (glsl::COLOR, color),
        (glsl::ALPHA, alpha),
        (glsl::TEST, stage.test as u32),
        (glsl::FLAGS, flags),
    ];
    digits.into_iter().map(|(place, digit)| digit << (4 * place)).sum()
}

fn image(level: &Level, shader: &Shader, stage: &Stage, time: f64) -> Option<Sampled> {
    match &stage.source {
        Source::White => None,
        Source::Lightmap => Some(level.lightmaps.mip(0).bilinear()),
        Source::SkyBox(name) => Some(level.images[name].mip(0).bilinear()),
        Source::Images { names, rate, clamps } => {
            let name = &names[(time * f64::from(*rate)) as usize % names.len()];
            let mipmap = (!shader.lacks_mips).then_some(vk::SamplerMipmapMode::LINEAR);
            let sampler = SamplerDesc { mipmap, ..SamplerDesc::TRILINEAR };
            Some(level.images[name].sampled(if *clamps { sampler } else { sampler.repeating() }))
        }
    }
}

fn look(shader: &Shader, batch: &Batch, time: f64) -> LevelLook {
    let lift = if shader.is_offset { DECAL_LIFT } else { 0.0 };
    let mut look = LevelLook {
        // A sky lies at infinity, behind all else.
        depth_scale: if shader.cloud_height.is_some() { 0.0 } else { 1.0 + lift },
        cloud_height: shader.cloud_height.unwrap_or(0.0),
        portal_range: shader.portal_range.max(1e-3),
        ..LevelLook::default()
    };
    look.stages.iter_mut().zip(&shader.stages).for_each(|(numbers, stage)| *numbers = stage_numbers(stage, time));
    for (numbers, deform) in look.deforms.iter_mut().zip(&shader.deforms) {
        let (kind, wave, by_position, phase_per_u) = match *deform {
            Deform::Swell { wave, by_position, by_u } => (glsl::SWELL, wave, by_position, by_u),
            Deform::Normal(wave) => (glsl::SHAKE_NORMAL, wave, 0.0, 0.0),
            Deform::Move { direction, wave } => {
                look.shift += direction * wave.at(time);
                continue;
            }
        };
        let (form, wave) = (wave.form as u32, vec4(wave.base, wave.amplitude, wave.turn(time) as f32, by_position));
        *numbers = LevelDeform { wave, phase_per_u, form, kind, ..LevelDeform::default() };
    }
    if let Some(fog) = batch.fog {
        look.fog_plane = fog.surface.map_or(Vec4::W, |plane| (-plane.normal).extend(plane.distance));
        (look.fog_color, look.fog_per_unit) = (fog.color, fog.opaque_at.recip());
    }
    look
}

fn stage_numbers(stage: &Stage, time: f64) -> LevelStage {
    let (map, waves) = stage.uv_map(time);
    let [u, v] = if let Coordinates::Vector(axes) = stage.coordinates { axes } else { [Vec3::X, Vec3::Y] };
    let row = |axis: usize| (u * map.x_axis[axis] + v * map.y_axis[axis]).extend(map.translation[axis]);
    let waves = |axis: usize| Vec4::from(waves.map(|wave| wave[axis]));
    LevelStage { u_row: row(0), v_row: row(1), u_waves: waves(0), v_waves: waves(1), tint: stage.tint(time) }
}
