//! What a leaf's stored values mean, and their text.

use std::fmt::{Display, LowerExp, Write};

use chrono::{DateTime, FixedOffset, Offset, SecondsFormat, TimeDelta, Utc};
use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::schema::types::ColumnDescriptor;
use polars_arrow_format::ipc::{self as arrow, Type as ArrowType};

use super::leaf::Values;
use crate::load::hex;

/// Units of time, in nanoseconds.
const MICROSECOND: i64 = 1000;
const MILLISECOND: i64 = 1000 * MICROSECOND;
const SECOND: i64 = 1000 * MILLISECOND;
const DAY: i64 = 86_400 * SECOND;
/// The powers of ten at which a float is written without an exponent.
const PLAIN_EXPONENTS: std::ops::RangeInclusive<i32> = -5..=9;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Zone {
    /// A time on no particular clock.
    Unstated,
    Fixed(FixedOffset),
    Named(chrono_tz::Tz),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// A boolean, a signed number, or bytes.
    Plain,
    Unsigned,
    Text,
    HalfFloat,
    Decimal {
        scale: usize,
    },
    Date,
    TimeOfDay {
        unit: i64,
    },
    Moment {
        unit: i64,
        zone: Zone,
    },
    Duration {
        unit: i64,
    },
}

/// What a value's text is in JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Null,
    /// A number, boolean, list or object.
    Literal,
    String,
}

impl Meaning {
    /// By a leaf's Parquet type, and by its Arrow type where that says more.
    pub(super) fn of(leaf: &ColumnDescriptor, arrow: Option<&ArrowType>) -> Self {
        let unit = |unit: arrow::TimeUnit| match unit {
            arrow::TimeUnit::Second => SECOND,
            arrow::TimeUnit::Millisecond => MILLISECOND,
            arrow::TimeUnit::Microsecond => MICROSECOND,
            arrow::TimeUnit::Nanosecond => 1,
        };
        let zone = |moment: &arrow::Timestamp| {
            let name = moment.timezone.as_deref().filter(|name| !name.is_empty())?;
            let offset = name.parse().or_else(|_| format!("{name}:00").parse()).map(Zone::Fixed);
            // A zone that is not known here still leaves the moment itself, in UTC.
            let zone = offset.ok().or_else(|| name.parse().map(Zone::Named).ok());
            Some(zone.unwrap_or(Zone::Fixed(Utc.fix())))
        };
        match (Self::stored(leaf), arrow) {
            (Self::Moment { unit: stored, zone: usual }, Some(ArrowType::Timestamp(moment)))
                if stored == unit(moment.unit) || leaf.physical_type() == Physical::INT96 =>
            {
                Self::Moment { unit: stored, zone: zone(moment).unwrap_or(usual) }
            }
            (Self::Plain, Some(ArrowType::Timestamp(moment))) => Self::Moment {
                unit: unit(moment.unit),
                zone: zone(moment).unwrap_or(Zone::Unstated),
            },
            (stored @ (Self::Plain | Self::Date), Some(ArrowType::Date(date)))
                if date.unit == arrow::DateUnit::Millisecond =>
            {
                let unit = if matches!(stored, Self::Date) { DAY } else { MILLISECOND };
                Self::Moment { unit, zone: Zone::Unstated }
            }
            (Self::Plain, Some(ArrowType::Time(time))) => Self::TimeOfDay { unit: unit(time.unit) },
            (Self::Plain, Some(ArrowType::Duration(span))) => {
                Self::Duration { unit: unit(span.unit) }
            }
            (Self::Plain, Some(ArrowType::Utf8(_) | ArrowType::LargeUtf8(_))) => Self::Text,
            (stored, _) => stored,
        }
    }

    fn stored(leaf: &ColumnDescriptor) -> Self {
        use ConvertedType as Old;
        let unit = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => MILLISECOND,
            TimeUnit::MICROS => MICROSECOND,
            TimeUnit::NANOS => 1,
        };
        let utc = Zone::Fixed(Utc.fix());
        // The library fills in the older kind of annotation wherever it has one for the newer.
        match (leaf.logical_type_ref(), leaf.converted_type()) {
            (Some(LogicalType::Timestamp(moment)), _) => Self::Moment {
                unit: unit(&moment.unit),
                zone: if moment.is_adjusted_to_u_t_c { utc } else { Zone::Unstated },
            },
            (Some(LogicalType::Time(time)), _) => Self::TimeOfDay { unit: unit(&time.unit) },
            (Some(LogicalType::Float16), _) => Self::HalfFloat,
            (_, Old::UTF8 | Old::JSON | Old::ENUM) => Self::Text,
            (_, Old::UINT_8 | Old::UINT_16 | Old::UINT_32 | Old::UINT_64) => Self::Unsigned,
            (_, Old::DECIMAL) => Self::Decimal { scale: leaf.type_scale().max(0) as usize },
            (_, Old::DATE) => Self::Date,
            (_, Old::TIME_MILLIS) => Self::TimeOfDay { unit: MILLISECOND },
            (_, Old::TIME_MICROS) => Self::TimeOfDay { unit: MICROSECOND },
            (_, Old::TIMESTAMP_MILLIS) => Self::Moment { unit: MILLISECOND, zone: utc },
            (_, Old::TIMESTAMP_MICROS) => Self::Moment { unit: MICROSECOND, zone: utc },
            _ if leaf.physical_type() == Physical::INT96 => {
                Self::Moment { unit: MICROSECOND, zone: Zone::Unstated }
            }
            _ => Self::Plain,
        }
    }

    /// Appends the text of one value. Nothing if there is no such value, or it is not valid.
    pub(super) fn write(self, values: &Values, at: usize, out: &mut String) -> Option<Spelling> {
        match (values, self) {
            (Values::Bool(values), _) => literal(values.get(at)?, out),
            (Values::Int32(values), Self::Unsigned) => {
                literal(values.get(at)?.cast_unsigned(), out)
            }
            (Values::Int64(values), Self::Unsigned) => {
                literal(values.get(at)?.cast_unsigned(), out)
            }
            (Values::Int32(values), _) => self.write_integer((*values.get(at)?).into(), out),
            (Values::Int64(values), _) => self.write_integer(*values.get(at)?, out),
            (Values::Int96(values), Self::Moment { zone, .. }) => {
                // Its nanoseconds since 1970 would overflow 64 bits in the year 2262.
                let value = values.get(at)?;
                let finer =
                    value.to_nanos().wrapping_sub(value.to_micros().wrapping_mul(MICROSECOND));
                let moment = after_1970(value.to_micros(), MICROSECOND)?;
                write_moment(moment.checked_add_signed(TimeDelta::nanoseconds(finer))?, zone, out)
            }
            (Values::Int96(_), _) => None,
            (Values::Float(values), _) => write_float(*values.get(at)?, out),
            (Values::Double(values), _) => write_float(*values.get(at)?, out),
            (Values::Bytes(values), Self::Plain) if is_text(values.get(at)?.data()) => {
                string(String::from_utf8_lossy(values[at].data()), out)
            }
            (Values::Bytes(values), _) => self.write_bytes(values.get(at)?.data(), out),
            (Values::FixedBytes(values), _) => self.write_bytes(values.get(at)?.data(), out),
        }
    }

    /// A time beyond the range of a calendar or a clock is left as the number that was stored.
    fn write_integer(self, number: i64, out: &mut String) -> Option<Spelling> {
        let time = match self {
            Self::Decimal { scale } => return write_decimal(&number.into(), scale, out),
            Self::Date => after_1970(number, DAY).and_then(|at| string(at.date_naive(), out)),
            Self::TimeOfDay { unit } if (0..DAY / unit).contains(&number) => {
                after_1970(number, unit).and_then(|at| string(at.time(), out))
            }
            Self::Moment { unit, zone } => {
                after_1970(number, unit).and_then(|at| write_moment(at, zone, out))
            }
            Self::Duration { unit } => span(number, unit).and_then(|span| string(span, out)),
            _ => None,
        };
        time.or_else(|| {
            out.push_str(itoa::Buffer::new().format(number));
            Some(Spelling::Literal)
        })
    }

    fn write_bytes(self, bytes: &[u8], out: &mut String) -> Option<Spelling> {
        match self {
            Self::Text => {
                out.push_str(str::from_utf8(bytes).ok()?);
                Some(Spelling::String)
            }
            Self::Decimal { scale } => {
                write_decimal(&BigInt::from_signed_bytes_be(bytes), scale, out)
            }
            Self::HalfFloat => {
                write_float(half::f16::from_le_bytes(bytes.try_into().ok()?).to_f32(), out)
            }
            _ => string(hex(bytes), out),
        }
    }
}

/// Whether bytes are printable UTF-8. A model's tokens may end in the middle of a character.
fn is_text(bytes: &[u8]) -> bool {
    let (mut good, mut bad): (usize, usize) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        if chunk.valid().contains(|c: char| c.is_control() && !c.is_whitespace()) {
            return false;
        }
        (good, bad) = (good + chunk.valid().len(), bad + usize::from(!chunk.invalid().is_empty()));
    }
    let is_only_cut = str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none());
    (good > 0 && is_only_cut) || good >= 16 * bad + 16
}

fn literal(value: impl Display, out: &mut String) -> Option<Spelling> {
    write!(out, "{value}").ok().map(|()| Spelling::Literal)
}

fn string(value: impl Display, out: &mut String) -> Option<Spelling> {
    write!(out, "{value}").ok().map(|()| Spelling::String)
}

fn span(count: i64, unit: i64) -> Option<TimeDelta> {
    let (nanoseconds, second) = (i128::from(count) * i128::from(unit), i128::from(SECOND));
    TimeDelta::new(
        nanoseconds.div_euclid(second).try_into().ok()?,
        nanoseconds.rem_euclid(second) as u32,
    )
}

fn after_1970(count: i64, unit: i64) -> Option<DateTime<Utc>> {
    DateTime::UNIX_EPOCH.checked_add_signed(span(count, unit)?)
}

fn write_moment(moment: DateTime<Utc>, zone: Zone, out: &mut String) -> Option<Spelling> {
    let offset = match zone {
        Zone::Unstated => return string(format_args!("{:?}", moment.naive_utc()), out),
        Zone::Fixed(offset) => offset,
        Zone::Named(zone) => moment.with_timezone(&zone).offset().fix(),
    };
    // RFC 3339 has no offsets with seconds, as some cities had before 1972.
    let offset = if offset.local_minus_utc() % 60 == 0 { offset } else { Utc.fix() };
    string(moment.with_timezone(&offset).to_rfc3339_opts(SecondsFormat::AutoSi, true), out)
}

fn write_decimal(digits: &BigInt, scale: usize, out: &mut String) -> Option<Spelling> {
    let sign = if *digits < BigInt::ZERO { "-" } else { "" };
    let padded = format!("{:0>1$}", digits.magnitude(), scale + 1);
    let (units, decimals) = padded.split_at(padded.len() - scale);
    let point = if scale > 0 { "." } else { "" };
    literal(format_args!("{sign}{units}{point}{decimals}"), out)
}

/// The shortest digits that read back as the same float, always with a point. JSON has no infinities.
fn write_float(value: impl Display + LowerExp, out: &mut String) -> Option<Spelling> {
    let scientific = format!("{value:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return Some(Spelling::Null) };
    let point = |digits: &str| if digits.contains('.') { "" } else { ".0" };
    if PLAIN_EXPONENTS.contains(&exponent.parse().ok()?) {
        let digits = value.to_string();
        literal(format_args!("{digits}{}", point(&digits)), out)
    } else {
        literal(format_args!("{digits}{}e{exponent}", point(digits)), out)
    }
}
