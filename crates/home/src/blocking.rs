use tabhand_protocol::{Error, ErrorCode, Result};

/// For work that reads, hashes or unpacks whole files.
pub async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string()))?
}
