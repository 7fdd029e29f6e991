//! Things with gaps to see through.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use super::{Canvas, Texel};
use crate::asset::generate::noise::{Noise, ramp};

/// One blade on a card, whose x runs from 0 to 1 and whose y rises from 0 to 1.
struct Blade {
    root: f32,
    tip: Vec2,
    /// The share of the way to the tip's x that is made by curving, rather than by leaning.
    curve: f32,
    half_width: f32,
    tint: Vec3,
}

impl Blade {
    /// `nearness` rises from 0 for the hindmost blade, which lies in the shade of the others.
    fn new(noise: Noise, nearness: f32) -> Self {
        let root = noise.between(0, 0.1, 0.9);
        let height = noise.between(1, 0.45, 1.0) * 0.97.lerp(0.72, nearness) * (1.0 - 1.2 * (root - 0.5).powi(2));
        let lean = 0.25 * (root - 0.5) + noise.between(2, -0.26, 0.26) * height;
        let is_straw = noise.between(3, 0.0, 1.0) < 0.08;
        let hue = if is_straw { vec3(2.0, 1.25, 1.8) } else { vec3(noise.between(4, 0.75, 1.25), 1.0, 1.0) };
        Self {
            root,
            tip: vec2((root + lean).clamp(0.03, 0.97), height),
            curve: noise.between(5, 0.5, 1.0),
            half_width: noise.between(6, 0.007, 0.014),
            tint: hue * noise.between(7, 0.85, 1.15) * 0.75.lerp(1.1, nearness),
        }
    }

    /// How far along the blade a point is, from 0 to 1, how far it is to the side, and the half width there.
    fn locate(&self, point: Vec2) -> (f32, f32, f32) {
        let along = point.y / self.tip.y;
        let middle = self.root.lerp(self.tip.x, along.lerp(along * along * along, self.curve));
        (along, point.x - middle, self.half_width * (1.0 - along * along * along) * (0.7 + along).min(1.0))
    }
}

pub fn blades(size: u32, noise: Noise, color: Vec3, tips: Vec3) -> Canvas {
    const COUNT: u32 = 46;
    let blades: Vec<Blade> = (0..COUNT).map(|key| Blade::new(noise.fork(key), key as f32 / COUNT as f32)).collect();
    let blur = 0.8 / size as f32;
    Canvas::cut_out(size, 0.004, |uv| {
        let point = vec2(uv.x, 1.0 - uv.y);
        let shade = |along: f32| color.lerp(tips, along * along);
        let (mut texel, mut alpha) =
            (Texel { color: shade((1.4 * point.y).min(1.0)), height: 0.3, roughness: 0.7 }, 0.0);
        for blade in blades.iter().filter(|blade| point.y < blade.tip.y) {
            let (along, aside, half_width) = blade.locate(point);
            if aside.abs() < half_width + blur {
                let cover = ramp(blur, -blur, aside.abs() - half_width);
                // A blade is folded along its midrib, so one half catches more light.
                let fold = 1.0 + 0.12 * (aside / 0.002).clamp(-1.0, 1.0);
                let height = 0.3 + 45.0 * (half_width - aside.abs()).max(0.0);
                texel = texel.mix(Texel { color: shade(along) * blade.tint * fold, height, roughness: 0.6 }, cover);
                alpha = alpha.lerp(1.0, cover);
            }
        }
        (texel, alpha)
    })
}

/// Circles that overlap in petals, with a boss where four of them cross.
pub fn lattice(size: u32, noise: Noise, color: Vec3, gauze: Vec3) -> Canvas {
    const CELLS: f32 = 4.0;
    const BAR: f32 = 0.042;
    const GAUZE_ALPHA: f32 = 0.4;
    let blur = 0.8 * CELLS / size as f32;
    Canvas::cut_out(size, 0.008, |uv| {
        // Folded so that the middle of a cell's own circle is the origin, and its nearest neighbour's lies along X.
        let folded = ((uv * CELLS).fract() - 0.5).abs();
        let point = vec2(folded.max_element(), folded.min_element());
        let [own, neighbour] = [Vec2::ZERO, Vec2::X].map(|center| point.distance(center) - FRAC_1_SQRT_2);
        let from_bar = own.abs().min(neighbour.abs());
        let from_boss = point.distance(Vec2::splat(0.5));
        let round = |offset: f32, radius: f32| (1.0 - (offset / radius).powi(2)).max(0.0).sqrt();
        let beading = 0.12 * (PI * from_bar / BAR * 1.5).cos();
        let height = (round(from_bar, BAR) * (0.55 + beading)).max(round(from_boss, 0.11));
        let wear = noise.fractal(uv, [9, 9], 4);
        let bar = Texel { color: color * (0.72 + 0.3 * height + 0.15 * wear), height, roughness: 0.42 + 0.15 * wear };

        let solid = ramp(blur, -blur, (from_bar - BAR).min(from_boss - 0.11));
        let in_petal = neighbour < 0.0;
        let gap = if in_petal { Texel { color: gauze, height: 0.0, roughness: 0.8 } } else { bar };
        (gap.mix(bar, solid), if in_petal { GAUZE_ALPHA.lerp(1.0, solid) } else { solid })
    })
}
