//! Lights and cameras. One that makes no sense is left out with a warning, as the model is still worth seeing.

use std::f32::consts::FRAC_PI_4;

use super::opened::Gltf;
use super::schema::{self, Camera, Whole, find};
use crate::asset::import::cause::{Result, quoted};
use crate::asset::{Lens, Light, LightKind};

pub fn light(gltf: &Gltf, index: Whole) -> Result<Option<Light>> {
    let light = find(&gltf.document.extensions.punctual.lights, "light", index)?;
    let kind = match light.kind.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner: 0.0, outer: 0.0 },
        other => {
            gltf.job.warn(format!("light {index} has the unknown type {}, and is left out", quoted(other)));
            return Ok(None);
        }
    };
    Ok(Some(Light::from_numbers(kind, &light_numbers(light))))
}

/// Those of `Target::Light`.
pub fn light_numbers(light: &schema::Light) -> [f32; 7] {
    let ([red, green, blue], spot) = (light.color.unwrap_or([1.0; 3]), &light.spot);
    let (intensity, range) = (light.intensity.unwrap_or(1.0), light.range.unwrap_or(0.0));
    [red, green, blue, intensity, range, spot.inner_cone_angle, spot.outer_cone_angle.unwrap_or(FRAC_PI_4)]
}

/// With the aspect that the file asks for.
pub fn lens(gltf: &Gltf, index: Whole) -> Result<(Option<Lens>, Option<f32>)> {
    let camera = find(&gltf.document.cameras, "camera", index)?;
    let of_kind = |is_perspective| Lens::from_numbers(is_perspective, &lens_numbers(camera, is_perspective)?);
    let (lens, aspect) = of_kind(true).or_else(|| of_kind(false)).unzip();
    if lens.is_none() {
        gltf.job.warn(format!("camera {index} has no valid projection, and is left out"));
    }
    Ok((lens, aspect.flatten()))
}

/// Those of `Target::Lens`, if the camera has that kind of projection.
pub fn lens_numbers(Camera { perspective, orthographic, .. }: &Camera, is_perspective: bool) -> Option<[f32; 4]> {
    match is_perspective {
        true => perspective.as_ref().map(|it| [it.yfov, it.znear, it.zfar.unwrap_or(0.0), it.aspect_ratio]),
        false => orthographic.as_ref().map(|it| [it.ymag, it.znear, it.zfar.unwrap_or(0.0), it.xmag]),
    }
}
