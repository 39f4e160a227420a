//! Reading the time that a search may take.

use std::time::Duration;

pub fn budget(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    if time.is_zero() {
        Err("a search needs some time".to_owned())
    } else {
        Ok(time)
    }
}
