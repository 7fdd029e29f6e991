//! Quake 3 levels. The small ones here are seen from the origin along +X, in a square picture that is 90° wide.

mod cloister;
mod files;
mod level;
mod levels_in_the_tables;
mod openarena;
mod scenery;
mod stages;

use glam::{DVec2, DVec3, UVec2, dvec3};

use crate::support::{Camera, Lab, Tolerance};
use level::{Face, Level};

const SIDE: u32 = 64;

/// In steps of an 8-bit picture.
const ONE_STEP: Tolerance = Tolerance::absolute(1.01);

fn lab() -> Lab {
    Lab::new(Camera::front(1.0).sized(SIDE, SIDE))
}

/// Where a pixel's ray is at x = 1.
fn ray(pixel: UVec2) -> DVec3 {
    let from_middle = 1.0 - 2.0 * uv(pixel);
    dvec3(1.0, from_middle.x, from_middle.y)
}

/// On a face that just fills the picture.
fn uv(pixel: UVec2) -> DVec2 {
    (pixel.as_dvec2() + 0.5) / f64::from(SIDE)
}

/// What the picture `ramp` shows, away from where it wraps around.
fn ramp_at(uv: DVec2) -> Option<DVec3> {
    let uv = uv.fract_gl();
    ((uv - 0.5).abs().max_element() < 0.44).then(|| (256.0 * uv).extend(0.0))
}
