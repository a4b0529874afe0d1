//! A value that the build packed into the binary, unpacked on first use. Few patterns match in
//! any scan, and unpacking the prose of all would be most of the start-up time.

use std::{borrow::Cow, ops::Deref, sync::OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned, ser::Error};

#[derive(Debug)]
pub struct Packed<T> {
    bytes: &'static [u8],
    value: OnceLock<Box<T>>,
}

impl<T> From<T> for Packed<T> {
    fn from(value: T) -> Self {
        Self { bytes: &[], value: Box::new(value).into() }
    }
}

impl<T: DeserializeOwned> Deref for Packed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(|| postcard::from_bytes(self.bytes).expect("the build packed it"))
    }
}

impl<T: Serialize + DeserializeOwned> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(&postcard::to_stdvec(&**self).map_err(S::Error::custom)?)
    }
}

impl<'de: 'static, T> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Ok(Self { bytes: Deserialize::deserialize(source)?, value: OnceLock::new() })
    }
}

/// Text that is used where it lies in the binary.
pub fn borrowed<'de: 'static, D: Deserializer<'de>>(source: D) -> Result<Cow<'static, str>, D::Error> {
    <&str>::deserialize(source).map(Cow::Borrowed)
}
