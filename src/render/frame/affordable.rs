//! Turns down defaults that the device cannot afford, and says so. What the user has set stays.

use glam::UVec2;

use crate::gpu::Device;
use crate::render::pace::Pace;
use crate::render::warnings::Warnings;
use crate::scene::Scene;
use crate::settings::{GlobalIllumination, Reflections, Settings};

/// In the largest of the buffers that rays read, with room for the triangles that a BVH splits.
const BYTES_PER_TRIANGLE: usize = 13;

/// What a window draws on a CPU, if it traces rays.
const SOFTWARE_PIXELS: f32 = 640.0 * 360.0;

pub fn settings(device: &Device, scene: &Scene, pace: Pace, size: UVec2, warnings: &Warnings) -> Settings {
    let mut settings = scene.settings().clone();
    // A matte is a difference of light that is far above 1.
    settings.hdr |= settings.has_matte();
    if settings.shows_paths() {
        return settings.for_paths();
    }
    let most = device.limits().max_storage_buffer_range as usize / BYTES_PER_TRIANGLE;
    let traces = |it: &Settings| it.has_probes() || it.gathers_rays();
    let mut without = settings.clone();
    if !scene.is_set("gi") {
        without.gi = GlobalIllumination::Off;
    }
    if !scene.is_set("reflections") {
        without.reflections = Reflections::Screen;
    }
    if traces(&settings) && !traces(&without) && scene.size_for_rays() > most {
        warnings.once(format!("rays hold {most} triangles on this device, so there is no bounced light"));
        settings = without;
    }
    let is_slow = matches!(pace, Pace::Interactive | Pace::Sketch) && device.is_software() && traces(&settings);
    // In tenths, so that a resize seldom changes it.
    let scale = ((100.0 * SOFTWARE_PIXELS / size.as_vec2().element_product()).sqrt().ceil() / 10.0).max(0.3);
    if is_slow && scale < 1.0 && settings.jitters() && !scene.is_set("render.scale") {
        warnings.once(format!(
            "a CPU is slow at rays, so the window has `render.scale={scale}`; set that, or `quality=fast`, to change it"
        ));
        settings.render_scale = scale;
    }
    if pace == Pace::Sketch {
        // The G-buffer's pipelines then serve the next frame too.
        (settings.gi, settings.reflections) = (GlobalIllumination::Off, Reflections::Screen);
    }
    settings
}
