//! Turns a scene file's lights into the renderer's.

use std::sync::Arc;

use glam::Vec2;

use crate::asset::checked::{NotNegative, Positive, Radiance};
use crate::asset::generate::cookie;
use crate::asset::{AssetError, Content, Light, LightKind};
use crate::scene::file::{self, Baking, Cookie, Source};
use crate::scene::parts::{Area, AreaShape, Assets, Lamp};

/// The least `maxImageArrayLayers`.
const MAX_COOKIES: usize = 256;

pub fn build(desc: &file::Light, source: &Source, assets: &mut Assets) -> Result<Lamp, AssetError> {
    let lamp = |kind, color: Option<Radiance>, strength: NotNegative, range: Option<Positive>| {
        Lamp::new(Light {
            kind,
            intensity: color.unwrap_or(Radiance::WHITE).0 * strength.0,
            range: range.map(|it| it.0),
        })
    };
    // A baked light has a size already.
    let size = |own: Option<f32>, baked: Option<Baking>, per_radius: f32| {
        own.or(baked.map(|baking| baking.radius.0 * per_radius)).unwrap_or(0.0)
    };
    let area = |shape, size, [shadows, visible]: [Option<bool>; 2], point: Lamp| {
        let area = Some(Area { shape, is_visible: visible.unwrap_or(true) });
        Lamp { area, size, casts_shadow: shadows.unwrap_or(true), ..point }
    };
    Ok(match *desc {
        file::Light::Directional { color, lux, angle, shadows, baked } => Lamp {
            size: size(angle.map(|it| it.0), baked, 2.0),
            casts_shadow: shadows.unwrap_or(true),
            baking: baked,
            ..lamp(LightKind::Directional, color, lux, None)
        },
        file::Light::Point { color, candela, range, radius, shadows, baked, flare } => {
            let size = size(radius.map(|it| it.0), baked, 1.0);
            let casts_shadow = shadows.unwrap_or(baked.is_some());
            Lamp { casts_shadow, size, baking: baked, flare, ..lamp(LightKind::Point, color, candela, range) }
        }
        file::Light::Spot { color, candela, range, radius, cone, shadows, baked, ref projects, on_camera } => {
            let ((inner, outer), size) = (cone, size(radius.map(|it| it.0), baked, 1.0));
            let kind = LightKind::Spot { inner: inner.0.to_radians(), outer: outer.0.to_radians() };
            let cookie = projects.as_ref().map(|cookie| add_cookie(cookie, source, assets)).transpose()?;
            let (casts_shadow, baking) = (shadows.unwrap_or(baked.is_some()), baked.filter(|_| !on_camera));
            Lamp { casts_shadow, size, baking, cookie, on_camera, ..lamp(kind, color, candela, range) }
        }
        file::Light::Rectangle { color, candela, range, size: (width, height), shadows, visible } => {
            let (diagonal, length) = Vec2::new(width.0, height.0).normalize_and_length();
            let point = lamp(LightKind::Point, color, candela, range);
            area(AreaShape::Rectangle { diagonal }, length / 2.0, [shadows, visible], point)
        }
        file::Light::Disc { color, candela, range, radius, shadows, visible } => {
            area(AreaShape::Disc, radius.0, [shadows, visible], lamp(LightKind::Point, color, candela, range))
        }
        file::Light::Sphere { color, candela, range, radius, shadows, visible } => {
            area(AreaShape::Sphere, radius.0, [shadows, visible], lamp(LightKind::Point, color, candela, range))
        }
    })
}

fn add_cookie(cookie: &Cookie, source: &Source, assets: &mut Assets) -> Result<u32, AssetError> {
    if assets.cookies.len() == MAX_COOKIES {
        return Err(AssetError::new(&source.path, format!("more than {MAX_COOKIES} lights have `projects`")));
    }
    assets.cookies.push(match cookie {
        Cookie::Torch => Arc::new(cookie::torch()),
        Cookie::Window => Arc::new(cookie::window()),
        Cookie::File(name) => source.image(name, Content::Color)?,
    });
    Ok(assets.cookies.len() as u32 - 1)
}
