//! An emitter's look, as `look.glsl` reads it.

use glam::Vec3;

use super::{rain, system};
use crate::render::context::Frame;
use crate::render::shaders::Look;
use crate::scene::ParticleSource;
use crate::scene::emitter::{ParticleForm, ParticleSize};

/// `density` is the factor on its rate, which its opacity makes up for.
pub fn look(frame: &Frame, source: &ParticleSource, density: f64) -> Look {
    let (emitter, camera) = (&source.emitter, &frame.view.camera);
    let (colors, opacity) = (<[_; 3]>::from(emitter.colors), <[_; 3]>::from(emitter.opacity));
    let color =
        |age: usize| (colors[age].0 * source.tint * emitter.intensity.0).extend(opacity[age].0 / density as f32);
    let (size, shrinks) = match emitter.size {
        ParticleSize::Pixels(pixels) => (pixels.0 * frame.view.samples_per_pixel(frame.settings), 0.0),
        ParticleSize::Metres(metres) => (metres.0, 1.0),
    };
    Look {
        colors: std::array::from_fn(color),
        growth: <[_; 3]>::from(emitter.growth).map(|factor| factor.0).into(),
        size,
        shrinks,
        right: camera.rotation * Vec3::X,
        up: camera.rotation * Vec3::Y,
        focal_length: 0.5 * frame.view.size.y as f32 / camera.half_extent(1.0, 1.0).y,
        lag: system::lag(frame.scene.now.time),
        streak_seconds: if let ParticleForm::Streaks(seconds) = emitter.draw { seconds.0 } else { 0.0 },
        soft: emitter.soft.0,
        rain: emitter.rain.map(|rain| rain::cell(&rain, camera.eye)).unwrap_or_default(),
        ..Look::default()
    }
}
