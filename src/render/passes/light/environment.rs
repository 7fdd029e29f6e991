//! Light from all around: a panorama, from the sky model or a file, blurred once for each roughness.

use std::sync::Arc;

use ash::vk;
use glam::{UVec2, Vec3};
use half::f16;
use rayon::prelude::*;

use super::clouds::{ClearSky, Clouds, Weather};
use super::water::{Caustics, Pool};
use crate::asset;
use crate::graph::{Graph, Image, ImageDesc, Load, RasterState, Result, SamplerDesc};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::GBuffer;
use crate::render::passes::lights::Lights;
use crate::render::shaders::{self, AmbientInputs};
use crate::scene::{GROUND_ALBEDO, SUN_LUX, Scene, TO_SUN};
use crate::settings::EnvironmentSource;

const SKY_SIZE: UVec2 = UVec2::new(128, 256);
const CLOUDY_SKY_SIZE: UVec2 = UVec2::new(384, 192);
const CUBE_SIZE: u32 = 128;
const REFLECTION_LEVELS: u32 = 6;
const IRRADIANCE_SIZE: u32 = 16;
/// The cube's mip that irradiance sums over: 8 texels a side.
const IRRADIANCE_SOURCE_LEVEL: u32 = 4;
/// As in `lib/shade.glsl`.
const BRDF_TABLE_SIZE: u32 = 32;

/// As in `lib/math.glsl`.
const BRIGHTEST: f32 = 60_000.0;

/// A panorama with a very bright sun is stored dimmer, but not by more than this, or its shade would be lost.
const MOST_DIMMING: f32 = 256.0;

#[derive(Clone)]
enum Source {
    Sky { to_sun: Vec3, direct_light: Vec3 },
    File { image: Arc<asset::Environment>, turn: f32 },
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sky { to_sun: a, direct_light: x }, Self::Sky { to_sun: b, direct_light: y }) => (a, x) == (b, y),
            (Self::File { image: a, turn: x }, Self::File { image: b, turn: y }) => Arc::ptr_eq(a, b) && x == y,
            _ => false,
        }
    }
}

struct Maps {
    source: Source,
    /// The clouds that `reflections` and `irradiance` hold.
    weather: Option<Weather>,
    /// Without clouds.
    panorama: Image,
    cloudy_panorama: Option<Image>,
    sharp: Image,
    reflections: Image,
    irradiance: Image,
    /// Undoes any dimming.
    gain: f32,
}

#[derive(Default)]
pub struct Environment {
    brdf_table: Option<Image>,
    maps: Option<Maps>,
    clouds: Option<Clouds>,
    caustics: Caustics,
}

impl Environment {
    /// Does work only when the environment, or the sun in its sky, has changed. Clouds change its light only at
    /// whole seconds, which is cheap and leaves the picture a function of time.
    pub fn update(&mut self, graph: &mut Graph, scene: &Scene, lights: &Lights) -> Result<()> {
        if self.brdf_table.is_none() {
            let table =
                graph.persistent_image("brdf_table", ImageDesc::target(UVec2::splat(BRDF_TABLE_SIZE), HDR_FORMAT))?;
            graph.fullscreen("brdf_table", shaders::BrdfTable { last_texel: (BRDF_TABLE_SIZE - 1) as f32 }, &table)?;
            self.brdf_table = Some(table);
        }
        self.caustics.update(graph, scene)?;
        let settings = scene.settings();
        let has_clouds = settings.environment == EnvironmentSource::Clouds;
        self.clouds = has_clouds.then(|| self.clouds.take().map_or_else(|| Clouds::new(graph), Ok)).transpose()?;
        let source = match scene.environment() {
            Some(image) => Source::File { image: image.clone(), turn: settings.environment_rotation / 360.0 },
            None if has_clouds || settings.environment == EnvironmentSource::Sky => {
                let on_ground = |sun: &shaders::Light| sun.intensity * (-sun.direction.y).max(0.0);
                let direct_light =
                    lights.sun().map_or(Vec3::ZERO, on_ground) / settings.environment_intensity.max(1e-6);
                let sun = lights.sun().filter(|_| settings.sky_follows_sun);
                Source::Sky { to_sun: sun.map_or(TO_SUN.normalize(), |sun| -sun.direction), direct_light }
            }
            None => {
                self.maps = None;
                return Ok(());
            }
        };
        let weather = has_clouds.then(|| Weather::at(settings, scene.stage().time.floor()));
        if self.maps.as_ref().is_none_or(|maps| maps.source != source || maps.weather != weather) {
            self.maps = Some(Maps::render(graph, source, self.clouds.as_ref().zip(weather), self.maps.take())?);
        }
        Ok(())
    }

    pub fn ambient(
        &self,
        graph: &mut Graph,
        frame: &Frame,
        lights: &Lights,
        ssao: Option<Image>,
    ) -> Result<AmbientInputs> {
        let (maps, unused) = (self.maps.as_ref(), || frame.placeholders.cube.clone());
        let intensity = maps.map_or(0.0, |maps| maps.gain) * frame.settings.environment_intensity;
        let mut block =
            shaders::Ambient { intensity, last_level: (REFLECTION_LEVELS - 1) as f32, ..Default::default() };
        Pool::describe_all(&mut block, frame, lights);
        Ok(AmbientInputs {
            has_water: block.pool_count > 0,
            caustic_volume: self.caustics.volume().unwrap_or_else(|| frame.placeholders.volume.clone()),
            has_ssao: ssao.is_some(),
            ssao: ssao.map_or_else(|| frame.placeholders.texture.clone(), |image| image.nearest()),
            has_environment: maps.is_some(),
            brdf_table: self.brdf_table.as_ref().expect("`update` comes first").bilinear(),
            reflections: maps.map_or_else(unused, |maps| maps.reflections.trilinear()),
            irradiance: maps.map_or_else(unused, |maps| maps.irradiance.bilinear()),
            ambient: graph.stream(&[block])?,
        })
    }

    /// Fills the pixels that no surface covers.
    pub fn draw_background(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lights: &Lights) -> Result<()> {
        let Some(maps) = self.maps.as_ref().filter(|_| frame.settings.environment_visible) else { return Ok(()) };
        let sun = lights.sun().filter(|_| matches!(maps.source, Source::Sky { .. })).copied().unwrap_or_default();
        let pixels_per_texel = if frame.settings.clouds_half_resolution { 2 } else { 1 };
        let cloud_layer = match self.clouds.as_ref().zip(maps.source.clear_sky(&maps.panorama)) {
            Some((clouds, sky)) => {
                let weather = Weather::at(frame.settings, frame.scene.stage().time);
                Some(clouds.layer(graph, weather, sky, frame.view, &gbuffer.depth, pixels_per_texel)?.bilinear())
            }
            None => None,
        };
        let shader = shaders::Background {
            view: frame.view.uniform(),
            panorama: maps.panorama.mip(0).sampled(around(SamplerDesc::BILINEAR)),
            intensity: maps.gain * frame.settings.environment_intensity,
            turn: maps.source.turn(),
            to_sun: -sun.direction,
            sun_lux: sun.intensity,
            has_clouds: cloud_layer.is_some(),
            cloud_layer: cloud_layer.unwrap_or_else(|| frame.placeholders.texture.clone()),
            pixels_per_cloud_texel: pixels_per_texel as f32,
        };
        let mut pass = gbuffer.pass_onto("background", &gbuffer.hdr, Load::Keep);
        pass.draw_fullscreen(shader, RasterState { depth_test: Some(vk::CompareOp::EQUAL), ..RasterState::PLAIN });
        graph.raster(pass)
    }
}

impl Source {
    fn turn(&self) -> f32 {
        if let Self::File { turn, .. } = *self { turn } else { 0.0 }
    }

    fn clear_sky(&self, panorama: &Image) -> Option<ClearSky> {
        let Self::Sky { to_sun, .. } = *self else { return None };
        Some(ClearSky { panorama: panorama.mip(0).sampled(around(SamplerDesc::BILINEAR)), to_sun })
    }
}

impl Maps {
    /// Reuses the images of `old`, since a sun that moves asks for this in every frame.
    fn render(
        graph: &mut Graph,
        source: Source,
        clouds: Option<(&Clouds, Weather)>,
        old: Option<Self>,
    ) -> Result<Self> {
        let cube = |size| ImageDesc::storage(UVec2::splat(size), HDR_FORMAT).cube();
        let reuse = |graph: &Graph, name, desc, pick: fn(&Self) -> &Image| {
            let fitting = old.as_ref().map(pick).filter(|image| image.desc() == desc);
            fitting.cloned().map_or_else(|| graph.persistent_image(name, desc), Ok)
        };
        let size = if let Source::File { image, .. } = &source { image.size } else { SKY_SIZE };
        let panorama =
            reuse(graph, "environment.panorama", ImageDesc::target(size, HDR_FORMAT).with_all_mips(), |old| {
                &old.panorama
            })?;
        let reflections =
            reuse(graph, "environment.reflections", ImageDesc { mips: REFLECTION_LEVELS, ..cube(CUBE_SIZE) }, |old| {
                &old.reflections
            })?;
        let irradiance = reuse(graph, "environment.irradiance", cube(IRRADIANCE_SIZE), |old| &old.irradiance)?;

        let (gain, taps_per_side) = match source {
            Source::Sky { to_sun, direct_light } => {
                let sky = shaders::Sky { to_sun, sun_lux: SUN_LUX, ground_albedo: GROUND_ALBEDO, direct_light };
                graph.fullscreen("sky", sky, &panorama.mip(0))?;
                (1.0, 1)
            }
            Source::File { ref image, .. } => (upload_panorama(graph, image, &panorama)?, 3),
        };
        graph.fill_mips("environment", &panorama)?;
        let mut cloudy_panorama = None;
        if let Some(((clouds, weather), sky)) = clouds.zip(source.clear_sky(&panorama)) {
            let desc = ImageDesc::target(CLOUDY_SKY_SIZE, HDR_FORMAT);
            let cloudy =
                reuse(graph, "clouds.panorama", desc, |old| old.cloudy_panorama.as_ref().unwrap_or(&old.panorama))?;
            clouds.draw_panorama(graph, weather, sky, &cloudy)?;
            cloudy_panorama = Some(cloudy);
        }
        // Kept, or it would be freed and made again between the seconds at which clouds ask for it.
        let sharp = reuse(graph, "environment.cube", cube(CUBE_SIZE).with_all_mips(), |old| &old.sharp)?;
        let resample = shaders::PanoramaToCube {
            panorama: cloudy_panorama.as_ref().unwrap_or(&panorama).sampled(around(SamplerDesc::TRILINEAR)),
            cube: sharp.mip(0),
            taps_per_side,
            turn: source.turn(),
        };
        graph.compute("environment", resample, [CUBE_SIZE, CUBE_SIZE, 6])?;
        graph.fill_mips("environment", &sharp)?;
        graph.blit("environment", &sharp, &reflections)?;
        for level in 1..REFLECTION_LEVELS {
            let roughness = (level as f32 / (REFLECTION_LEVELS - 1) as f32).powi(2);
            let blur = shaders::Prefilter {
                source: sharp.trilinear(),
                blurred: reflections.mip(level),
                roughness,
                samples: 4 << (2 * level).min(7),
            };
            graph.compute("environment", blur, [CUBE_SIZE >> level, CUBE_SIZE >> level, 6])?;
        }
        let sum =
            shaders::Irradiance { source: sharp.mip(IRRADIANCE_SOURCE_LEVEL).nearest(), means: irradiance.clone() };
        graph.compute("environment", sum, [IRRADIANCE_SIZE, IRRADIANCE_SIZE, 6])?;
        let weather = clouds.map(|(_, weather)| weather);
        Ok(Self { source, weather, panorama, cloudy_panorama, sharp, reflections, irradiance, gain })
    }
}

/// Returns the gain that restores the image's own values.
fn upload_panorama(graph: &mut Graph, image: &asset::Environment, target: &Image) -> Result<f32> {
    let peak = image.pixels.as_flattened().iter().copied().fold(0.0, f32::max);
    let gain = (peak / BRIGHTEST).clamp(1.0, MOST_DIMMING);
    let store = |&[red, green, blue]: &[f32; 3]| {
        [red, green, blue, gain].map(|value| f16::from_f32((value / gain).min(BRIGHTEST)))
    };
    let texels: Vec<_> = image.pixels.par_iter().map(store).collect();
    graph.upload_image(target, bytemuck::cast_slice(&texels)).map(|()| gain)
}

/// A panorama's left edge meets its right.
fn around(sampler: SamplerDesc) -> SamplerDesc {
    SamplerDesc { address: [vk::SamplerAddressMode::REPEAT, vk::SamplerAddressMode::CLAMP_TO_EDGE], ..sampler }
}
