//! The transforms of nodes and of their instances.

use glam::{Affine3A, DMat3, DQuat, DVec3, Mat4, Quat, Vec3, Vec4};

use super::Gltf;
use super::schema::{self, Shape, finite};
use crate::asset::Transform;
use crate::asset::import::job::{Job, Place, Result};

const INSTANCE_ATTRIBUTES: [(&str, Shape); 3] =
    [("TRANSLATION", Shape::Vec3), ("ROTATION", Shape::Vec4), ("SCALE", Shape::Vec3)];

pub fn of_node(job: &Job, node: &schema::Node) -> Result<Transform> {
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    if let Some(matrix) = node.matrix.filter(|matrix| *matrix != Mat4::IDENTITY.to_cols_array()) {
        let transform = decompose(job, Mat4::from_cols_array(&finite("matrix", matrix)?));
        finite("the scale of its matrix", transform.scale.to_array())?;
        return Ok(transform);
    }
    Ok(Transform {
        translation: finite("translation", node.translation.unwrap_or_default())?.into(),
        rotation: unit_rotation(finite("rotation", node.rotation.unwrap_or_default())?.into()),
        scale: finite("scale", node.scale.unwrap_or([1.0; 3]))?.into(),
    })
}

/// All zeros mean no rotation.
pub fn unit_rotation(quaternion: Vec4) -> Quat {
    quaternion.as_dvec4().try_normalize().map_or(Quat::IDENTITY, |unit| Quat::from_vec4(unit.as_vec4()))
}

/// Unlike glam's, this copes with axes that are scaled to nothing.
fn decompose(job: &Job, matrix: Mat4) -> Transform {
    let columns = [0, 1, 2].map(|axis| matrix.col(axis).truncate().as_dvec3());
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
    if (0..3).any(|axis| columns[axis].distance(axes[axis] * scale[axis]) > 0.01 * columns[axis].length()) {
        job.warn("a node's matrix has shear, which glTF does not allow; the shear is left out");
    }
    Transform {
        translation: matrix.w_axis.truncate(),
        rotation: DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize().as_quat(),
        scale: DVec3::from(scale).as_vec3(),
    }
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
