//! Normals for faces that have none of their own, but are in a smoothing group.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

/// One normal for each position in each group: that of the faces around it, weighted by their angles there.
#[derive(Default)]
pub struct Smoothing {
    /// Of the faces to come. `None` is flat.
    group: Option<u32>,
    places: HashMap<(u32, u32), u32>,
    sums: Vec<DVec3>,
}

impl Smoothing {
    /// Takes what follows `s`.
    pub fn choose_group(&mut self, word: &str) {
        self.group = if word.eq_ignore_ascii_case("on") { Some(1) } else { word.parse().ok().filter(|&it| it > 0) };
    }

    pub fn is_on(&self) -> bool {
        self.group.is_some()
    }

    /// Returns what to give `normal` for each corner.
    pub fn add_triangle(&mut self, corners: [u32; 3], positions: &[DVec3]) -> [u32; 3] {
        std::array::from_fn(|corner| {
            let [a, b, c] = [0, 1, 2].map(|step| positions[corners[(corner + step) % 3] as usize]);
            let place = *self.places.entry((corners[corner], self.group.unwrap_or(0))).or_insert_with(|| {
                self.sums.push(DVec3::ZERO);
                self.sums.len() as u32 - 1
            });
            if let Some(normal) = (b - a).cross(c - a).try_normalize() {
                self.sums[place as usize] += normal * (b - a).angle_between(c - a);
            }
            place
        })
    }

    /// Not of unit length.
    pub fn normal(&self, place: u32) -> Vec3 {
        self.sums[place as usize].as_vec3()
    }
}
