//! The bytes behind URIs, and ranges of them.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::{percent_decode, percent_decode_str};

use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::import::files;
use crate::asset::import::job::Job;
use crate::asset::text;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub fn range(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8]> {
    let inside = bytes.get(offset..offset + length);
    inside.ok_or_else(|| format!("`{length}` bytes at offset `{offset}` do not fit in the {} there are", bytes.len()))
}

/// Nothing is fetched from a network.
pub fn fetch(job: &Job, uri: &str) -> Result<Vec<u8>> {
    inline_data(uri).unwrap_or_else(|| {
        let located = job.locate(&[job.path], &file_name(uri)).and_then(|path| path.ok_or("is missing".into()));
        let path = located.map_err(|cause| format!("the file {} {cause}", quoted(uri)))?;
        files::read(job, &path).at("file", quoted(uri))
    })
}

/// `None` if the URI names a file.
pub fn inline_data(uri: &str) -> Option<Result<Vec<u8>>> {
    let (header, content) = uri.strip_prefix("data:")?.split_once(',')?;
    let content = Cow::from(percent_decode_str(content));
    if !header.ends_with(";base64") {
        return Some(Ok(content.into_owned()));
    }
    Some(BASE64.decode(content).map_err(|error| format!("invalid base64 in the URI: {error}")))
}

pub fn file_name(uri: &str) -> String {
    text::decode(&Cow::from(percent_decode(&text::encode(uri)))).into_owned()
}
