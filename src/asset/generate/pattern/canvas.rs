//! A square of colour, height and roughness whose opposite edges meet, and the maps that follow from it.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4, ivec2, vec4};
use rayon::prelude::*;

use crate::asset::{ImageData, Pixels};

/// RGBA8 images of one UV repeat.
#[derive(Clone, Debug)]
pub struct Maps {
    /// sRGB, with coverage in alpha.
    pub color: Arc<ImageData>,
    /// A glTF normal map, with height in alpha.
    pub normal: Arc<ImageData>,
    /// Occlusion in red, roughness in green and 255 in blue, which leaves metalness to the material's factor.
    pub surface: Arc<ImageData>,
}

#[derive(Clone, Copy)]
pub struct Texel {
    /// Linear.
    pub color: Vec3,
    /// From 0 to 1.
    pub height: f32,
    pub roughness: f32,
}

impl Texel {
    pub fn mix(self, other: Self, amount: f32) -> Self {
        Self {
            color: self.color.lerp(other.color, amount),
            height: self.height + (other.height - self.height) * amount,
            roughness: self.roughness + (other.roughness - self.roughness) * amount,
        }
    }
}

pub struct Canvas {
    size: i32,
    /// How far height 0 lies below height 1, as a share of the canvas's width.
    depth: f32,
    texels: Vec<Texel>,
    /// Empty if the canvas is opaque.
    alphas: Vec<f32>,
}

impl Canvas {
    /// `texel` is given UVs, and must repeat from 0 to 1.
    pub fn paint(size: u32, depth: f32, texel: impl Fn(Vec2) -> Texel + Sync) -> Self {
        let size = size as i32;
        let texels = each_texel(size, |at| texel((at.as_vec2() + 0.5) / size as f32));
        Self { size, depth, texels, alphas: Vec::new() }
    }

    /// As `paint`, with an alpha for each texel. Filtering mixes in the colour of clear texels, so it should be that of
    /// their neighbours.
    pub fn cut_out(size: u32, depth: f32, texel: impl Fn(Vec2) -> (Texel, f32) + Sync) -> Self {
        let size = size as i32;
        let (texels, alphas) = each_texel(size, |at| texel((at.as_vec2() + 0.5) / size as f32)).into_iter().unzip();
        Self { size, depth, texels, alphas }
    }

    /// Lays a strip from `root` to `root + reach` over whatever is lower. `texel` is given how far along it a point is,
    /// from 0 to 1, and how far across, from -1 to 1.
    pub fn strip(&mut self, root: Vec2, reach: Vec2, half_width: f32, texel: impl Fn(f32, f32) -> Option<Texel>) {
        let [root, reach] = [root, reach].map(|uv| uv * self.size as f32);
        let half_width = half_width * self.size as f32;
        let (along, across) = (reach / reach.length_squared(), reach.perp().normalize() / half_width);
        let first = (root.min(root + reach) - half_width).floor().as_ivec2();
        let last = (root.max(root + reach) + half_width).floor().as_ivec2();
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let offset = ivec2(x, y).as_vec2() + 0.5 - root;
                let (along, across) = (offset.dot(along), offset.dot(across));
                if across.abs() < 1.0
                    && (0.0..1.0).contains(&along)
                    && let Some(new) = texel(along, across)
                {
                    let index = self.index(ivec2(x, y));
                    if new.height > self.texels[index].height {
                        self.texels[index] = new;
                    }
                }
            }
        }
    }

    pub fn maps(&self, name: &str) -> Maps {
        let alpha = |at| self.alphas.get(self.index(at)).copied().unwrap_or(1.0);
        let color = |at| self.texel(at).color.map(linear_to_srgb).extend(alpha(at));
        Maps {
            color: self.image(format!("{name} color"), color),
            normal: self.image(format!("{name} normal"), |at| (self.normal(at) * 0.5 + 0.5).extend(self.height(at))),
            surface: self
                .image(format!("{name} surface"), |at| vec4(self.openness(at), self.texel(at).roughness, 1.0, 1.0)),
        }
    }

    fn image(&self, name: String, value: impl Fn(IVec2) -> Vec4 + Sync) -> Arc<ImageData> {
        let pixels = each_texel(self.size, |at| (value(at) * 255.0 + 0.5).to_array().map(|level| level as u8));
        Arc::new(ImageData {
            name,
            size: UVec2::splat(self.size as u32),
            pixels: Pixels::Rgba8(pixels.into_flattened()).into(),
        })
    }

    fn normal(&self, at: IVec2) -> Vec3 {
        let rise = |step: IVec2| (self.height(at + step) - self.height(at - step)) * self.depth;
        // Rows count downwards, while the map's +Y is up.
        Vec3::new(-rise(IVec2::X), rise(IVec2::Y), 2.0 / self.size as f32).normalize()
    }

    /// The share of the sky's light that gets in, judged by the horizon in eight directions.
    fn openness(&self, at: IVec2) -> f32 {
        const LOOKS: [(i32, i32); 8] = [(2, 0), (0, 3), (-3, 0), (0, -2), (4, 4), (-6, 6), (-4, -4), (6, -6)];
        let (stride, here) = ((self.size / 400).max(1), self.height(at));
        let open = LOOKS.map(|look| {
            let step = IVec2::from(look) * stride;
            let rise = (self.height(at + step) - here).max(0.0) * self.depth * self.size as f32;
            let run_squared = step.length_squared() as f32;
            run_squared / (run_squared + rise * rise)
        });
        open.iter().sum::<f32>() / LOOKS.len() as f32
    }

    fn height(&self, at: IVec2) -> f32 {
        self.texel(at).height.clamp(0.0, 1.0)
    }

    fn texel(&self, at: IVec2) -> &Texel {
        &self.texels[self.index(at)]
    }

    fn index(&self, at: IVec2) -> usize {
        // Division is slow, and few look-ups need it.
        let wrap = |index: i32| if (0..self.size).contains(&index) { index } else { index.rem_euclid(self.size) };
        (wrap(at.y) * self.size + wrap(at.x)) as usize
    }
}

fn each_texel<T: Send>(size: i32, value: impl Fn(IVec2) -> T + Sync) -> Vec<T> {
    (0..size * size).into_par_iter().map(|index| value(ivec2(index % size, index / size))).collect()
}

fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
