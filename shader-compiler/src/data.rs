//! Rust structs with the memory layout of GLSL ones.

use std::collections::BTreeMap;
use std::fmt::Write;

use spirq::ty::{ScalarType, StructType, Type};

use crate::Result;

/// The generated declarations, by name.
#[derive(Default)]
pub struct Types(BTreeMap<String, String>);

impl Types {
    /// Many programs declare the same type, but they have to agree on it.
    pub fn insert(&mut self, name: &str, source: String) -> Result<()> {
        if *self.0.entry(name.to_owned()).or_insert_with(|| source.clone()) != source {
            return Err(format!("`{name}` means something else in another shader").into());
        }
        Ok(())
    }

    pub fn source(&self) -> String {
        self.0.values().map(String::as_str).collect()
    }

    /// The Rust name and the size in bytes of `glsl`, after declaring the structs in it.
    pub fn rust_type(&mut self, glsl: &Type) -> Result<(String, usize)> {
        Ok(match glsl {
            Type::Scalar(scalar) => (scalar_names(scalar)?.0.to_owned(), 4),
            Type::Vector(vector) => {
                let prefix = scalar_names(&vector.scalar_ty)?.1;
                (format!("glam::{prefix}Vec{}", vector.nscalar), 4 * vector.nscalar as usize)
            }
            Type::Matrix(matrix) if (matrix.nvector, matrix.vector_ty.nscalar) == (4, 4) => ("glam::Mat4".into(), 64),
            Type::Array(array) => {
                let (element, size) = match &*array.element_ty {
                    Type::Struct(block) => self.declare_struct(block, array.stride)?,
                    other => self.rust_type(other)?,
                };
                if array.stride != Some(size) {
                    return Err(format!("an array of {element} has gaps between its elements").into());
                }
                let count = array.nelement.unwrap_or(0) as usize;
                (format!("[{element}; {count}]"), size * count)
            }
            Type::Struct(block) => self.declare_struct(block, None)?,
            _ => return Err(format!("{glsl} has no Rust twin; use scalars, vectors and mat4").into()),
        })
    }

    /// Gaps become fields, and the Rust compiler is asked to confirm every offset.
    fn declare_struct(&mut self, block: &StructType, stride: Option<usize>) -> Result<(String, usize)> {
        let name = block.name().unwrap_or_default();
        let (mut fields, mut checks, mut end) = (String::new(), String::new(), 0);
        let gap = |from: usize, to: usize| match to - from {
            0 => String::new(),
            bytes => format!("    pub gap_{from}: [u32; {}],\n", bytes / 4),
        };
        for member in &block.members {
            let (field, offset) = (member.name.as_deref().unwrap_or_default(), member.offset.unwrap_or(0));
            let (rust_type, size) = self.rust_type(&member.ty)?;
            writeln!(fields, "{}    pub {field}: {rust_type},", gap(end, offset))?;
            writeln!(checks, "const _: () = assert!(std::mem::offset_of!({name}, {field}) == {offset});")?;
            end = offset + size;
        }
        let size = stride.unwrap_or(end.next_multiple_of(alignment(&Type::Struct(block.clone()))));
        let derive = "#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]";
        let header = format!("#[allow(dead_code)]\n#[repr(C)]\n{derive}\npub struct {name}");
        self.insert(name, format!("{header} {{\n{fields}{}}}\n{checks}\n", gap(end, size)))?;
        Ok((name.to_owned(), size))
    }
}

/// The scalar's Rust name, and the prefix of glam's vectors of it.
fn scalar_names(scalar: &ScalarType) -> Result<(&'static str, &'static str)> {
    match scalar {
        ScalarType::Boolean => Ok(("bool", "B")),
        ScalarType::Float { bits: 32 } => Ok(("f32", "")),
        ScalarType::Integer { bits: 32, is_signed: true } => Ok(("i32", "I")),
        ScalarType::Integer { bits: 32, is_signed: false } => Ok(("u32", "U")),
        _ => Err(format!("{scalar} is not a 32-bit type").into()),
    }
}

/// By the rules of std430.
fn alignment(glsl: &Type) -> usize {
    match glsl {
        Type::Scalar(_) => 4,
        Type::Vector(vector) if vector.nscalar == 2 => 8,
        Type::Array(array) => alignment(&array.element_ty),
        Type::Struct(block) => block.members.iter().map(|member| alignment(&member.ty)).max().unwrap_or(4),
        _ => 16,
    }
}
