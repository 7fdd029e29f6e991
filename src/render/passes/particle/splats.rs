//! Draws pixel-sized particles in compute. Their light adds up in integers, so none of it is lost to rounding.

use glam::Vec3;

use super::system::System;
use crate::graph::{Blend, Graph, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders::particle_glsl::PARTICLES_PER_THREAD;
use crate::render::shaders::{self, LayerInputs, Look, Particle};
use crate::scene::emitter::WIDEST_SPLAT;

/// More would be lost in a float.
const MOST_STEPS: u64 = 1 << 20;

/// Whether their sums fit a storage buffer. If not, they are drawn as points.
pub fn fit(graph: &Graph, frame: &Frame) -> bool {
    let most = graph.device().limits().max_storage_buffer_range / size_of::<[u32; 3]>() as u32;
    let fits = frame.view.size.element_product() <= most;
    if !fits {
        frame.warnings.once(format!("this device has room for splats in {most} samples, so they are drawn as points"));
    }
    fits
}

pub fn draw(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    layers: &LayerInputs,
    emitters: &[(&System, Look)],
) -> Result<()> {
    let widest = WIDEST_SPLAT * frame.view.samples_per_pixel(frame.settings);
    let brightest = |look: &Look| {
        let pixels = if look.shrinks > 0.0 { widest } else { widest.min(look.size * look.growth.max_element()) };
        let most = look.colors[0].max(look.colors[1]).max(look.colors[2]);
        most.truncate().max_element() * most.w * pixels * pixels
    };
    let peak = emitters.iter().map(|(_, look)| brightest(look)).fold(0.0, f32::max);
    if peak < 1e-20 {
        return Ok(());
    }
    // Even all of them on one pixel cannot overflow it.
    let slots: u64 = emitters.iter().map(|(system, _)| system.ring_length).sum();
    let steps_per_radiance = (u64::from(u32::MAX) / slots - 1).min(MOST_STEPS) as f32 / peak;

    let (view, size) = (frame.view, frame.view.size);
    let hue = common_hue(emitters).filter(|_| !layers.has_transparent_layers);
    let channels = if hue.is_some() { 1 } else { 3 };
    let sums = graph.buffer::<u32>("particles.sums", (channels * size.element_product()) as usize)?;
    let can_be_hidden = !frame.scene.batches.runs.is_empty() || !frame.scene.levels.is_empty();
    graph.fill("particles.splat", &sums, 0)?;
    for (system, look) in emitters {
        let look = graph.stream(&[*look])?;
        for chunk in &system.chunks {
            let shader = shaders::Splat {
                view: view.uniform(),
                look: look.clone(),
                particles: chunk.particles.clone(),
                depths: gbuffer.depth.nearest(),
                sums: sums.clone(),
                layers: layers.clone(),
                is_rain: false,
                channels,
                can_be_hidden,
                has_fog: frame.settings.fog_density > 0.0,
                size: size.as_ivec2(),
                steps_per_radiance,
                widest,
            };
            let threads = (chunk.particles.capacity::<Particle>() as u32).div_ceil(PARTICLES_PER_THREAD);
            graph.compute("particles.splat", shader, [threads, 1, 1])?;
        }
    }
    let mut pass = RasterPass::new("particles.resolve").color(&gbuffer.hdr, Load::Keep);
    let step = hue.unwrap_or(Vec3::ONE) / steps_per_radiance;
    let shader = shaders::SplatResolve { view: view.uniform(), sums, channels, step, width: size.x };
    pass.draw_fullscreen(shader, RasterState { blend: Some(Blend::ADD), ..RasterState::PLAIN });
    graph.raster(pass)
}

/// If the colours differ only in brightness, one sum for each pixel does for three. Its largest channel is 1.
fn common_hue(emitters: &[(&System, Look)]) -> Option<Vec3> {
    let colors = emitters.iter().flat_map(|(_, look)| look.colors).map(|color| color.truncate());
    let mut hues = colors.map(|color| color / color.max_element()).filter(|hue| hue.is_finite());
    hues.next().filter(|first| hues.all(|hue| hue.abs_diff_eq(*first, 1e-6)))
}
