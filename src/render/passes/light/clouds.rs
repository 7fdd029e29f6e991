//! Cumulus and cirrus in front of the sky. `light/cloud_march.glsl` has the method.

use std::f32::consts::TAU;

use glam::{DVec2, UVec2, Vec3};

use crate::graph::{Graph, Image, ImageDesc, Result, Sampled, SamplerDesc};
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders;
use crate::render::view::View;
use crate::scene::{GROUND_ALBEDO, SUN_LUX};
use crate::settings::Settings;

const WEATHER_SIZE: u32 = 512;
const BILLOWS_SIZE: u32 = 64;

/// The width of the weather map, after which the clouds repeat.
const REPEAT_METRES: f64 = 40_000.0;

/// The clouds at one moment.
#[derive(Clone, Copy, PartialEq)]
pub struct Weather {
    coverage: f32,
    cirrus: f32,
    base_metres: f32,
    /// In repeats of the weather map.
    drift: DVec2,
}

impl Weather {
    pub fn at(settings: &Settings, time: f64) -> Self {
        let heading = DVec2::from_angle(f64::from(settings.clouds_direction).to_radians());
        let blown = heading * (f64::from(settings.clouds_wind) * time + f64::from(settings.clouds_offset));
        Self {
            coverage: settings.clouds_coverage,
            cirrus: settings.clouds_cirrus,
            base_metres: settings.clouds_height,
            drift: (blown / REPEAT_METRES).fract_gl(),
        }
    }

    /// The value of the weather map above which cumulus covers `coverage` of the ground.
    fn threshold(&self) -> f32 {
        // A straight line through the cover that vertical rays find over the whole map, at seven thresholds.
        const DEVIATION: f32 = 0.84;
        const MEDIAN: f32 = -0.08;
        // Tukey's lambda distribution stands for the normal one, and has finite ends.
        let quantile = 4.91 * ((1.0 - self.coverage).powf(0.14) - self.coverage.powf(0.14));
        MEDIAN + DEVIATION * quantile
    }

    fn uniform(&self, to_sun: Vec3) -> shaders::Cloudscape {
        shaders::Cloudscape {
            to_sun,
            sun_lux: SUN_LUX,
            ground_albedo: GROUND_ALBEDO,
            base: self.base_metres / 1000.0,
            drift: self.drift.as_vec2(),
            repeat: (REPEAT_METRES / 1000.0) as f32,
            threshold: self.threshold(),
            cirrus: self.cirrus,
            ..Default::default()
        }
    }
}

/// What clouds are seen against and lit by.
pub struct ClearSky {
    pub panorama: Sampled,
    pub to_sun: Vec3,
}

/// The noise that clouds are made of. No setting changes it.
pub struct Clouds {
    weather: Sampled,
    billows: Sampled,
}

impl Clouds {
    pub fn new(graph: &mut Graph) -> Result<Self> {
        let square = |size| ImageDesc::storage(UVec2::splat(size), HDR_FORMAT);
        let weather = graph.persistent_image("clouds.weather", square(WEATHER_SIZE).with_all_mips())?;
        graph.compute(
            "clouds.noise",
            shaders::CloudWeather { weather: weather.mip(0) },
            [WEATHER_SIZE, WEATHER_SIZE, 1],
        )?;
        graph.fill_mips("clouds.noise", &weather)?;
        let billows = graph.persistent_image("clouds.billows", square(BILLOWS_SIZE).volume(BILLOWS_SIZE))?;
        graph.compute("clouds.noise", shaders::CloudBillows { billows: billows.clone() }, [BILLOWS_SIZE; 3])?;
        Ok(Self {
            weather: weather.sampled(SamplerDesc::TRILINEAR.repeating()),
            billows: billows.sampled(SamplerDesc::BILINEAR.repeating()),
        })
    }

    /// The light that clouds add to a view, and in alpha the share of the sky that they let through. A texel spans
    /// `pixels_per_texel` pixels, 1 or 2, and is worked out only if `depth` shows the sky near it.
    pub fn layer(
        &self,
        graph: &mut Graph,
        weather: Weather,
        sky: ClearSky,
        view: &View,
        depth: &Image,
        pixels_per_texel: u32,
    ) -> Result<Image> {
        let size = view.size.map(|side| side.div_ceil(pixels_per_texel));
        let layer = graph.image("clouds", ImageDesc::target(size, HDR_FORMAT))?;
        let shader = shaders::Clouds {
            view: view.uniform(),
            depths: depth.nearest(),
            weather: self.weather.clone(),
            billows: self.billows.clone(),
            clouds: graph.stream(&[weather.uniform(sky.to_sun)])?,
            panorama: sky.panorama,
            pixel: view.size.as_vec2().recip(),
            pixels_per_texel: pixels_per_texel as f32,
        };
        graph.fullscreen("clouds", shader, &layer).map(|()| layer)
    }

    /// Draws the whole sky with its clouds.
    pub fn draw_panorama(&self, graph: &mut Graph, weather: Weather, sky: ClearSky, target: &Image) -> Result<()> {
        let shader = shaders::CloudyPanorama {
            weather: self.weather.clone(),
            billows: self.billows.clone(),
            clouds: graph.stream(&[weather.uniform(sky.to_sun)])?,
            panorama: sky.panorama,
            texel_angle: TAU / target.size().x as f32,
        };
        graph.fullscreen("clouds.panorama", shader, target)
    }
}
