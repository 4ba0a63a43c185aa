//! The pack's records in inputs and results, as their bytes: `#[serde(with = "pod")]`.

use bytemuck::Pod;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(
    record: &impl Pod,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::bytes_of(record))
}

pub(crate) fn deserialize<'de, T: Pod, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    bytemuck::try_pod_read_unaligned(<&[u8]>::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// For a vector of records.
pub(crate) mod list {
    use super::{Deserialize, Deserializer, Pod, Serializer};

    pub(crate) fn serialize<S: Serializer>(
        records: &[impl Pod],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(records))
    }

    pub(crate) fn deserialize<'de, T: Pod, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(bytemuck::pod_collect_to_vec)
    }
}
