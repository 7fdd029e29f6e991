//! Light from all around, kept up to date with the scene, for `shade()` and as the background.

use ash::vk;
use glam::{UVec2, Vec3};

use super::area_lights::ltc_table;
use super::clouds::{Clouds, Weather};
use super::environment_maps::{Maps, Source, around};
use super::water::{Caustics, Pool};
use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result, Sampled, SamplerDesc};
use crate::render::context::Frame;
use crate::render::gpu_scene::GpuScene;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders::bsdf_glsl::{BRDF_TABLE_SIZE, GRAIN_STEPS};
use crate::render::shaders::{self, AmbientInputs, ProbeGrid};
use crate::scene::TO_SUN;
use crate::settings::{EnvironmentSource, Quality, Settings};

#[derive(Default)]
pub struct Environment {
    brdf_table: Option<Image>,
    ltc_table: Option<Image>,
    maps: Option<Maps>,
    clouds: Option<Clouds>,
    caustics: Caustics,
    /// Counts the times that `maps` was rendered.
    revision: u64,
}

/// The environment as rays see it.
pub struct Panorama {
    image: Image,
    pub intensity: f32,
    /// About Y, in whole turns.
    pub turn: f32,
    /// Another one means other texels.
    pub revision: u64,
}

/// What `lib/probes.glsl` reads.
pub struct ProbeField<'a> {
    pub grid: ProbeGrid,
    pub light: &'a Image,
    pub distances: Image,
}

impl Panorama {
    /// The largest mip that has no longer side, and its size.
    pub fn mip_within(&self, side: u32) -> (Sampled, UVec2) {
        let level = self.image.size().max_element().div_ceil(side).next_power_of_two().ilog2();
        let mip = self.image.mip(level.min(self.image.desc().mips - 1));
        (mip.sampled(around(SamplerDesc::BILINEAR)), mip.size())
    }
}

impl Environment {
    /// Does work only when the environment, or the sun in its sky, has changed. Clouds change its light only at
    /// whole seconds, which is cheap and leaves the image a function of time.
    pub fn update(&mut self, graph: &mut Graph, scene: &GpuScene, settings: &Settings) -> Result<()> {
        let steps = if scene.has_anisotropy() { GRAIN_STEPS } else { 1 };
        if self.brdf_table.as_ref().is_none_or(|table| table.desc().layers < steps * steps) {
            self.brdf_table = Some(brdf_table(graph, steps)?);
        }
        if self.ltc_table.is_none() && !scene.lights.areas.is_empty() {
            self.ltc_table = Some(ltc_table(graph)?);
        }
        self.caustics.update(graph, scene)?;
        let has_clouds = settings.environment == EnvironmentSource::Clouds;
        self.clouds = has_clouds.then(|| self.clouds.take().map_or_else(|| Clouds::new(graph), Ok)).transpose()?;
        let source = match &scene.now.environment {
            Some(image) => Source::File {
                image: image.clone(),
                turn: settings.environment_rotation / 360.0,
                suns: scene.panorama_suns.as_ref().map_or_else(Vec::new, |it| it.suns.clone()),
                is_sharp: settings.quality == Quality::High,
            },
            None if has_clouds || settings.environment == EnvironmentSource::Sky => {
                let on_ground = |sun: &shaders::Light| sun.intensity * (-sun.direction.y).max(0.0);
                let direct_light =
                    scene.lights.sun().map_or(Vec3::ZERO, on_ground) / settings.environment_intensity.max(1e-6);
                let sun = scene.lights.sun().filter(|_| settings.sky_follows_sun);
                Source::Sky { to_sun: sun.map_or(TO_SUN.normalize(), |sun| -sun.direction), direct_light }
            }
            None => {
                self.maps = None;
                return Ok(());
            }
        };
        let weather = has_clouds.then(|| Weather::at(settings, scene.now.time.floor()));
        if self.maps.as_ref().is_none_or(|maps| maps.source != source || maps.weather != weather) {
            self.maps = Some(Maps::render(graph, source, self.clouds.as_ref().zip(weather), self.maps.take())?);
            self.revision += 1;
        }
        Ok(())
    }

    pub fn ambient(&self, graph: &mut Graph, frame: &Frame) -> Result<AmbientInputs> {
        self.ambient_with(graph, frame, None)
    }

    pub fn ambient_with(&self, graph: &mut Graph, frame: &Frame, probes: Option<ProbeField>) -> Result<AmbientInputs> {
        let (maps, unused) = (self.maps.as_ref(), || frame.placeholders.cube.clone());
        let intensity = maps.map_or(0.0, |maps| maps.gain) * frame.settings.environment_intensity;
        let last_level = maps.map_or(0, |maps| maps.reflections.desc().mips - 1) as f32;
        let mut block = shaders::Ambient { intensity, last_level, ..Default::default() };
        Pool::describe_all(&mut block, frame);
        block.probe_grid = probes.as_ref().map_or(block.probe_grid, |it| it.grid);
        Ok(AmbientInputs {
            has_probes: probes.is_some(),
            probe_light: probes.as_ref().map_or(&frame.placeholders.texture, |it| it.light).clone(),
            probe_distances: probes.as_ref().map_or(&frame.placeholders.texture, |it| &it.distances).clone(),
            has_water: block.pool_count > 0,
            caustic_volume: self.caustics.volume().unwrap_or_else(|| frame.placeholders.volume.clone()),
            has_environment: maps.is_some(),
            brdf_table: self.brdf_table.clone().expect("`update` comes first"),
            ltc_table: self.ltc_table.as_ref().unwrap_or(&frame.placeholders.texture).clone(),
            reflections: maps.map_or_else(unused, |maps| maps.reflections.clone()),
            irradiance: maps.map_or_else(unused, |maps| maps.irradiance.clone()),
            ambient: graph.stream(&[block])?,
        })
    }

    /// `None` if it gives no light.
    pub fn panorama(&self, frame: &Frame) -> Option<Panorama> {
        let maps = self.maps.as_ref().filter(|_| frame.settings.environment_intensity > 0.0)?;
        let image = maps.cloudy_panorama.as_ref().unwrap_or(&maps.panorama).clone();
        let intensity = maps.gain * frame.settings.environment_intensity;
        Some(Panorama { image, intensity, turn: maps.source.turn(), revision: self.revision })
    }

    /// The background of the whole view, if that is not just the panorama or if it is to be `drawn_over`.
    pub fn backdrop(&self, graph: &mut Graph, frame: &Frame, drawn_over: bool) -> Result<Option<Image>> {
        let shown = self.maps.as_ref().filter(|_| frame.settings.shows_environment());
        let is_panorama = shown.map_or(self.maps.is_none(), |maps| !matches!(maps.source, Source::Sky { .. }));
        if is_panorama && !drawn_over {
            return Ok(None);
        }
        let image = graph.image("backdrop", ImageDesc::target(frame.view.size, HDR_FORMAT))?;
        let mut pass = RasterPass::new("background").color(&image, Load::Clear);
        if let Some(maps) = shown {
            // As a depth, the placeholder is the far plane.
            pass.draw_fullscreen(
                self.background(graph, frame, maps, &frame.placeholders.texture)?.0,
                RasterState::PLAIN,
            );
        }
        graph.raster(pass).map(|()| Some(image))
    }

    /// Fills the pixels that no surface covers. Returns the layer of clouds, with the share of clear sky in alpha.
    pub fn draw_background(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<Option<Image>> {
        let Some(maps) = self.maps.as_ref().filter(|_| frame.settings.shows_environment()) else { return Ok(None) };
        let (shader, clouds) = self.background(graph, frame, maps, &gbuffer.depth)?;
        let mut pass = gbuffer.pass_onto("background", &gbuffer.hdr, Load::Keep);
        pass.draw_fullscreen(shader, RasterState { depth_test: Some(vk::CompareOp::EQUAL), ..RasterState::PLAIN });
        graph.raster(pass).map(|()| clouds)
    }

    fn background(
        &self,
        graph: &mut Graph,
        frame: &Frame,
        maps: &Maps,
        depth: &Image,
    ) -> Result<(shaders::Background, Option<Image>)> {
        let sun =
            frame.scene.lights.sun().filter(|_| matches!(maps.source, Source::Sky { .. })).copied().unwrap_or_default();
        let pixels_per_texel = if frame.settings.clouds_half_resolution { 2 } else { 1 };
        let cloud_layer = match self.clouds.as_ref().zip(maps.source.clear_sky(&maps.panorama)) {
            Some((clouds, sky)) => {
                let weather = Weather::at(frame.settings, frame.scene.now.time);
                Some(clouds.layer(graph, weather, sky, frame.view, depth, pixels_per_texel)?)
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
            cloud_layer: cloud_layer.as_ref().map_or_else(|| frame.placeholders.texture.nearest(), Image::bilinear),
            pixels_per_cloud_texel: pixels_per_texel as f32,
        };
        Ok((shader, cloud_layer))
    }
}

/// With a layer for each of so many azimuths at each of so many strengths of anisotropy.
fn brdf_table(graph: &mut Graph, steps: u32) -> Result<Image> {
    let desc = ImageDesc::target(UVec2::splat(BRDF_TABLE_SIZE as u32), HDR_FORMAT).array(steps * steps);
    let table = graph.persistent_image("brdf_table", desc)?;
    for layer in 0..desc.layers {
        let [azimuth, anisotropy] = [layer % steps, layer / steps].map(|step| step as f32 / (GRAIN_STEPS - 1) as f32);
        let shader = shaders::BrdfTable { last_texel: BRDF_TABLE_SIZE - 1.0, azimuth, anisotropy };
        graph.fullscreen("brdf_table", shader, &table.layer(layer))?;
    }
    Ok(table)
}
