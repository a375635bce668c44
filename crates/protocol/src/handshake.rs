//! Whether two versions of Tabhand may talk.

use std::fmt;
use std::str::FromStr;

use crate::{Error, ErrorCode};

/// The oldest version whose protocol this one still speaks.
const OLDEST_PEER: Version = Version { major: 0, minor: 1, patch: 0 };
/// An older extension opens pages without the user's strict cookies, and closes tabs that they have worked in.
const OLDEST_EXTENSION: Version = Version { major: 0, minor: 2, patch: 0 };

wire! {
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(try_from = "String", into = "String")]
    #[schemars(with = "String")]
    pub struct Version {
        pub major: u32,
        pub minor: u32,
        pub patch: u32,
    }

    /// One side of a handshake.
    #[derive(Copy, Eq)]
    pub struct Peer {
        pub version: Version,
        /// The oldest version that it talks to.
        pub minimum: Version,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Compatibility {
        Same,
        /// Different versions that understand each other: allowed, with a warning.
        Skew,
        Reject,
    }
}

impl Peer {
    /// This build.
    pub fn current() -> Self {
        Self { version: env!("CARGO_PKG_VERSION").parse().expect("Cargo checks the version"), minimum: OLDEST_PEER }
    }

    /// This build, as an extension meets it.
    pub fn for_extension() -> Self {
        Self { minimum: OLDEST_EXTENSION, ..Self::current() }
    }

    /// Both sides reach the same verdict.
    pub fn meets(self, other: Self) -> Compatibility {
        let understood = self.version >= other.minimum && other.version >= self.minimum;
        if self.version == other.version {
            Compatibility::Same
        } else if self.version.major == other.version.major && understood {
            Compatibility::Skew
        } else {
            Compatibility::Reject
        }
    }

    /// The error for this client when it cannot talk to `daemon`.
    pub fn mismatch(self, daemon: Self) -> Error {
        let message =
            format!("this client is version {}, which cannot talk to the daemon's {}", self.version, daemon.version);
        Error::new(ErrorCode::VersionMismatch, message)
    }
}

impl FromStr for Version {
    type Err = Error;

    /// A pre-release or build suffix is ignored.
    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split(['-', '+']).next().unwrap_or_default().split('.').map(str::parse);
        match numbers.collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[major, minor, patch]) => Ok(Self { major, minor, patch }),
            _ => Err(Error::new(ErrorCode::InvalidParams, format!("{text:?} is not a version such as 1.2.3"))),
        }
    }
}

impl TryFrom<String> for Version {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn peer(version: &str, minimum: &str) -> Peer {
        Peer { version: version.parse().unwrap(), minimum: minimum.parse().unwrap() }
    }

    #[test]
    fn the_three_verdicts() {
        let ours = peer("1.10.0", "1.2.0");
        assert_eq!(ours.meets(peer("1.10.0-rc.1", "1.2.0")), Compatibility::Same);
        assert_eq!(ours.meets(peer("1.2.0", "1.0.0")), Compatibility::Skew);
        assert_eq!(ours.meets(peer("1.11.0", "1.10.0")), Compatibility::Skew);
        assert_eq!(ours.meets(peer("1.1.9", "1.0.0")), Compatibility::Reject);
        assert_eq!(ours.meets(peer("1.11.0", "1.10.1")), Compatibility::Reject);
        assert_eq!(ours.meets(peer("2.0.0", "1.0.0")), Compatibility::Reject);
    }

    fn versions() -> impl Strategy<Value = Version> {
        (0..2u32, 0..3u32, 0..3u32).prop_map(|(major, minor, patch)| Version { major, minor, patch })
    }

    proptest! {
            #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

            #[test]
            fn both_sides_agree([a, b, c, d] in prop::array::uniform4(versions())) {
                let one = Peer { version: a, minimum: b };
    let other = Peer { version: c, minimum: d };
                prop_assert_eq!(one.meets(other), other.meets(one));
                prop_assert_eq!(a.to_string().parse(), Ok(a));
            }
        }
}
