//! A round of commands: record, submit, wait.

use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::{Commands, Device, Result};
use crate::waiting::{self, Wait};

/// The semaphores around the commands that draw to a swapchain image.
#[derive(Clone, Copy)]
pub struct PresentSync {
    pub(super) acquired: vk::Semaphore,
    pub(super) drawn: vk::Semaphore,
}

#[derive(PartialEq)]
enum Phase {
    Idle,
    Recording,
    Submitted,
}

pub struct Batch {
    name: String,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    /// One for each submission of a round.
    buffers: Vec<Rc<Commands>>,
    current: usize,
    phase: Phase,
}

impl Batch {
    pub fn new(device: &Rc<Device>, name: &str) -> Result<Self> {
        let pool_info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.adapter.queue_family);
        // SAFETY: the family is the queue's.
        unsafe {
            let pool = Owned::new(device, name, device.raw.create_command_pool(&pool_info, None)?);
            let fence = Owned::new(device, name, device.raw.create_fence(&vk::FenceCreateInfo::default(), None)?);
            Ok(Self { name: name.into(), pool, fence, buffers: Vec::new(), current: 0, phase: Phase::Idle })
        }
    }

    /// Goes on recording, or waits for what was submitted and starts again.
    pub fn record(&mut self) -> Result<Rc<Commands>> {
        if self.phase != Phase::Recording {
            self.wait()?;
            // SAFETY: no buffer is pending.
            unsafe { self.pool.device.raw.reset_command_pool(self.pool.raw, vk::CommandPoolResetFlags::empty()) }?;
            self.begin(0)?;
        }
        Ok(self.buffers[self.current].clone())
    }

    /// Submits what has been recorded, if anything.
    pub fn submit(&mut self, present: Option<PresentSync>) -> Result<()> {
        if self.phase == Phase::Recording {
            self.send(present, self.fence.raw)?;
            self.phase = Phase::Submitted;
        }
        Ok(())
    }

    /// Submits what has been recorded, and goes on in another buffer without waiting. The fence covers both.
    pub fn split(&mut self) -> Result<()> {
        self.record()?;
        self.send(None, vk::Fence::null())?;
        // Without a buffer there will be no fence to wait for.
        self.begin(self.current + 1).inspect_err(|_| self.pool.device.wait_idle())
    }

    fn begin(&mut self, index: usize) -> Result<()> {
        let device = &self.pool.device;
        if index == self.buffers.len() {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool.raw).command_buffer_count(1);
            // SAFETY: the pool is alive, and frees the buffer.
            let buffer = unsafe { device.raw.allocate_command_buffers(&info) }?[0];
            device.register(buffer, &self.name);
            self.buffers.push(Rc::new(Commands::new(device, buffer)));
        }
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or has been reset with its pool.
        unsafe { device.raw.begin_command_buffer(self.buffers[index].raw, &info) }?;
        (self.current, self.phase) = (index, Phase::Recording);
        Ok(())
    }

    fn send(&mut self, present: Option<PresentSync>, fence: vk::Fence) -> Result<()> {
        let (device, commands) = (&self.pool.device, &self.buffers[self.current]);
        commands.catch_up()?;
        let at = |semaphore, stage| vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage);
        let wait = present.map(|sync| at(sync.acquired, vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT));
        let signal = present.map(|sync| at(sync.drawn, vk::PipelineStageFlags2::ALL_COMMANDS));
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands.raw)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signal.as_slice());
        self.phase = Phase::Idle;
        // SAFETY: the buffer is recording, and `wait` has reset the fence.
        unsafe {
            device.raw.end_command_buffer(commands.raw)?;
            Ok(device.synchronization.queue_submit2(device.queue, &[info], fence)?)
        }
    }

    /// Blocks until what was submitted has run.
    pub fn wait(&mut self) -> Result<()> {
        if self.phase == Phase::Submitted {
            // SAFETY: the fence was submitted, so it will be signalled.
            unsafe {
                let patience = waiting::INTERVAL.as_nanos() as u64;
                while let Err(error) = self.pool.device.raw.wait_for_fences(&[self.fence.raw], true, patience) {
                    if error != vk::Result::TIMEOUT {
                        return Err(error.into());
                    }
                    waiting::report(Wait::Device);
                }
                self.pool.device.raw.reset_fences(&[self.fence.raw])?;
            }
            self.phase = Phase::Idle;
        }
        Ok(())
    }
}
