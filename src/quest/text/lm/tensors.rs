//! Safetensors files with metadata, which candle's own writer leaves out and `transformers` looks for.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use candle_core::{DType, Device, Tensor};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::store;

pub(super) type Tensors = BTreeMap<String, Tensor>;

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::in_file(path.display(), format!("cannot be read as safetensors: {cause}; fetch or make it again"))
}

/// Every tensor of the file, as 32-bit floats.
pub(super) fn read(path: &Path, device: &Device) -> Result<Tensors> {
    let tensors = candle_core::safetensors::load(path, device).map_err(|cause| unreadable(path, cause))?;
    let widened = tensors.into_iter().map(|(name, tensor)| Ok((name, tensor.to_dtype(DType::F32)?)));
    widened.collect::<candle_core::Result<_>>().map_err(|cause| unreadable(path, cause))
}

/// The `note` that [`write`] stored.
pub(super) fn read_note(path: &Path) -> Result<Value> {
    let read = || -> io::Result<Value> {
        let (mut file, mut length) = (File::open(path)?, [0; 8]);
        file.read_exact(&mut length)?;
        let header: Value = serde_json::from_reader(io::BufReader::new(file.take(u64::from_le_bytes(length))))?;
        Ok(serde_json::from_str(header["__metadata__"]["bygones"].as_str().unwrap_or_default())?)
    };
    read().map_err(|cause| unreadable(path, cause))
}

pub(super) fn write(path: &Path, tensors: &Tensors, note: Option<&Value>) -> Result<()> {
    let mut header = json!({ "__metadata__": { "format": "pt" } });
    if let Some(note) = note {
        header["__metadata__"]["bygones"] = note.to_string().into();
    }
    let mut offset = 0;
    for (name, tensor) in tensors {
        let end = offset + tensor.elem_count() * size_of::<f32>();
        header[name] = json!({ "dtype": "F32", "shape": tensor.dims(), "data_offsets": [offset, end] });
        offset = end;
    }
    let mut header = header.to_string().into_bytes();
    header.resize(header.len().next_multiple_of(8), b' ');
    store::write_with(path, |writer| {
        writer.write_all(&(header.len() as u64).to_le_bytes())?;
        writer.write_all(&header)?;
        for tensor in tensors.values() {
            let values = tensor.flatten_all().and_then(|flat| flat.to_vec1::<f32>()).map_err(io::Error::other)?;
            for chunk in values.chunks(1 << 16) {
                writer.write_all(chunk.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened())?;
            }
        }
        Ok(())
    })
}
