//! Makes the pipelines of what is out of view, so that no move of the camera has to wait for one.
//!
//! Passes skip what a view does not see, but choose their constants by the scene alone. So one rehearsal of a view
//! that sees everything meets every pipeline that any camera will.

use super::raster::Raster;
use crate::graph::{Graph, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::RunKey;
use crate::render::history::Continuity;
use crate::render::pace::Slice;
use crate::render::view::{View, White};
use crate::render::views::{self, Shared};
use crate::render::warnings::Warnings;
use crate::settings::{Settings, ViewMode};

#[derive(Default)]
pub struct Rehearsal(Option<Cast>);

/// What decides a frame's pipelines. Any other change, as of lights, shows in those of the passes that do run.
#[derive(PartialEq)]
struct Cast {
    pipelines: usize,
    scene: u64,
    settings: Settings,
    runs: Vec<RunKey>,
    edits: u64,
    /// Flares, boxes of water and levels, which may have no pass at all while they are out of view.
    has_others: [bool; 3],
}

impl Rehearsal {
    /// After a live frame's passes. A scene's first picture does not wait for it.
    pub fn follow(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        (raster, shared): (&Raster, &mut Shared),
        slice: Slice,
    ) -> Result<()> {
        let Frame { scene, settings, view, history, .. } = *frame;
        if !history.is_live || history.continuity == Continuity::None || settings.traces_paths() {
            return Ok(());
        }
        let cast = Cast::of(graph, frame);
        if self.0.as_ref() == Some(&cast) {
            return Ok(());
        }
        graph.rehearse(|graph| {
            let view = &View::new(graph, scene, settings, view.camera, view.size, White::Fixed)?;
            let (frame, mut understudy) =
                (&Frame { view, warnings: &Warnings::muted(), ..*frame }, raster.understudy());
            match settings.view {
                ViewMode::Final => understudy.draw(graph, frame, shared, slice).map(drop),
                _ => views::inspect(graph, frame, shared, &mut understudy.camera).map(drop),
            }
        })?;
        self.0 = Some(Cast { pipelines: graph.pipeline_count(), ..cast });
        Ok(())
    }
}

impl Cast {
    fn of(graph: &Graph, Frame { scene, settings, .. }: &Frame) -> Self {
        let has_flares = scene.now.lamps.iter().any(|it| it.lamp.flare.is_some());
        Self {
            pipelines: graph.pipeline_count(),
            scene: scene.id(),
            settings: Settings::clone(settings),
            runs: scene.batches.runs.iter().map(|run| run.key).collect(),
            edits: if scene.now.animates_materials { 0 } else { scene.changes.edits },
            has_others: [has_flares, !scene.now.waters.is_empty(), !scene.levels.is_empty()],
        }
    }
}
