//! Soft edges, against the map that was read back. The sun is overhead, so the map's axes are X and Z.

use ashlight::Scene;
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use super::{FLOOR, shadow_view};
use crate::support::{Camera, Image, Lab, Lamp, Solids, With, assert_near, pixels};

/// Above the camera, whose view is all floor.
fn roof() -> Solids {
    Solids::default().cuboid([0.0, 6.0, 0.0], [2.0, 0.02, 2.0], 0.0)
}

/// It is turned, so that its pixels sample an edge at every offset.
fn lab() -> Lab {
    Lab::new(Camera::new([1.0, 5.0, 2.5], DVec3::ZERO).sized(320, 180))
}

fn under(solids: &Solids, kernel: u32) -> Scene {
    let mut scene = shadow_view(Lamp::Sun(DVec3::Y), &format!("{FLOOR}, {}", solids.entities("")));
    scene.with("shadows.cascades", 1).with("shadows.size", 64).with("shadows.kernel", kernel);
    scene
}

fn floor_at(lab: &Lab, pixel: UVec2) -> DVec2 {
    lab.camera.on_plane(pixel, DVec3::Y).unwrap().xz()
}

/// A depth map, and where it lies over the floor.
struct Map {
    depths: Image,
    corner: DVec2,
    texel: DVec2,
}

impl Map {
    /// Lines the texels that hold a caster up with the hard shadow that they cast.
    fn locate(lab: &mut Lab, scene: &mut Scene) -> Self {
        let (hard, depths) = (lab.render(scene.with("shadows.technique", "hard")), lab.image("shadow.maps"));
        let extend = |(low, high): (DVec2, DVec2), point| (low.min(point), high.max(point));
        let nothing = (DVec2::MAX, DVec2::MIN);
        let shadow = hard.pixels().filter(|(_, color)| color.x == 0.0);
        let (low, high) = shadow.map(|(pixel, _)| floor_at(lab, pixel)).fold(nothing, extend);
        let (first, last) = depths.lit().map(|(texel, _)| texel.as_dvec2()).fold(nothing, extend);
        let texel = (high - low) / (last + 1.0 - first);
        Self { depths, corner: low - first * texel, texel }
    }

    /// Each texel's depth and weight, in a box of `kernel` texels around a point of the floor.
    fn window(&self, point: DVec2, kernel: u32) -> impl Iterator<Item = (f64, f64)> {
        let start = (point - self.corner) / self.texel - f64::from(kernel) / 2.0;
        pixels(UVec2::splat(kernel + 1)).map(move |step| {
            let texel = start.floor() + step.as_dvec2();
            let overlap = (texel + 1.0).min(start + f64::from(kernel)) - texel.max(start);
            (self.depths.at(texel.as_uvec2().min(self.depths.size - 1)).x, overlap.element_product())
        })
    }

    /// The floor is behind every caster, so only empty texels pass, and no bias is needed.
    fn percentage_closer(&self, point: DVec2, kernel: u32) -> f64 {
        let open = self.window(point, kernel).filter(|&(depth, _)| depth == 0.0);
        open.map(|(_, weight)| weight).sum::<f64>() / f64::from(kernel * kernel)
    }
}

#[test]
fn the_penumbra_is_as_many_texels_wide_as_the_kernel() {
    let lab = &mut lab();
    for kernel in [3, 5, 9, 15] {
        let mut scene = under(&roof(), kernel);
        let map = Map::locate(lab, &mut scene);
        let image = lab.render(scene.with("shadows.technique", "pcf"));
        // Away from the corners, the light rises evenly across the edge at x = 1, so a line fits its middle.
        let ramp: Vec<_> = image.pixels().map(|(pixel, color)| (floor_at(lab, pixel), color.x)).collect();
        let on_ramp = |(point, lit): &&(DVec2, f64)| point.x > 0.0 && point.y.abs() < 0.5 && (lit - 0.5).abs() < 0.4;
        let ramp: Vec<_> = ramp.iter().filter(on_ramp).map(|(point, lit)| DVec2::new(point.x, *lit)).collect();
        let mean = ramp.iter().sum::<DVec2>() / ramp.len() as f64;
        let spread: DVec2 = ramp.iter().map(|sample| (sample - mean) * (sample.y - mean.y)).sum();
        // Five taps in a cross only come near a box of three texels.
        let tolerance = if kernel == 3 { 0.3 } else { 0.1 };
        assert_near(spread.x / spread.y / map.texel.x, kernel.into(), tolerance);
        assert_near(mean.x, 1.0, map.texel.x);
    }
}

#[test]
fn variance_is_never_darker_than_pcf_and_is_dark_under_one_flat_caster() {
    // Light bleeds where the edge of the upper caster crosses the lower one.
    let (lab, solids) = (&mut lab(), roof().cuboid([0.8, 8.0, 0.0], [1.2, 0.02, 1.0], 0.0));
    for kernel in [3, 7] {
        let mut scene = under(&solids, kernel);
        let map = Map::locate(lab, &mut scene);
        let image = lab.render(scene.with("shadows.technique", "variance").with("shadows.bleed_control", 0));
        let mut bleeding = Vec::new();
        for (pixel, color) in image.pixels() {
            let point = floor_at(lab, pixel);
            let filtered = map.percentage_closer(point, kernel);
            // The map was located to a few hundredths of a texel.
            assert!(color.x >= filtered - 0.02, "{} at {point}, where PCF gives {filtered}", color.x);
            let is_deep = (point - DVec2::new(-0.4, 0.0)).abs().max_element() < 0.3;
            assert!(!is_deep || color.x < 0.05, "{} at {point}", color.x);
            bleeding.extend((filtered == 0.0 && color.x > 0.1 && color.x < 0.5).then_some(pixel));
        }
        assert!(bleeding.len() > 50, "only {} pixels bleed", bleeding.len());
        let controlled = lab.render(scene.with("shadows.bleed_control", 0.5));
        assert!(bleeding.iter().all(|&pixel| controlled.at(pixel).x < 0.002));
    }
}
