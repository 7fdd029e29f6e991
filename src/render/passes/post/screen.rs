//! The numbers of the effects that need no pass of their own: haze, bad television and tiles.

use glam::{Affine3A, Vec2, Vec3, Vec4Swizzles};

use crate::graph::{Graph, Result, Sampled};
use crate::render::context::Frame;
use crate::render::passes::noise::NoiseVolumes;
use crate::render::shaders::{self, Screen};
use crate::scene::Haze;

/// The smooth noise repeats after this many seconds.
const DRIFT_SECONDS: f64 = 23.0;

/// How often the snow changes, per second.
const FIELD_RATE: f64 = 30.0;

/// A haze is at half its strength this many of its radii away.
const HALVING_RADII: f32 = 25.0;

pub struct ScreenEffects {
    pub numbers: Screen,
    /// Smooth and white, if the television is on.
    pub noise: Option<[Sampled; 2]>,
}

pub fn screen(graph: &mut Graph, frame: &Frame, noise: &mut NoiseVolumes) -> Result<ScreenEffects> {
    let (settings, time) = (frame.settings, frame.scene.now.time);
    let mut numbers = Screen {
        tv_strength: settings.bad_tv_strength,
        tv_seed: (f64::from(settings.bad_tv_seed) * std::f64::consts::FRAC_1_PI).fract() as f32,
        tv_time: Vec2::new((time / DRIFT_SECONDS).fract() as f32, (time * FIELD_RATE + 1e-3).floor() as f32),
        tile_size: settings.tiles_size,
        ..Screen::default()
    };
    let hazes = hazes_in_view(frame);
    numbers.haze_count = hazes.len().min(numbers.hazes.len()) as u32;
    numbers.hazes.iter_mut().zip(hazes).for_each(|(place, haze)| *place = haze);
    let noise = (settings.bad_tv_strength > 0.0).then(|| noise.get(graph)).transpose()?;
    Ok(ScreenEffects { numbers, noise })
}

/// The largest first.
fn hazes_in_view(frame: &Frame) -> Vec<shaders::Haze> {
    let (camera, projection) = (&frame.view.camera, &frame.view.projection);
    let project = |(haze, transform): &(Haze, Affine3A)| {
        let (position, radius) = (Vec3::from(transform.translation) - camera.eye, haze.radius.0);
        let (clip, distance) = (projection.clip_from_world * position.extend(1.0), position.dot(camera.forward()));
        let front = projection.clip_from_world * (camera.forward() * (distance - radius)).extend(1.0);
        // It fades as it passes the camera, where it would fill the view.
        let arrival = (distance / radius - 1.0).min(1.0);
        (arrival > 0.0 && projection.frustum.touches_sphere(position, radius)).then(|| shaders::Haze {
            center: 0.5 * clip.xy() / clip.w + 0.5,
            radius: 0.5 * radius / camera.half_extent(distance, 1.0).y,
            strength: haze.strength.0 * arrival / (1.0 + distance / (HALVING_RADII * radius)),
            depth: front.z / front.w,
            ..Default::default()
        })
    };
    let mut hazes: Vec<_> = frame.scene.now.hazes.iter().filter_map(project).collect();
    hazes.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    hazes
}
