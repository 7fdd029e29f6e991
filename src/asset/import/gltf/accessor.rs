//! Typed arrays, in any of glTF's layouts.

use std::borrow::Cow;

use bytemuck::Pod;

use super::buffers::range;
use super::opened::Gltf;
use super::schema::{self, Shape, Whole, find};
use crate::asset::import::cause::{Place, Result};
use crate::asset::import::limits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: Whole) -> Result<Self> {
        match code.0 {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(format!("componentType `{code}` is unknown")),
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The component at the start of `bytes`, without its meaning.
    fn bits(self, bytes: &[u8]) -> u32 {
        match self.bytes() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn float(self, bytes: &[u8], normalized: bool) -> f32 {
        let bits = self.bits(bytes);
        let (value, largest) = match self {
            Self::F32 => return f32::from_bits(bits),
            Self::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
            Self::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
            Self::U8 => (bits as f32, f32::from(u8::MAX)),
            Self::U16 => (bits as f32, f32::from(u16::MAX)),
            Self::U32 => (bits as f32, u32::MAX as f32),
        };
        if normalized { (value / largest).max(-1.0) } else { value }
    }
}

/// An accessor whose every element is known to lie inside its data.
pub struct Accessor<'a> {
    pub index: Whole,
    pub count: usize,
    pub shape: Shape,
    pub component: Component,
    pub normalized: bool,
    pub data: Cow<'a, [u8]>,
    pub stride: usize,
    /// Elements that replace those in `data`, after the index that each replaces.
    pub sparse: Vec<(u32, &'a [u8])>,
}

/// Stands for every element of an accessor without a buffer view, at a stride of 0.
const ZEROS: [u8; size_of::<[f32; 16]>()] = [0; _];

impl Gltf<'_> {
    /// `shapes` are those that the caller can use.
    pub fn accessor(&self, index: Whole, shapes: &[Shape]) -> Result<Accessor<'_>> {
        let accessor = self.declared_accessor(index, shapes)?;
        self.open_accessor(index, accessor).at("accessor", index)
    }

    pub fn declared_accessor(&self, index: Whole, shapes: &[Shape]) -> Result<&schema::Accessor> {
        let accessor = find(&self.document.accessors, "accessor", index)?;
        let is_vector = |shape: &Shape| [Shape::Vec2, Shape::Vec3, Shape::Vec4].contains(shape);
        let is_wider = |shape: &Shape| is_vector(shape) && shape.components() < accessor.shape.components();
        if is_vector(&accessor.shape) && shapes.iter().all(is_wider) {
            self.job.warn("some accessors have more components than their use allows; the rest are ignored");
        } else if !shapes.contains(&accessor.shape) {
            return Err(format!("accessor {index}: type `{:?}` is not among {shapes:?}", accessor.shape));
        }
        Ok(accessor)
    }

    /// The size that some accessors claim to have as floats, if no more than `most` elements of each are read.
    pub fn declared_bytes(&self, accessors: impl IntoIterator<Item = Whole>, most: usize) -> Result<usize> {
        let sizes = accessors.into_iter().map(|index| {
            let &schema::Accessor { count, shape, .. } = find(&self.document.accessors, "accessor", index)?;
            let bytes = count.0.min(most) * shape.components() * size_of::<f32>();
            limits::DECLARED_BYTES.check(bytes).at("count", format_args!("`{count}`")).at("accessor", index)?;
            Ok(bytes)
        });
        sizes.sum()
    }

    fn open_accessor(&self, index: Whole, accessor: &schema::Accessor) -> Result<Accessor<'_>> {
        let &schema::Accessor { count: Whole(count), shape, normalized, .. } = accessor;
        let component = Component::from_code(accessor.component_type)?;
        let element_bytes = component.bytes() * shape.components();
        let (data, stride) = match accessor.buffer_view.filter(|_| count > 0) {
            Some(view) => self.elements(view, accessor, element_bytes)?,
            None => limits::IMPLICIT_ELEMENTS.check(count).map(|()| (&ZEROS[..], 0))?,
        };
        let sparse = accessor.sparse.as_ref().map(|sparse| self.replacements(sparse, count, element_bytes));
        let sparse = sparse.transpose().at("sparse", "data")?.unwrap_or_default();
        Ok(Accessor { index, count, shape, component, normalized, data: data.into(), stride, sparse })
    }

    fn elements(&self, view: Whole, accessor: &schema::Accessor, element_bytes: usize) -> Result<(&[u8], usize)> {
        let bytes = self.view(view)?;
        let stride = match self.document.buffer_views[view.0].byte_stride.0 {
            0 => element_bytes,
            stride if (element_bytes..=256).contains(&stride) => stride,
            stride => return Err(format!("byteStride `{stride}` is outside the range {element_bytes} to 256")),
        };
        let length = (accessor.count.0 - 1) * stride + element_bytes;
        let elements = range(bytes, accessor.byte_offset.0, length);
        Ok((elements.at("count", format_args!("`{}` in buffer view {view}", accessor.count))?, stride))
    }

    fn replacements(&self, sparse: &schema::Sparse, count: usize, element_bytes: usize) -> Result<Vec<(u32, &[u8])>> {
        let split = |array: &schema::SparseArray, size: usize| -> Result<_> {
            Ok(range(self.view(array.buffer_view)?, array.byte_offset.0, sparse.count.0 * size)?.chunks_exact(size))
        };
        if sparse.count.0 > count {
            return Err(format!("count `{}` is above the accessor's {count}", sparse.count));
        }
        let component = Component::from_code(sparse.indices.component_type)?;
        let indices = split(&sparse.indices, component.bytes())?.map(|bytes| component.bits(bytes));
        if let Some(index) = indices.clone().find(|&index| index as usize >= count) {
            return Err(format!("index `{index}` is beyond the {count} elements"));
        }
        Ok(indices.zip(split(&sparse.values, element_bytes)?).collect())
    }
}

impl Accessor<'_> {
    pub fn indices(&self) -> Result<Vec<u32>> {
        if self.component == Component::F32 {
            return Err(format!("accessor {}: indices cannot be floats", self.index));
        }
        Ok(self.read(None, |element| self.component.bits(element)))
    }

    /// All the vectors, or those that the ascending list `only` names. Components that the accessor lacks are
    /// `missing`.
    pub fn raw_vectors<T: From<[f32; N]>, const N: usize>(&self, only: Option<&[u32]>, missing: f32) -> Vec<T> {
        let (present, size) = (self.shape.components(), self.component.bytes());
        self.read(only, |element| {
            T::from(std::array::from_fn(|axis| {
                if axis < present { self.component.float(&element[axis * size..], self.normalized) } else { missing }
            }))
        })
    }

    /// As `raw_vectors`, but finite.
    pub fn vectors<T: Pod + From<[f32; N]>, const N: usize>(&self, only: Option<&[u32]>) -> Result<Vec<T>> {
        let vectors = self.raw_vectors(only, 1.0);
        let floats: &[f32] = bytemuck::cast_slice(&vectors);
        if let Some(place) = floats.iter().position(|float| !float.is_finite()) {
            let element = only.map_or(place / N, |only| only[place / N] as usize);
            return Err(format!("accessor {}: element {element} holds `{}`", self.index, floats[place]));
        }
        Ok(vectors)
    }

    /// The first `N` components of each element. They need not be finite.
    pub fn floats<const N: usize>(&self) -> Vec<f32> {
        self.raw_vectors::<[f32; N], N>(None, 1.0).into_flattened()
    }

    fn read<T>(&self, only: Option<&[u32]>, convert: impl Fn(&[u8]) -> T) -> Vec<T> {
        let data = &*self.data;
        let element = |index: usize| convert(&data[index * self.stride..]);
        let mut values: Vec<T> = match only {
            Some(only) => only.iter().map(|&index| element(index as usize)).collect(),
            None => (0..self.count).map(element).collect(),
        };
        for (index, replacement) in &self.sparse {
            if let Ok(place) = only.map_or(Ok(*index as usize), |only| only.binary_search(index)) {
                values[place] = convert(replacement);
            }
        }
        values
    }
}
