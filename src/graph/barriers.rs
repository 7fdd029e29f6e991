//! Gathers what one pass touches into one pipeline barrier.

use ash::vk;

use super::access::{Access, Barrier};
use super::resource::{Resource, Tracked};
use super::table::RESIDENT;
use super::{Buffer, Image};
use crate::gpu::Commands;

#[derive(Default)]
pub struct Barriers {
    uses: Vec<(Resource, Access)>,
}

impl Barriers {
    pub fn image(&mut self, image: &Image, access: Access) {
        self.uses.push((Resource::Image(image.clone()), access));
    }

    pub fn buffer(&mut self, buffer: &Buffer, access: Access) {
        self.uses.push((Resource::Buffer(buffer.clone()), Access { layout: vk::ImageLayout::UNDEFINED, ..access }));
    }

    /// What puts the images of tables back as they were, after a pass that copies from them.
    pub fn restoring_residents(&self) -> Option<Self> {
        let moved = self.uses.iter().filter(|(resource, access)| {
            matches!(resource, Resource::Image(it) if it.state.is_resident.get() && access.layout != RESIDENT.layout)
        });
        let uses: Vec<_> = moved.map(|(resource, _)| (resource.clone(), RESIDENT)).collect();
        (!uses.is_empty()).then_some(Self { uses })
    }

    /// Records the barrier, and returns the resources, which have to outlive the pass.
    pub fn record(self, commands: &Commands) -> impl Iterator<Item = Resource> + use<> {
        // A pass may use a resource in several ways. They happen together, so they are merged first.
        for (resource, access) in &self.uses {
            let merge =
                |cell: &Tracked| cell.pending.update(|pending| Some(pending.map_or(*access, |it| it.and(*access))));
            match resource {
                Resource::Image(image) => image.cells().for_each(|(cell, _)| merge(cell)),
                Resource::Buffer(buffer) => merge(&buffer.state.cell),
            }
        }
        let (mut memory, mut images) = (None::<Barrier>, Vec::new());
        for (resource, _) in &self.uses {
            match resource {
                Resource::Image(image) => images
                    .extend(image.cells().filter_map(|(cell, place)| Some(image_barrier(image, place, settle(cell)?)))),
                // Drivers flush whole caches, so one global barrier serves all buffers.
                Resource::Buffer(buffer) => {
                    let merge = |a: Barrier, b: Barrier| Barrier {
                        before: a.before.and(b.before),
                        after: a.after.and(b.after),
                    };
                    memory = memory.into_iter().chain(settle(&buffer.state.cell)).reduce(merge);
                }
            }
        }
        if memory.is_some() || !images.is_empty() {
            commands.barrier(memory.map(memory_barrier), images);
        }
        self.uses.into_iter().map(|(resource, _)| resource)
    }
}

fn settle(cell: &Tracked) -> Option<Barrier> {
    let (access, mut history) = (cell.pending.take()?, cell.history.get());
    let barrier = history.advance(access);
    cell.history.set(history);
    barrier
}

fn memory_barrier(Barrier { before, after }: Barrier) -> vk::MemoryBarrier2<'static> {
    vk::MemoryBarrier2::default()
        .src_stage_mask(before.stages)
        .src_access_mask(before.flags)
        .dst_stage_mask(after.stages)
        .dst_access_mask(after.flags)
}

fn image_barrier(image: &Image, place: vk::ImageSubresource, barrier: Barrier) -> vk::ImageMemoryBarrier2<'static> {
    let Barrier { before, after } = barrier;
    vk::ImageMemoryBarrier2::default()
        .src_stage_mask(before.stages)
        .src_access_mask(before.flags)
        .old_layout(before.layout)
        .dst_stage_mask(after.stages)
        .dst_access_mask(after.flags)
        .new_layout(after.layout)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .image(image.state.raw.raw)
        .subresource_range(vk::ImageSubresourceRange {
            aspect_mask: place.aspect_mask,
            base_mip_level: place.mip_level,
            level_count: 1,
            base_array_layer: place.array_layer,
            layer_count: 1,
        })
}
