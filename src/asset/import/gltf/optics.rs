//! Lights and cameras. One that makes no sense is left out with a warning, as the model is still worth seeing.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::opened::Gltf;
use super::schema::{Camera, Projection, Whole, find};
use crate::asset::LARGEST_FACTOR;
use crate::asset::import::cause::{Result, quoted};
use crate::asset::{Lens, Light, LightKind};

/// In radians. It keeps the inner cone inside the outer one, whose difference a shader divides by.
const NARROWEST_EDGE: f32 = 0.001;
/// In metres, for a perspective camera whose near plane is at 0.
const DEFAULT_NEAR: f32 = 0.01;

pub fn light(gltf: &Gltf, index: Whole) -> Result<Option<Light>> {
    let light = find(&gltf.document.extensions.punctual.lights, "light", index)?;
    let kind = match light.kind.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => {
            let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(NARROWEST_EDGE, FRAC_PI_2);
            LightKind::Spot { inner: light.spot.inner_cone_angle.clamp(0.0, outer - NARROWEST_EDGE), outer }
        }
        other => {
            gltf.job.warn(format!("light {index} has the unknown type {}, and is left out", quoted(other)));
            return Ok(None);
        }
    };
    let amount = |factor: f32| factor.clamp(0.0, LARGEST_FACTOR);
    let brightness = light.intensity.map_or(1.0, amount);
    Ok(Some(Light {
        kind,
        intensity: light.color.unwrap_or([1.0; 3]).map(|channel| amount(amount(channel) * brightness)).into(),
        range: light.range.filter(|range| *range > 0.0 && range.is_finite()),
    }))
}

/// With the aspect that the file asks for.
pub fn lens(gltf: &Gltf, index: Whole) -> Result<(Option<Lens>, Option<f32>)> {
    let Camera { perspective, orthographic } = find(&gltf.document.cameras, "camera", index)?;
    let lens = perspective.as_ref().and_then(perspective_lens).or(orthographic.as_ref().and_then(orthographic_lens));
    if lens.is_none() {
        gltf.job.warn(format!("camera {index} has no valid projection, and is left out"));
    }
    let aspect =
        perspective.as_ref().map(|it| it.aspect_ratio).or(orthographic.as_ref().map(|it| (it.xmag / it.ymag).abs()));
    Ok((lens, aspect.filter(|aspect| lens.is_some() && aspect.is_normal() && *aspect > 0.0)))
}

fn perspective_lens(&Projection { yfov: fov, znear, zfar, .. }: &Projection) -> Option<Lens> {
    let near = if znear > 0.0 { znear } else { DEFAULT_NEAR };
    let far = zfar.filter(|far| *far > near && far.is_finite());
    (fov > 0.0 && fov < PI && near.is_finite()).then_some(Lens::Perspective { fov, near, far })
}

fn orthographic_lens(&Projection { ymag, znear: near, zfar, .. }: &Projection) -> Option<Lens> {
    let (half_height, far) = (ymag.abs(), zfar?);
    let valid = half_height.is_normal() && far > near && (far - near).is_finite();
    valid.then_some(Lens::Orthographic { half_height, near, far })
}
