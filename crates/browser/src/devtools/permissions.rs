//! The location and the permissions that a session's pages are given.

use tabhand_protocol::tools::devtools::{PermissionSetting, SetLocation, SetPermission};
use tabhand_protocol::{Error, ErrorCode};

use super::only_when_launched;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};

impl Call<'_> {
    pub(super) async fn set_location(&self, SetLocation { latitude, longitude }: SetLocation) -> EngineResult<String> {
        if !(-90.0..=90.0).contains(&latitude) || !(-180.0..=180.0).contains(&longitude) {
            let message = "a latitude is from -90 to 90, and a longitude from -180 to 180";
            return Err(Fault::new(ErrorCode::InvalidParams, message));
        }
        let wanted = self.tab.shared.emulation.lock().at(latitude, longitude);
        self.apply_emulation(&wanted).await?;
        let is_granted = self.session.host.set_permission("geolocation", PermissionSetting::Granted, None).await?;
        let proviso = if is_granted { "" } else { ", on sites that the user lets see a location" };
        Ok(format!("the session's pages are at {latitude} {longitude}{proviso}"))
    }

    pub(super) async fn set_permission(
        &self,
        SetPermission { name, setting, url }: SetPermission,
    ) -> EngineResult<String> {
        if name.starts_with("clipboard") {
            let error = Error::new(ErrorCode::Forbidden, "no page is given the system's clipboard");
            return Err(error
                .with_hint("Put the text on the session's clipboard with `clipboard write`, and paste it.")
                .into());
        }
        let origin = self.own_address(url.as_deref()).await?.origin().ascii_serialization();
        if !self.session.host.set_permission(&name, setting, Some(&origin)).await? {
            let message = "this browser's permissions are shared beyond the session, as any profile's are";
            return Err(only_when_launched(message).into());
        }
        let state = match setting {
            PermissionSetting::Granted => "granted to",
            PermissionSetting::Denied => "denied to",
            PermissionSetting::Prompt => "left undecided for",
        };
        Ok(format!("{name} is {state} {origin}, for this session"))
    }
}
