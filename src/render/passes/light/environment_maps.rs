//! Turns a panorama, from the sky model or a file, into cubes: one blurred for each roughness, and one of irradiance.

use std::sync::Arc;

use ash::vk;
use glam::{UVec2, Vec3};
use half::f16;
use rayon::prelude::*;

use super::clouds::{ClearSky, Clouds, Weather};
use crate::asset;
use crate::graph::{Graph, Image, ImageDesc, Result, SamplerDesc};
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders::{self, math_glsl::BRIGHTEST};
use crate::scene::{GROUND_ALBEDO, SUN_LUX};

const SKY_SIZE: UVec2 = UVec2::new(128, 256);
const CLOUDY_SKY_SIZE: UVec2 = UVec2::new(384, 192);
/// Along a face. A mirror shows about as much as the panorama has.
const CUBE_SIZES: [u32; 2] = [128, 512];
const IRRADIANCE_SIZE: u32 = 16;
/// Of the cube's mip that irradiance sums over.
const IRRADIANCE_SOURCE_SIZE: u32 = 8;

/// A panorama with a very bright sun is stored dimmer, but not by more than this, or its shade would be lost.
const MOST_DIMMING: f32 = 256.0;

#[derive(Clone)]
pub enum Source {
    Sky {
        to_sun: Vec3,
        direct_light: Vec3,
    },
    /// The suns have become lights, so the cubes go without them.
    File {
        image: Arc<asset::Environment>,
        turn: f32,
        suns: Vec<asset::Sun>,
        is_sharp: bool,
    },
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sky { to_sun: a, direct_light: x }, Self::Sky { to_sun: b, direct_light: y }) => (a, x) == (b, y),
            (
                Self::File { image: a, turn: x, suns: own, is_sharp: p },
                Self::File { image: b, turn: y, suns, is_sharp: q },
            ) => Arc::ptr_eq(a, b) && (x, own.len(), p) == (y, suns.len(), q),
            _ => false,
        }
    }
}

pub struct Maps {
    pub source: Source,
    /// The clouds that `reflections` and `irradiance` hold.
    pub weather: Option<Weather>,
    /// Without clouds.
    pub panorama: Image,
    pub cloudy_panorama: Option<Image>,
    sharp: Image,
    pub reflections: Image,
    pub irradiance: Image,
    /// Undoes any dimming.
    pub gain: f32,
}

impl Source {
    pub fn turn(&self) -> f32 {
        if let Self::File { turn, .. } = *self { turn } else { 0.0 }
    }

    fn cube_size(&self) -> u32 {
        let [least, most] = CUBE_SIZES;
        match self {
            Self::File { image, is_sharp: true, .. } => (image.size.x / 4).next_power_of_two().clamp(least, most),
            _ => least,
        }
    }

    pub fn clear_sky(&self, panorama: &Image) -> Option<ClearSky> {
        let Self::Sky { to_sun, .. } = *self else { return None };
        Some(ClearSky { panorama: panorama.mip(0).sampled(around(SamplerDesc::BILINEAR)), to_sun })
    }
}

impl Maps {
    /// Reuses the images of `old`, since a sun that moves asks for this in every frame.
    pub fn render(
        graph: &mut Graph,
        source: Source,
        clouds: Option<(&Clouds, Weather)>,
        old: Option<Self>,
    ) -> Result<Self> {
        let cube = |size| ImageDesc::storage(UVec2::splat(size), HDR_FORMAT).cube();
        // The last level has 4 texels a side.
        let (side, levels) = (source.cube_size(), source.cube_size().ilog2() - 1);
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
            reuse(graph, "environment.reflections", ImageDesc { mips: levels, ..cube(side) }, |old| &old.reflections)?;
        let irradiance = reuse(graph, "environment.irradiance", cube(IRRADIANCE_SIZE), |old| &old.irradiance)?;

        let (gain, taps_per_side) = match source {
            Source::Sky { to_sun, direct_light } => {
                let sky = shaders::Sky { to_sun, sun_lux: SUN_LUX, ground_albedo: GROUND_ALBEDO, direct_light };
                graph.fullscreen("sky", sky, &panorama.mip(0))?;
                (1.0, 1)
            }
            Source::File { ref image, ref suns, .. } => {
                (upload_panorama(graph, image, suns, &panorama)?, if side > CUBE_SIZES[0] { 2 } else { 3 })
            }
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
        let sharp = reuse(graph, "environment.cube", cube(side).with_all_mips(), |old| &old.sharp)?;
        let resample = shaders::PanoramaToCube {
            panorama: cloudy_panorama.as_ref().unwrap_or(&panorama).sampled(around(SamplerDesc::TRILINEAR)),
            cube: sharp.mip(0),
            taps_per_side,
            turn: source.turn(),
        };
        graph.compute("environment", resample, [side, side, 6])?;
        if let Source::File { image, suns, .. } = &source
            && !suns.is_empty()
        {
            // The background and rays see them where they were.
            upload_panorama(graph, image, &[], &panorama)?;
            graph.fill_mips("environment", &panorama)?;
        }
        graph.fill_mips("environment", &sharp)?;
        graph.blit("environment", &sharp, &reflections)?;
        for level in 1..levels {
            let roughness = (level as f32 / (levels - 1) as f32).powi(2);
            let blur = shaders::Prefilter {
                source: sharp.trilinear(),
                blurred: reflections.mip(level),
                roughness,
                samples: 4 << (2 * level).min(7),
            };
            graph.compute("environment", blur, [side >> level, side >> level, 6])?;
        }
        let sum = shaders::Irradiance {
            source: sharp.mip((side / IRRADIANCE_SOURCE_SIZE).ilog2()).nearest(),
            means: irradiance.clone(),
        };
        graph.compute("environment", sum, [IRRADIANCE_SIZE, IRRADIANCE_SIZE, 6])?;
        let weather = clouds.map(|(_, weather)| weather);
        Ok(Self { source, weather, panorama, cloudy_panorama, sharp, reflections, irradiance, gain })
    }
}

/// Returns the gain that restores the image's own values.
fn upload_panorama(
    graph: &mut Graph,
    image: &asset::Environment,
    cut_out: &[asset::Sun],
    target: &Image,
) -> Result<f32> {
    let peak = image.pixels.as_flattened().iter().copied().fold(0.0, f32::max);
    let gain = (peak / BRIGHTEST).clamp(1.0, MOST_DIMMING);
    let stored = |&[red, green, blue]: &[f32; 3]| {
        [red, green, blue, gain].map(|value| f16::from_f32((value / gain).min(BRIGHTEST)))
    };
    let mut texels: Vec<_> = image.pixels.par_iter().map(stored).collect();
    asset::without_suns(image, cut_out).for_each(|(index, left)| texels[index] = stored(&left.into()));
    graph.upload_image(target, bytemuck::cast_slice(&texels)).map(|()| gain)
}

/// A panorama's left edge meets its right.
pub fn around(sampler: SamplerDesc) -> SamplerDesc {
    SamplerDesc { address: [vk::SamplerAddressMode::REPEAT, vk::SamplerAddressMode::CLAMP_TO_EDGE], ..sampler }
}
