//! Materials whose maps have to be generated. That waits until one is used, and is done once for all that share a map.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Affine2;
use rayon::prelude::*;

use crate::asset::generate::{Maps, Pattern};
use crate::asset::{ImageData, Map, Material, Texture};

pub struct Recipe {
    /// With the maps that come straight from files, which win over generated ones.
    pub plain: Material,
    pub pattern: Option<Pattern>,
    pub heights: Option<Heights>,
    pub uv_transform: Affine2,
}

/// An uncompressed height map, from which normals are derived.
#[derive(Clone)]
pub struct Heights {
    pub image: Arc<ImageData>,
    /// As a share of the image's side.
    pub depth: f32,
}

impl Heights {
    fn key(&self) -> (usize, u32) {
        (Arc::as_ptr(&self.image).addr(), self.depth.to_bits())
    }
}

fn pattern_key(pattern: &Pattern) -> String {
    format!("{pattern:?}")
}

#[derive(Default)]
pub struct Generated {
    patterns: HashMap<String, Maps>,
    /// Each holds its height map, so that no other image gets that address.
    normals: HashMap<(usize, u32), (Heights, Arc<ImageData>)>,
}

impl Generated {
    pub fn prepare<'a>(&mut self, recipes: impl Iterator<Item = &'a Recipe>) {
        let (mut patterns, mut heights) = (HashMap::new(), HashMap::new());
        for recipe in recipes {
            patterns.extend(recipe.pattern.iter().map(|it| (pattern_key(it), it)));
            heights.extend(recipe.heights.iter().map(|it| (it.key(), it)));
        }
        patterns.retain(|key, _| !self.patterns.contains_key(key));
        heights.retain(|key, _| !self.normals.contains_key(key));
        self.patterns.par_extend(patterns.into_par_iter().map(|(key, pattern)| (key, pattern.maps())));
        self.normals.par_extend(heights.into_par_iter().map(|(key, heights)| {
            let normals = heights.image.normals_from_heights(heights.depth).expect("it is not compressed");
            (key, (heights.clone(), Arc::new(normals)))
        }));
    }
}

impl Recipe {
    /// `generated` has been prepared for it.
    pub fn material(&self, generated: &Generated) -> Material {
        let mut material = self.plain.clone();
        let mut fill = |map: Map, image: &Arc<ImageData>| {
            let texture = Texture { uv_transform: self.uv_transform, ..Texture::new(image.clone()) };
            material.maps[map as usize].get_or_insert(texture);
        };
        if let Some(heights) = &self.heights {
            let (_, normals) = &generated.normals[&heights.key()];
            fill(Map::Height, normals);
            fill(Map::Normal, normals);
        }
        if let Some(pattern) = &self.pattern {
            let Maps { color, normal, surface } = &generated.patterns[&pattern_key(pattern)];
            fill(Map::BaseColor, color);
            fill(Map::Normal, normal);
            fill(Map::MetallicRoughness, surface);
            fill(Map::Occlusion, surface);
        }
        if material.style.height.is_some() && self.heights.is_none() {
            material.maps[Map::Height as usize] = material.maps[Map::Normal as usize].clone();
        }
        material
    }
}
