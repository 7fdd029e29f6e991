//! Turns a map's shader into what `map/stages.glsl` reads. The layout of its stages becomes specialization constants,
//! and their numbers at this moment a uniform block, so that shaders that differ only in numbers share a pipeline.

use ash::vk;
use glam::{Vec3, Vec4, vec4};

use crate::asset::quake3::motion::{Deform, TcMod};
use crate::asset::quake3::shader::{Alpha, Blend, Color, Coordinates, Shader, Source, Stage, sort};
use crate::asset::quake3::{Batch, Map};
use crate::graph::{Buffer, Graph, Result, Sampled, SamplerDesc};
use crate::render::context::Frame;
use crate::render::shaders::{MapDeform, MapInputs, MapLook, MapStage};
use crate::render::store::StoredMap;

/// Brings a decal this much nearer, as a share of its distance.
const DECAL_LIFT: f32 = 2e-4;

#[derive(Clone, Copy, PartialEq)]
pub enum FogMode {
    None,
    Covers,
    Fades,
}

impl FogMode {
    pub fn of(shader: &Shader, batch: &Batch) -> Self {
        if batch.fog.is_none() || shader.cloud_height.is_some() {
            Self::None
        } else if shader.sort <= sort::OPAQUE || shader.fog.is_some() {
            Self::Covers
        } else if shader.stages.first().is_some_and(|first| first.blend != Blend::REPLACE) {
            Self::Fades
        } else {
            Self::None
        }
    }
}

pub fn of(
    graph: &mut Graph,
    frame: &Frame,
    (map, stored): (&Map, &StoredMap),
    batch: &Batch,
    place: &Buffer,
) -> Result<MapInputs> {
    let (shader, time) = (&map.shaders[batch.shader], frame.scene.world().time);
    let stage = |index: usize| shader.stages.get(index);
    let [stage_0, stage_1, stage_2, stage_3, stage_4, stage_5, stage_6, stage_7] =
        std::array::from_fn(|index| stage(index).map_or(0, layout));
    let image = |index| stage(index).and_then(|stage| image(stored, shader, stage, time));
    Ok(MapInputs {
        place: place.clone(),
        look: graph.stream(&[look(shader, batch, time)])?,
        images: std::array::from_fn(|index| image(index).unwrap_or_else(|| frame.placeholders.texture.clone())),
        stage_0,
        stage_1,
        stage_2,
        stage_3,
        stage_4,
        stage_5,
        stage_6,
        stage_7,
        fog: FogMode::of(shader, batch) as u32,
        sprite: shader.sprite.map_or(0, |sprite| sprite as u32),
        is_deformed: !shader.deforms.is_empty(),
        is_sky: shader.cloud_height.is_some(),
        is_hazy: frame.settings.fog_density > 0.0 && !shader.is_opaque(),
    })
}

fn layout(stage: &Stage) -> u32 {
    let image = match stage.source {
        Source::White => 1,
        Source::Images { .. } => 2,
        Source::Lightmap => 3,
        Source::SkyBox(_) => 4,
    };
    let coordinates = match stage.coordinates {
        Coordinates::Texture => 0,
        Coordinates::Lightmap => 1,
        Coordinates::Environment => 2,
        Coordinates::Vector(_) => 3,
    };
    let color = match stage.color {
        Color::White | Color::Constant(_) | Color::Wave(_) => 0,
        Color::Vertex => 1,
        Color::OneMinusVertex => 2,
    };
    let alpha = match stage.alpha {
        Alpha::One | Alpha::Constant(_) | Alpha::Wave(_) => 0,
        Alpha::Vertex => 1,
        Alpha::OneMinusVertex => 2,
        Alpha::Specular => 3,
        Alpha::Portal => 4,
    };
    let is_tinted = matches!(stage.color, Color::Constant(_) | Color::Wave(_))
        || matches!(stage.alpha, Alpha::Constant(_) | Alpha::Wave(_));
    let is_turbulent = stage.tc_mods.iter().any(|tc_mod| matches!(tc_mod, TcMod::Turbulence(_)));
    let flags = [is_tinted, is_turbulent, stage.writes_depth, stage.needs_depth];
    let flags = flags.into_iter().rfold(0, |bits, flag| bits << 1 | u32::from(flag));
    let digits =
        [image, coordinates, stage.blend.0 as u32, stage.blend.1 as u32, color, alpha, stage.test as u32, flags];
    digits.into_iter().rfold(0, |code, digit| code << 4 | digit)
}

fn image(stored: &StoredMap, shader: &Shader, stage: &Stage, time: f64) -> Option<Sampled> {
    match &stage.source {
        Source::White => None,
        Source::Lightmap => Some(stored.lightmaps.mip(0).bilinear()),
        Source::SkyBox(name) => Some(stored.images[name].mip(0).bilinear()),
        Source::Images { names, rate, clamps } => {
            let name = &names[(time * f64::from(*rate)) as usize % names.len()];
            let mipmap = (!shader.lacks_mips).then_some(vk::SamplerMipmapMode::LINEAR);
            let sampler = SamplerDesc { mipmap, ..SamplerDesc::TRILINEAR };
            Some(stored.images[name].sampled(if *clamps { sampler } else { sampler.repeating() }))
        }
    }
}

fn look(shader: &Shader, batch: &Batch, time: f64) -> MapLook {
    let lift = if shader.is_offset { DECAL_LIFT } else { 0.0 };
    let mut look = MapLook {
        // A sky lies at infinity, behind all else.
        depth_scale: if shader.cloud_height.is_some() { 0.0 } else { 1.0 + lift },
        cloud_height: shader.cloud_height.unwrap_or(0.0),
        portal_range: shader.portal_range.max(1e-3),
        ..MapLook::default()
    };
    look.stages.iter_mut().zip(&shader.stages).for_each(|(numbers, stage)| *numbers = stage_numbers(stage, time));
    for (numbers, deform) in look.deforms.iter_mut().zip(&shader.deforms) {
        let (kind, wave, by_position, phase_per_u) = match *deform {
            Deform::Swell { wave, by_position, by_u } => (1, wave, by_position, by_u),
            Deform::Normal(wave) => (2, wave, 0.0, 0.0),
            Deform::Move { direction, wave } => {
                look.shift += direction * wave.at(time);
                continue;
            }
        };
        let (form, wave) = (wave.form as u32, vec4(wave.base, wave.amplitude, wave.turn(time) as f32, by_position));
        *numbers = MapDeform { wave, phase_per_u, form, kind, ..MapDeform::default() };
    }
    if let Some(fog) = batch.fog {
        look.fog_plane = fog.surface.map_or(Vec4::W, |plane| (-plane.normal).extend(plane.distance));
        (look.fog_color, look.fog_per_unit) = (fog.color, fog.opaque_at.recip());
    }
    look
}

fn stage_numbers(stage: &Stage, time: f64) -> MapStage {
    let (map, waves) = stage.uv_map(time);
    let [u, v] = if let Coordinates::Vector(axes) = stage.coordinates { axes } else { [Vec3::X, Vec3::Y] };
    let row = |axis: usize| (u * map.x_axis[axis] + v * map.y_axis[axis]).extend(map.translation[axis]);
    let waves = |axis: usize| Vec4::from(waves.map(|wave| wave[axis]));
    MapStage { u_row: row(0), v_row: row(1), u_waves: waves(0), v_waves: waves(1), tint: stage.tint(time) }
}
