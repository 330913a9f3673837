//! The custom section: a version byte, a CRC-32 of the rest, and the interface as JSON.

use super::{Function, Interface, Kind, Shape, Type};

pub const SECTION: &str = "pydm.interface";
pub const VERSION: u8 = 1;

fn crc32(bytes: &[u8]) -> u32 {
    let step = |crc: u32, _| crc >> 1 ^ if crc & 1 == 1 { 0xedb8_8320 } else { 0 };
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))
}

/// Puts the version and the checksum before the JSON.
pub fn seal(json: &[u8]) -> Vec<u8> {
    [&[VERSION][..], &crc32(json).to_le_bytes(), json].concat()
}

impl Interface {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("the interface has only lists, and maps with fixed keys")
    }

    /// The contents of the section.
    pub fn encode(&self) -> Vec<u8> {
        seal(self.to_json().as_bytes())
    }

    /// The error is a sentence about the section.
    pub fn decode(contents: &[u8]) -> Result<Self, String> {
        let damaged = |reason: &str| format!("its `{SECTION}` section is damaged: {reason}");
        let Some((&[version, a, b, c, d], json)) = contents.split_first_chunk() else {
            return Err(damaged("it is too short"));
        };
        if version != VERSION {
            return Err(format!(
                "its `{SECTION}` section has version {version}, and this pydm-wasm reads version {VERSION}"
            ));
        }
        if crc32(json) != u32::from_le_bytes([a, b, c, d]) {
            return Err(damaged("the checksum does not match"));
        }
        let interface: Self = serde_json::from_slice(json).map_err(|error| damaged(&error.to_string()))?;
        interface.check().map_err(|reason| damaged(&reason))?;
        Ok(interface)
    }

    fn check(&self) -> Result<(), String> {
        let functions: Vec<&Function> = self.callables().map(|found| found.1).chain(&self.hosts).collect();
        let mut types = Vec::new();
        for function in functions {
            types.extend(function.parameters.iter().map(|parameter| &parameter.ty).chain([&function.result]));
            let mut parameters = function.parameters.iter();
            let fits = parameters.all(|it| it.ty.plain().is_some() && !matches!(it.kind, Kind::Rest | Kind::Keywords))
                && (function.result == Type::None || function.result.plain().is_some());
            if function.plain && !fits {
                return Err(format!("`{}` is called plain, but its signature is not", function.name));
            }
        }
        for definition in &self.types {
            match &definition.shape {
                Shape::Alias(ty) => types.push(ty),
                Shape::Record(fields) => types.extend(fields.iter().map(|field| &field.ty)),
                Shape::Enum(_) | Shape::Flag(_) | Shape::Class { .. } => {}
            }
        }
        while let Some(ty) = types.pop() {
            match ty {
                Type::Named(name) if self.definition(name).is_none() => return Err(format!("`{name}` is not defined")),
                _ => types.extend(ty.parts()),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const JSON: &str = r#"{"functions":[{"name":"f","parameters":[{"name":"a","type":{"list":{"named":"P"}}}],"result":"i32"}],"types":[{"name":"P","shape":{"enum":[["A",1]]}}]}"#;

    #[test]
    fn the_checksum_is_zlibs() {
        assert_eq!(crc32(b"123456789"), 0xcbf4_3926);
    }

    #[test]
    fn version_one_stays_readable() {
        assert_eq!(Interface::decode(&seal(JSON.as_bytes())).unwrap().encode(), seal(JSON.as_bytes()));
    }

    #[test]
    fn every_changed_byte_and_every_cut_is_reported() {
        let good = seal(JSON.as_bytes());
        for at in 0..good.len() {
            assert!(Interface::decode(&good[..at]).unwrap_err().contains(SECTION));
            for byte in (0..=u8::MAX).filter(|&byte| byte != good[at]) {
                let mut bad = good.clone();
                bad[at] = byte;
                assert!(Interface::decode(&bad).unwrap_err().contains(SECTION));
                // Damage that the checksum does not show must not lead to a panic either.
                Interface::decode(&seal(&bad[5..])).iter().for_each(|interface| drop(interface.to_string()));
            }
        }
    }

    #[test]
    fn meaningless_interfaces_are_reported() {
        for (from, to) in [(r#"{"named":"P"}"#, r#"{"named":"Q"}"#), (r#""result""#, r#""plain":true,"result""#)] {
            assert!(Interface::decode(&seal(JSON.replace(from, to).as_bytes())).unwrap_err().contains("damaged"));
        }
        let deep = JSON.replace(r#"{"list":"#, &r#"{"list":"#.repeat(100_000));
        assert!(Interface::decode(&seal(deep.as_bytes())).is_err());
    }
}
