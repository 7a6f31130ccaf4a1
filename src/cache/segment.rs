//! One immutable file of the cache.
//!
//! ```text
//! values | slots, sorted by key | the first slot of each bucket | the number of slots
//! ```
//!
//! Keys are uniform hashes, so a key's top bits name its bucket, and a look-up reads one bucket and
//! one value however large the file is.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const SLOT_BYTES: u64 = 32;
const SLOTS_PER_BUCKET: u64 = 64;
const BUFFER_BYTES: usize = 256 << 10;

pub(super) struct Segment {
    file: File,
    slots_start: u64,
    buckets: Vec<Bucket>,
}

pub(super) struct SegmentWriter {
    file: NamedTempFile,
    written: u64,
    buffer: Vec<u8>,
    slots: FxHashMap<u128, Slot>,
}

struct Bucket {
    range: std::ops::Range<u64>,
    slots: OnceLock<Vec<Slot>>,
}

#[derive(Clone, Copy)]
struct Slot {
    key: u128,
    offset: u64,
    length: u32,
    checksum: u32,
}

impl Segment {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let before =
            |end: u64, length: u64| end.checked_sub(length).ok_or(io::ErrorKind::InvalidData);
        let numbers = |start, count: u64| -> io::Result<Vec<u64>> {
            let bytes = read_at(&file, start, count * 4)?;
            Ok(bytes
                .as_chunks()
                .0
                .iter()
                .map(|&number| u32::from_le_bytes(number).into())
                .collect())
        };
        let count_start = before(file.metadata()?.len(), 4)?;
        let count = numbers(count_start, 1)?[0];
        let buckets_start = before(count_start, bucket_count(count) * 4)?;
        let slots_start = before(buckets_start, count * SLOT_BYTES)?;
        // The number of slots follows the buckets' starts, and so ends the last bucket.
        let bounds = numbers(buckets_start, bucket_count(count) + 1)?;
        if !bounds.is_sorted() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let bucket = |pair: &[u64]| Bucket { range: pair[0]..pair[1], slots: OnceLock::new() };
        Ok(Self { buckets: bounds.windows(2).map(bucket).collect(), file, slots_start })
    }

    pub fn get(&self, key: u128) -> Option<Vec<u8>> {
        let slots = self.slots(&self.buckets[bucket_of(key, self.buckets.len() as u64) as usize]);
        self.value(slots.iter().find(|slot| slot.key == key)?)
    }

    /// Every record that is whole.
    pub fn records(&self) -> impl Iterator<Item = (u128, Vec<u8>)> {
        let slots = self.buckets.iter().flat_map(|bucket| self.slots(bucket));
        slots.filter_map(|slot| Some((slot.key, self.value(slot)?)))
    }

    fn slots<'a>(&self, bucket: &'a Bucket) -> &'a [Slot] {
        bucket.slots.get_or_init(|| {
            let start = self.slots_start + bucket.range.start * SLOT_BYTES;
            let length = (bucket.range.end - bucket.range.start) * SLOT_BYTES;
            let bytes = read_at(&self.file, start, length).unwrap_or_default();
            bytes.chunks(SLOT_BYTES as usize).filter_map(Slot::decode).collect()
        })
    }

    fn value(&self, slot: &Slot) -> Option<Vec<u8>> {
        (slot.offset.checked_add(slot.length.into())? <= self.slots_start)
            .then(|| slot.read(&self.file))?
    }
}

impl SegmentWriter {
    pub fn create(directory: &Path) -> io::Result<Self> {
        fs::create_dir_all(directory)?;
        let file = crate::disk::temporary_file(directory)?;
        Ok(Self { file, written: 0, buffer: Vec::new(), slots: FxHashMap::default() })
    }

    pub fn get(&self, key: u128) -> Option<Vec<u8>> {
        let slot = self.slots.get(&key)?;
        match slot.offset.checked_sub(self.written) {
            Some(start) => Some(self.buffer[start as usize..][..slot.length as usize].to_vec()),
            None => slot.read(self.file.as_file()),
        }
    }

    pub fn put(&mut self, key: u128, value: &[u8]) -> io::Result<()> {
        if self.slots.contains_key(&key) {
            return Ok(());
        }
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush()?;
        }
        let length = u32::try_from(value.len()).map_err(io::Error::other)?;
        let offset = self.written + self.buffer.len() as u64;
        self.slots.insert(key, Slot { key, offset, length, checksum: checksum(key, value) });
        self.buffer.extend_from_slice(value);
        Ok(())
    }

    /// Publishes the segment under a name of its own, with `extension`.
    pub fn finish(mut self, extension: &str) -> io::Result<()> {
        self.flush()?;
        let mut slots: Vec<Slot> = self.slots.into_values().collect();
        slots.sort_unstable_by_key(|slot| slot.key);
        let mut table = BufWriter::with_capacity(BUFFER_BYTES, self.file.as_file());
        slots.iter().try_for_each(|slot| slot.encode(&mut table))?;
        let buckets = bucket_count(slots.len() as u64);
        for bucket in 0..=buckets {
            let first = slots.partition_point(|slot| bucket_of(slot.key, buckets) < bucket);
            table.write_all(&u32::try_from(first).map_err(io::Error::other)?.to_le_bytes())?;
        }
        table.into_inner()?;
        let path = self.file.path().with_extension(extension);
        self.file.persist(path).map(drop).map_err(|failure| failure.error)
    }

    fn flush(&mut self) -> io::Result<()> {
        // A failed write, or a read on Windows, has moved the cursor.
        self.file.seek(SeekFrom::Start(self.written))?;
        self.file.write_all(&self.buffer)?;
        self.written += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }
}

impl Slot {
    fn encode(&self, output: &mut impl Write) -> io::Result<()> {
        output.write_all(&self.key.to_le_bytes())?;
        output.write_all(&self.offset.to_le_bytes())?;
        output.write_all(&self.length.to_le_bytes())?;
        output.write_all(&self.checksum.to_le_bytes())
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (key, bytes) = bytes.split_first_chunk()?;
        let (offset, bytes) = bytes.split_first_chunk()?;
        let (length, bytes) = bytes.split_first_chunk()?;
        Some(Self {
            key: u128::from_le_bytes(*key),
            offset: u64::from_le_bytes(*offset),
            length: u32::from_le_bytes(*length),
            checksum: u32::from_le_bytes(*bytes.first_chunk()?),
        })
    }

    fn read(&self, file: &File) -> Option<Vec<u8>> {
        let value = read_at(file, self.offset, self.length.into()).ok()?;
        (checksum(self.key, &value) == self.checksum).then_some(value)
    }
}

fn bucket_count(slots: u64) -> u64 {
    slots / SLOTS_PER_BUCKET + 1
}

fn bucket_of(key: u128, buckets: u64) -> u64 {
    ((key >> 96) as u64 * buckets) >> 32
}

fn checksum(key: u128, value: &[u8]) -> u32 {
    xxh3_64_with_seed(value, key as u64) as u32
}

/// Reads without a shared cursor, so that threads need no lock.
fn read_at(file: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, offset)?;
    #[cfg(windows)]
    if std::os::windows::fs::FileExt::seek_read(file, &mut bytes, offset)? != bytes.len() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(bytes)
}
