//! A brain coral: a lumpy ball under a maze of ridges, which are all in its triangles.
//!
//! Waves of one length that run in random directions add up to such a maze (Berry's random waves, 1977).

use glam::{IVec3, Vec3, vec2, vec3};
use rayon::prelude::*;

use crate::asset::generate::noise::Noise;
use crate::asset::generate::surface::{Surface, Vertex};

const WAVES: u32 = 32;
/// A ridge's height over the distance to the next.
const STEEPNESS: f32 = 0.3;
const PROPORTIONS: Vec3 = vec3(1.0, 0.8, 1.0);

/// Each with its frequency along a direction, and its phase.
struct Waves(Vec<(Vec3, f32)>);

impl Waves {
    fn new(noise: Noise, count: u32, frequency: f32) -> Self {
        Self((0..count).map(|key| (noise.direction(key) * frequency, noise.fork(key).between(0, 0.0, 6.3))).collect())
    }

    /// Their sum, which has a variance of 1, and its gradient.
    fn at(&self, point: Vec3) -> (f32, Vec3) {
        let scale = (2.0 / self.0.len() as f32).sqrt();
        self.0.iter().fold((0.0, Vec3::ZERO), |(sum, gradient), &(wave, phase)| {
            let (sine, cosine) = (wave.dot(point) + phase).sin_cos();
            (sum + scale * sine, gradient + scale * cosine * wave)
        })
    }
}

pub fn coral(radius: f32, noise: Noise, ridges: u32, segments: usize) -> Surface {
    // Ridges follow the lines on which the waves cancel, of which there are two to a wavelength.
    let (maze, lumps) = (Waves::new(noise.fork(0), WAVES, ridges as f32 / 2.0), Waves::new(noise.fork(1), 6, 3.5));
    let height = STEEPNESS * std::f32::consts::TAU / ridges as f32;
    let point = |direction: Vec3, right: Vec3, uv| {
        let ((wave, wave_slope), (lump, lump_slope)) = (maze.at(direction), lumps.at(direction));
        let ridge = height * (-2.0 * wave * wave).exp();
        let (reach, slope) = (1.0 + 0.05 * lump + ridge, 0.05 * lump_slope - 4.0 * wave * ridge * wave_slope);
        let normal = direction * reach - slope.reject_from_normalized(direction);
        let sideways = right.reject_from_normalized(direction);
        let tangent = ((sideways * reach + direction * slope.dot(sideways)) * PROPORTIONS).normalize();
        Vertex { position: direction * reach * PROPORTIONS, normal: (normal / PROPORTIONS).normalize(), tangent, uv }
    };
    let mut surface = Surface::default();
    for facing in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let (right, last) = (Vertex::planar(Vec3::ZERO, facing).tangent, segments as i32);
        let down = right.cross(facing);
        let vertex = |number: i32| {
            // Whole numbers, so that the six faces meet exactly.
            let [across, along] = [number % (last + 1), number / (last + 1)].map(|step| 2 * step - last);
            let on_cube: IVec3 = facing.as_ivec3() * last + right.as_ivec3() * across + down.as_ivec3() * along;
            let angles = on_cube.as_vec3() * std::f32::consts::FRAC_PI_4 / last as f32;
            point(angles.map(f32::tan).normalize(), right, vec2(angles.dot(right), angles.dot(down)))
        };
        let vertices: Vec<_> = (0..(last + 1).pow(2)).into_par_iter().map(vertex).collect();
        surface.sheet(segments, segments, |column, row| vertices[row * (segments + 1) + column]);
    }
    let scale = radius / surface.vertices.iter().fold(0.0, |most, vertex| vertex.position.length().max(most));
    surface.vertices.iter_mut().for_each(|it| (it.position, it.uv) = (it.position * scale, it.uv * scale));
    surface
}
