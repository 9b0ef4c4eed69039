//! Versioned safetensors, which hold both weights and examples.

use safetensors::tensor::{Dtype, TensorView};
use safetensors::{SafeTensorError, SafeTensors};

/// The only metadata key, so that equal contents give equal bytes.
const FORMAT_KEY: &str = "format";

/// Why a file of weights or examples was refused.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(pub(crate) String);

impl From<SafeTensorError> for FormatError {
    fn from(error: SafeTensorError) -> Self {
        Self(format!("not a whole safetensors file ({error})"))
    }
}

pub struct Reader<'a>(SafeTensors<'a>);

impl<'a> Reader<'a> {
    /// Opens a file that must declare `format` and hold exactly the tensors in `names`.
    pub fn open(bytes: &'a [u8], format: &str, names: &[&str]) -> Result<Self, FormatError> {
        let file = Self::open_any(bytes, &[format], names)?;
        names.iter().try_for_each(|name| file.tensor(name).map(drop))?;
        Ok(file)
    }

    /// Opens a file that must declare one of `formats`, and may hold any of the tensors in `names`.
    pub fn open_any(
        bytes: &'a [u8],
        formats: &[&str],
        names: &[&str],
    ) -> Result<Self, FormatError> {
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        let declared = header.metadata().as_ref().and_then(|entries| entries.get(FORMAT_KEY));
        if declared.is_none_or(|declared| !formats.contains(&declared.as_str())) {
            let found = declared.map_or("not stated".into(), |declared| format!("{declared:?}"));
            let format = formats[formats.len() - 1];
            return Err(FormatError(format!("its format is {found}, but {format:?} is needed")));
        }
        let tensors = SafeTensors::deserialize(bytes)?;
        if let Some(name) = tensors.names().iter().filter(|name| !names.contains(name)).min() {
            return Err(FormatError(format!("tensor {name:?} is not part of the format")));
        }
        Ok(Self(tensors))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.tensor(name).is_ok()
    }

    fn tensor(&self, name: &str) -> Result<TensorView<'a>, FormatError> {
        self.0.tensor(name).map_err(|_| FormatError(format!("tensor {name:?} is missing")))
    }

    /// The length of one axis of a tensor.
    pub fn length(&self, name: &str, axis: usize) -> Result<usize, FormatError> {
        let length = self.tensor(name)?.shape().get(axis).copied();
        length.ok_or_else(|| FormatError(format!("tensor {name:?} has too few axes")))
    }

    pub fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, FormatError> {
        let tensor = self.shaped(name, shape)?;
        let values = match tensor.dtype() {
            Dtype::F32 => decode(&tensor, f32::from_le_bytes),
            other => return Err(FormatError(format!("tensor {name:?} is {other}, not F32"))),
        };
        match values.iter().find(|value| !value.is_finite()) {
            Some(value) => Err(FormatError(format!("tensor {name:?} holds {value}"))),
            None => Ok(values),
        }
    }

    pub fn integers(&self, name: &str, shape: &[usize]) -> Result<Vec<u32>, FormatError> {
        let tensor = self.shaped(name, shape)?;
        match tensor.dtype() {
            Dtype::U8 => Ok(decode(&tensor, |bytes| u8::from_le_bytes(bytes).into())),
            Dtype::U16 => Ok(decode(&tensor, |bytes| u16::from_le_bytes(bytes).into())),
            Dtype::U32 => Ok(decode(&tensor, u32::from_le_bytes)),
            other => Err(FormatError(format!("tensor {name:?} is {other}, not U8, U16 or U32"))),
        }
    }

    fn shaped(&self, name: &str, shape: &[usize]) -> Result<TensorView<'a>, FormatError> {
        let tensor = self.tensor(name)?;
        let found = tensor.shape();
        if found != shape {
            return Err(FormatError(format!("tensor {name:?} has shape {found:?}, not {shape:?}")));
        }
        Ok(tensor)
    }
}

fn decode<T, const SIZE: usize>(tensor: &TensorView, value: impl Fn([u8; SIZE]) -> T) -> Vec<T> {
    tensor.data().as_chunks().0.iter().copied().map(value).collect()
}

/// A tensor on its way to a file.
pub struct Tensor {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Tensor {
    /// Stores the values in the narrowest type that holds them all.
    pub fn integers(shape: &[usize], values: &[u32]) -> Self {
        let (dtype, width) = match values.iter().copied().max().unwrap_or(0) {
            0..=0xff => (Dtype::U8, 1),
            0x100..=0xffff => (Dtype::U16, 2),
            _ => (Dtype::U32, 4),
        };
        let bytes = values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(width));
        Self { dtype, shape: shape.to_vec(), bytes: bytes.collect() }
    }

    pub fn floats(shape: &[usize], values: &[f32]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes());
        Self { dtype: Dtype::F32, shape: shape.to_vec(), bytes: bytes.collect() }
    }
}

pub fn write(format: &str, tensors: &[(impl AsRef<str>, Tensor)]) -> Vec<u8> {
    let views = tensors.iter().map(|(name, Tensor { dtype, shape, bytes })| {
        (
            name.as_ref(),
            TensorView::new(*dtype, shape.clone(), bytes).expect("the values fill the shape"),
        )
    });
    let metadata = [(FORMAT_KEY.to_owned(), format.to_owned())];
    safetensors::serialize(views, Some(metadata.into())).expect("the header is small and valid")
}
