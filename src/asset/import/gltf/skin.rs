//! Skins, and the joints and weights of vertices.

use glam::{Affine3A, Mat4, Vec4};

use super::hierarchy::Hierarchy;
use super::opened::Gltf;
use super::schema::{self, Shape};
use crate::asset::Skin;
use crate::asset::import::cause::{Place, Result};
use crate::asset::import::job::Job;
use crate::asset::import::{flaws, limits};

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
    let matrices: Vec<[f32; 16]> = accessor.raw_vectors(Some(&Vec::from_iter(0..count as u32)), 1.0);
    let mut inverse_binds = Vec::from_iter(matrices.iter().map(|it| Affine3A::from_mat4(Mat4::from_cols_array(it))));
    // Exporters invert the transform of a joint that is scaled to nothing.
    for bind in inverse_binds.iter_mut().filter(|bind| !bind.is_finite()) {
        gltf.job.warn("some inverse bind matrices hold NaN or infinity, and are ignored");
        *bind = Affine3A::IDENTITY;
    }
    Ok(Skin { joints, inverse_binds })
}

/// Takes sets of joints and weights, and lays them out as a mesh does, with as few sets as the weights need.
pub fn merge_influences(job: &Job, mut sets: Vec<(Vec<Vec4>, Vec<Vec4>)>) -> Result<(Vec<[u16; 4]>, Vec<Vec4>)> {
    sets.iter_mut().for_each(|(_, weights)| flaws::replace(job, weights, 0.0));
    let vertices = sets.first().map_or(0, |(joints, _)| joints.len());
    // Exporters leave any number in a joint without weight.
    let influences = |vertex: usize| {
        let all = sets.iter().flat_map(move |set| set.0[vertex].to_array().into_iter().zip(set.1[vertex].to_array()));
        all.filter(|(_, weight)| *weight > 0.0)
    };
    let width = (0..vertices).map(|vertex| influences(vertex).count().div_ceil(4)).max().unwrap_or(0).max(1);
    let (mut joints, mut weights) = (vec![[0; 4]; vertices * width], vec![Vec4::ZERO; vertices * width]);
    for vertex in 0..vertices {
        let sum: f64 = influences(vertex).map(|(_, weight)| f64::from(weight)).sum();
        // A vertex without any weight follows joint 0.
        weights[vertex * width] = Vec4::X;
        for (place, (joint, weight)) in (4 * vertex * width..).zip(influences(vertex)) {
            if f32::from(joint as u16) != joint {
                return Err(format!("`{joint}` is not the index of a joint"));
            }
            joints[place / 4][place % 4] = joint as u16;
            weights[place / 4][place % 4] = (f64::from(weight) / sum) as f32;
        }
    }
    Ok((joints, weights))
}
