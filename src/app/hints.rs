//! Says why a picture may have come out blank.

use crate::render::Pixels;
use crate::scene::{SUN_LUX, Scene};
use crate::settings::{Exposure, ViewMode};

const WHITE: u8 = 245;
const BLACK: u8 = 2;
/// Light this many times stronger or weaker than the default sun is taken for the cause.
const FAR_OFF: f32 = 100.0;

pub fn about_blank_picture(scene: &Scene, picture: &Pixels<[u8; 3]>) {
    let settings = scene.settings();
    let share = |is: fn(u8) -> bool| {
        picture.data.iter().filter(|pixel| pixel.iter().all(|&it| is(it))).count() as f32 / picture.data.len() as f32
    };
    let (white, black, lux) = (share(|level| level >= WHITE), share(|level| level <= BLACK), scene.strongest_lux());
    let exposed = match settings.exposure {
        Exposure::Factor(factor) => lux * factor / SUN_LUX,
        Exposure::Auto => 1.0,
    };
    let expose = format!("its strongest light gives {lux} lux, so try --set exposure=auto");
    let (look, advice) = match () {
        _ if settings.view != ViewMode::Final => return,
        // The background may be dark behind a subject that is burnt out.
        _ if exposed > FAR_OFF && white > 0.02 => ("burnt out to white", &*expose),
        _ if white == 1.0 => ("all white", "lower `exposure`, or check that the camera is outside the model and fog"),
        _ if black < 1.0 => return,
        _ if lux == 0.0 => ("all black", "the scene has no light, so try --set sun=true or --set environment=sky"),
        _ if exposed < FAR_OFF.recip() => ("all black", &*expose),
        _ => ("all black", "check that the camera faces the model from outside, and that a light reaches it"),
    };
    tracing::warn!("the picture is {look}; {advice}");
}
