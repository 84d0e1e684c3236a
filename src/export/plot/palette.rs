//! Colours. Blue against orange, or light against dark, survives every common colour blindness.

pub(super) type Colour = plotters::style::RGBColor;

const fn hex(rgb: u32) -> Colour {
    plotters::style::RGBColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub(super) const PAPER: Colour = hex(0xffffff);
pub(super) const INK: Colour = hex(0x222222);
pub(super) const FAINT_INK: Colour = hex(0x666666);
pub(super) const GRID: Colour = hex(0xe4e4e4);
pub(super) const HIGHLIGHT: Colour = hex(0xfaf0b4);

/// A line across the data, light enough that a dark cell shows on it.
pub(super) const BOUNDARY: Colour = hex(0xcc79a7);

/// The value 0, and nothing else.
pub(super) const ZERO: Colour = hex(0xd55e00);
pub(super) const VALUE: Colour = hex(0x0072b2);

/// From rare to common. The rarest is the darkest, so that a lone position stands out.
pub(super) const DENSITY: [Colour; 6] =
    [hex(0x061539), hex(0x123f85), hex(0x1f69b3), hex(0x4593cf), hex(0x77b7e0), hex(0xa9d4ee)];
