//! A PLY file's header, which lists its elements and their properties.

use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::text;

const END: &[u8] = b"end_header";

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    /// Each with its bytes.
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

pub struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// That of its length, if it is a list.
    pub length: Option<Scalar>,
}

pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

#[derive(Default)]
pub struct Header {
    pub encoding: Option<Encoding>,
    pub elements: Vec<Element>,
    /// As MeshLab names one, in a comment.
    pub texture: Option<String>,
}

impl Scalar {
    fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "char" | "int8" => Self::Signed(1),
            "short" | "int16" => Self::Signed(2),
            "int" | "int32" => Self::Signed(4),
            "int64" => Self::Signed(8),
            "uchar" | "uint8" => Self::Unsigned(1),
            "ushort" | "uint16" => Self::Unsigned(2),
            "uint" | "uint32" => Self::Unsigned(4),
            "uint64" => Self::Unsigned(8),
            "float" | "float32" => Self::Float(4),
            "double" | "float64" => Self::Float(8),
            _ => return Err(format!("the type {} is unknown", quoted(name))),
        })
    }

    pub fn bytes(self) -> usize {
        let (Self::Signed(bytes) | Self::Unsigned(bytes) | Self::Float(bytes)) = self;
        bytes
    }
}

impl Element {
    /// The place of the property that has the first of these names.
    pub fn place_of(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.properties.iter().position(|it| it.name == *name))
    }
}

impl Header {
    /// With the bytes that follow it.
    pub fn parse(file: &[u8]) -> Result<(Self, &[u8])> {
        let is_end = |bytes: &[u8]| matches!(bytes[0], b'\n' | b'\r') && bytes.ends_with(END);
        let end = file.windows(1 + END.len()).position(is_end);
        let text = text::decode(&file[..end.unwrap_or(file.len().min(64))]);
        if !text.trim_start().to_ascii_lowercase().starts_with("ply") {
            return Err("is no PLY file: it does not start with `ply`".into());
        }
        let end = end.ok_or("truncated: the header has no `end_header`")?;
        let mut header = Self::default();
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            header.add(line).at("line", number)?;
        }
        // Binary data may itself start with a line break, so only one like the header's own is passed over.
        let line_break = if file[..=end].ends_with(b"\r\n") { &b"\r\n"[..] } else { &file[end..=end] };
        let rest = &file[end + 1 + END.len()..];
        let rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
        Ok((header, rest.strip_prefix(line_break).or(rest.get(1..)).unwrap_or_default()))
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let property = |name: &str, scalar, length: Option<&str>| -> Result<_> {
            let (scalar, length) = (Scalar::named(scalar)?, length.map(Scalar::named).transpose()?);
            Ok(Property { name: name.to_ascii_lowercase(), scalar, length })
        };
        let property = match Vec::from_iter(line.split_whitespace())[..] {
            ["property", "list", length, scalar, name, ..] => property(name, scalar, Some(length))?,
            ["property", scalar, name, ..] => property(name, scalar, None)?,
            ["format", name, ..] => {
                self.encoding = Some(match name {
                    "ascii" => Encoding::Text,
                    "binary_little_endian" => Encoding::LittleEndian,
                    "binary_big_endian" => Encoding::BigEndian,
                    _ => return Err(format!("the format {} is unknown", quoted(name))),
                });
                return Ok(());
            }
            ["element", name, count] => {
                let count = count.parse().map_err(|_| format!("{} is no count", quoted(count)))?;
                self.elements.push(Element { name: name.to_ascii_lowercase(), count, properties: Vec::new() });
                return Ok(());
            }
            ["comment", key, _, ..] if key.eq_ignore_ascii_case("TextureFile") => {
                self.texture = self.texture.take().or(line.split_once(key).map(|(_, name)| name.trim().into()));
                return Ok(());
            }
            ["property" | "element" | "format", ..] => return Err(format!("{} is malformed", quoted(line))),
            _ => return Ok(()),
        };
        self.elements.last_mut().ok_or("a property comes before any element")?.properties.push(property);
        Ok(())
    }
}
