//! Skins, and the joints and weights of vertices.

use glam::{Affine3A, Mat4, Vec4};

use super::Gltf;
use super::hierarchy::Hierarchy;
use super::schema::{self, Shape};
use crate::asset::Skin;
use crate::asset::import::job::{Job, Place, Result};
use crate::asset::import::limits;

pub fn read_all(gltf: &Gltf, hierarchy: &Hierarchy) -> Result<Vec<Skin>> {
    let skins = gltf.document.skins.iter().enumerate();
    skins.map(|(index, skin)| read(gltf, hierarchy, skin).at("skin", index)).collect()
}

fn read(gltf: &Gltf, hierarchy: &Hierarchy, skin: &schema::Skin) -> Result<Skin> {
    let count = skin.joints.len();
    limits::JOINTS.check(count)?;
    let joints = skin.joints.iter().map(|&joint| hierarchy.place_of(joint)).collect::<Result<_>>()?;
    let Some(index) = skin.inverse_bind_matrices else {
        return Ok(Skin { joints, inverse_binds: vec![Affine3A::IDENTITY; count] });
    };
    let accessor = gltf.accessor(index, &[Shape::Mat4])?;
    if accessor.count < count {
        return Err(format!("accessor {index}: `{}` matrices are too few for {count} joints", accessor.count));
    }
    let matrices: Vec<[f32; 16]> = accessor.vectors(Some(&Vec::from_iter(0..count as u32)))?;
    let inverse_binds = matrices.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix))).collect();
    Ok(Skin { joints, inverse_binds })
}

/// Merges sets of joints and weights into the four heaviest of each vertex, with weights that sum to 1.
pub fn strongest_influences(
    job: &Job,
    mut sets: impl Iterator<Item = Result<(Vec<Vec4>, Vec<Vec4>)>>,
) -> Result<(Vec<[u16; 4]>, Vec<Vec4>)> {
    let (mut joints, mut weights) = sets.next().transpose()?.unwrap_or_default();
    let mut some_dropped = false;
    for set in sets {
        let (more_joints, more_weights) = set?;
        for (vertex, (joints, weights)) in joints.iter_mut().zip(&mut weights).enumerate() {
            for slot in 0..4 {
                let (weakest, weight) = (weights.min_position(), more_weights[vertex][slot]);
                some_dropped |= weight.min(weights[weakest]) > 0.0;
                if weight > weights[weakest] {
                    (joints[weakest], weights[weakest]) = (more_joints[vertex][slot], weight);
                }
            }
        }
    }
    if some_dropped {
        job.warn("some vertices follow more than four joints; the four strongest are kept");
    }
    let joints = joints.into_iter().zip(&mut weights).map(|(joints, weights)| tidy(joints, weights));
    Ok((joints.collect::<Result<_>>()?, weights))
}

/// A joint without weight becomes joint 0, since exporters leave any number there. So does a vertex without any.
fn tidy(joints: Vec4, weights: &mut Vec4) -> Result<[u16; 4]> {
    let given = weights.max(Vec4::ZERO).as_dvec4();
    let joints = Vec4::select(weights.cmpgt(Vec4::ZERO), joints, Vec4::ZERO).to_array();
    *weights = if given.element_sum() > 0.0 { (given / given.element_sum()).as_vec4() } else { Vec4::X };
    match joints.iter().find(|&&joint| f32::from(joint as u16) != joint) {
        Some(joint) => Err(format!("`{joint}` is not the index of a joint")),
        None => Ok(joints.map(|joint| joint as u16)),
    }
}
