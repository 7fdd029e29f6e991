//! Specular-glossiness materials. Each is exactly a dielectric of endless refractive index, whose specular colour is
//! then its reflectance.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::schema::{self, SpecularGlossiness};
use crate::asset::import::cause::{Result, quoted};
use crate::asset::import::job::Job;
use crate::asset::{ImageData, LARGEST_IOR, Map, Material, Pixels};

/// The roughness maps made so far, by the image and the bits of the glossiness that each came from.
pub type Roughnesses = HashMap<(*const ImageData, u32), Arc<ImageData>>;

/// It wins over the metal-roughness parameters, which are its fallback, but not over `unlit`.
pub fn of(material: &schema::Material) -> Option<&SpecularGlossiness> {
    let is_unlit = material.extensions.unlit.is_some();
    let pbr = &material.pbr_metallic_roughness;
    let has_own_color = pbr.base_color_factor.is_some() || pbr.base_color_texture.is_some();
    material.extensions.gloss.as_ref().filter(|_| !(is_unlit && has_own_color))
}

/// Takes a material whose metallic-roughness map is still the specular-glossiness one.
pub fn convert(job: &Job, source: &SpecularGlossiness, material: &mut Material, made: &mut Roughnesses) -> Result<()> {
    let glossiness = source.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0);
    material.base_color = source.diffuse_factor.map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE);
    material.specular_color = source.specular_factor.map_or(Vec3::ONE, Vec3::from).clamp(Vec3::ZERO, Vec3::ONE);
    (material.metallic, material.roughness, material.specular, material.ior) =
        (0.0, 1.0 - glossiness, 1.0, LARGEST_IOR);

    let Some(mut texture) = material.maps[Map::MetallicRoughness as usize].take() else { return Ok(()) };
    let (ImageData { name, size, .. }, pixels) = (&*texture.image, texture.image.pixels.lend());
    let Some(bytes) = pixels.rgba() else {
        job.warn(format!("the glossiness in the compressed texture {} is left out", quoted(name)));
        return Ok(());
    };
    let key = (Arc::as_ptr(&texture.image), glossiness.to_bits());
    if let Entry::Vacant(place) = made.entry(key) {
        job.reserve(bytes.len())?;
        let texel = |&[.., gloss]: &[u8; 4]| [0, u8::MAX - (f32::from(gloss) * glossiness).round() as u8, 0, u8::MAX];
        let pixels = Pixels::Rgba8(bytes.as_chunks().0.iter().flat_map(texel).collect()).into();
        place.insert(Arc::new(ImageData { name: format!("{name} roughness"), size: *size, pixels }));
    }
    texture.image = made[&key].clone();
    (material.roughness, material.maps[Map::MetallicRoughness as usize]) = (1.0, Some(texture));
    Ok(())
}
