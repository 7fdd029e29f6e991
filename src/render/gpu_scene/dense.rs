//! The instances whose clusters are culled one by one, and the room that each run has for that.

use std::ops::Range;

use glam::UVec2;

use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::DenseRun;

/// The runs share this many candidates, which is several times what the pixels of a view can use. Beyond its share, a
/// run has room for each of its meshes once.
const SHARED_CANDIDATES: u64 = 1 << 18;
/// So many threads fit one dispatch, and their draws one storage buffer.
const MOST_CANDIDATES: u64 = 1 << 21;

pub struct Dense {
    pub members: Buffer,
    pub member_count: u32,
    pub runs: Buffer,
    /// Each run's places among the candidates, and so among the draws of clusters.
    pub rooms: Vec<Range<usize>>,
}

impl Dense {
    pub fn candidates(&self) -> u32 {
        self.rooms.last().map_or(0, |room| room.end as u32)
    }
}

#[derive(Default)]
pub struct Builder {
    /// Each with its run.
    members: Vec<UVec2>,
    runs: Vec<Need>,
    current: Need,
}

#[derive(Default)]
struct Need {
    members: Range<u32>,
    /// Clusters, with each mesh counted once, and with each instance.
    of_meshes: u64,
    of_instances: u64,
}

impl Builder {
    /// Returns the dense number of its first member, if it has clusters.
    pub fn add_batch(&mut self, members: Range<u32>, clusters: u32) -> u32 {
        let (first, run) = (self.members.len() as u32, self.runs.len() as u32);
        self.current.of_meshes += u64::from(clusters);
        self.current.of_instances += u64::from(clusters) * members.len() as u64;
        self.members.extend(members.filter(|_| clusters > 0).map(|member| UVec2::new(member, run)));
        first
    }

    /// Returns its dense number.
    pub fn end_run(&mut self) -> Option<usize> {
        let members = self.runs.last().map_or(0, |last| last.members.end)..self.members.len() as u32;
        (!members.is_empty()).then(|| {
            self.runs.push(Need { members, ..std::mem::take(&mut self.current) });
            self.runs.len() - 1
        })
    }

    pub fn upload(self, graph: &mut Graph) -> Result<Dense> {
        let share = SHARED_CANDIDATES / self.runs.len().max(1) as u64;
        let most_draws = graph.device().limits().max_draw_indirect_count.into();
        let (mut end, mut rows, mut rooms) = (0, Vec::new(), Vec::new());
        for Need { members, of_meshes, of_instances } in self.runs {
            let capacity = of_instances.min(share + of_meshes).min(most_draws).min(MOST_CANDIDATES - end);
            let (first_dense, end_dense) = (members.start, members.end);
            rows.push(DenseRun { first_dense, end_dense, first_candidate: end as u32, capacity: capacity as u32 });
            rooms.push(end as usize..(end + capacity) as usize);
            end += capacity;
        }
        Ok(Dense {
            members: graph.buffer_with("batches.dense_members", &self.members)?,
            member_count: self.members.len() as u32,
            runs: graph.buffer_with("batches.dense_runs", &rows)?,
            rooms,
        })
    }
}
