//! What every built-in scene has to do.

use super::lab::Lab;
use crate::error::{Error, Result};
use crate::scene::Scene;

const SIZE: [u32; 2] = [160, 90];
/// So many that each frame in flight follows another, and resources are used again.
const FRAMES: u32 = 3;
const FPS: f64 = 60.0;
/// For each pixel, in a scene that traces them.
const PATHS: &str = "2";
/// The second does all that later ones do.
const SUB_FRAMES: &str = "2";

pub fn check(lab: &mut Lab, name: &str) -> Result<()> {
    let mut scene = Scene::builtin(name)?;
    scene.set("path.samples", PATHS)?;
    scene.set("gi.samples", "1")?;
    scene.set("settle", SUB_FRAMES)?;
    let best_time = scene.best_time();
    // Every image that is a share of the picture still needs a texel.
    lab.renderer.render(&mut scene, best_time, [1, 1])?;
    lab.radiance()?;
    for frame in 0..FRAMES {
        let time = best_time + f64::from(frame) / FPS;
        lab.renderer.render(&mut scene, time, SIZE)?;
    }
    lab.renderer.stats()?;
    lab.radiance()?;
    let picture = lab.picture()?;
    // Dither alone moves a channel by a step either way.
    let corner = picture.at(Default::default());
    if picture.pixels().all(|(_, color)| (color - corner).abs().max_element() <= 2.0) {
        return Err(Error::failure("the picture is blank"));
    }
    Ok(())
}
