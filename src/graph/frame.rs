//! What one frame in flight holds until the GPU has finished it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

use ash::vk;

use super::budget::Budget;
use super::resource::Resource;
use super::{Barriers, Buffer, Result, Structures, TextureTable};
use crate::gpu::{Batch, Commands, Device, MemoryLocation, PresentSync, QueryPool};

/// Passes beyond this many still run, but are not timed.
const TIMED_PASSES: usize = 2048;

const CHUNK_BYTES: u64 = 1 << 20;

/// The most that any device asks of a uniform or storage buffer's offset.
const ALIGNMENT: u64 = 256;

/// Bytes that arrive when their frame has finished.
pub type Awaited = Rc<OnceCell<Vec<u8>>>;

pub struct FinishedFrame {
    pub started: Instant,
    pub finished: Instant,
    /// GPU milliseconds, in order. A name can come more than once.
    pub passes: Vec<(String, f64)>,
}

pub struct Frame {
    pub batch: Batch,
    pub budget: Budget,
    /// It has a swapchain image, which only its last submission waits for.
    pub is_presenting: bool,
    pub streamed: Arena,
    pub staging: Arena,
    pub downloads: Arena,
    /// Parts of `downloads`, and who waits for each.
    pub awaited: Vec<(Buffer, Awaited)>,
    /// Everything that the frame's commands use, by identity.
    pub used: HashMap<usize, Resource>,
    pub tables: HashMap<u64, TextureTable>,
    pub structures: Vec<Structures>,
    timestamps: QueryPool,
    timed_passes: Vec<String>,
    is_timing: bool,
    occlusion_pools: Vec<Rc<QueryPool>>,
    started: Instant,
    in_flight: bool,
}

impl Frame {
    pub fn new(device: &Rc<Device>, index: usize) -> Result<Self> {
        let name = format!("frame {index}");
        Ok(Self {
            batch: Batch::new(device, &name)?,
            budget: Budget::default(),
            is_presenting: false,
            streamed: Arena::new("streamed", MemoryLocation::CpuToGpu),
            staging: Arena::new("staging", MemoryLocation::CpuToGpu),
            downloads: Arena::new("downloads", MemoryLocation::GpuToCpu),
            awaited: Vec::new(),
            used: HashMap::new(),
            tables: HashMap::new(),
            structures: Vec::new(),
            timestamps: QueryPool::new(device, &name, vk::QueryType::TIMESTAMP, 2 * TIMED_PASSES as u32)?,
            timed_passes: Vec::new(),
            is_timing: false,
            occlusion_pools: Vec::new(),
            started: Instant::now(),
            in_flight: false,
        })
    }

    /// Only after `finish`.
    pub fn restart(&mut self) -> Result<()> {
        self.started = Instant::now();
        self.is_presenting = false;
        self.used.clear();
        self.tables.clear();
        self.structures.clear();
        self.timed_passes.clear();
        self.streamed.shrink_and_rewind();
        self.staging.shrink_and_rewind();
        self.downloads.shrink_and_rewind();
        self.awaited.clear();
        self.batch.record()?.reset_queries(&self.timestamps);
        Ok(())
    }

    /// Submits what has been recorded so far, if anything.
    pub fn send(&mut self, present: Option<PresentSync>) -> Result<()> {
        if self.is_timing {
            let commands = self.batch.record()?;
            self.stop_timer(&commands);
        }
        self.budget.renew();
        self.batch.submit(present)
    }

    /// Before each pass. Returns whether it starts a new submission.
    pub fn make_room(&mut self) -> Result<bool> {
        let splits = self.budget.charge() && !self.is_presenting;
        if splits {
            let commands = self.batch.record()?;
            self.stop_timer(&commands);
            self.batch.split()?;
        }
        Ok(splits)
    }

    /// Submits the last of the frame.
    pub fn submit(&mut self, present: Option<PresentSync>) -> Result<()> {
        self.send(present)?;
        self.in_flight = true;
        Ok(())
    }

    /// Waits for the GPU, and reports a submitted frame once.
    pub fn finish(&mut self) -> Result<Option<FinishedFrame>> {
        self.batch.wait()?;
        if !std::mem::take(&mut self.in_flight) {
            return Ok(None);
        }
        for (host, awaited) in self.awaited.drain(..) {
            awaited.get_or_init(|| host.state.raw.read()[host.offset as usize..][..host.size as usize].to_vec());
        }
        let (finished, times) = (Instant::now(), self.timestamps.intervals(self.timed_passes.len())?);
        let passes = self.timed_passes.iter().cloned().zip(times).collect();
        Ok(Some(FinishedFrame { started: self.started, finished, passes }))
    }

    pub fn synchronize(&mut self, barriers: Barriers) -> Result<()> {
        for resource in barriers.record(&*self.batch.record()?) {
            self.used.entry(resource.identity()).or_insert(resource);
        }
        Ok(())
    }

    /// Times what follows as part of `pass`. Passes of one name in a row share a timer.
    pub fn time_as(&mut self, commands: &Commands, pass: &str) {
        if self.is_timing && self.timed_passes.last().is_some_and(|last| last == pass) {
            return;
        }
        self.stop_timer(commands);
        if self.timed_passes.len() < TIMED_PASSES {
            commands.timestamp(&self.timestamps, 2 * self.timed_passes.len() as u32);
            self.timed_passes.push(pass.into());
            self.is_timing = true;
        }
    }

    fn stop_timer(&mut self, commands: &Commands) {
        if std::mem::take(&mut self.is_timing) {
            commands.timestamp(&self.timestamps, 2 * self.timed_passes.len() as u32 - 1);
        }
    }

    /// A pool of at least `count` queries. Passes can share one, since each copies its results out before it ends.
    pub fn occlusion_queries(&mut self, device: &Rc<Device>, count: u32) -> Result<Rc<QueryPool>> {
        if let Some(pool) = self.occlusion_pools.iter().find(|pool| pool.count >= count) {
            return Ok(pool.clone());
        }
        let pool = Rc::new(QueryPool::new(device, "occlusion", vk::QueryType::OCCLUSION, count.next_power_of_two())?);
        self.occlusion_pools.push(pool.clone());
        Ok(pool)
    }
}

/// Host-visible memory that is filled from the front, and reused once the GPU has finished with it.
pub struct Arena {
    name: &'static str,
    location: MemoryLocation,
    /// Each with the bytes that are taken.
    chunks: Vec<(Buffer, u64)>,
}

impl Arena {
    fn new(name: &'static str, location: MemoryLocation) -> Self {
        Self { name, location, chunks: Vec::new() }
    }

    pub fn push(&mut self, device: &Rc<Device>, bytes: &[u8]) -> Result<Buffer> {
        let part = self.take(device, bytes.len() as u64)?;
        part.state.raw.write(part.offset, bytes);
        Ok(part)
    }

    pub fn take(&mut self, device: &Rc<Device>, size: u64) -> Result<Buffer> {
        let index = self.chunks.iter().position(|(chunk, taken)| taken + size <= chunk.size);
        let (chunk, taken) = match index {
            Some(index) => &mut self.chunks[index],
            None => {
                let chunk = Buffer::new(device, self.name, size.max(CHUNK_BYTES), self.location)?;
                self.chunks.push_mut((chunk, 0))
            }
        };
        let offset = std::mem::replace(taken, (*taken + size).next_multiple_of(ALIGNMENT));
        Ok(Buffer { state: chunk.state.clone(), offset, size })
    }

    pub fn taken(&self) -> u64 {
        self.chunks.iter().map(|(_, taken)| taken).sum()
    }

    pub fn rewind(&mut self) {
        self.chunks.iter_mut().for_each(|(_, taken)| *taken = 0);
    }

    /// Also frees the large chunks that the last round did not need, such as those that loaded a scene.
    fn shrink_and_rewind(&mut self) {
        let mut position = 0..;
        self.chunks.retain(|(chunk, taken)| (position.next() == Some(0) && chunk.size == CHUNK_BYTES) || *taken > 0);
        self.rewind();
    }
}
