//! Reads the rows of a PLY file's elements, in any encoding.

use std::ops::Range;

use super::header::{Element, Encoding, Scalar};
use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::text::readable;

pub struct Rows<'a> {
    pub encoding: Encoding,
    pub rest: &'a [u8],
}

/// The numbers of each property.
#[derive(Default)]
pub struct Row {
    numbers: Vec<f64>,
    spans: Vec<Range<usize>>,
}

impl Row {
    pub fn list(&self, property: usize) -> &[f64] {
        &self.numbers[self.spans[property].clone()]
    }

    pub fn numbers<const N: usize>(&self, properties: [usize; N]) -> [f64; N] {
        properties.map(|property| self.list(property).first().copied().unwrap_or_default())
    }
}

impl Rows<'_> {
    /// Refuses a count that the rest of the file cannot hold, before anything is allocated for it.
    pub fn check_count(&self, element: &Element) -> Result<()> {
        let least = |scalar: Scalar| if self.encoding == Encoding::Text { 1 } else { scalar.bytes() };
        let row_bytes: usize = element.properties.iter().map(|it| least(it.length.unwrap_or(it.scalar))).sum();
        if element.count.saturating_mul(row_bytes) > self.rest.len() {
            let (count, name, left) = (element.count, quoted(&element.name), self.rest.len());
            return Err(format!("truncated: the header promises `{count}` of {name}, but {left} bytes remain"));
        }
        Ok(())
    }

    pub fn read(&mut self, element: &Element, mut take: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let (mut row, name) = (Row::default(), readable(&element.name));
        for index in 0..if element.properties.is_empty() { 0 } else { element.count } {
            self.fill(element, &mut row).and_then(|()| take(&row)).at(&name, index)?;
        }
        Ok(())
    }

    fn fill(&mut self, element: &Element, row: &mut Row) -> Result<()> {
        row.numbers.clear();
        row.spans.clear();
        for property in &element.properties {
            let (start, length) = (row.numbers.len(), property.length.map_or(Ok(1.0), |it| self.number(it))?);
            if !(0.0..=f64::from(u32::MAX)).contains(&length) || length > self.rest.len() as f64 + 1.0 {
                return Err(format!("a list of `{length}` numbers does not fit in the file"));
            }
            for _ in 0..length as usize {
                row.numbers.push(self.number(property.scalar)?);
            }
            row.spans.push(start..row.numbers.len());
        }
        Ok(())
    }

    fn number(&mut self, scalar: Scalar) -> Result<f64> {
        const ENDED: &str = "truncated: the file ends here";
        if self.encoding == Encoding::Text {
            self.rest = self.rest.trim_ascii_start();
            let length = self.rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
            let word = String::from_utf8_lossy(self.rest.split_off(..length).filter(|it| !it.is_empty()).ok_or(ENDED)?);
            let number = word.parse().or_else(|_| word.replace(',', ".").parse());
            return number.map_err(|_| format!("{} is no number", quoted(&word)));
        }
        let bytes = self.rest.split_off(..scalar.bytes()).ok_or(ENDED)?.iter();
        let append = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
        let word =
            if self.encoding == Encoding::BigEndian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) };
        Ok(match scalar {
            Scalar::Unsigned(_) => word as f64,
            Scalar::Signed(bytes) => ((word << (64 - 8 * bytes)) as i64 >> (64 - 8 * bytes)) as f64,
            Scalar::Float(4) => f32::from_bits(word as u32).into(),
            Scalar::Float(_) => f64::from_bits(word),
        })
    }
}
