//! Common types of dependencies and of std that are written as text, as in `"19.99".parse().unwrap()`.

use super::{Constructor, lasting};
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Ty};

/// How a value becomes the text that parses to it.
#[derive(Clone, Copy)]
enum Writing {
    Display,
    Debug,
    Method(&'static str),
    /// A method that fails for some values.
    Checked(&'static str),
}
use Writing::{Checked, Debug, Display, Method};

/// Each weekday is there, with the ends of months and years, and a leap day.
const DATES: &str = "2024-01-15 2024-01-16 2024-02-29 2023-12-31 2025-01-01 2024-03-01 2024-06-01 2023-02-28 1970-01-01";
const TIMES: &str = "12:00:00 00:00:00 23:59:59 09:30:15.250";
const LOCAL_TIMES: &str =
    "2024-01-15T12:00:00 2024-02-29T00:00:00 2023-12-31T23:59:59 2025-06-01T09:30:15";
const INSTANTS: &str = "2024-01-15T12:00:00Z 2024-01-16T12:00:00Z 2024-02-29T00:00:00Z 2023-12-31T23:59:59Z \
    2025-06-01T09:30:15Z 2024-03-31T01:30:00.500Z 1970-01-01T00:00:00Z";
const DECIMALS: &str = "1 0 10 100 19.99 0.01 -1 2.5 0.005 1000 -0.5";
const URLS: &str =
    "https://example.com/ https://example.com/a/b?c=1#d http://user:word@example.com:8080/";

/// Each type by its crate and name, and valid values. Where it has none, any text is tried.
const TYPES: &[(&str, Writing, &str)] = &[
    ("bigdecimal::BigDecimal", Display, DECIMALS),
    ("chrono::DateTime", Debug, INSTANTS),
    ("chrono::FixedOffset", Debug, "+00:00 +01:00 -05:00 +05:30"),
    ("chrono::NaiveDate", Debug, DATES),
    ("chrono::NaiveDateTime", Debug, LOCAL_TIMES),
    ("chrono::NaiveTime", Debug, TIMES),
    (
        "http::HeaderName",
        Method("as_str"),
        "accept content-type authorization x-a",
    ),
    ("http::HeaderValue", Checked("to_str"), ""),
    (
        "http::Method",
        Method("as_str"),
        "GET POST PUT DELETE HEAD OPTIONS",
    ),
    (
        "http::StatusCode",
        Method("as_str"),
        "200 201 204 301 400 401 404 429 500 503",
    ),
    (
        "http::Uri",
        Display,
        "/ /a/b?c=1 https://example.com/ http://example.com:8080/a",
    ),
    ("jiff::Date", Display, DATES),
    ("jiff::DateTime", Display, LOCAL_TIMES),
    ("jiff::Time", Display, TIMES),
    ("jiff::Timestamp", Display, INSTANTS),
    (
        "mime::Mime",
        Display,
        "text/plain application/json image/png text/html;charset=utf-8",
    ),
    (
        "regex::Regex",
        Method("as_str"),
        r"a , \s+ ^\d+$ (\w+)=(\w+)",
    ),
    ("rust_decimal::Decimal", Display, DECIMALS),
    (
        "semver::Version",
        Display,
        "1.0.0 0.1.0 1.2.3 2.0.0-alpha.1",
    ),
    ("semver::VersionReq", Display, "^1 =1.2.3 >=0.1 *"),
    (
        "std::net::IpAddr",
        Display,
        "192.0.2.1 127.0.0.1 10.0.0.1 ::1 2001:db8::1",
    ),
    (
        "std::net::SocketAddr",
        Display,
        "192.0.2.1:80 127.0.0.1:8080 [::1]:443",
    ),
    ("url::Url", Method("as_str"), URLS),
    (
        "uuid::Uuid",
        Display,
        "00000000-0000-4000-8000-000000000001 00000000-0000-4000-8000-000000000002 00000000-0000-0000-0000-000000000000",
    ),
];

pub struct Parsed;

impl Constructor for Parsed {
    fn shape(&self, ty: &Ty, library: &Library) -> Option<Shape> {
        let known = library.known_as(ty).or(ty.path())?;
        let (_, writing, samples) = TYPES.iter().find(|it| it.0 == known)?;
        let parse = |text: Expr| text.method("parse", []).with_types(vec![ty.clone()]);
        let value = Expr::receiver();
        let text = match *writing {
            Display => value.method("to_string", []),
            Debug => Expr::macro_call("format", [Expr::text("{:?}"), value]),
            Method(name) => value.method(name, []),
            // No text has a zero, so this one does not parse.
            Checked(name) => value
                .method(name, [])
                .method("unwrap_or", [Expr::text("\0")]),
        };
        let field = match *samples {
            "" => Ty::str_ref(),
            _ => Ty::sampled(samples.split_whitespace()),
        };
        let only = Alternative::new(parse(Expr::argument(0)).method("unwrap", []), &[field]);
        let guard = vec![parse(text.clone()).method("is_ok", [])];
        Some(only.read_if(guard, [lasting(text)]).into())
    }
}
