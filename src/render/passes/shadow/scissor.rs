//! The pixels that can show a convex part of the scene.

use glam::{DMat4, DVec2, DVec3, DVec4, UVec2, Vec4Swizzles};

use crate::asset::Aabb;
use crate::graph::Rect;

/// A pixel's position may lie this many pixels outside its mesh's box: that of a line or a point, or by rounding.
const STRAY_PIXELS: f64 = 2.0;

/// Planes that lean further than this, in metres for each metre of depth, may no longer enclose anything.
const STEEPEST_SLACK: f64 = 0.25;

/// Positions are relative to the eye.
pub struct Scissor {
    pub clip_from_world: DMat4,
    pub size: UVec2,
    /// Around all that is drawn.
    pub bounds: Aabb,
    /// How far outside a point may be, in metres where its clip position's w is 1.
    pub tolerance: f64,
}

impl Scissor {
    /// Around the surfaces at which none of the unit `planes` is negative. `None` if no such surface can be in view.
    pub fn around(&self, planes: impl IntoIterator<Item = DVec4>) -> Option<Rect> {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.clip_from_world.row(row));
        let pixel = 2.0 / (f64::from(self.size.y) * y.xyz().length());
        let slack = (self.tolerance + STRAY_PIXELS * pixel) * w;
        let (low, high) = (self.bounds.min.as_dvec3(), self.bounds.max.as_dvec3());
        let reach = 4.0 * (low.abs().max(high.abs()).length() + slack.w.abs());
        if !reach.is_finite() || slack.xyz().length() > STEEPEST_SLACK {
            return Some(Rect::whole(self.size));
        }
        let of_bounds = DVec3::AXES.map(|axis| [axis.extend(-axis.dot(low)), (-axis).extend(axis.dot(high))]);
        let faces = Vec::from_iter(planes.into_iter().chain(of_bounds.into_iter().flatten()).map(|it| it + slack));
        // A ray that meets the solid leaves it through a face, so what shows of the faces covers all of it.
        let shown = faces.iter().enumerate().flat_map(|(index, &face)| {
            let others = faces[..index].iter().chain(&faces[index + 1..]).copied();
            others.chain([w + x, w - x, w + y, w - y, w - z]).fold(square_in(face, reach), clipped)
        });
        let in_pixels =
            |point| (0.5 * self.clip_from_world.project_point3(point).truncate() + 0.5) * self.size.as_dvec2();
        let widen = |[low, high]: [DVec2; 2], point| [low.min(point), high.max(point)];
        let [low, high] = shown.map(in_pixels).fold([DVec2::MAX, DVec2::MIN], widen);
        let (corner, end) = (low.floor().as_uvec2(), high.ceil().as_uvec2().min(self.size));
        corner.cmplt(end).all().then(|| Rect { corner, size: end - corner })
    }
}

/// Around the plane's nearest point to the eye.
fn square_in(plane: DVec4, half_side: f64) -> Vec<DVec3> {
    let plane = plane / plane.xyz().length();
    let (right, up) = plane.xyz().any_orthonormal_pair();
    [right + up, up - right, -right - up, right - up].map(|corner| corner * half_side - plane.xyz() * plane.w).into()
}

/// The part of a convex polygon at which the plane is not negative.
fn clipped(polygon: Vec<DVec3>, plane: DVec4) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(|point| plane.dot(point.extend(1.0)));
        kept.extend((before >= 0.0).then_some(from));
        kept.extend(((before >= 0.0) != (after >= 0.0)).then(|| from.lerp(to, before / (before - after))));
    }
    kept
}

#[cfg(test)]
mod tests {
    use glam::{DQuat, Vec3, dvec2, dvec4, uvec2};

    use super::*;

    const SIZE: UVec2 = uvec2(160, 90);
    const HEIGHT: f64 = 3.0;
    const NEAR: f64 = 0.1;

    /// A slanted shaft falls on a floor under the eye. Each pixel's ray says whether it sees the floor in it.
    #[test]
    fn it_holds_every_pixel_of_the_floor_in_a_shaft_and_few_more() {
        let half_view = dvec2(0.8, 0.45);
        let lens = DMat4::from_cols(DVec4::X / half_view.x, -DVec4::Y / half_view.y, -DVec4::W, DVec4::Z * NEAR);
        let bounds = Aabb { min: Vec3::new(-1e4, -HEIGHT as f32, -1e4), max: Vec3::new(1e4, -HEIGHT as f32, 1e4) };
        let (mut least_area, mut area, mut unseen) = (0, 0, 0);
        for case in 0..200 {
            let random = |stream: u32| (f64::from(case * 5 + stream).powi(2) * 0.754_877_666).fract();
            let turn = DQuat::from_rotation_y(2.0 * random(0)) * DQuat::from_rotation_x(-0.6 - random(1));
            let (x, z, half) = (8.0 * random(2) - 4.0, 8.0 * random(3) - 6.0, 0.3 + 3.0 * random(4));
            let (across, along) = (dvec4(0.8, 0.6, 0.0, -x), dvec4(0.0, 0.0, 1.0, -z));
            let shaft = [across, -across, along, -along].map(|plane| plane + DVec4::W * half);
            let is_in_shaft = |pixel: &UVec2| {
                let clip = (2.0 * (pixel.as_dvec2() + 0.5) / SIZE.as_dvec2() - 1.0) * half_view;
                let ray = turn * DVec3::new(clip.x, -clip.y, -1.0);
                shaft.iter().all(|plane| plane.dot((ray * HEIGHT / -ray.y).extend(1.0)) >= 0.0)
            };
            let pixels = (0..SIZE.element_product()).map(|index| uvec2(index % SIZE.x, index / SIZE.x));
            let pixels = Vec::from_iter(pixels.filter(is_in_shaft));

            let clip_from_world = lens * DMat4::from_quat(turn.inverse());
            let rect = Scissor { clip_from_world, size: SIZE, bounds, tolerance: 0.0 }.around(shaft);
            unseen += u32::from(rect.is_none());
            area += rect.map_or(0, |rect| rect.size.element_product());
            let Some(low) = pixels.iter().copied().reduce(UVec2::min) else { continue };
            let (end, rect) = (pixels.iter().copied().fold(low, UVec2::max) + 1, rect.unwrap());
            assert!(rect.corner.cmple(low).all() && (rect.corner + rect.size).cmpge(end).all(), "case {case}");
            least_area += (end - low).element_product();
        }
        assert!(4 * area < 5 * least_area && unseen > 20, "{area} pixels for {least_area}; {unseen} out of view");
    }
}
