//! How the tables' rows hold bits and transforms.

use glam::{Affine3A, Mat4, Vec4};

/// The bits whose conditions hold.
pub fn flags(conditions: impl IntoIterator<Item = (u32, bool)>) -> u32 {
    conditions.into_iter().fold(0, |all, (bit, holds)| if holds { all | bit } else { all })
}

pub fn rows(transform: &Affine3A) -> [Vec4; 3] {
    let transposed = Mat4::from(*transform).transpose();
    [transposed.x_axis, transposed.y_axis, transposed.z_axis]
}
