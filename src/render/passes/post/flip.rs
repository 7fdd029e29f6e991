//! `view=error`: FLIP between two finished images, as `ashlight compare` finds it on the CPU.

use std::f32::consts::PI;

use ash::vk::Format;
use glam::{UVec2, Vec4, vec4};
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, magma_lut};

use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders::flip_glsl::FLIP_TAPS;
use crate::render::shaders::{self, FlipFilters};

/// The paper's b, in square degrees: for Y, for Cx, and for the two parts of Cz; and its a for those two.
const SPREADS: Vec4 = vec4(0.0047, 0.0053, 0.04, 0.025);
const CZ_AMPLITUDES: [f32; 2] = [34.1, 13.5];

/// Of the edges that the eye finds, in degrees.
const FEATURE_WIDTH: f32 = 0.082;

/// Returns linear colours from black through purple to yellow, with the error itself in alpha.
pub fn flip(graph: &mut Graph, reference: &Image, test: &Image) -> Result<Image> {
    let (filters, size) = (graph.stream(&[filters()])?, test.size());
    let mut along_rows = |name: &str, image: &Image| {
        let mut target =
            |part| graph.image(&format!("error.{name}.{part}"), ImageDesc::target(size, Format::R32G32B32A32_SFLOAT));
        let (colors, features) = (target("colors")?, target("features")?);
        let mut pass = RasterPass::new("error").color(&colors, Load::DontCare).color(&features, Load::DontCare);
        pass.draw_fullscreen(
            shaders::FlipRows { filters: filters.clone(), image: image.nearest() },
            RasterState::PLAIN,
        );
        graph.raster(pass).map(|()| (colors.nearest(), features.nearest()))
    };
    let (reference_colors, reference_features) = along_rows("reference", reference)?;
    let (test_colors, test_features) = along_rows("test", test)?;

    let colors = magma_lut().to_vec();
    let texels =
        Vec::from_iter(colors.as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, u8::MAX]));
    let ramp =
        graph.image("error.ramp", ImageDesc::texture(UVec2::new(texels.len() as u32 / 4, 1), Format::R8G8B8A8_SRGB))?;
    graph.upload_image(&ramp, &texels)?;
    let (ramp, error) = (ramp.nearest(), graph.image("error", ImageDesc::target(size, HDR_FORMAT))?);
    let shader =
        shaders::FlipColumns { filters, reference_colors, reference_features, test_colors, test_features, ramp };
    graph.fullscreen("error", shader, &error).map(|()| error)
}

fn filters() -> FlipFilters {
    let offsets: [f32; FLIP_TAPS as usize] = std::array::from_fn(|tap| tap as f32 - (FLIP_TAPS / 2) as f32);
    // Each filter runs twice, so a part of Cz has the root of its weight.
    let [z, w] = [0, 1].map(|part| (CZ_AMPLITUDES[part] * (PI / SPREADS[2 + part]).sqrt()).sqrt());
    let colors =
        offsets.map(|x| vec4(1.0, 1.0, z, w) * (-(PI * x / DEFAULT_PIXELS_PER_DEGREE).powi(2) / SPREADS).exp());
    let sums: Vec4 = colors.iter().sum();
    let colors = colors.map(|it| it / vec4(sums.x, sums.y, sums.z.hypot(sums.w), sums.z.hypot(sums.w)));

    let sigma = 0.5 * FEATURE_WIDTH * DEFAULT_PIXELS_PER_DEGREE;
    let features = offsets.map(|x| {
        let gaussian = if x.abs() <= (3.0 * sigma).ceil() { (-0.5 * (x / sigma).powi(2)).exp() } else { 0.0 };
        vec4(1.0, -x, (x / sigma).powi(2) - 1.0, 0.0) * gaussian
    });
    // The weights of each sign add up to 1.
    let part = |sign: f32| features.iter().map(|&it| (it * sign).max(Vec4::ZERO)).sum::<Vec4>().max(Vec4::splat(1e-9));
    let features = features.map(|it| it / Vec4::select(it.cmpgt(Vec4::ZERO), part(1.0), part(-1.0)));
    FlipFilters { colors, features }
}
