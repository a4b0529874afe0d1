//! Times as logs write them. Year and zone may be missing; they are settled after the scan.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, Utc};
use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take, take_till1},
    character::complete::{alpha1, digit1, space1},
    combinator::{map_opt, opt, peek},
    sequence::{delimited, preceded},
};
use serde::{Deserialize, Serialize};

use super::text::{Parsed, after_figures, parsed};

/// In seconds.
pub const DAY: i64 = 86_400;
/// Zones are whole quarters of an hour from UTC.
pub const QUARTER: i64 = 900;
/// Yearless times count from 1 January of a leap year, so that 29 February fits.
pub const LEAP_YEAR: i64 = 366 * DAY;
const MONTH_STARTS: [u32; 13] = [0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335, 366];

/// What a time counts from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
// As wide as the seconds beside it: copying a struct's padding stalls the processor.
#[repr(u64)]
pub enum Clock {
    #[default]
    None,
    /// Seconds since 1 January, in an unknown zone.
    Yearless,
    /// Seconds since 1970, in an unknown zone.
    Local,
    Utc,
}

/// A time as its log gave it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub clock: Clock,
    pub seconds: i64,
}

impl Stamp {
    /// So many seconds since 1970.
    pub fn utc(seconds: i64) -> Self {
        Self { clock: Clock::Utc, seconds }
    }

    /// Whether there is a time at all.
    pub fn is_dated(self) -> bool {
        self.clock != Clock::None
    }

    /// None for a day that no year has. `time` is in seconds since midnight.
    pub fn yearless(month: u32, day: u32, time: i64) -> Option<Self> {
        let &[start, end] = MONTH_STARTS.get((month as usize).checked_sub(1)?..)?.first_chunk()?;
        (1..=end - start)
            .contains(&day)
            .then(|| Self { clock: Clock::Yearless, seconds: i64::from(start + day - 1) * DAY + time })
    }

    fn local(year: u32, month: u32, day: u32, time: i64) -> Option<Self> {
        let midnight = NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?.and_hms_opt(0, 0, 0)?;
        Some(Self { clock: Clock::Local, seconds: midnight.and_utc().timestamp() + time })
    }

    fn at_offset(self, offset: Option<i64>) -> Self {
        offset.map_or(self, |offset| Self::utc(self.seconds - offset))
    }
}

/// The date and time of so many seconds since 1970.
pub fn calendar(seconds: i64) -> NaiveDateTime {
    DateTime::from_timestamp(seconds, 0).unwrap_or_default().naive_utc()
}

/// A time since 1970 with its year taken off.
pub fn without_year(seconds: i64) -> i64 {
    let date = calendar(seconds);
    Stamp::yearless(date.month(), date.day(), seconds.rem_euclid(DAY)).map_or(0, |stamp| stamp.seconds)
}

/// How far one yearless time is after another, the short way round the year.
pub fn apart(later: i64, earlier: i64) -> i64 {
    (later - earlier + LEAP_YEAR / 2).rem_euclid(LEAP_YEAR) - LEAP_YEAR / 2
}

/// A yearless time in this year, or in a neighbour of it if it has run past New Year.
pub fn in_year(yearless: i64, year: i32) -> i64 {
    let year = i64::from(year) + yearless.div_euclid(LEAP_YEAR);
    let day = yearless.rem_euclid(LEAP_YEAR) / DAY;
    let Some(first) = i32::try_from(year).ok().and_then(|year| NaiveDate::from_yo_opt(year, 1)) else { return 0 };
    let lacks_a_day = !first.leap_year() && day > 31 + 28;
    NaiveDateTime::from(first).and_utc().timestamp() + (day - i64::from(lacks_a_day)) * DAY + yearless.rem_euclid(DAY)
}

/// A number of exactly `N` figures.
#[inline]
pub fn digits<const N: usize>(input: &[u8]) -> Parsed<'_, u32> {
    parsed(input.split_first_chunk::<N>().and_then(|(digits, rest)| Some((rest, number(*digits)?))))
}

#[inline]
fn number<const N: usize>(digits: [u8; N]) -> Option<u32> {
    let digits = digits.map(|digit| u32::from(digit.wrapping_sub(b'0')));
    digits.iter().fold(true, |all, &digit| all & (digit < 10)).then(|| digits.iter().fold(0, |sum, it| sum * 10 + it))
}

/// One given byte; cheaper than nom's `tag` and `char` on the hot path.
#[inline]
pub fn byte<const WANTED: u8>(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [first, rest @ ..] if *first == WANTED => Ok((rest, ())),
        _ => Err(nom::Err::Error(())),
    }
}

/// `19:00:02.5003`, as whole seconds. Every record has one, and patterns of bytes cost a third of what combinators do.
#[inline]
pub fn time_of_day(input: &[u8]) -> Parsed<'_, i64> {
    let &[h, hh, b':', m, mm, b':', s, ss, ref rest @ ..] = input else { return parsed(None) };
    let rest = match rest {
        [b'.' | b',', b'0'..=b'9', fraction @ ..] => after_figures(fraction),
        _ => rest,
    };
    parsed(match [[h, hh], [m, mm], [s, ss]].map(number) {
        [Some(hour @ ..24), Some(minute @ ..60), Some(second @ ..=60)] => {
            Some((rest, i64::from(hour * 3600 + minute * 60 + second)))
        }
        _ => None,
    })
}

/// `Z`, `+05:30` or `-0500`, as seconds east of UTC.
#[inline]
pub fn offset(input: &[u8]) -> Parsed<'_, i64> {
    parsed(match *input {
        [b'Z', ref rest @ ..] => Some((rest, 0)),
        [sign @ (b'+' | b'-'), h, hh, b':', m, mm, ref rest @ ..]
        | [sign @ (b'+' | b'-'), h, hh, m, mm, ref rest @ ..] => {
            let seconds = number([h, hh]).zip(number([m, mm])).map(|(hours, minutes)| hours * 3600 + minutes * 60);
            seconds.map(|seconds| (rest, i64::from(seconds) * if sign == b'-' { -1 } else { 1 }))
        }
        _ => None,
    })
}

/// `2019-01-05T19:00:02.5-05:00`; also with a space for the `T`, with slashes, or with no offset.
pub fn iso(input: &[u8]) -> Parsed<'_, Stamp> {
    let &[y, yy, yyy, yyyy, b'-' | b'/', m, mm, b'-' | b'/', d, dd, b'T' | b' ', ref rest @ ..] = input else {
        return parsed(None);
    };
    let (rest, time) = time_of_day(rest)?;
    let zone = offset(rest.strip_prefix(b" ").unwrap_or(rest));
    let (rest, offset) = zone.map_or((rest, None), |(rest, offset)| (rest, Some(offset)));
    let local = || Stamp::local(number([y, yy, yyy, yyyy])?, number([m, mm])?, number([d, dd])?, time);
    parsed(local().map(|local| (rest, local.at_offset(offset))))
}

/// `Jan  5 19:00:02`, with the month in the host's language.
pub fn syslog(input: &[u8]) -> Parsed<'_, Stamp> {
    if let &[a, b, c, b' ', d, dd, b' ', ref rest @ ..] = input
        && let Some((month, day)) = english_month([a, b, c]).zip(number([if d == b' ' { b'0' } else { d }, dd]))
    {
        let (rest, time) = time_of_day(rest)?;
        return parsed(Stamp::yearless(month as u32 + 1, day, time).map(|stamp| (rest, stamp)));
    }
    map_opt((month, space1, day, byte::<b' '>, time_of_day), |(month, _, day, (), time)| {
        Stamp::yearless(month, day, time)
    })
    .parse(input)
}

/// `Sat 2019-01-05 19:00:02 EST`, as systemd writes it.
pub fn weekday_first(input: &[u8]) -> Parsed<'_, Stamp> {
    let dashed = peek((digits::<4>, byte::<b'-'>));
    let (rest, (_, (), _, stamp)) = (short_word, byte::<b' '>, dashed, iso).parse(input)?;
    if stamp.clock == Clock::Utc {
        return Ok((rest, stamp));
    }
    preceded(byte::<b' '>, zone_name).map(|offset| stamp.at_offset(offset)).parse(rest)
}

/// `Sat Jan  5 19:00:02 EST 2019`, as `date` writes it; `dmesg -T` leaves the zone out.
pub fn date_command(input: &[u8]) -> Parsed<'_, Stamp> {
    let zone = opt(delimited(space1, zone_name, peek(space1)));
    let parts = (alpha1, space1, month, space1, day, space1, time_of_day, zone, space1, digits::<4>);
    map_opt(parts, |(_, _, month, _, day, _, time, zone, _, year)| {
        Some(Stamp::local(year, month, day, time)?.at_offset(zone.flatten()))
    })
    .parse(input)
}

/// `1546732802.5003`.
pub fn unix(input: &[u8]) -> Parsed<'_, Stamp> {
    (digits::<5>, digits::<5>, byte::<b'.'>, digit1)
        .map(|(high, low, (), _)| Stamp::utc(i64::from(high) * 100_000 + i64::from(low)))
        .parse(input)
}

fn day(input: &[u8]) -> Parsed<'_, u32> {
    alt((digits::<2>, digits::<1>)).parse(input)
}

/// A month's or weekday's abbreviation; the bound keeps a long line from being read to its first space.
fn short_word(input: &[u8]) -> Parsed<'_, &[u8]> {
    let (_, word) = take_till1(|byte| byte == b' ')
        .parse(&input[..input.len().min(if input.first().is_some_and(u8::is_ascii) { 6 } else { 14 })])?;
    take(word.len()).parse(input)
}

/// The offset of a zone's abbreviation, unless several zones share it, as with CST and IST.
fn zone_name(input: &[u8]) -> Parsed<'_, Option<i64>> {
    let named = alpha1.map(|name: &[u8]| {
        let hours = match name {
            b"UTC" | b"GMT" => 0,
            b"CET" | b"WEST" => 1,
            b"CEST" | b"EET" => 2,
            b"EEST" | b"MSK" => 3,
            b"JST" | b"KST" => 9,
            b"AEST" => 10,
            b"AEDT" => 11,
            b"EDT" => -4,
            b"EST" => -5,
            b"MDT" => -6,
            b"MST" | b"PDT" => -7,
            b"PST" => -8,
            _ => return None,
        };
        Some(hours * 3600)
    });
    let hours = |sign, factor| preceded(tag(sign), digits::<2>).map(move |hours| Some(i64::from(hours) * factor));
    alt((offset.map(Some), hours("+", 3600), hours("-", -3600), named)).parse(input)
}

/// English first; then how French, German, Spanish, Italian, Portuguese, Dutch and Russian begin.
const MONTHS: [&[&str]; 12] = [
    &["Jan", "jan", "ene", "gen", "янв"],
    &["Feb", "feb", "fév", "fev", "фев"],
    &["Mar", "mar", "Mär", "mrt", "мар"],
    &["Apr", "apr", "avr", "abr", "апр"],
    &["May", "may", "mai", "Mai", "mag", "mei", "мая", "май"],
    &["Jun", "jun", "juin", "giu", "июн"],
    &["Jul", "jul", "juil", "lug", "июл"],
    &["Aug", "aug", "aoû", "ago", "авг"],
    &["Sep", "sep", "set", "сен"],
    &["Oct", "oct", "Okt", "okt", "ott", "out", "окт"],
    &["Nov", "nov", "ноя"],
    &["Dec", "dec", "déc", "Dez", "dez", "dic", "дек"],
];

fn english_month(word: [u8; 3]) -> Option<usize> {
    b"JanFebMarAprMayJunJulAugSepOctNovDec".as_chunks().0.iter().position(|name| *name == word)
}

fn month(input: &[u8]) -> Parsed<'_, u32> {
    let (rest, word) = short_word(input)?;
    // Looking at the day first spares most lines the search through the names.
    (space1, digit1).parse(rest)?;
    let english = word.try_into().ok().and_then(english_month);
    let named =
        english.or_else(|| MONTHS.iter().position(|names| names.iter().any(|it| word.starts_with(it.as_bytes()))));
    match named {
        Some(at) => Ok((rest, at as u32 + 1)),
        None => (day, alt((tag("月"), tag("월")))).parse(word).map(|(_, (number, _))| (rest, number)),
    }
}

/// Clamped to the years that RFC 3339 can write.
pub fn moment(seconds: i64) -> DateTime<Utc> {
    DateTime::from_timestamp(seconds.clamp(0, 253_402_300_799), 0).unwrap_or_default()
}
