//! The page's local and session storage.

use tabhand_protocol::inpage::UseStorage;
use tabhand_protocol::text::counted;
use tabhand_protocol::tools::devtools::{ClearStorage, GetStorage, SetStorage, StorageArea, StorageItem, StorageItems};
use tabhand_protocol::{Error, ErrorCode};

use super::credentials::Masker;
use crate::call::Call;
use crate::fault::EngineResult;
use crate::tab::Frame;

impl Call<'_> {
    async fn stored(&self, request: UseStorage) -> EngineResult<StorageItems> {
        self.own_address(None).await?;
        let frame = Frame::main(&self.tab).await?;
        let origin = frame.address().await?.to_owned();
        if request.clear || !request.items.is_empty() {
            self.context.mark_input_sent();
        }
        Ok(StorageItems { origin, items: frame.call(&request).await? })
    }

    pub(super) async fn get_storage(&self, GetStorage { area, key, reveal }: GetStorage) -> EngineResult<StorageItems> {
        let mut stored = self.stored(reading(area)).await?;
        if let Some(key) = key {
            stored.items.retain(|item| item.name == key);
            if stored.items.is_empty() {
                let error = Error::new(ErrorCode::NotFound, format!("{} stores no item {key:?}", stored.origin));
                return Err(error.with_hint("Leave the key out to list them all.").into());
            }
        }
        if !reveal {
            let mut masker = Masker::default();
            stored.items.iter_mut().for_each(|item| masker.stored(&item.name, &mut item.value));
        }
        Ok(stored)
    }

    pub(super) async fn set_storage(&self, SetStorage { area, key, value }: SetStorage) -> EngineResult<String> {
        let items = vec![StorageItem { name: key.clone(), value }];
        Ok(format!("set the item {key} for {}", self.stored(UseStorage { items, ..reading(area) }).await?.origin))
    }

    pub(super) async fn clear_storage(&self, ClearStorage { area }: ClearStorage) -> EngineResult<String> {
        self.session.require_not_the_users("cleared")?;
        let StorageItems { origin, items } = self.stored(reading(area)).await?;
        self.stored(UseStorage { clear: true, ..reading(area) }).await?;
        Ok(format!("deleted {} of {origin}", counted(items.len(), "item")))
    }
}

fn reading(area: StorageArea) -> UseStorage {
    UseStorage { area, clear: false, items: Vec::new() }
}
