//! Splits a byte stream into lines, and goes on after one that is too long.

use std::io;

use tabhand_protocol::{Frame, MAX_REQUEST_BYTES, Result};
use tokio_util::bytes::{Bytes, BytesMut};
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, Decoder};

pub struct Lines(AnyDelimiterCodec);

impl Default for Lines {
    fn default() -> Self {
        Self(AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), MAX_REQUEST_BYTES))
    }
}

impl Decoder for Lines {
    type Item = Result<Bytes>;
    type Error = io::Error;

    fn decode(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Self::Item>> {
        match self.0.decode(buffer) {
            Ok(line) => Ok(line.map(Ok)),
            Err(AnyDelimiterCodecError::MaxChunkLengthExceeded) => Ok(Some(Err(Frame::too_large()))),
            Err(AnyDelimiterCodecError::Io(cause)) => Err(cause),
        }
    }
}
