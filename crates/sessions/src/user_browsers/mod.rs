//! The user's own browsers: those that are connected or paired, and which one a name means.

pub mod devices;
pub mod registry;

use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_browser::relay::UserBrowser;
use tabhand_home::Home;
use tabhand_home::extension::upgrade_extension;
use tabhand_protocol::Result;

use self::devices::{Devices, PairedDevice};
use self::registry::Registry;

pub struct UserBrowsers {
    pub registry: Registry,
    /// A damaged file fails pairing, and nothing else.
    devices: Mutex<Result<Devices>>,
}

impl UserBrowsers {
    pub fn new(home: &Home) -> Self {
        upgrade_extension(home.root());
        let devices = Mutex::new(Devices::load(home.path("devices.json")));
        Self { registry: Registry::new(home.root().to_owned()), devices }
    }

    pub fn any_connected(&self) -> bool {
        !self.registry.connected().is_empty()
    }

    /// Waits for the browsers that are on their way.
    pub async fn settle(&self) {
        self.registry.settle(&self.device_ids()).await;
    }

    pub async fn find(&self, name: &str) -> Result<Arc<UserBrowser>> {
        self.settle().await;
        self.registry.find(name).await
    }

    pub fn devices(&self) -> Result<Vec<PairedDevice>> {
        self.with_devices(|devices| Ok(devices.all().to_vec()))
    }

    pub fn device_ids(&self) -> Vec<String> {
        self.devices().unwrap_or_default().into_iter().map(|device| device.id).collect()
    }

    pub fn with_devices<T>(&self, use_them: impl FnOnce(&mut Devices) -> Result<T>) -> Result<T> {
        use_them(self.devices.lock().as_mut().map_err(|error| error.clone())?)
    }
}
