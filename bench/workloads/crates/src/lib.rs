//! Puts each of its dependencies to work, and checks what comes out.

use serde_derive::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub sizes: Vec<f64>,
}

#[derive(Debug, thiserror::Error)]
#[error("'{0}' is too old")]
pub struct TooOld(pub String);

/// Reads a package from JSON, if its version is at least 1.2.
///
/// ```
/// assert!(crates::read(r#"{"name": "a", "version": "1.3.0", "sizes": []}"#).is_ok());
/// ```
pub fn read(text: &str) -> anyhow::Result<Package> {
    let package: Package = serde_json::from_str(text)?;
    if !semver::VersionReq::parse(">=1.2")?.matches(&semver::Version::parse(&package.version)?) {
        return Err(TooOld(package.name).into());
    }
    Ok(package)
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;
    use num_bigint::BigUint;
    use rand::{seq::SliceRandom, Rng, SeedableRng};
    use unicode_segmentation::UnicodeSegmentation;

    #[test]
    fn json_goes_both_ways() {
        let text = r#"{"name":"d\"ag","version":"1.10.0","sizes":[0.1,-2.5e-7,1e300]}"#;
        assert_eq!(serde_json::to_string(&read(text).unwrap()).unwrap(), text);
    }

    #[test]
    fn errors_keep_their_types() {
        let error = read(r#"{"name":"old","version":"1.1.9","sizes":[]}"#).unwrap_err();
        assert_eq!(error.downcast_ref::<TooOld>().unwrap().to_string(), "'old' is too old");
        assert!(read("[").unwrap_err().is::<serde_json::Error>());
    }

    #[test]
    fn patterns_match() {
        let date = regex::Regex::new(r"(?P<y>\d{4})-(\d\d)-(\d\d)|\p{Greek}+").unwrap();
        assert_eq!(date.replace_all("on 1969-07-20, αβγ", "$3/$2/$y"), "on 20/07/1969, //");
        assert_eq!("e\u{301}🇫🇷x".graphemes(true).count(), 3);
    }

    #[test]
    fn numbers_are_exact() {
        let factorial: BigUint = (1..=1000u32).map(BigUint::from).product();
        assert_eq!(factorial.to_string().bytes().map(|digit| u32::from(digit - b'0')).sum::<u32>(), 10539);
        let prime = (BigUint::from(1u8) << 521u32) - 1u8;
        assert_eq!(BigUint::from(3u8).modpow(&(&prime - 1u8), &prime), BigUint::from(1u8));
    }

    #[test]
    fn bytes_survive() {
        let mut random = rand::rngs::StdRng::seed_from_u64(1);
        let bytes: Vec<u8> = (0..100_000).map(|_| random.gen_range(b'a'..b'e')).collect();
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 9);
        assert!(packed.len() < bytes.len() / 3);
        let unpacked = base64::decode(base64::encode(packed)).unwrap();
        assert_eq!(miniz_oxide::inflate::decompress_to_vec_zlib(&unpacked).unwrap(), bytes);
        assert_eq!((hex::encode("dag"), base64::encode("dags")), ("646167".into(), "ZGFncw==".into()));
    }

    #[test]
    fn collections_keep_their_order() {
        let mut numbers: smallvec::SmallVec<[u32; 4]> = (0..1000).collect();
        numbers.shuffle(&mut rand::thread_rng());
        let squares: indexmap::IndexMap<u32, u32> = numbers.iter().map(|&n| (n, n * n)).collect();
        assert!(squares.keys().eq(numbers.iter()));
        assert_eq!(squares.values().sorted().take(4).join("+"), "0+1+4+9");
        assert_eq!((0..6).permutations(4).count(), 360);
    }

    #[test]
    fn flags_combine() {
        bitflags::bitflags! { struct Access: u8 { const READ = 1; const WRITE = 2; } }
        assert_eq!((Access::all() - Access::READ).bits(), 2);
    }

    #[test]
    fn panics_unwind() {
        let shared = std::sync::Arc::new(());
        let held = shared.clone();
        let thread = std::thread::spawn(move || read(&format!("{held:?}")).unwrap());
        assert!(thread.join().is_err());
        assert_eq!(std::sync::Arc::strong_count(&shared), 1);
    }
}
