//! Descriptor sets, cached by their content, so that a steady frame allocates and writes none.

use std::collections::HashMap;
use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::{Buffer, Device, GpuError, Image, Pipeline, Result, Slot, Subresources};

const SETS_PER_POOL: u32 = 256;
const DESCRIPTORS_PER_KIND: u32 = 16 * SETS_PER_POOL;

/// Longer than any frame stays in flight.
const KEPT_FOR_FRAMES: u64 = 8;

/// What one binding holds. Ids tell apart objects that a driver gave the same handle in turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Descriptor {
    Buffer { id: u64, raw: vk::Buffer, offset: u64, range: u64 },
    Image { id: u64, view: vk::ImageView, layout: vk::ImageLayout, sampler: vk::Sampler },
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
    last_used: u64,
}

struct Pool {
    handle: Owned<vk::DescriptorPool>,
    sets_left: u32,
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
            // SAFETY: the frames that used the set have finished.
            unsafe { self.device.raw.free_descriptor_sets(pool.handle.raw, &[set.raw]) }?;
        }
        Ok(())
    }

    /// The pipeline's set number `index`, holding `content` in the order of its slots.
    pub fn get(&mut self, pipeline: &Pipeline, index: usize, content: Vec<Descriptor>) -> Result<vk::DescriptorSet> {
        let key = (pipeline.program.set_layouts[index].raw, content);
        if let Some(set) = self.sets.get_mut(&key) {
            set.last_used = self.frame;
            return Ok(set.raw);
        }
        let (raw, pool) = self.allocate(key.0)?;
        let program = pipeline.program.program;
        self.device.register(raw, &format!("{} set {index}", program.name));
        self.write(raw, program.sets[index], &key.1);
        self.sets.insert(key, CachedSet { raw, pool, last_used: self.frame });
        Ok(raw)
    }

    fn allocate(&mut self, layout: vk::DescriptorSetLayout) -> Result<(vk::DescriptorSet, usize)> {
        let layouts = [layout];
        let mut index = 0;
        loop {
            if index == self.pools.len() {
                self.pools.push(self.new_pool()?);
            }
            let pool = &mut self.pools[index];
            if pool.sets_left > 0 {
                let info =
                    vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle.raw).set_layouts(&layouts);
                // SAFETY: the pool and the layout are alive.
                match unsafe { self.device.raw.allocate_descriptor_sets(&info) } {
                    Ok(sets) => {
                        pool.sets_left -= 1;
                        return Ok((sets[0], index));
                    }
                    Err(error) if pool.sets_left == SETS_PER_POOL => return Err(error.into()),
                    Err(_) => {}
                }
            }
            index += 1;
        }
    }

    fn new_pool(&self) -> Result<Pool> {
        use vk::DescriptorType as Kind;
        let sizes = [
            Kind::COMBINED_IMAGE_SAMPLER,
            Kind::SAMPLED_IMAGE,
            Kind::STORAGE_IMAGE,
            Kind::UNIFORM_BUFFER_DYNAMIC,
            Kind::STORAGE_BUFFER,
        ]
        .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: DESCRIPTORS_PER_KIND });
        let info = vk::DescriptorPoolCreateInfo::default()
            .flags(vk::DescriptorPoolCreateFlags::FREE_DESCRIPTOR_SET)
            .max_sets(SETS_PER_POOL)
            .pool_sizes(&sizes);
        // SAFETY: `info` is complete.
        let raw = unsafe { self.device.raw.create_descriptor_pool(&info, None) }?;
        Ok(Pool { handle: Owned::new(&self.device, "descriptor pool", raw), sets_left: SETS_PER_POOL })
    }

    fn write(&self, set: vk::DescriptorSet, slots: &[Slot], content: &[Descriptor]) {
        let elements = slots.iter().flat_map(|slot| (0..slot.count).map(move |element| (slot, element)));
        for ((slot, element), descriptor) in elements.zip(content) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(slot.binding)
                .dst_array_element(element)
                .descriptor_type(slot.kind);
            let (buffer_info, image_info);
            let write = match *descriptor {
                Descriptor::Buffer { raw, offset, range, .. } => {
                    buffer_info = [vk::DescriptorBufferInfo { buffer: raw, offset, range }];
                    write.buffer_info(&buffer_info)
                }
                Descriptor::Image { view, layout, sampler, .. } => {
                    image_info = [vk::DescriptorImageInfo { sampler, image_view: view, image_layout: layout }];
                    write.image_info(&image_info)
                }
            };
            // SAFETY: the set is new, and the generated input structs match each slot with its kind of resource.
            unsafe { self.device.raw.update_descriptor_sets(&[write], &[]) };
        }
    }
}
