//! Texture filtering, blending and merged draws, on unlit glTF materials.

use glam::{DVec3, UVec2, dvec3};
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

/// Panes are blended from back to front, in whatever order the file has them.
pub fn transparency(lab: &mut Lab) -> Result<()> {
    let (wall, panes) = (dvec3(0.8, 0.6, 0.4), [(-1.0, DVec3::X), (0.0, DVec3::Y), (1.0, DVec3::Z)]);
    let expected = panes.iter().fold(wall, |behind, (_, color)| behind.lerp(*color, 0.5));
    let across_the_view = |z: f64| json!({"translation": [0, 0, z], "scale": [9, 9, 9]});
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let mut gltf = Gltf::default();
        gltf.show_square(Gltf::unlit(wall.extend(1.0).into()), across_the_view(-2.0));
        // The first is behind the wall, which hides it.
        for (z, color) in [(-3.0, DVec3::ONE)].into_iter().chain(order.map(|index| panes[index])) {
            let mut material = Gltf::unlit(color.extend(0.5).into());
            material["alphaMode"] = "BLEND".into();
            gltf.show_square(material, across_the_view(z));
        }
        let image = lab.render(&mut model(&gltf)?, Camera::front(3.0), 0.0)?;
        lab.expect_image(format!("order {order:?}"), &image, lab.rounding(Tolerance::HALF_FLOAT), |_| Some(expected));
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
