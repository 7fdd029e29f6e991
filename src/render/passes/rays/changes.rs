//! What both kinds of structure have to bring up to date in a frame.

use std::rc::Rc;

use glam::Vec3;

use crate::render::context::Frame;
use crate::render::gpu_scene::{Traced, TracedInstance};
use crate::scene::MeshId;

/// The anchor lies on a grid of about this many times the camera's distance from its subject.
const ANCHOR_SPACING: f32 = 8.0;

/// What the structures were last made for.
pub struct Seen {
    pub traced: Traced,
    /// See `lib/ray_scene.glsl`.
    pub anchor: Vec3,
    revision: u64,
    /// Deformers follow the time, and waves fade with their distance from the eye.
    time_and_eye: (f64, Vec3),
}

pub struct Changes<'a> {
    pub now: &'a Seen,
    /// The top level has to place these anew.
    pub still: bool,
    pub moving: bool,
    /// The instances that have trees of their own, and whether they are other ones than before.
    pub reshaped: Vec<&'a TracedInstance>,
    pub are_others_reshaped: bool,
    /// The places in `reshaped` of those whose shape may be new.
    pub stale: Vec<usize>,
}

impl Seen {
    pub fn of(frame: &Frame, traced: &Traced) -> Self {
        let (now, camera) = (&frame.scene.now, frame.view.camera);
        // It depends on this frame alone, so the picture does too.
        let spacing = (ANCHOR_SPACING * camera.distance).max(1e-3).log2().ceil().exp2();
        let anchor = (camera.eye / spacing).round() * spacing;
        Self { traced: traced.clone(), anchor, revision: now.revisions.latest, time_and_eye: (now.time, camera.eye) }
    }

    pub fn since<'a>(&'a self, earlier: Option<&Self>) -> Changes<'a> {
        let differs = |list: fn(&Traced) -> &Rc<[TracedInstance]>| {
            earlier.is_none_or(|it| it.anchor != self.anchor || !Rc::ptr_eq(list(&it.traced), list(&self.traced)))
        };
        let (still, reshaped) =
            (differs(|it| &it.still), Vec::from_iter(self.traced.all().filter(|it| it.is_reshaped)));
        let are_others_reshaped = earlier.is_none_or(|it| !it.reshaped().eq(self.reshaped()));
        let is_stale = |instance: &TracedInstance| {
            earlier.filter(|it| !are_others_reshaped && it.traced.revisions == self.traced.revisions).is_none_or(|it| {
                instance.changed_at > it.revision || (instance.is_deformed && it.time_and_eye != self.time_and_eye)
            })
        };
        let stale = (0..reshaped.len()).filter(|&place| is_stale(reshaped[place])).collect();
        Changes { now: self, still, moving: differs(|it| &it.moving), reshaped, are_others_reshaped, stale }
    }

    fn reshaped(&self) -> impl Iterator<Item = (u32, MeshId)> {
        self.traced.all().filter(|it| it.is_reshaped).map(|it| (it.slot, it.mesh))
    }
}

impl Changes<'_> {
    /// Those that rigid instances share, and that are not `known`.
    pub fn new_meshes(&self, known: impl Fn(&MeshId) -> bool) -> Vec<MeshId> {
        let Traced { still, moving, .. } = &self.now.traced;
        let changed = [(still, self.still), (moving, self.moving)].into_iter().filter(|(_, has_changed)| *has_changed);
        let rigid = changed.flat_map(|(list, _)| list.iter()).filter(|it| !it.is_reshaped);
        let mut meshes = Vec::from_iter(rigid.map(|it| it.mesh).filter(|mesh| !known(mesh)));
        meshes.sort_unstable();
        meshes.dedup();
        meshes
    }
}
