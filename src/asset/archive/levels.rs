//! A mesh's levels of detail, as an archive stores them.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bytemuck::{Pod, cast_slice};
use rayon::prelude::*;

use super::container::{Reader, Writer};
use super::contract::{count, every, within};
use super::table::{self, Array};
use crate::asset::hierarchy::{CLUSTER_TRIANGLES, Cluster, Group, Hierarchy, Level, MOST_LEVELS, NO_GROUP};
use crate::asset::import::cause::{Place, Result};
use crate::asset::{Mesh, detail};

pub fn make(meshes: &[&Mesh]) {
    meshes.par_iter().for_each(|mesh| _ = detail::hierarchy(mesh, &AtomicBool::new(false)));
}

pub fn write<'a>(writer: &mut Writer<'a>, mesh: &'a Mesh) -> Vec<table::Level> {
    fn owned<T: Pod>(writer: &mut Writer, elements: impl Iterator<Item = T>) -> Array {
        writer.add(Cow::Owned(cast_slice(&Vec::from_iter(elements)).into()))
    }
    let Some(hierarchy) = mesh.hierarchy.0.get() else { return Vec::new() };
    let mut first_group = 0;
    let level = |level: &'a Level| {
        let grouped = level.clusters.iter().filter(|cluster| cluster.group != NO_GROUP);
        let end = grouped.map(|cluster| cluster.group + 1).max().unwrap_or(first_group);
        let (first, groups) = (first_group, &hierarchy.groups[first_group as usize..end as usize]);
        first_group = end;
        let row = |it: &Cluster| {
            [
                it.vertices.len() as u32,
                it.triangles.len() as u32,
                if it.group == NO_GROUP { 0 } else { it.group - first },
            ]
        };
        table::Level {
            clusters: owned(writer, level.clusters.iter().map(row)),
            vertices: writer.array(&level.vertices),
            triangles: writer.array(&level.triangles),
            group_sizes: owned(writer, groups.iter().map(|group| group.simplified.len() as u32)),
            group_errors: owned(writer, groups.iter().map(|group| [group.stray, group.error])),
        }
    };
    hierarchy.levels.iter().map(level).collect()
}

/// Gives them to the mesh, once it is sure that no number in them points outside its array.
pub fn read(reader: &Reader, stored: &[table::Level], mesh: &Mesh) -> Result<()> {
    if stored.is_empty() {
        return Ok(());
    }
    every("the count of levels", &[stored.len()], format_args!("at most {MOST_LEVELS}"), |&it| it <= MOST_LEVELS)?;
    let (mut hierarchy, mut promised) = (Hierarchy::default(), None);
    for (number, level) in stored.iter().enumerate() {
        promised = Some(add_level(reader, level, mesh, promised, &mut hierarchy).at("level", number)?);
    }
    count("clusters after the last level", promised.unwrap_or_default(), 0)?;
    count("triangles in the first level", hierarchy.levels[0].triangles.len(), mesh.indices.len() / 3)?;
    _ = mesh.hierarchy.0.set(Arc::new(hierarchy));
    Ok(())
}

/// The level before has `promised` its count of clusters. Returns the next one's.
fn add_level(
    reader: &Reader,
    stored: &table::Level,
    mesh: &Mesh,
    promised: Option<usize>,
    Hierarchy { levels, groups }: &mut Hierarchy,
) -> Result<usize> {
    let (rows, sizes): (Vec<[u32; 3]>, Vec<u32>) =
        (reader.array(&stored.clusters)?, reader.array(&stored.group_sizes)?);
    let (vertices, triangles): (Vec<u32>, Vec<[u8; 3]>) =
        (reader.array(&stored.vertices)?, reader.array(&stored.triangles)?);
    let errors: Vec<[f32; 2]> = reader.array(&stored.group_errors)?;
    let (most, limit) = (mesh.indices.len() / 3, mesh.positions.len());
    every("the count of triangles", &[triangles.len()], format_args!("from 1 to {most}"), |it| {
        (1..=most).contains(it)
    })?;
    count("clusters", rows.len(), promised.unwrap_or(rows.len()))?;
    every("vertices", &vertices, format_args!("below {limit}"), |&vertex| (vertex as usize) < limit)?;
    let fits = |&[vertices, triangles, group]: &[u32; 3]| {
        [vertices, triangles].iter().all(|&it| (1..=CLUSTER_TRIANGLES).contains(&(it as usize)))
            && (group as usize) < sizes.len().max(1)
    };
    every("clusters", &rows, format_args!("two counts from 1 to {CLUSTER_TRIANGLES}, and a group"), fits)?;
    let total = |column: usize| rows.iter().map(|row| row[column] as usize).sum();
    count("vertices", vertices.len(), total(0)).and(count("triangles", triangles.len(), total(1)))?;
    count("pairs of errors", errors.len(), sizes.len())?;
    within("group_errors", cast_slice(&errors), 0.0..=f32::MAX)?;
    every("group_sizes", &sizes, "above 0", |&size| size > 0)?;

    let (mut level, mut ends) = (Level { clusters: Vec::new(), vertices, triangles }, [0, 0]);
    let mut is_used = vec![false; sizes.len()];
    for &[vertices, triangles, group] in &rows {
        is_used.get_mut(group as usize).into_iter().for_each(|is_used| *is_used = true);
        let group = if sizes.is_empty() { NO_GROUP } else { groups.len() as u32 + group };
        let cluster = Cluster { vertices: ends[0]..ends[0] + vertices, triangles: ends[1]..ends[1] + triangles, group };
        let corners: &[u8] = cast_slice(level.corners_of(&cluster));
        let checked = every("corners", corners, format_args!("below {vertices}"), |&it| u32::from(it) < vertices);
        checked.at("cluster", level.clusters.len())?;
        ends = [cluster.vertices.end, cluster.triangles.end];
        level.clusters.push(cluster);
    }
    count("groups with clusters", is_used.iter().filter(|&&is_used| is_used).count(), sizes.len())?;
    let mut end = 0u32;
    for (size, [stray, error]) in sizes.into_iter().zip(errors) {
        groups.push(Group { simplified: end..end.saturating_add(size), stray, error });
        end = end.saturating_add(size);
    }
    levels.push(level);
    Ok(end as usize)
}
