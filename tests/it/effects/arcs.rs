//! Electricity.

use glam::{DVec2, DVec3, UVec2, dvec2, dvec3};

use super::{Card, cards};
use crate::support::{Camera, Image, Lab, Tolerance};

const SIDE: u32 = 64;
const ARC: &str = "(arc: (length: 4, width: 2, color: (0.2, 0.4, 1), intensity: 100, speed: 0))";

/// The first slice of the volume, which is half a texel from the last.
fn noise_at(volume: &Image, place: DVec2) -> f64 {
    let slice = |index: u32| Image::of(UVec2::splat(SIDE), |at| volume.at(at + UVec2::Y * SIDE * index));
    let [first, last] = [0, SIDE - 1].map(|index| slice(index).between(place * f64::from(SIDE) - 0.5).x);
    (first + last) / 2.0
}

#[test]
fn an_arc_follows_its_formula() {
    let lab = &mut Lab::new(Camera::front(3.0));
    let (image, volume) = (lab.render(&mut cards(&[], ARC)), lab.image("noise.smooth"));
    let mut brightest = 0.0_f64;
    // Filter weights may have only 8 bits, and the glow is steep at the arc's core.
    image.assert_matches(Tolerance { relative: 0.05, absolute: 0.002 }, |pixel| {
        let corner = lab.camera.on_plane(pixel, DVec3::Z)?.truncate() / dvec2(2.0, 1.0);
        (pixel.x % 8 == 0 && corner.abs().cmplt(dvec2(0.9, 0.6)).all()).then(|| {
            let [d0, d1, d2] = [-0.008, 0.0, 0.008].map(|step| {
                let y = corner.y + step;
                (y + 1.1 * noise_at(&volume, dvec2(0.37 * corner.x, 0.2 * y)) * (1.0 - corner.x * corner.x)).abs()
            });
            let glow = (1.0 - ((d0 + 2.0 * d1 + d2) / 4.0).powf(0.025)).max(0.0);
            brightest = brightest.max(glow);
            glow * glow * dvec3(0.2, 0.4, 1.0) * 100.0
        })
    });
    assert!(brightest > 0.08, "no sample was on the arc");
}

#[test]
fn a_wall_hides_an_arc() {
    let image = Lab::new(Camera::front(3.0)).render(&mut cards(&[Card::wall(0.1, [0.25; 3])], ARC));
    image.assert_matches(Tolerance::EXACT, |_| Some(DVec3::splat(0.25)));
}
