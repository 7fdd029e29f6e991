//! Gathers neighbouring instances into groups, each of which gets one occlusion query.

use crate::asset::Aabb;

/// Up to 2 to the power of this many groups.
const SPLITS: u32 = 9;

/// Fewer triangles are cheaper to draw than to ask about.
const LEAST_TRIANGLES: u64 = 1000;

/// An instance this large, next to all of them, would only swell its group's box.
const LARGEST_SHARE: f32 = 0.3;

#[derive(Default)]
pub struct Groups {
    /// Empty if nothing is grouped.
    pub of_member: Vec<u32>,
    /// Group 0 holds all that is never hidden, and has an empty box.
    pub bounds: Vec<Aabb>,
}

/// Each member has a box, which is empty to stay out, and a number of triangles.
pub fn split(members: &[(Aabb, u32)]) -> Groups {
    let all = members.iter().fold(Aabb::EMPTY, |all, (bounds, _)| all.union(*bounds));
    if all.is_empty() {
        return Groups::default();
    }
    let joins =
        |bounds: Aabb| !bounds.is_empty() && bounds.half_size().length() < LARGEST_SHARE * all.half_size().length();
    let mut indices: Vec<_> = (0..members.len()).filter(|&index| joins(members[index].0)).collect();
    let mut groups = Groups { of_member: vec![0; members.len()], bounds: vec![Aabb::EMPTY] };
    groups.add(members, &mut indices, SPLITS);
    groups
}

impl Groups {
    /// Halves `indices` at the median of their longest axis, again and again.
    fn add(&mut self, members: &[(Aabb, u32)], indices: &mut [usize], splits_left: u32) {
        let triangles: u64 = indices.iter().map(|&index| u64::from(members[index].1)).sum();
        if splits_left > 0 && indices.len() > 1 && triangles >= 2 * LEAST_TRIANGLES {
            let center = |index: usize| members[index].0.center();
            let (axis, middle) =
                (Aabb::around(indices.iter().copied().map(center)).half_size().max_position(), indices.len() / 2);
            indices.select_nth_unstable_by(middle, |&a, &b| center(a)[axis].total_cmp(&center(b)[axis]));
            let (low, high) = indices.split_at_mut(middle);
            self.add(members, low, splits_left - 1);
            self.add(members, high, splits_left - 1);
        } else if !indices.is_empty() {
            indices.iter().for_each(|&index| self.of_member[index] = self.bounds.len() as u32);
            self.bounds.push(indices.iter().fold(Aabb::EMPTY, |all, &index| all.union(members[index].0)));
        }
    }
}
