//! The transforms of nodes and of their instances.

use std::f64::consts::FRAC_PI_2;

use glam::{Affine3A, DMat3, DMat4, DQuat, DVec3, Quat, Vec3, Vec4};

use super::opened::Gltf;
use super::schema::{self, Shape, finite};
use crate::asset::Transform;
use crate::asset::import::cause::{Place, Result};

/// A matrix with shear takes two nodes: one that stretches, and under it one that turns and holds the content.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    Stretch,
    Turn,
}

const INSTANCE_ATTRIBUTES: [(&str, Shape); 3] =
    [("TRANSLATION", Shape::Vec3), ("ROTATION", Shape::Vec4), ("SCALE", Shape::Vec3)];

/// The cosine between two axes of a matrix, below which rounding explains it.
const SHEAR: f64 = 1e-4;

pub fn of_node(node: &schema::Node, part: Part) -> Result<Transform> {
    let Some(matrix) = matrix_of(node) else {
        return Ok(Transform {
            translation: finite("translation", node.translation.unwrap_or_default().map(|it| it as f32))?.into(),
            rotation: unit_rotation(finite("rotation", node.rotation.unwrap_or_default())?.into()),
            scale: finite("scale", node.scale.unwrap_or([1.0; 3]))?.into(),
        });
    };
    finite("matrix", matrix.as_mat4().to_cols_array())?;
    let linear = DMat3::from_mat4(matrix);
    let turn = if part == Part::Whole { DMat3::IDENTITY } else { squaring_turn(linear) };
    if part == Part::Turn {
        return Ok(Transform {
            rotation: DQuat::from_mat3(&turn).inverse().normalize().as_quat(),
            ..Transform::default()
        });
    }
    let (rotation, scale) = decompose(linear * turn);
    finite("the scale of its matrix", scale.to_array())?;
    Ok(Transform { translation: matrix.w_axis.truncate().as_vec3(), rotation, scale })
}

/// With all the digits that the file has.
pub fn translation(node: &schema::Node, part: Part) -> DVec3 {
    let own = matrix_of(node).map_or(node.translation.unwrap_or_default().into(), |matrix| matrix.w_axis.truncate());
    if part == Part::Turn { DVec3::ZERO } else { own }
}

/// glTF does not allow shear, but converters write it.
pub fn has_shear(node: &schema::Node) -> bool {
    matrix_of(node).is_some_and(|matrix| {
        let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).truncate().normalize_or_zero());
        [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > SHEAR)
    })
}

/// Some exporters write an identity matrix beside the real translation, rotation and scale.
fn matrix_of(node: &schema::Node) -> Option<DMat4> {
    node.matrix.as_ref().map(DMat4::from_cols_array).filter(|matrix| *matrix != DMat4::IDENTITY)
}

/// The rotation that gives `linear * rotation` columns at right angles, by one-sided Jacobi sweeps.
fn squaring_turn(linear: DMat3) -> DMat3 {
    [(0, 1), (1, 2), (2, 0)].repeat(8).into_iter().fold(DMat3::IDENTITY, |turn, (first, second)| {
        let (a, b) = (linear * turn.col(first), linear * turn.col(second));
        let angle = 0.5 * (2.0 * a.dot(b)).atan2(a.length_squared() - b.length_squared());
        // The smaller of the two angles that serve, which leaves the columns in their order.
        let angle = angle - (angle / FRAC_PI_2).round() * FRAC_PI_2;
        turn * DMat3::from_axis_angle(DVec3::AXES[3 - first - second], angle)
    })
}

/// All zeros mean no rotation.
pub fn unit_rotation(quaternion: Vec4) -> Quat {
    quaternion.as_dvec4().try_normalize().map_or(Quat::IDENTITY, |unit| Quat::from_vec4(unit.as_vec4()))
}

/// Unlike glam's, this copes with axes that are scaled to nothing.
fn decompose(matrix: DMat3) -> (Quat, Vec3) {
    let columns = [0, 1, 2].map(|axis| matrix.col(axis));
    let longest = DVec3::from(columns.map(DVec3::length)).max_position();
    let [a, b, c] = [0, 1, 2].map(|step| columns[(longest + step) % 3]);
    let first = a.normalize_or(DVec3::X);
    let across = |column: DVec3| Some(column.normalize_or_zero().cross(first)).filter(|sine| sine.length() > 1e-6);
    let second = across(b).map(|normal| first.cross(normal)).or(across(c));
    let second = second.map_or(first.any_orthonormal_vector(), DVec3::normalize);
    let mut axes = [first, second, first.cross(second)];
    axes.rotate_right(longest);

    // The axes are right-handed, so a mirror shows as a negative scale.
    let scale = [0, 1, 2].map(|axis| columns[axis].dot(axes[axis]));
    let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize();
    (rotation.as_quat(), DVec3::from(scale).as_vec3())
}

/// `None` if the node is not instanced.
pub fn instance_count(gltf: &Gltf, node: &schema::Node) -> Result<Option<usize>> {
    let mut count = None;
    for (name, shape) in INSTANCE_ATTRIBUTES {
        let Some(&index) = node.extensions.instancing.attributes.get(name) else { continue };
        let own = gltf.declared_accessor(index, &[shape]).at("instance", name)?.count.0;
        let first = *count.get_or_insert(own);
        if own != first {
            return Err(format!("accessor {index}: count `{own}` differs from the {first} instances"));
        }
    }
    Ok(count)
}

pub fn instances(gltf: &Gltf, node: &schema::Node, count: usize) -> Result<Vec<Affine3A>> {
    let [translations, rotations, scales] = INSTANCE_ATTRIBUTES.map(|(name, shape)| {
        let index = node.extensions.instancing.attributes.get(name);
        let values = index.map(|&index| gltf.accessor(index, &[shape])?.vectors::<Vec4, 4>(None));
        values.transpose().at("instance", name)
    });
    let (translations, rotations, scales) = (translations?, rotations?, scales?);
    let instances = (0..count).map(|place| {
        let instance = Affine3A::from_scale_rotation_translation(
            scales.as_ref().map_or(Vec3::ONE, |scales| scales[place].truncate()),
            rotations.as_ref().map_or(Quat::IDENTITY, |rotations| unit_rotation(rotations[place])),
            translations.as_ref().map_or(Vec3::ZERO, |translations| translations[place].truncate()),
        );
        finite("the transform", instance.to_cols_array()).at("instance", place).map(|_| instance)
    });
    instances.collect()
}
