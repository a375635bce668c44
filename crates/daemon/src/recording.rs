//! The one recording that may be running, and the last one that ended.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabhand_browser::Recorded;
use tabhand_browser::relay::{ClaimKind, UserHost, chrome_tab};
use tabhand_home::Database;
use tabhand_protocol::relay::{ChromeTabInfo, QueryTabs, TakeFromGroup, TakeTab};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::replay::{RecordingStatus, ReviewNote, StartRecording, TRACE_VERSION};
use tabhand_protocol::tools::ToolCall;
use tabhand_protocol::tools::page::Open;
use tabhand_protocol::tools::tab::{ActivateTab, ListTabs, NewTab, TabScope};
use tabhand_protocol::{Context, DEFAULT_SESSION, Error, ErrorCode, Result};
use tabhand_sessions::Lifetime;
use tabhand_sessions::gate::{Gate, Principal};
use tabhand_sessions::sessions::SessionLink;
use tabhand_skills::traces::{RecordedSteps, as_typed, checks, hide_credentials};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

const DOCUMENT: &str = "recording";
/// Apart from the session that agents use by default, and what the user's tab group is called.
const SESSION: &str = "recording";
/// One that was forgotten must not go on listening.
const LONGEST: Duration = Duration::from_secs(60 * 60);
/// Quicker than a person can turn to a tab and act in it.
const LOOKS_EVERY: Duration = Duration::from_millis(150);

pub struct Recordings {
    gate: Arc<Gate>,
    database: Arc<Database>,
    lifetime: Lifetime,
    running: tokio::sync::Mutex<Option<Running>>,
}

impl Recordings {
    pub fn new(gate: Arc<Gate>, database: Arc<Database>, lifetime: Lifetime) -> Self {
        Self { gate, database, lifetime, running: Default::default() }
    }
}

struct Running {
    /// Weak, so that a recording which has ended by itself does not keep the daemon up.
    link: Weak<SessionLink>,
    stop: CancellationToken,
    task: JoinHandle<Result<()>>,
}

#[derive(Serialize, Deserialize)]
struct Kept<T> {
    version: u32,
    #[serde(rename = "performance")]
    performed: T,
}

pub async fn start(
    recordings: &Arc<Recordings>,
    context: &Context,
    cancel: &CancellationToken,
    StartRecording { url, tab }: StartRecording,
) -> Result<RecordingStatus> {
    let mut running = recordings.running.lock().await;
    if running.as_ref().is_some_and(|running| !running.task.is_finished()) {
        let error = Error::new(ErrorCode::Conflict, "a recording is running already");
        return Err(error.with_remedy(Remedy::StopRecording));
    }
    let mut context = context.clone();
    let is_open = |name: &str| recordings.gate.sessions.get(name).is_some_and(|session| session.is_open());
    let is_ours = tab.is_some() || !is_open(&context.session.name);
    let would_launch = recordings.gate.browsers.complete(context.session.clone(), &context.caller)?.browser.as_deref()
        == Some("launch");
    if is_ours && tab.is_none() && would_launch {
        let variables = ["DISPLAY", "WAYLAND_DISPLAY"];
        context.session.headed |=
            !cfg!(target_os = "linux") || variables.iter().any(|it| context.caller.var(it).is_some());
    } else if is_ours && context.session.name == DEFAULT_SESSION {
        context.session.name = SESSION.to_owned();
    }
    let closes = !is_open(&context.session.name);
    let link = match reach_first_page(&recordings.gate, &context, cancel, url, tab, is_ours).await {
        Ok(link) => link,
        Err(error) if closes => return close(&recordings.gate, &context.session.name).await.and(Err(error)),
        Err(error) => return Err(error),
    };
    let stop = CancellationToken::new();
    let task = recordings.lifetime.tasks.spawn(record(recordings.clone(), link.clone(), stop.clone(), closes));
    let mut status = so_far(&link);
    if link.spec.browser.as_deref() == Some("launch") && !link.spec.headed {
        status.notes.push(ReviewNote::Headless {});
    }
    *running = Some(Running { link: Arc::downgrade(&link), stop, task });
    Ok(status)
}

async fn reach_first_page(
    gate: &Gate,
    context: &Context,
    cancel: &CancellationToken,
    url: Option<String>,
    tab: Option<i32>,
    is_ours: bool,
) -> Result<Arc<SessionLink>> {
    let call = |call| gate.call_tool(&Principal::Owner, context, cancel, call);
    call(ToolCall::Tab(ListTabs { scope: TabScope::All }.into())).await?;
    let link = gate.sessions.get(&context.session.name).and_then(|session| session.current_link());
    let link = link.ok_or_else(|| Error::new(ErrorCode::PageGone, "the session was closed"))?;
    match link.lease.user_host() {
        Some(user_host) if tab.is_some() || (is_ours && url.is_none()) => {
            let tabs = user_host.browser.call(QueryTabs {}).await?;
            let meant: Vec<_> =
                tabs.iter().filter(|it| tab.map_or(it.active && is_web(it), |id| it.id == id)).collect();
            let [first] = meant[..] else { return Err(no_first_tab(tab, meant.len())) };
            borrow(&link, user_host, first).await?;
        }
        None if tab.is_some() => {
            return Err(Error::new(ErrorCode::Unsupported, "only your own browser has tabs to start in"));
        }
        _ if link.engine.current_tab().is_none() => drop(call(ToolCall::Tab(NewTab { url: None }.into())).await?),
        _ => {}
    }
    if let Some(url) = &url {
        call(ToolCall::Page(Open { url: url.clone() }.into())).await?;
    }
    call(ToolCall::Tab(ActivateTab::default().into())).await?;
    link.engine.start_recording().await.map(|()| link)
}

fn no_first_tab(asked: Option<i32>, found: usize) -> Error {
    let message = match (asked, found) {
        (Some(tab), _) => format!("there is no tab {tab}"),
        (None, 0) => "no web page is in front".to_owned(),
        (None, _) => format!("{found} windows have a web page in front"),
    };
    Error::new(ErrorCode::NotFound, message)
        .with_hint("Give a URL, or name one of your tabs.")
        .and_remedy(Remedy::flag("--tab ID"))
}

fn is_web(tab: &ChromeTabInfo) -> bool {
    tab.url.starts_with("http")
}

/// The user asked for the recording, which is their consent.
async fn borrow(link: &SessionLink, user_host: &UserHost, tab: &ChromeTabInfo) -> Result<()> {
    if !is_web(tab) {
        return Err(Error::new(ErrorCode::PageBlocked, "only web pages can be recorded")
            .with_hint("Open the page where the task starts."));
    }
    link.engine.fence().require(&tab.url)?;
    link.engine.adopt(user_host.reserve(tab.id)?.borrow().await?);
    Ok(())
}

async fn record(
    recordings: Arc<Recordings>,
    link: Arc<SessionLink>,
    stop: CancellationToken,
    closes: bool,
) -> Result<()> {
    let _not_idle = recordings.gate.sessions.get(&link.spec.name);
    let note = tokio::select! {
        never = link.engine.keep_recording() => match never {},
        () = stop.cancelled() => None,
        () = follow_user(&link, closes) => Some(ReviewNote::TabsClosed {}),
        () = recordings.lifetime.shutdown.cancelled() => Some(ReviewNote::DaemonStopped {}),
        () = tokio::time::sleep(LONGEST) => Some(ReviewNote::HourPassed {}),
    };
    let mut performed = with_final_checks(link.engine.stop_recording(hide_credentials).await);
    performed.notes.extend(note);
    let kept = Kept { version: TRACE_VERSION, performed };
    let stored = recordings.database.store().and_then(|store| Ok(store.set_document(DOCUMENT, "", &kept)?));
    if closes {
        hand_tabs_over(&link).await;
        close(&recordings.gate, &link.spec.name).await?;
    }
    stored
}

/// Ends when there is nothing left to record. With `joins`, each web page that the user turns to is taken in.
async fn follow_user(link: &SessionLink, joins: bool) {
    let mut known = None;
    let mut noticed = BTreeSet::new();
    loop {
        if joins
            && let Some(user_host) = link.lease.user_host()
            && let Ok(tabs) = user_host.browser.call(QueryTabs {}).await
        {
            let in_front: Vec<_> = tabs.iter().filter(|tab| tab.active && is_web(tab)).collect();
            let ids: BTreeSet<_> = in_front.iter().map(|tab| tab.id).collect();
            let known = known.get_or_insert_with(|| ids.clone());
            known.retain(|id| ids.contains(id));
            // Seen twice, so that a popup has had time to be reported as one.
            for tab in
                in_front.into_iter().filter(|tab| noticed.contains(&tab.id) && known.insert(tab.id)).collect::<Vec<_>>()
            {
                if user_host.browser.holder(tab.id).is_none() {
                    borrow(link, user_host, tab).await.ok();
                }
            }
            noticed = &ids - known;
        }
        let is_stopped = link.lease.user_host().is_some_and(|user_host| user_host.check_not_stopped().is_err());
        if is_stopped || (link.engine.tabs().is_empty() && noticed.is_empty()) {
            return;
        }
        tokio::time::sleep(LOOKS_EVERY).await;
    }
}

/// The user opened these tabs, so they must not close with the session. A borrowed tab is only given back.
async fn hand_tabs_over(link: &SessionLink) {
    let Some(user_host) = link.lease.user_host() else { return };
    for tab in link.engine.tabs().iter().filter_map(|tab| chrome_tab(tab).ok()) {
        if user_host.claim_kind(tab) == Ok(Some(ClaimKind::Opened)) {
            user_host.browser.call(TakeFromGroup { tabs: vec![tab] }).await.ok();
            user_host.browser.call(TakeTab { session: user_host.session.clone(), tab }).await.ok();
        }
    }
}

async fn close(gate: &Gate, session: &str) -> Result<()> {
    gate.sessions.enter(session.to_owned())?.close(None).await;
    gate.browsers.pool.close_unused().await;
    Ok(())
}

fn with_final_checks(Recorded { mut steps, full, first_text, last_page, sites }: Recorded) -> RecordedSteps {
    if !full && let Some((url, shown)) = last_page {
        steps.extend(checks::for_last_page(&steps, &url, &shown, &first_text).into_iter().map(Into::into));
    }
    let notes = full.then_some(ReviewNote::Full {});
    RecordedSteps { steps, notes: notes.into_iter().collect(), sites, ..RecordedSteps::default() }
}

fn describe(session: Option<String>, performed: RecordedSteps) -> RecordingStatus {
    RecordingStatus { session, trace: Some(as_typed(performed.steps)), notes: performed.notes }
}

fn so_far(link: &SessionLink) -> RecordingStatus {
    describe(Some(link.spec.name.clone()), with_final_checks(link.engine.recorded(hide_credentials)))
}

pub async fn status(recordings: &Recordings) -> Result<RecordingStatus> {
    match recordings.running.lock().await.as_ref().filter(|it| !it.task.is_finished()).and_then(|it| it.link.upgrade())
    {
        Some(link) => Ok(so_far(&link)),
        None => Ok(load(recordings)?.map(|performed| describe(None, performed)).unwrap_or_default()),
    }
}

async fn end(recordings: &Recordings) -> Result<()> {
    let mut running = recordings.running.lock().await;
    let Some(Running { stop, task, .. }) = running.take() else { return Ok(()) };
    stop.cancel();
    task.await.map_err(|cause| Error::new(ErrorCode::Internal, format!("the recording failed: {cause}")))?
}

pub async fn stop(recordings: &Recordings) -> Result<RecordingStatus> {
    end(recordings).await?;
    Ok(describe(None, kept(recordings).await?))
}

pub async fn discard(recordings: &Recordings) -> Result<RecordingStatus> {
    end(recordings).await?;
    forget(recordings).map(|()| RecordingStatus::default())
}

pub fn forget(recordings: &Recordings) -> Result<()> {
    Ok(recordings.database.store()?.remove_document(DOCUMENT, "").map(drop)?)
}

pub async fn kept(recordings: &Recordings) -> Result<RecordedSteps> {
    if recordings.running.lock().await.as_ref().is_some_and(|running| !running.task.is_finished()) {
        let error = Error::new(ErrorCode::Conflict, "the recording is still running");
        return Err(error.with_remedy(Remedy::StopRecording));
    }
    load(recordings)?
        .ok_or_else(|| Error::new(ErrorCode::NotFound, "there is no recording").with_remedy(Remedy::StartRecording))
}

fn load(recordings: &Recordings) -> Result<Option<RecordedSteps>> {
    let store = recordings.database.store()?;
    if store.document::<Kept<serde::de::IgnoredAny>>(DOCUMENT, "")?.is_some_and(|kept| kept.version > TRACE_VERSION) {
        let error = Error::new(ErrorCode::VersionMismatch, "the last recording was made by a newer Tabhand");
        return Err(error.with_hint("Update Tabhand."));
    }
    Ok(store.document::<Kept<RecordedSteps>>(DOCUMENT, "")?.map(|kept| kept.performed))
}
