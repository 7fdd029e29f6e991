//! Culling in compute, for many views at once. It leaves each an indirect draw for every batch and level of detail, and
//! for every cluster that it takes.

use glam::{Mat4, Vec3, Vec4};

use super::visible::{ClusterDraws, List, Visible};
use crate::graph::{Buffer, Graph, Image, Result, Work};
use crate::render::context::Frame;
use crate::render::gpu_scene::{CullTables, GpuScene};
use crate::render::passes::prefix_sums::prefix_sums;
use crate::render::shaders::cull_view_glsl::{BY_PYRAMID, BY_QUERIES, EVERYTHING};
use crate::render::shaders::culling_glsl::{IS_ONE_SIDED, IS_SOLID, TOTALS};
use crate::render::shaders::{self, CullCounts, CullInputs, CullPhase, CullView, CullViewInputs, DrawCommand};
use crate::render::view::Projection;
use crate::settings::{Culling, ViewMode};

/// Of all views of one dispatch, which bounds their memory.
const MOST_THREADS: u32 = 1 << 21;

/// Which backs a view's draws leave out, so that whole clusters of them can go.
#[derive(Clone, Copy)]
pub enum Backs {
    OfOneSidedMaterials,
    OfSolids,
    None,
}

/// What the camera's view takes in one of two phases.
#[derive(Clone, Copy)]
pub(super) enum Selection<'a> {
    Everything,
    /// By each occlusion group's count of samples.
    Queries {
        before: &'a Buffer,
        now: Option<&'a Buffer>,
    },
    /// The earlier pyramid comes with the matrix of its view.
    Pyramids {
        earlier: Option<(&'a Image, Mat4)>,
        now: Option<&'a Image>,
    },
}

pub fn cull(graph: &mut Graph, frame: &Frame, view_name: &str, projection: &Projection) -> Result<Visible> {
    cull_selected(graph, frame, view_name, projection, Selection::Everything)
}

pub(super) fn cull_selected(
    graph: &mut Graph,
    frame: &Frame,
    view_name: &str,
    projection: &Projection,
    selection: Selection,
) -> Result<Visible> {
    let views = [(projection, Backs::OfOneSidedMaterials)];
    let visible = dispatch(graph, frame, view_name, &views, 1, selection)?.remove(0);
    graph.expect(frame.scene.batches.triangles, Work::Triangle);
    Ok(visible)
}

/// The most that `cull_views` takes.
pub fn views_at_once(scene: &GpuScene) -> usize {
    let CullCounts { members, levels, candidates, .. } = scene.batches.for_culling.counts;
    (MOST_THREADS / (members + levels + candidates).max(1)).clamp(1, u16::MAX.into()) as usize
}

/// The results hold until the next call with the same name.
pub fn cull_views(
    graph: &mut Graph,
    frame: &Frame,
    name: &str,
    views: &[(&Projection, Backs)],
) -> Result<Vec<Visible>> {
    // Room for all of a sun's cascades, since sizes that followed the stale ones would need new descriptor sets.
    let room = views.len().next_multiple_of(4).min(views_at_once(frame.scene));
    dispatch(graph, frame, name, views, room as u32, Selection::Everything)
}

/// Its buffers have `room` for so many views.
fn dispatch(
    graph: &mut Graph,
    frame: &Frame,
    name: &str,
    views: &[(&Projection, Backs)],
    room: u32,
    selection: Selection,
) -> Result<Vec<Visible>> {
    let Frame { scene, settings, placeholders, .. } = *frame;
    let (batches, has_labels) = (&scene.batches, settings.view == ViewMode::Detail);
    let picks_levels = batches.has_levels && views.iter().any(|(projection, _)| projection.tolerance > 0.0);
    if views.is_empty() || batches.runs.is_empty() || !(settings.culling != Culling::Off || picks_levels || has_labels)
    {
        return Ok(vec![Visible::everything(scene); views.len()]);
    }
    let CullTables { counts, members, levels, dense, .. } = &batches.for_culling;
    let (pass, rows, unused) = (&format!("{name}.cull"), views.len() as u32, &placeholders.buffer);
    let mut words = |name: &str, each: u32| graph.buffer::<u32>(name, (each * room) as usize);
    let (mask_words, tally_count) = (counts.view_bits / u32::BITS, counts.dense_runs + TOTALS);
    let (choices, masks) = (words("cull.choices", counts.members)?, words("cull.masks", mask_words)?);
    let (ranks, offsets) = (words("cull.ranks", mask_words)?, words("cull.offsets", counts.dense_members + 1)?);
    let mut words = |part: &str, each: u32| words(&format!("{name}.{part}"), each);
    let (slots, tallies) = (words("visible", counts.members + counts.candidates)?, words("tallies", tally_count)?);
    let labels = words("labels", if has_labels { counts.members + counts.candidates } else { 1 })?;
    let mut commands = |part, each: u32| graph.buffer::<DrawCommand>(&format!("{name}.{part}"), (each * room) as usize);
    let (draws, cluster_draws) = (commands("draws", counts.levels)?, commands("cluster_draws", counts.candidates)?);
    let culling = CullInputs {
        counts: graph.stream(&[*counts])?,
        members: members.clone(),
        batches: batches.for_culling.batches.clone(),
        levels: levels.clone(),
        mesh_clusters: scene.details().map_or(unused, |it| &it.clusters).clone(),
        dense_members: dense.members.clone(),
        dense_runs: dense.runs.clone(),
        choices,
        masks: masks.clone(),
        offsets: offsets.clone(),
    };
    let cull_views = view_inputs(graph, frame, views, selection)?;

    let has_clusters = counts.dense_runs > 0;
    let cleared = [&masks, &offsets, &tallies].into_iter().take(if has_clusters { 3 } else { 1 });
    cleared.into_iter().try_for_each(|buffer| graph.fill(pass, buffer, 0))?;
    let (before, now) = if let Selection::Queries { before, now } = selection { (before, now) } else { (unused, None) };
    let shader = shaders::CullInstances {
        view: frame.view.uniform(),
        instances: scene.instances(),
        culling: culling.clone(),
        cull_views: cull_views.clone(),
        samples_before: before.clone(),
        samples_now: now.unwrap_or(unused).clone(),
    };
    graph.compute(pass, shader, [counts.members, rows, 1])?;
    if let Some(details) = scene.details().filter(|_| has_clusters) {
        prefix_sums(graph, frame, pass, &offsets, None)?;
        let shader = shaders::CullClusters {
            view: frame.view.uniform(),
            instances: scene.instances(),
            culling: culling.clone(),
            cull_views,
            cluster_groups: details.groups.clone(),
            tallies: tallies.clone(),
        };
        graph.compute(pass, shader, [counts.candidates.max(counts.dense_members), rows, 1])?;
    }
    prefix_sums(graph, frame, pass, &ranks, Some(&masks))?;
    let shader = shaders::CullEmit {
        culling,
        ranks,
        visible: slots.clone(),
        labels: labels.clone(),
        draws: draws.clone(),
        cluster_draws: cluster_draws.clone(),
        tallies: tallies.clone(),
        has_labels,
    };
    graph.compute(pass, shader, [counts.members.max(counts.levels).max(counts.candidates), rows, 1])?;

    let visible = |view: u32| {
        let part = |each: u32| (view * each) as usize..((view + 1) * each) as usize;
        let clusters = has_clusters.then(|| ClusterDraws {
            draws: cluster_draws.slice::<DrawCommand>(part(counts.candidates)),
            tallies: tallies.slice::<u32>(part(tally_count)),
        });
        let draws = draws.slice::<DrawCommand>(part(counts.levels));
        Visible {
            batches: batches.clone(),
            lists: vec![List { slots: slots.clone(), labels: labels.clone(), draws, clusters }],
        }
    };
    Ok((0..rows).map(visible).collect())
}

fn view_inputs(
    graph: &mut Graph,
    frame: &Frame,
    views: &[(&Projection, Backs)],
    selection: Selection,
) -> Result<CullViewInputs> {
    let (kind, earlier, now, is_late) = match selection {
        Selection::Everything => (EVERYTHING, None, None, false),
        Selection::Queries { now, .. } => (BY_QUERIES, None, None, now.is_some()),
        Selection::Pyramids { earlier, now } => (BY_PYRAMID, earlier, now, now.is_some()),
    };
    let phase = CullPhase {
        earlier_clip_from_world: earlier.map_or(Mat4::IDENTITY, |(_, matrix)| matrix),
        size: frame.view.size.as_vec2(),
        has_earlier: earlier.is_some().into(),
        is_late: is_late.into(),
    };
    let rows = Vec::from_iter(views.iter().map(|&(projection, backs)| row(projection, backs, frame.settings.culling)));
    let [earlier_pyramid, pyramid] =
        [earlier.map(|(image, _)| image), now].map(|image| image.unwrap_or(&frame.placeholders.texture).nearest());
    Ok(CullViewInputs {
        // Not streamed, since a descriptor set holds the offset of a storage buffer.
        cull_views: graph.transient_with("cull.views", &rows)?,
        phase: graph.stream(&[phase])?,
        earlier_pyramid,
        pyramid,
        selection: kind,
    })
}

fn row(projection: &Projection, backs: Backs, culling: Culling) -> CullView {
    let ([depth_plane, w_plane], is_culled) =
        ([2, 3].map(|row| projection.clip_from_world.row(row)), culling != Culling::Off);
    let is_orthographic = w_plane.truncate() == Vec3::ZERO;
    CullView {
        planes: if is_culled { projection.frustum.planes } else { Default::default() },
        w_plane,
        // Reversed depth grows towards the eye.
        eye: if is_orthographic { depth_plane.with_w(0.0) } else { Vec4::W },
        origin: projection.origin,
        tolerance: projection.tolerance,
        thinning: projection.thins.into(),
        hides_backs_of: match backs {
            Backs::OfOneSidedMaterials if is_culled => IS_ONE_SIDED,
            Backs::OfSolids if is_culled => IS_SOLID,
            _ => 0,
        },
        ..Default::default()
    }
}
