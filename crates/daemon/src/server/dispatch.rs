//! From a method's name to its handler, which is given the parts of the daemon that it uses.

use std::sync::Arc;

use serde_json::{Value, json};
use tabhand_browser::scope::Site;
use tabhand_chat::agents::{self, configure, installed, providers};
use tabhand_chat::files::{results, sheets};
use tabhand_chat::request::send;
use tabhand_chat::{control, delete, elements, export, replay, review, settings};
use tabhand_home::{Database, config, environment, logging, off_the_runtime};
use tabhand_protocol::agents::AgentsCall;
use tabhand_protocol::browsers::BrowsersCall;
use tabhand_protocol::chat::ChatCall;
use tabhand_protocol::replay::ReplayCall;
use tabhand_protocol::rights::{RightsCall, SecretList};
use tabhand_protocol::schedules::SchedulesCall;
use tabhand_protocol::settings::SettingsCall;
use tabhand_protocol::skills::SkillsCall;
use tabhand_protocol::tools::ToolCall;
use tabhand_protocol::{Caller, Context, Error, ErrorCode, Method, Result};
use tabhand_sessions::rights::{List, Rights, secrets};
use tabhand_skills::{Library, Writer};

use super::incoming::Incoming;
use super::{Daemon, browsers, watch};
use crate::drafts::Drafts;
use crate::recording;
use crate::schedules::{self, Scheduler};

/// Matches a group of methods. It compiles only if every method has an arm, whose value is that method's `Output`.
macro_rules! answer {
    ($call:ident: $module:ident::$group:ident; $($method:ident($params:pat) => $output:expr,)+) => {
        Ok(match $call {
            $($group::$method($params) => encode::<tabhand_protocol::$module::$method>($output),)+
        })
    };
}

pub fn encode<M: Method>(output: M::Output) -> Value {
    json!(output)
}

pub async fn dispatch(daemon: &Arc<Daemon>, request: &Incoming, method: &str, params: Value) -> Result<Value> {
    let Incoming { principal, context, cancel, .. } = request;
    if let Some(call) = ToolCall::decode(method, &params) {
        drop(params);
        let call = call?;
        let is_watched = call.is_job() && principal.require_owner(method).is_ok();
        return tokio::select! {
            biased;
            outcome = daemon.gate.call_tool(principal, context, cancel, call) => outcome.map(|output| json!(output)),
            never = watch::pass_on_progress(&daemon.sessions, request), if is_watched => match never {},
        };
    }
    // Everything below is for the owner alone. The large futures are boxed, so that they do not weigh on a tool call.
    principal.require_owner(method)?;
    if let Some(call) = BrowsersCall::decode(method, &params) {
        return browsers::within_deadline(answer_browsers(daemon, call?)).await;
    }
    if let Some(call) = ChatCall::decode(method, &params) {
        return Box::pin(answer_chat(daemon, request, call?)).await;
    }
    if let Some(call) = SkillsCall::decode(method, &params) {
        return Box::pin(answer_skills(daemon, request, call?)).await;
    }
    if let Some(call) = ReplayCall::decode(method, &params) {
        return Box::pin(answer_replay(daemon, request, call?)).await;
    }
    if let Some(call) = AgentsCall::decode(method, &params) {
        return answer_agents(&daemon.database, request, call?).await;
    }
    if let Some(call) = RightsCall::decode(method, &params) {
        return answer_rights(&daemon.rights, &daemon.database, &context.caller, call?).await;
    }
    if let Some(call) = SchedulesCall::decode(method, &params) {
        return Box::pin(answer_schedules(&daemon.scheduler, context, call?)).await;
    }
    if let Some(call) = SettingsCall::decode(method, &params) {
        return answer_settings(daemon, &context.caller, call?).await;
    }
    Err(Error::new(ErrorCode::UnknownMethod, format!("there is no method named {method}")))
}

async fn answer_browsers(daemon: &Arc<Daemon>, call: BrowsersCall) -> Result<Value> {
    let users = &daemon.browsers.user;
    answer! { call: browsers::BrowsersCall;
        ListBrowsers(_) => browsers::list(&daemon.browsers).await,
        LabelBrowser(params) => browsers::label(users, params).await?,
        PingBrowser(params) => browsers::ping(users, &params.browser).await?,
        StartPairing(params) => daemon.pairing.start(daemon, params).await?,
        ListDevices(_) => browsers::devices(users, &daemon.pairing).await?,
        RevokeDevice(params) => browsers::revoke(users, &daemon.pairing, &params.id).await?,
    }
}

async fn answer_chat(daemon: &Daemon, request: &Incoming, call: ChatCall) -> Result<Value> {
    let Incoming { context, cancel, .. } = request;
    let caller = &context.caller;
    let chats = &daemon.chats;
    answer! { call: chat::ChatCall;
        ListChats(params) => control::list(chats, caller, params).await?,
        GetChat(params) => control::page(&*chats.get(&params.id)?, &params)?,
        WatchChats(params) => watch::watch(request, chats, &daemon.lifetime.shutdown, params).await?,
        WatchTab(params) => watch::watch_tab(request, &daemon.sessions, &chats.get(&params.id)?.id).await,
        ReadSheet(params) => sheets::read(chats, caller, params).await?,
        WriteSheet(params) => sheets::write(params).await?,
        ReadChatFile(params) => {
            let journal = chats.get(&params.id)?;
            off_the_runtime(move || control::read_file(&journal, &params.digest)).await?
        },
        ListChatFiles(params) => {
            let journal = chats.get(&params.id)?;
            off_the_runtime(move || results::list(&journal, params.request)).await?
        },
        SaveChatFile(params) => {
            let journal = chats.get(&params.id)?;
            let caller = caller.clone();
            off_the_runtime(move || control::save_file(&journal, &caller, &params)).await?
        },
        ReviewChat(params) => review::review(&*chats.get(&params.id)?)?,
        ExportChat(params) => {
            let journal = chats.get(&params.id)?;
            off_the_runtime(move || export::export(&journal, params.format)).await?
        },
        DescribeElement(params) => {
            let rights = daemon.rights.clone();
            secrets::mask_stored(&rights, caller).await;
            off_the_runtime(move || elements::describe(&rights, params)).await?
        },
        SendMessage(params) => send::send(chats, &request.sender(), params).await?,
        EditMessage(params) => control::edit_message(&*chats.get(&params.id)?, params)?,
        RemoveMessage(params) => control::remove_message(&*chats.get(&params.id)?, params.message_id)?,
        SetChatOptions(params) => control::set_options(&*chats.get(&params.id)?, caller, params).await?,
        AnswerApproval(params) => control::answer_approval(&*chats.get(&params.id)?, params)?,
        PauseChat(params) => control::pause(&*chats.get(&params.id)?, cancel).await?,
        ResumeChat(params) => control::resume(chats, &chats.get(&params.id)?, context, &params).await?,
        StopChat(params) => control::stop(&*chats.get(&params.id)?, cancel).await?,
        EndChatProcess(params) => control::end_process(&*chats.get(&params.id)?).await?,
        UpdateChat(params) => control::update(&*chats.get(&params.id)?, params)?,
        DeleteChat(params) => control::delete(chats, &*chats.get(&params.id)?, caller, cancel).await?,
    }
}

async fn answer_skills(daemon: &Daemon, request: &Incoming, call: SkillsCall) -> Result<Value> {
    let library: Arc<Library> = daemon.skills.clone();
    let caller = request.context.caller.clone();
    answer! { call: skills::SkillsCall;
        ListSkills(params) => off_the_runtime(move || library.list_for(&caller, params.url.as_deref())).await?,
        GetSkill(params) => off_the_runtime(move || library.find(&caller, &params.skill)).await?.detail(),
        PrepareSkill(params) => off_the_runtime(move || library.prepare(&caller, &params.text)).await?,
        ExportSkill(params) => off_the_runtime(move || library.export(&caller, &params.skill)).await?,
        SaveSkill(params) => off_the_runtime(move || library.save(&caller, params, Writer::User, Vec::new())).await?,
        SwitchSkill(params) => off_the_runtime(move || library.switch(&caller, &params)).await?,
        DeleteSkill(params) => off_the_runtime(move || library.delete(&caller, &params.skill)).await?,
        ImportSkills(params) => library.import_from(&caller, params, &request.cancel).await?,
        VisitPage(params) => daemon.automatic_skills.visit(&request.sender(), params.tab).await?,
    }
}

async fn answer_replay(daemon: &Daemon, request: &Incoming, call: ReplayCall) -> Result<Value> {
    let Daemon { recordings, chats, database, skills, .. } = daemon;
    let caller = &request.context.caller;
    let drafts = Drafts { recordings, chats, database };
    answer! { call: replay::ReplayCall;
        GetRecording(_) => recording::status(recordings).await?,
        StartRecording(params) => recording::start(recordings, &request.context, &request.cancel, params).await?,
        StopRecording(_) => recording::stop(recordings).await?,
        DiscardRecording(_) => recording::discard(recordings).await?,
        DraftSteps(params) => drafts.draft(params.source, &params.shape).await?,
        SaveSteps(params) => drafts.save(skills, caller, params).await?,
        StartReplay(params) => send::start_replay(chats, &request.sender(), params).await?,
        TakeOverReplay(params) => send::take_over(chats, &request.sender(), params).await?,
        StartRows(params) => daemon.row_runs.start(chats, &request.sender(), params).await?,
        GetRows(params) => daemon.row_runs.status(chats, &params)?,
        StopRows(params) => daemon.row_runs.stop(chats, &params.id)?,
        GetRepair(params) => replay::repair(&*chats.get(&params.id)?, skills, caller, false)?,
        AcceptRepair(params) => replay::repair(&*chats.get(&params.id)?, skills, caller, true)?,
    }
}

async fn answer_agents(database: &Database, request: &Incoming, call: AgentsCall) -> Result<Value> {
    let store = &database.store()?;
    let env = &environment(&request.context.caller);
    answer! { call: agents::AgentsCall;
        ListProviders(_) => providers::list(store, env)?,
        ListModels(params) => request.unless_cancelled(agents::models(store, env, &params.id)).await?,
        AddProvider(params) => providers::add(store, env, params).await?,
        RemoveProvider(params) => providers::remove(store, env, &params.id).await?,
        ListAgents(params) => agents::list(store, env, settings::load(store)?.defaults, params).await?,
        AddAgent(params) => installed::add(store, env, params).await?,
        RemoveAgent(params) => installed::remove(store, &params.id)?,
        ConfigureAgent(params) => configure::change(store, env, params)?,
        RestoreAgent(params) => configure::restore(store, &params.id)?,
    }
}

async fn answer_rights(rights: &Rights, database: &Database, caller: &Caller, call: RightsCall) -> Result<Value> {
    answer! { call: rights::RightsCall;
        ListSites(_) => rights.site_lists()?,
        BlockSite(params) => rights.add_site(List::Blocked, &Site::parse_or_page(&params.site)?)?,
        UnblockSite(params) => rights.remove_site(List::Blocked, &Site::parse_or_page(&params.site)?)?,
        GrantSite(params) => rights.add_site(List::Granted, &params.site.parse()?)?,
        RevokeSite(params) => rights.remove_site(List::Granted, &params.site.parse()?)?,
        ListSecrets(_) => SecretList { secrets: secrets::list(&*database.store()?)? },
        SetSecret(params) => secrets::set(rights, caller, params).await?,
        RemoveSecret(params) => secrets::remove(rights, caller, &params.name).await?,
    }
}

async fn answer_schedules(scheduler: &Arc<Scheduler>, context: &Context, call: SchedulesCall) -> Result<Value> {
    schedules::note_endings(scheduler);
    answer! { call: schedules::SchedulesCall;
        ListSchedules(_) => scheduler.schedules.list(),
        GetSchedule(params) => scheduler.schedules.get(&params.id)?.view(),
        AddSchedule(params) => schedules::add(scheduler, context, params, None).await?,
        EditSchedule(params) => schedules::edit(scheduler, context, params, None).await?,
        PauseSchedule(params) => schedules::pause(scheduler, &params.id, params.paused)?,
        RunSchedule(params) => schedules::run_now(scheduler, &params.id, None).await?,
        ClearSchedule(params) => schedules::clear(scheduler, &params.id)?,
        RemoveSchedule(params) => schedules::remove(scheduler, &params.id, None).await?,
    }
}

async fn answer_settings(daemon: &Daemon, caller: &Caller, call: SettingsCall) -> Result<Value> {
    let Daemon { home, database, chats, .. } = daemon;
    const LOG_LINES: usize = 2000;
    answer! { call: settings::SettingsCall;
        GetSettings(_) => settings::load(&*database.store()?)?,
        UpdateSettings(params) => {
            let store = database.store()?;
            settings::save(&store, params)?;
            delete::tidy(chats, caller).await;
            settings::load(&store)?
        },
        UnsetSetting(params) => config::edit(home, &[(&params.key, None)])?,
        ReadLog(_) => logging::last_lines(home, LOG_LINES)?.join("\n"),
    }
}
