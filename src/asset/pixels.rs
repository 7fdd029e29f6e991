//! An image's pixels, and who holds them.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// How many texels stand for an image whose pixels have been released.
const SAMPLES: usize = 1021;

/// Rows run from the top.
#[derive(Clone, Debug)]
pub enum Pixels {
    /// The largest level alone; the GPU derives the others.
    Rgba8(Vec<u8>),
    /// BC7 blocks of every level that the file holds, largest first. Level n is `max(size >> n, 1)` texels.
    Bc7(Vec<Vec<u8>>),
}

impl Pixels {
    /// `None` if they are compressed.
    pub fn rgba(&self) -> Option<&[u8]> {
        if let Self::Rgba8(bytes) = self { Some(bytes) } else { None }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Rgba8(bytes) => bytes.len(),
            Self::Bc7(levels) => levels.iter().map(Vec::len).sum(),
        }
    }
}

type Decoder = Box<dyn Fn() -> Pixels + Send + Sync>;

/// Pixels that came from a smaller file can be released, and are decoded again if they are needed after all.
pub struct PixelStore {
    /// How many levels of BC7 there are, if they are compressed.
    pub compressed_levels: Option<u32>,
    /// Spread evenly over the image. A compressed one has none.
    pub samples: Vec<[u8; 4]>,
    decoded: Mutex<Option<Arc<Pixels>>>,
    kept: OnceLock<Arc<Pixels>>,
    decoder: Option<Decoder>,
}

impl PixelStore {
    /// `decode` gives the same pixels again, from the `file_bytes` that it holds.
    pub fn releasable(pixels: Pixels, file_bytes: usize, decode: impl Fn() -> Pixels + Send + Sync + 'static) -> Self {
        let decoder = (file_bytes <= pixels.bytes() / 2).then(|| Box::new(decode) as Decoder);
        Self { decoder, ..pixels.into() }
    }

    pub fn lend(&self) -> Arc<Pixels> {
        // Decoders use the thread pool, whose other jobs may want the lock.
        let decoded = self.decoded().clone().or_else(|| self.kept.get().cloned());
        decoded.unwrap_or_else(|| {
            let pixels = Arc::new(self.decoder.as_ref().expect("only what has one is released")());
            self.decoded().insert(pixels).clone()
        })
    }

    /// They then stay for as long as the image does.
    pub fn keep(&self) -> &Pixels {
        let pixels = self.lend();
        self.kept.get_or_init(|| pixels)
    }

    pub fn release(&self) {
        self.decoded().take_if(|_| self.decoder.is_some());
    }

    fn decoded(&self) -> MutexGuard<'_, Option<Arc<Pixels>>> {
        self.decoded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<Pixels> for PixelStore {
    fn from(pixels: Pixels) -> Self {
        let texels = pixels.rgba().unwrap_or_default().as_chunks().0;
        let count = texels.len().min(SAMPLES);
        Self {
            compressed_levels: if let Pixels::Bc7(levels) = &pixels { Some(levels.len() as u32) } else { None },
            samples: (0..count).map(|sample| texels[sample * texels.len() / count]).collect(),
            decoded: Mutex::new(Some(Arc::new(pixels))),
            kept: OnceLock::new(),
            decoder: None,
        }
    }
}

impl std::fmt::Debug for PixelStore {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.lend().fmt(formatter)
    }
}
