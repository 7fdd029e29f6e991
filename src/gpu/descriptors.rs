//! Descriptor sets, cached by their content, so that a steady frame allocates and writes none.

use std::collections::HashMap;
use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::{Buffer, Device, GpuError, Image, Pipeline, Result, Slot, Subresources};

const SETS_PER_POOL: u32 = 256;
const DESCRIPTORS_PER_KIND: u32 = 16 * SETS_PER_POOL;
const TABLES_PER_POOL: u32 = 4;

/// Longer than any frame stays in flight.
const KEPT_FOR_FRAMES: u64 = 8;

/// What one binding holds. Ids tell apart objects that a driver gave the same handle in turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Descriptor {
    Buffer {
        id: u64,
        raw: vk::Buffer,
        offset: u64,
        range: u64,
    },
    Image {
        id: u64,
        view: vk::ImageView,
        layout: vk::ImageLayout,
        sampler: vk::Sampler,
    },
    Sampler(vk::Sampler),
    /// Its views are given only when the set is new.
    Table {
        id: u64,
    },
}

impl Descriptor {
    pub fn buffer(buffer: &Buffer, offset: u64, range: u64) -> Result<Self> {
        let limit = buffer.handle.device.limits().max_storage_buffer_range;
        if range > limit.into() {
            let cause = format!("a buffer of {range} bytes is past maxStorageBufferRange, which is {limit}");
            return Err(GpuError::Unsupported(cause));
        }
        Ok(Self::Buffer { id: buffer.handle.id, raw: buffer.handle.raw, offset, range })
    }

    pub fn image(image: &Image, part: Subresources, layout: vk::ImageLayout, sampler: vk::Sampler) -> Result<Self> {
        Ok(Self::Image { id: image.id, view: image.view(part)?, layout, sampler })
    }
}

struct CachedSet {
    raw: vk::DescriptorSet,
    pool: usize,
    table_length: u32,
    last_used: u64,
}

struct Pool {
    handle: Owned<vk::DescriptorPool>,
    sets_left: u32,
    /// For tables of textures.
    images_left: u32,
}

pub struct DescriptorSets {
    sets: HashMap<(vk::DescriptorSetLayout, Vec<Descriptor>), CachedSet>,
    pools: Vec<Pool>,
    frame: u64,
    device: Rc<Device>,
}

impl DescriptorSets {
    pub fn new(device: &Rc<Device>) -> Self {
        Self { sets: HashMap::new(), pools: Vec::new(), frame: 0, device: device.clone() }
    }

    /// Frees the sets that have fallen out of use.
    pub fn begin_frame(&mut self) -> Result<()> {
        self.frame += 1;
        for (_, set) in self.sets.extract_if(|_, set| set.last_used + KEPT_FOR_FRAMES < self.frame) {
            let pool = &mut self.pools[set.pool];
            pool.sets_left += 1;
            pool.images_left += set.table_length;
            // SAFETY: the frames that used the set have finished.
            unsafe { self.device.raw.free_descriptor_sets(pool.handle.raw, &[set.raw]) }?;
        }
        Ok(())
    }

    /// The pipeline's set number `index`, holding `content` in the order of its slots. `table` has the views of its
    /// table of textures, if it has one.
    pub fn get(
        &mut self,
        pipeline: &Pipeline,
        index: usize,
        content: Vec<Descriptor>,
        table: &[vk::ImageView],
    ) -> Result<vk::DescriptorSet> {
        let key = (pipeline.program.set_layouts[index].raw, content);
        if let Some(set) = self.sets.get_mut(&key) {
            set.last_used = self.frame;
            return Ok(set.raw);
        }
        let (program, table_length) = (pipeline.program.program, table.len() as u32);
        let (raw, pool) = self.allocate(key.0, table_length)?;
        self.device.register(raw, &format!("{} set {index}", program.name));
        self.write(raw, program.sets[index], &key.1, table);
        self.sets.insert(key, CachedSet { raw, pool, table_length, last_used: self.frame });
        Ok(raw)
    }

    fn allocate(&mut self, layout: vk::DescriptorSetLayout, table_length: u32) -> Result<(vk::DescriptorSet, usize)> {
        let (layouts, lengths) = ([layout], [table_length]);
        for index in 0.. {
            let is_new = index == self.pools.len();
            if is_new {
                self.pools.push(self.new_pool(table_length)?);
            }
            let pool = &mut self.pools[index];
            if pool.sets_left == 0 || pool.images_left < table_length {
                continue;
            }
            let mut length =
                vk::DescriptorSetVariableDescriptorCountAllocateInfo::default().descriptor_counts(&lengths);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle.raw).set_layouts(&layouts);
            // SAFETY: the pool and the layout are alive, and a layout without a table ignores the length.
            match unsafe { self.device.raw.allocate_descriptor_sets(&info.push_next(&mut length)) } {
                Ok(sets) => {
                    pool.sets_left -= 1;
                    pool.images_left -= table_length;
                    return Ok((sets[0], index));
                }
                Err(error) if is_new => return Err(error.into()),
                Err(_) => {}
            }
        }
        unreachable!("a new pool ends the search")
    }

    fn new_pool(&self, table_length: u32) -> Result<Pool> {
        use vk::DescriptorType as Kind;
        let images_left = DESCRIPTORS_PER_KIND.max(TABLES_PER_POOL * table_length);
        let sizes = [
            (Kind::COMBINED_IMAGE_SAMPLER, 0),
            (Kind::SAMPLED_IMAGE, images_left),
            (Kind::SAMPLER, 0),
            (Kind::STORAGE_IMAGE, 0),
            (Kind::UNIFORM_BUFFER_DYNAMIC, 0),
            (Kind::STORAGE_BUFFER, 0),
        ]
        .map(|(ty, more)| vk::DescriptorPoolSize { ty, descriptor_count: DESCRIPTORS_PER_KIND + more });
        let mut flags = vk::DescriptorPoolCreateFlags::FREE_DESCRIPTOR_SET;
        if self.device.adapter.needs_update_after_bind_pools {
            flags |= vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND;
        }
        let info = vk::DescriptorPoolCreateInfo::default().flags(flags).max_sets(SETS_PER_POOL).pool_sizes(&sizes);
        // SAFETY: `info` is complete.
        let raw = unsafe { self.device.raw.create_descriptor_pool(&info, None) }?;
        Ok(Pool { handle: Owned::new(&self.device, "descriptor pool", raw), sets_left: SETS_PER_POOL, images_left })
    }

    fn write(&self, set: vk::DescriptorSet, slots: &[Slot], content: &[Descriptor], table: &[vk::ImageView]) {
        let elements = slots.iter().flat_map(|slot| (0..slot.arguments()).map(move |element| (slot, element)));
        for ((slot, element), descriptor) in elements.zip(content) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(slot.binding)
                .dst_array_element(element)
                .descriptor_type(slot.kind);
            let (mut buffers, mut images) = (Vec::new(), Vec::new());
            let image =
                |image_view, image_layout, sampler| vk::DescriptorImageInfo { sampler, image_view, image_layout };
            match *descriptor {
                Descriptor::Buffer { raw, offset, range, .. } => {
                    buffers.push(vk::DescriptorBufferInfo { buffer: raw, offset, range })
                }
                Descriptor::Image { view, layout, sampler, .. } => images.push(image(view, layout, sampler)),
                Descriptor::Sampler(sampler) => images.push(vk::DescriptorImageInfo { sampler, ..Default::default() }),
                Descriptor::Table { .. } => images.extend(
                    table.iter().map(|&view| image(view, vk::ImageLayout::READ_ONLY_OPTIMAL, vk::Sampler::null())),
                ),
            }
            let write = if images.is_empty() { write.buffer_info(&buffers) } else { write.image_info(&images) };
            // SAFETY: the set is new, and the generated input structs match each slot with its kind of resource.
            unsafe { self.device.raw.update_descriptor_sets(&[write], &[]) };
        }
    }
}
