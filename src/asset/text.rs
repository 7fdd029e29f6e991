//! Users' text, which is UTF-8 unless a byte-order mark says otherwise.
//!
//! A byte of a legacy code page becomes a private-use character of its own, so that names which differ stay different
//! and no byte is lost.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16LE, WINDOWS_1252};

/// The character that stands for the byte 0.
const STRAY_BYTES: u32 = 0x10_fe00;

/// Without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    if encoding != UTF_8 || str::from_utf8(bytes).is_ok() {
        return encoding.decode(bytes).0;
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes[mark..].utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(STRAY_BYTES + u32::from(byte))));
    }
    text.into()
}

/// UTF-8, with each stray byte as it was.
pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match stray_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// With the byte-order mark that `original` has, and in the encoding that it names.
pub fn encode_like(text: &str, original: &[u8]) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let unit_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    let content = if encoding == UTF_8 { encode(text) } else { text.encode_utf16().flat_map(unit_bytes).collect() };
    [&original[..mark], &content].concat()
}

/// For showing. Stray bytes are read as Windows-1252, the commonest code page.
pub fn readable(text: &str) -> String {
    let letter = |byte: u8| WINDOWS_1252.decode_without_bom_handling(&[byte]).0.chars().next();
    text.chars().map(|character| stray_byte(character).and_then(letter).unwrap_or(character)).collect()
}

pub fn stray_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(STRAY_BYTES)?).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn stray_bytes_read_as_windows_1252_among_utf_8() {
        assert_eq!(readable(&decode(b"gr\xfcn \x80 gr\xc3\xbcn")), "grün € grün");
        assert_eq!(decode(b"\xff\xfeg\0\xfc\0"), "gü");
        assert_eq!(decode(b"\xef\xbb\xbfg"), "g");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn every_byte_comes_back(rest: Vec<u8>) {
            let bytes = [&b"("[..], &rest[..]].concat();
            prop_assert_eq!(encode(&decode(&bytes)), bytes);
        }
    }
}
