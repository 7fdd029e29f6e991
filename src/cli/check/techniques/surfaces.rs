//! Texture filtering, blending and merged draws, on unlit glTF materials.

use std::cmp::Ordering;

use glam::{DQuat, DVec3, UVec2, dvec3};
use serde_json::json;

use crate::cli::check::lab::{Lab, model};
use crate::cli::check::reference::{Camera, Gltf, Image, Tolerance, linear_from_srgb, pixels};
use crate::error::Result;

/// Magnified, an sRGB texture mixes linear light. From afar it shows its mean.
pub fn texture_filtering(lab: &mut Lab) -> Result<()> {
    const LINEAR: u32 = 9729;
    let texel = |x: u32, y: u32| [60 + 60 * x, 60 + 60 * y, 240 - 12 * (4 * y + x)].map(|it| it as u8);
    let texture = Image::of(UVec2::splat(4), |at| linear_from_srgb(texel(at.x, at.y)));
    let camera = Camera::front(2.5);
    for (case, repeats) in [("bilinear", 1), ("mipmaps", 201)] {
        let (mut gltf, mut material) = (Gltf::default(), Gltf::unlit([1.0; 4]));
        let index = gltf.texture(4, json!({"magFilter": LINEAR}), |x, y| {
            let [red, green, blue] = texel(x, y);
            [red, green, blue, 255]
        });
        material["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({"index": index, "extensions": {"KHR_texture_transform": {"scale": [repeats, repeats]}}});
        gltf.show_square(material, json!({}));
        let image = lab.render(&mut model(&gltf)?, camera, 0.0)?;
        // Filter weights have 8 bits.
        lab.expect_image(case, &image, lab.rounding(Tolerance { relative: 0.01, absolute: 0.003 }), |pixel| {
            let uv = Gltf::square_uv_at(&camera, pixel)?;
            Some(if repeats == 1 { texture.between(4.0 * uv - 0.5) } else { texture.sum() / 16.0 })
        });
    }
    Ok(())
}

/// Panes that cross in one line are blended from back to front at each pixel, in whatever order the file has them.
pub fn transparency(lab: &mut Lab) -> Result<()> {
    let (wall, camera) = (dvec3(0.8, 0.6, 0.4), Camera::new([0.2, 0.0, 3.0], DVec3::ZERO));
    let panes = [(-0.3, DVec3::X, 0.5), (0.0, DVec3::Y, 0.3), (0.25, DVec3::Z, 0.7)];
    let expected = |pixel: UVec2| {
        let distance = |turn: f64| {
            camera.on_plane(pixel, DQuat::from_rotation_y(turn) * DVec3::Z).map(|it| it.distance(camera.eye))
        };
        let mut met = panes;
        met.sort_by(|a, b| distance(b.0).partial_cmp(&distance(a.0)).unwrap_or(Ordering::Equal));
        (pixel.x.abs_diff(camera.size.x / 2) > 1).then(|| met.iter().fold(wall, |behind, it| behind.lerp(it.1, it.2)))
    };
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let mut gltf = Gltf::default();
        let mut show = |color: DVec3, alpha: f64, z: f64, turn: f64| {
            let (mut material, rotation) = (Gltf::unlit(color.extend(alpha).into()), DQuat::from_rotation_y(turn));
            material["alphaMode"] = if alpha < 1.0 { "BLEND" } else { "OPAQUE" }.into();
            gltf.show_square(material, json!({"translation": [0, 0, z], "rotation": rotation, "scale": [9, 9, 9]}));
        };
        show(wall, 1.0, -2.0, 0.0);
        // The wall hides this one.
        show(DVec3::ONE, 0.5, -3.0, 0.0);
        order.map(|index| panes[index]).into_iter().for_each(|(turn, color, alpha)| show(color, alpha, 0.0, turn));
        let image = lab.render(&mut model(&gltf)?, camera, 0.0)?;
        lab.expect_image(format!("order {order:?}"), &image, lab.rounding(Tolerance::relative(0.005)), expected);
    }
    Ok(())
}

/// Squares with a factor and a texture each, which one draw serves where textures go by number. A compute pass then
/// finds the same colours through the scene's tables.
pub fn many_materials(lab: &mut Lab) -> Result<()> {
    const SIDE: u32 = 6;
    let texel = |cell: UVec2| [40 + 40 * cell.x as u8, 240 - 40 * cell.y as u8, 200];
    let blue = |cell: UVec2| f64::from(cell.y * SIDE + cell.x) / 40.0;
    let mut gltf = Gltf::default();
    let square = gltf.square();
    for cell in pixels(UVec2::splat(SIDE)) {
        let ([red, green, blue_byte], mut material) = (texel(cell), Gltf::unlit([1.0, 1.0, blue(cell), 1.0]));
        let index = gltf.texture(2, json!({}), |_, _| [red, green, blue_byte, 255]);
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": index});
        let middle = (2.0 * cell.as_dvec2() + 1.0 - f64::from(SIDE)).extend(0.0);
        gltf.show(square.clone(), material, json!({"translation": middle.to_array()}));
    }
    let (mut scene, camera) = (model(&gltf)?, Camera::front(15.0));
    for view in ["final", "hits"] {
        scene.set("view", view)?;
        let image = lab.render(&mut scene, camera, 0.0)?;
        lab.expect_image(view, &image, lab.rounding(Tolerance::ALBEDO), |pixel| {
            let place = (camera.on_plane(pixel, DVec3::Z)?.truncate() + f64::from(SIDE)) / 2.0;
            let is_inside = place.min_element() > 0.0 && place.max_element() < f64::from(SIDE);
            let cell = (is_inside && (place - place.round()).abs().min_element() > 0.01).then(|| place.as_uvec2())?;
            Some(linear_from_srgb(texel(cell)) * dvec3(1.0, 1.0, blue(cell)))
        });
    }
    Ok(())
}
