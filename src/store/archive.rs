//! The container of `.nimt` files: a header and arrays of packed values, in checksummed blocks.
//!
//! `docs/formats.md` describes the bytes. Nothing is trusted before its checksum is.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::table::Packed;

/// The line endings expose a transfer in text mode.
const MAGIC: &[u8; 8] = b"NIMT\r\n\x1a\n";
const BLOCK_BYTES: usize = 1 << 20;
const CHECKSUM_BYTES: u64 = 4;

/// A file has the first version that has its layout, so that older releases read all that they can.
const VERSIONS: std::ops::RangeInclusive<u32> = 1..=2;

#[derive(Serialize, Deserialize)]
struct Header<T> {
    arrays: Vec<Array>,
    #[serde(flatten)]
    contents: T,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Array {
    pub(super) len: u64,
    pub(super) width: u32,
}

impl Array {
    fn bytes(self) -> u128 {
        (u128::from(self.len) * u128::from(self.width)).div_ceil(8)
    }
}

/// An array, and the byte of the file at which it begins.
#[derive(Clone, Copy, Debug)]
pub(super) struct Located {
    pub(super) array: Array,
    pub(super) offset: u64,
}

/// Ties each block to its place in this file, so that none can be swapped or borrowed.
#[derive(Default)]
pub(super) struct Chain {
    checksum: u32,
    /// The bytes of the file so far.
    offset: u64,
}

impl Chain {
    /// Passes over a block, and gives the checksum that follows it.
    fn pass(&mut self, block: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(block);
        self.checksum = hasher.finalize();
        self.offset += block.len() as u64 + CHECKSUM_BYTES;
        self.checksum.to_le_bytes()
    }

    fn write(&mut self, out: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
        bytes.chunks(BLOCK_BYTES).try_for_each(|block| {
            out.write_all(block)?;
            out.write_all(&self.pass(block))
        })
    }

    /// Fills `bytes`.
    fn read(&mut self, input: &mut dyn Read, bytes: &mut [u8]) -> Result<()> {
        for block in bytes.chunks_mut(BLOCK_BYTES) {
            let (mut stored, offset) = ([0; 4], self.offset);
            input.read_exact(block).map_err(cut_short)?;
            input.read_exact(&mut stored).map_err(cut_short)?;
            if stored != self.pass(block) {
                return Err(damaged(format_args!("the block at byte {offset} fails its checksum")));
            }
        }
        Ok(())
    }
}

pub(super) fn damaged(how: impl std::fmt::Display) -> Error {
    Error::input(format_args!("the file is damaged: {how}; restore a copy or compute it again"))
}

fn cut_short(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => damaged("it ends too soon"),
        _ => error.into(),
    }
}

/// Writes the arrays of an archive one after another.
pub(super) struct Writer<'a> {
    out: &'a mut dyn Write,
    chain: Chain,
}

/// Receives the next word of an array.
type Push<'a> = dyn FnMut(u64) -> Result<()> + 'a;

impl<'a> Writer<'a> {
    /// Writes all that comes before the `arrays`.
    pub(super) fn begin<T: Serialize>(
        out: &'a mut dyn Write,
        version: u32,
        contents: &T,
        arrays: Vec<Array>,
    ) -> Result<Self> {
        let header = serde_json::to_vec(&Header { arrays, contents }).map_err(io::Error::from)?;
        let header_len = u32::try_from(header.len())
            .map_err(|_| Error::limit("the table's labels exceed 4 GiB"))?;
        let opening = [&MAGIC[..], &version.to_le_bytes(), &header_len.to_le_bytes()].concat();
        let mut chain = Chain::default();
        chain.write(out, &opening)?;
        chain.write(out, &header)?;
        Ok(Self { out, chain })
    }

    /// Writes the words that `give` pushes as the next array, and holds only a block of them.
    pub(super) fn words(
        &mut self,
        give: impl FnOnce(&mut Push<'_>) -> Result<()>,
    ) -> Result<Located> {
        let (offset, mut len, mut block) = (self.chain.offset, 0, Vec::new());
        give(&mut |word| {
            len += 1;
            block.extend(word.to_le_bytes());
            if block.len() == BLOCK_BYTES {
                self.chain.write(self.out, &block)?;
                block.clear();
            }
            Ok(())
        })?;
        self.chain.write(self.out, &block)?;
        Ok(Located { array: Array { len, width: u64::BITS }, offset })
    }
}

/// Writes an archive of the first version.
pub(super) fn write<T: Serialize>(
    out: &mut dyn Write,
    contents: &T,
    arrays: &[&Packed],
) -> Result<()> {
    let sizes = arrays.iter().map(|array| Array { len: array.len(), width: array.width() });
    let Writer { out, mut chain } =
        Writer::begin(out, *VERSIONS.start(), contents, sizes.collect())?;
    Ok(arrays.iter().try_for_each(|array| chain.write(out, array.as_bytes()))?)
}

/// Reads an archive of `size` bytes.
pub(super) fn read<T: DeserializeOwned>(
    input: &mut dyn Read,
    size: u64,
    settings: &Settings,
) -> Result<(T, Vec<Packed>)> {
    let (contents, located, mut chain) = read_header(input, size)?;
    settings.require_memory(located.iter().map(|it| it.array.bytes()).sum(), "the saved table")?;
    let array = |Located { array, .. }| {
        Packed::from_bytes(array.len, array.width, |bytes| chain.read(input, bytes))
    };
    Ok((contents, located.into_iter().map(array).collect::<Result<_>>()?))
}

/// Reads only the header of an archive of `size` bytes, and says where [`Values`] finds the arrays.
pub(super) fn read_header<T: DeserializeOwned>(
    input: &mut dyn Read,
    size: u64,
) -> Result<(T, Vec<Located>, Chain)> {
    let mut chain = Chain::default();
    let mut magic = Vec::new();
    input.take(MAGIC.len() as u64).read_to_end(&mut magic)?;
    if !MAGIC.starts_with(&magic) {
        return Err(Error::input("this is not a .nimt file, or its first bytes are damaged"));
    }
    let input = &mut magic.chain(input);
    let mut opening = [[0; 4]; 4];
    chain.read(input, opening.as_flattened_mut())?;
    let (version, header_len) = (u32::from_le_bytes(opening[2]), u32::from_le_bytes(opening[3]));
    if !VERSIONS.contains(&version) {
        return Err(Error::input(format_args!(
            "the file has format version {version}, and this release reads up to {}; upgrade nimbers",
            VERSIONS.end()
        )));
    }
    // Each length is checked against the file's size before any memory is set aside for it.
    let fits =
        |bytes: u128| if bytes <= size.into() { Ok(()) } else { Err(damaged("it ends too soon")) };
    fits(header_len.into())?;
    let mut header = vec![0; header_len as usize];
    chain.read(input, &mut header)?;
    let header: Header<T> = serde_json::from_slice(&header)
        .map_err(|error| damaged(format_args!("its header is wrong ({error})")))?;
    if header.arrays.iter().any(|array| !(1..=64).contains(&array.width)) {
        return Err(damaged("a width is not between 1 and 64 bits"));
    }
    let (mut located, mut end) = (Vec::new(), u128::from(chain.offset));
    for array in header.arrays {
        located.push(Located { array, offset: end as u64 });
        let blocks = array.bytes().div_ceil(BLOCK_BYTES as u128);
        end += array.bytes() + blocks * u128::from(CHECKSUM_BYTES);
        fits(end)?;
    }
    if end < size.into() {
        return Err(damaged(format_args!("it goes on after its end at byte {end}")));
    }
    Ok((header.contents, located, chain))
}

/// Reads the values of one array in turn, and holds only a block of them.
pub(super) struct Values<'a> {
    file: &'a File,
    chain: Chain,
    /// The values that are left.
    left: Array,
    unread_bytes: u128,
    block: std::vec::IntoIter<u8>,
    /// The bits that are read and not yet given, and their number.
    bits: (u128, u32),
}

impl<'a> Values<'a> {
    pub(super) fn new(mut file: &'a File, Located { array, offset }: Located) -> Result<Self> {
        // If the checksum before the array is damaged, the first block fails its own.
        let mut before = [0; 4];
        file.seek(SeekFrom::Start(offset - CHECKSUM_BYTES))?;
        file.read_exact(&mut before).map_err(cut_short)?;
        let chain = Chain { checksum: u32::from_le_bytes(before), offset };
        let (block, bits) = Default::default();
        Ok(Self { file, chain, left: array, unread_bytes: array.bytes(), block, bits })
    }

    pub(super) fn next(&mut self) -> Result<Option<u64>> {
        let Some(len) = self.left.len.checked_sub(1) else { return Ok(None) };
        let ((mut bits, mut count), width) = (self.bits, self.left.width);
        while count < width {
            match self.block.next() {
                Some(byte) => (bits, count) = (bits | u128::from(byte) << count, count + 8),
                None => self.read_block()?,
            }
        }
        (self.left.len, self.bits) = (len, (bits >> width, count - width));
        Ok(Some(bits as u64 & u64::MAX >> (64 - width)))
    }

    fn read_block(&mut self) -> Result<()> {
        let mut block = vec![0; self.unread_bytes.min(BLOCK_BYTES as u128) as usize];
        self.chain.read(&mut self.file, &mut block)?;
        self.unread_bytes -= block.len() as u128;
        self.block = block.into_iter();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::{Value, json};

    fn read_back(bytes: &[u8]) -> Result<(Value, Vec<Vec<u64>>)> {
        let (contents, arrays) = read(&mut &*bytes, bytes.len() as u64, &Settings::default())?;
        Ok((contents, arrays.iter().map(|array| array.iter().collect()).collect()))
    }

    fn saved(arrays: &[Vec<u64>]) -> Vec<u8> {
        let packed: Vec<Packed> =
            arrays.iter().map(|array| array.iter().copied().collect()).collect();
        let mut bytes = Vec::new();
        write(&mut bytes, &json!({"rules": "0.77"}), &packed.iter().collect::<Vec<_>>()).unwrap();
        bytes
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(12))]

        #[test]
        fn every_cut_and_every_flipped_bit_is_reported(
            arrays in prop::collection::vec(prop::collection::vec(prop_oneof![9 => 0..9u64, 1 => any::<u64>()], 0..20), 0..3),
        ) {
            let bytes = saved(&arrays);
            prop_assert_eq!(read_back(&bytes).unwrap(), (json!({"rules": "0.77"}), arrays));
            for len in 0..bytes.len() {
                prop_assert!(read_back(&bytes[..len]).is_err());
            }
            for bit in 0..8 * bytes.len() {
                let mut flipped = bytes.clone();
                flipped[bit / 8] ^= 1 << (bit % 8);
                prop_assert!(read_back(&flipped).is_err());
            }
            prop_assert!(read_back(&[&bytes[..], &[0]].concat()).is_err());
        }
    }

    #[test]
    fn arrays_of_several_blocks_are_streamed_as_they_are_read_whole() {
        let array =
            |width: u32| (0..200_000u64).map(move |n| n.wrapping_mul(u64::MAX / 7) >> (64 - width));
        let arrays: Vec<Vec<u64>> = vec![array(55).collect(), vec![], array(64).collect()];
        let mut file = tempfile::tempfile().unwrap();
        let bytes = saved(&arrays);
        file.write_all(&bytes).unwrap();
        let (_, located, _) = read_header::<Value>(&mut &*bytes, bytes.len() as u64).unwrap();
        for (array, located) in arrays.iter().zip(located).rev() {
            let mut values = Values::new(&file, located).unwrap();
            assert!(std::iter::from_fn(|| values.next().unwrap()).eq(array.iter().copied()));
        }
        let (mut streamed, sizes) = (Vec::new(), vec![Array { len: 200_000, width: 64 }]);
        let mut writer = Writer::begin(&mut streamed, 1, &json!({"rules": "0.77"}), sizes).unwrap();
        writer.words(|push| array(64).try_for_each(push)).unwrap();
        assert!(streamed == saved(&arrays[2..]));
    }

    #[test]
    fn swapped_blocks_are_reported() {
        let values: Vec<u64> = (0..(2 * BLOCK_BYTES / 8) as u64).map(|n| n | 1 << 63).collect();
        let mut bytes = saved(std::slice::from_ref(&values));
        assert!(read_back(&bytes).unwrap().1 == [values]);
        let first = bytes.len() - 2 * (BLOCK_BYTES + 4);
        bytes[first..].rotate_left(BLOCK_BYTES + 4);
        assert!(read_back(&bytes).is_err());
    }
}
