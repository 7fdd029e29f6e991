//! A command buffer's round: record, submit, wait.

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
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    commands: Rc<Commands>,
    phase: Phase,
}

impl Batch {
    pub fn new(device: &Rc<Device>, name: &str) -> Result<Self> {
        let pool_info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.adapter.queue_family);
        // SAFETY: the family is the queue's, and the buffer is freed with its pool.
        unsafe {
            let pool = Owned::new(device, name, device.raw.create_command_pool(&pool_info, None)?);
            let fence = Owned::new(device, name, device.raw.create_fence(&vk::FenceCreateInfo::default(), None)?);
            let buffer_info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
            let buffer = device.raw.allocate_command_buffers(&buffer_info)?[0];
            device.register(buffer, name);
            Ok(Self { pool, fence, commands: Rc::new(Commands::new(device, buffer)), phase: Phase::Idle })
        }
    }

    /// Goes on recording, or waits for what was submitted and starts again.
    pub fn record(&mut self) -> Result<Rc<Commands>> {
        if self.phase != Phase::Recording {
            self.wait()?;
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            // SAFETY: the buffer is not pending.
            unsafe {
                self.pool.device.raw.reset_command_pool(self.pool.raw, vk::CommandPoolResetFlags::empty())?;
                self.pool.device.raw.begin_command_buffer(self.commands.raw, &info)?;
            }
            self.phase = Phase::Recording;
        }
        Ok(self.commands.clone())
    }

    /// Submits what has been recorded, if anything.
    pub fn submit(&mut self, present: Option<PresentSync>) -> Result<()> {
        if self.phase != Phase::Recording {
            return Ok(());
        }
        self.commands.catch_up()?;
        let at = |semaphore, stage| vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage);
        let wait = present.map(|sync| at(sync.acquired, vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT));
        let signal = present.map(|sync| at(sync.drawn, vk::PipelineStageFlags2::ALL_COMMANDS));
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.commands.raw)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signal.as_slice());
        let device = &self.pool.device;
        self.phase = Phase::Idle;
        // SAFETY: the buffer is recording, and `wait` has reset the fence.
        unsafe {
            device.raw.end_command_buffer(self.commands.raw)?;
            device.synchronization.queue_submit2(device.queue, &[info], self.fence.raw)?;
        }
        self.phase = Phase::Submitted;
        Ok(())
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
