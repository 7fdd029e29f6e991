//! Takes an archive apart and puts it together by `docs/archives.md` alone, with checksums that fit whatever is in it.

use bytemuck::Pod;
use serde_json::{Value, json};

const HEADER: usize = 32;
const ALIGNMENT: usize = 64;

#[derive(Clone)]
pub struct Parts {
    pub table: Value,
    pub data: Vec<u8>,
}

impl Parts {
    pub fn of(bytes: &[u8]) -> Self {
        let table_bytes = u64::from_le_bytes(bytes[24..HEADER].try_into().unwrap()) as usize;
        let (table, data) = bytes[HEADER..].split_at(table_bytes);
        Self { table: serde_json::from_slice(table).unwrap(), data: data.to_vec() }
    }

    /// Returns its entry for the table.
    pub fn array<T: Pod>(&mut self, elements: &[T]) -> Value {
        let entry = json!({"offset": self.data.len(), "bytes": size_of_val(elements), "crc32": 0});
        self.data.extend(bytemuck::cast_slice::<T, u8>(elements));
        self.data.resize(self.data.len().next_multiple_of(ALIGNMENT), 0);
        entry
    }

    /// Sets the value at a JSON pointer, making objects along the way.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let place = pointer.split('/').skip(1).fold(&mut self.table, |parent, step| match step.parse::<usize>() {
            Ok(index) => &mut parent[index],
            Err(_) => &mut parent[step],
        });
        *place = value;
        self
    }

    pub fn with_array<T: Pod>(mut self, pointer: &str, elements: &[T]) -> Self {
        let entry = self.array(elements);
        self.with(pointer, entry)
    }

    pub fn sealed(mut self) -> Vec<u8> {
        for entry in arrays(&mut self.table) {
            let number = |field: &str| entry[field].as_u64().map(|number| number as usize);
            let stored = number("offset")
                .zip(number("bytes"))
                .and_then(|(offset, bytes)| self.data.get(offset..)?.get(..bytes.checked_next_multiple_of(ALIGNMENT)?));
            entry["crc32"] = stored.map_or(0, crc32fast::hash).into();
        }
        seal(self.table.to_string().into_bytes(), &self.data)
    }
}

pub fn seal(mut table: Vec<u8>, data: &[u8]) -> Vec<u8> {
    table.resize((HEADER + table.len()).next_multiple_of(ALIGNMENT) - HEADER, b' ');
    let lengths = [HEADER + table.len() + data.len(), table.len()].map(|length| (length as u64).to_le_bytes());
    let checked = [lengths.as_flattened(), &table].concat();
    [&b"ASHPACK\0"[..], &3u32.to_le_bytes(), &crc32fast::hash(&checked).to_le_bytes(), &checked, data].concat()
}

/// The table's entries for arrays.
pub fn arrays(value: &mut Value) -> Vec<&mut Value> {
    if value.get("crc32").is_some() {
        return vec![value];
    }
    match value {
        Value::Array(items) => items.iter_mut().flat_map(arrays).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(arrays).collect(),
        _ => Vec::new(),
    }
}
