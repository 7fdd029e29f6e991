//! Where a dynamic body has been lately. All that the body carries shares one of these.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};

use glam::{Affine3A, Vec3};
use parry3d::math::Pose;

use super::time::STEPS_PER_SECOND;

pub struct Track(Mutex<History>);

struct History {
    /// One for each step, with the latest first.
    poses: VecDeque<Pose>,
    capacity: usize,
    latest_step: u64,
    is_lost: bool,
}

impl Track {
    /// It remembers `seconds` before the last two steps.
    pub(super) fn new(pose: Pose, step: u64, seconds: f64) -> Self {
        let capacity = 2 + (seconds * STEPS_PER_SECOND).ceil() as usize;
        Self(Mutex::new(History { poses: [pose].into(), capacity, latest_step: step, is_lost: false }))
    }

    /// Beyond what it remembers, the nearest that it does.
    pub fn at(&self, time: f64) -> Affine3A {
        let history = self.history();
        let oldest = history.poses.len() - 1;
        let age = (history.latest_step as f64 - time * STEPS_PER_SECOND).clamp(0.0, oldest as f64);
        let [newer, older] = [0, 1].map(|back| history.poses[oldest.min(age as usize + back)]);
        // A sleeping body has to stay exactly where it is, or shadow caches would never hold.
        let pose = if newer == older { newer } else { newer.lerp(&older, age.fract() as f32) };
        Affine3A::from_rotation_translation(pose.rotation, pose.translation)
    }

    /// The body has fallen out of the world.
    pub fn is_lost(&self) -> bool {
        self.history().is_lost
    }

    pub(super) fn record(&self, pose: Pose, step: u64) {
        let history = &mut *self.history();
        history.poses.truncate(history.capacity - 1);
        history.poses.push_front(pose);
        history.latest_step = step;
    }

    pub(super) fn shift(&self, step: Vec3) {
        self.history().poses.iter_mut().for_each(|pose| pose.translation += step);
    }

    pub(super) fn lose(&self) {
        self.history().is_lost = true;
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.0.lock().expect("nothing panics while it holds this")
    }
}
