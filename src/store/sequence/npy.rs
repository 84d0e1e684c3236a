//! Reads NumPy's `.npy`: an array of whole numbers or truth values, of any shape, type and byte order.

use std::fs::File;
use std::io::{BufReader, Read};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::allowance::Allowance;
use crate::rules::coordinate_names;
use crate::store::table_file::cuboid;
use crate::table::{Packed, Table, width_of};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// The header is a Python literal, so NumPy passes over a comment at its end.
pub(crate) const REMARK: &str = "# nimbers: ";

/// NumPy's own headers are far shorter.
const LONGEST_HEADER: u64 = 1 << 20;

/// What the format has no place for. It stands in a [`REMARK`] unless it is [`Self::usual`].
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Meaning {
    /// The name and the first value of each coordinate. Empty if the array is a flat list of the
    /// values of positions that fill no box.
    pub(crate) axes: Vec<(String, i64)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) outcomes: bool,
}

impl Meaning {
    /// Nimbers, with every coordinate from 0.
    pub(crate) fn usual(dimension: usize) -> Self {
        let axes = coordinate_names(dimension).into_iter().map(|name| (name, 0)).collect();
        Self {
            axes: if dimension == 1 { vec![("n".to_owned(), 0)] } else { axes },
            outcomes: false,
        }
    }
}

/// The type of the elements.
#[derive(Clone, Copy)]
struct Element {
    /// `u`, `i`, `f` or `b`.
    kind: u8,
    size: usize,
    is_big_endian: bool,
}

impl Element {
    fn parse(descriptor: &str) -> Result<Self> {
        const TYPES: [&str; 11] =
            ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8", "b1"];
        match *descriptor.as_bytes() {
            [order @ (b'<' | b'>' | b'|'), kind, size] if TYPES.contains(&&descriptor[1..]) => {
                Ok(Self { kind, size: (size - b'0').into(), is_big_endian: order == b'>' })
            }
            _ => Err(Error::input(
                "the array does not hold plain numbers; save it with .astype('uint64')",
            )),
        }
    }

    /// `None` unless the element is a whole number from 0 on, and exactly so.
    fn value(self, bytes: &[u8]) -> Option<u64> {
        let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match self.is_big_endian {
            true => bytes.iter().fold(0, join),
            false => bytes.iter().rev().fold(0, join),
        };
        let (number, digits) = match (self.kind, self.size) {
            (b'u', _) => return Some(bits),
            (b'b', _) => return Some(bits.min(1)),
            (b'i', size) => return (bits >> (8 * size - 1) == 0).then_some(bits),
            (_, 4) => (f32::from_bits(bits as u32).into(), f32::MANTISSA_DIGITS),
            _ => (f64::from_bits(bits), f64::MANTISSA_DIGITS),
        };
        let is_exact = (0.0..(1u64 << digits) as f64).contains(&number) && number.fract() == 0.0;
        is_exact.then_some(number as u64)
    }
}

fn damaged(what: &str) -> Error {
    Error::input(format_args!("the file is damaged or is no NumPy array: {what}"))
}

fn read_header(input: &mut impl Read) -> Option<String> {
    let (mut opening, mut len) = ([0; 8], [0; 8]);
    input.read_exact(&mut opening).ok().filter(|()| opening.starts_with(MAGIC))?;
    // Version 1 gives the length in two bytes, and later ones in four.
    input.read_exact(&mut len[..if opening[6] == 1 { 2 } else { 4 }]).ok()?;
    let len = Some(u64::from_le_bytes(len)).filter(|&len| len <= LONGEST_HEADER)?;
    let mut header = vec![0; len as usize];
    input.read_exact(&mut header).ok()?;
    Some(String::from_utf8_lossy(&header).into_owned())
}

/// What follows `'key':` in the header, up to the end of the header.
fn field<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(key)?.1.split_once(':')?.1.trim_start())
}

fn lengths(header: &str) -> Option<Vec<u64>> {
    let (list, _) = field(header, "shape")?.strip_prefix('(')?.split_once(')')?;
    let lengths = list.split(',').map(str::trim).filter(|len| !len.is_empty());
    lengths.map(|len| len.parse().ok()).collect()
}

pub(crate) fn read(file: &File, mut allowance: Allowance) -> Result<Table> {
    let mut input = BufReader::with_capacity(1 << 16, file);
    let header = read_header(&mut input).ok_or_else(|| damaged("it has no header"))?;
    let (header, remark) = header.split_once(REMARK).unwrap_or((&header, ""));
    let descriptor = field(header, "descr").and_then(|rest| rest.split(['\'', '"']).nth(1));
    let element = Element::parse(descriptor.unwrap_or_default())?;
    let lengths = lengths(header).ok_or_else(|| damaged("its header has no shape"))?;
    if lengths.is_empty() || lengths.contains(&0) {
        return Err(Error::input("the array has no values, or no axis"));
    }
    let meaning = match remark {
        "" => Meaning::usual(lengths.len()),
        _ => serde_json::from_str(remark).map_err(|_| damaged("its header's remark is cut"))?,
    };
    if meaning.axes.is_empty() {
        return Err(Error::input(
            "the array lists values without their positions; save the table as .nimt or .csv",
        ));
    }
    let (names, firsts): (Vec<_>, Vec<_>) = meaning.axes.into_iter().unzip();
    let axes: Vec<_> = firsts.into_iter().zip(lengths.iter().copied()).collect();
    let shape = cuboid(names, &axes).filter(|_| axes.len() == lengths.len());
    let shape = shape.ok_or_else(|| damaged("its shape is impossible"))?;
    let len: u64 = lengths.iter().product();
    if u128::from(len) * element.size as u128 > file.metadata()?.len().into() {
        return Err(damaged("it ends too soon"));
    }
    let is_by_columns = field(header, "fortran_order").is_some_and(|it| it.starts_with("True"));
    let size_at = |width| Packed::bytes_needed(len, width) as u64;
    allowance.spend(size_at(1))?;
    let (mut values, mut bytes) = (Packed::zeros(len, 1), [0; 8]);
    for index in 0..len {
        let bytes = &mut bytes[..element.size];
        input.read_exact(bytes).map_err(|_| damaged("it ends too soon"))?;
        let value = element.value(bytes).filter(|&value| !meaning.outcomes || value <= 2);
        let value = value.ok_or_else(|| {
            Error::input(format_args!(
                "element {index} is no value; values are whole numbers from 0 on"
            ))
        })?;
        if width_of(value) > values.width() {
            // Widening holds the narrow table beside the wide one.
            allowance.require(size_at(values.width()) + size_at(width_of(value)))?;
        }
        values.set(if is_by_columns { transposed(index, &lengths) } else { index }, value);
    }
    if input.read(&mut bytes)? > 0 {
        return Err(damaged("more follows the array"));
    }
    Ok(Table::holding(shape, values, meaning.outcomes))
}

/// The rank of the element that comes at `index` when the first coordinate varies fastest.
fn transposed(mut index: u64, lengths: &[u64]) -> u64 {
    lengths.iter().fold(0, |rank, &len| {
        let offset = index % len;
        index /= len;
        rank * len + offset
    })
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};

    use super::*;
    use crate::Settings;

    fn values(descriptor: &str, order: &str, shape: &str, data: &[u8]) -> Result<Vec<u64>> {
        let header =
            format!("{{'descr': '{descriptor}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
        let mut file = tempfile::tempfile()?;
        file.write_all(&[MAGIC, &[1, 0, header.len() as u8, 0], header.as_bytes(), data].concat())?;
        file.rewind()?;
        Ok(read(&file, Allowance::new(&Settings::default()))?.values.iter().collect())
    }

    #[test]
    fn every_type_and_order_gives_the_same_values() {
        let floats = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(f64::to_le_bytes);
        for (descriptor, order, data) in [
            ("|u1", "False", &[0, 1, 2, 3, 4, 5][..]),
            ("|i1", "True", &[0, 3, 1, 4, 2, 5]),
            (">i2", "False", &[0, 0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5]),
            ("<f8", "False", floats.as_flattened()),
        ] {
            assert_eq!(values(descriptor, order, "(2, 3)", data).unwrap(), [0, 1, 2, 3, 4, 5]);
        }
        assert_eq!(values("|b1", "False", "(3,)", &[0, 1, 1]).unwrap(), [0, 1, 1]);
    }

    #[test]
    fn what_is_no_table_is_refused() {
        for (descriptor, shape, data, words) in [
            ("|i1", "(2,)", &[0, 255][..], "element 1 is no value"),
            ("<f4", "(1,)", &0.5f32.to_le_bytes(), "element 0 is no value"),
            ("|S1", "(1,)", &[1], "plain numbers"),
            ("|u1", "(3,)", &[0, 1], "ends too soon"),
            ("|u1", "(1,)", &[0, 1], "more follows"),
            ("|u1", "(999999999999,)", &[0], "ends too soon"),
            ("|u1", "(0,)", &[], "no values"),
        ] {
            let message = values(descriptor, "False", shape, data).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
