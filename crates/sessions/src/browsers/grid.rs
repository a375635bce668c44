//! A browser from a Selenium Grid. The Grid only starts and ends it; the engine drives it over CDP, as any other.

use std::time::Duration;

use reqwest::Client;
use reqwest::header::CONTENT_TYPE;
use serde_json::{Value, json};
use tabhand_browser::chromium::without_secrets;
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio_util::sync::{CancellationToken, DropGuard};

/// The Grid queues the request while all its nodes are busy.
const STARTS_WITHIN: Duration = Duration::from_secs(120);
/// A Grid ends a session that has had no WebDriver command for five minutes, whatever goes over CDP.
const KEEP_ALIVE: Duration = Duration::from_secs(60);
const ANSWERS_WITHIN: Duration = Duration::from_secs(10);

pub fn is_grid(browser: &str) -> bool {
    browser.starts_with("http://") || browser.starts_with("https://")
}

/// Dropping it gives the browser back.
pub struct GridSession {
    /// A `ws://` address.
    pub cdp: String,
    client: Client,
    /// Of the WebDriver session.
    address: String,
    _ends: DropGuard,
}

impl GridSession {
    pub async fn start(grid: &str) -> Result<Self> {
        let ends = CancellationToken::new();
        let guard = ends.clone().drop_guard();
        let (tell, told) = tokio::sync::oneshot::channel();
        let grid = grid.trim_end_matches('/').to_owned();
        // A task of its own, so that a browser that starts after its caller has gone is still given back.
        tokio::spawn(async move {
            let (client, session, cdp) = match create(&grid).await {
                Ok(created) => created,
                Err(error) => return drop(tell.send(Err(error))),
            };
            let cdp =
                cdp.ok_or_else(|| unavailable(&grid, "its browser offers no CDP, which takes Selenium 4 and Chrome"));
            tell.send(cdp.map(|cdp| (client.clone(), session.clone(), cdp))).ok();
            while ends.run_until_cancelled(tokio::time::sleep(KEEP_ALIVE)).await.is_some() {
                answers(&client, &session).await;
            }
            client.delete(session).timeout(ANSWERS_WITHIN).send().await.ok();
        });
        let (client, address, cdp) =
            told.await.map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string()))??;
        Ok(Self { cdp, client, address, _ends: guard })
    }

    pub async fn is_alive(&self) -> bool {
        answers(&self.client, &self.address).await
    }
}

async fn answers(client: &Client, session: &str) -> bool {
    let answer = client.get(format!("{session}/window/handles")).timeout(ANSWERS_WITHIN).send().await;
    answer.is_ok_and(|answer| answer.status().is_success())
}

/// Answers with the session's own address, and with that of its CDP.
async fn create(grid: &str) -> Result<(Client, String, Option<String>)> {
    let failed = |cause: reqwest::Error| unavailable(grid, &cause.without_url().to_string());
    let client = tabhand_agent::provider::http_client().no_proxy().build().map_err(failed)?;
    // A node is usually a container, with no screen, no room for a sandbox and little shared memory.
    let options = json!({"args": ["--headless=new", "--no-sandbox", "--disable-dev-shm-usage"]});
    let wanted = json!({"capabilities": {"alwaysMatch": {"browserName": "chrome", "goog:chromeOptions": options}}});
    // A Grid refuses JSON that does not name its encoding.
    let request = client.post(format!("{grid}/session")).header(CONTENT_TYPE, "application/json; charset=utf-8");
    let answer = request.json(&wanted).timeout(STARTS_WITHIN).send().await.map_err(failed)?;
    let status = answer.status();
    let value = answer.json::<Value>().await.unwrap_or_default()["value"].take();
    let Some(id) = value["sessionId"].as_str() else {
        let cause =
            value["message"].as_str().map_or(format!("it answered HTTP {status}"), |message| clip_line(message, 300));
        return Err(unavailable(grid, &cause));
    };
    Ok((client, format!("{grid}/session/{id}"), value["capabilities"]["se:cdp"].as_str().map(str::to_owned)))
}

fn unavailable(grid: &str, cause: &str) -> Error {
    Error::new(
        ErrorCode::BrowserUnavailable,
        format!("the Selenium Grid at {} gave no browser: {cause}", without_secrets(grid)),
    )
    .with_hint("Check that it runs and has a free Chrome node. A single browser's address starts with ws://.")
}
