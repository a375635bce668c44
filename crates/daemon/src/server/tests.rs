use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabhand_home::Home;
use tabhand_protocol::chat::{Extent, Impact, SiteQuestion};
use tabhand_protocol::daemon::{Hello, Role};
use tabhand_protocol::tools::task::{Conclude, Conclusion};
use tabhand_protocol::tools::{ScheduleCall, SkillCall, ToolCall, ToolOutput};
use tabhand_protocol::{Context, Error, ErrorCode, Request, Result, SessionSpec};
use tabhand_sessions::gate::{BegunStep, ConversationTools, FreeSites, Grant, PageReader, Supervisor};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio_util::sync::CancellationToken;

use super::{Daemon, connection};

/// Writes down what it sees, declines `page.reload`, and holds `page.back` until the call is cancelled.
#[derive(Default)]
struct Journal(Mutex<Vec<String>>);

#[async_trait]
impl Supervisor for Journal {
    async fn begin_step(&self, call: &ToolCall, _: &PageReader<'_>, cancel: &CancellationToken) -> Result<BegunStep> {
        self.0.lock().push(format!("before {}", call.name()));
        match call.name() {
            "page.reload" => return Err(Error::new(ErrorCode::Declined, "no")),
            "page.back" => cancel.cancelled().await,
            _ => {}
        }
        Ok(BegunStep { number: 7, shown: None })
    }

    fn end_step(
        &self,
        number: u32,
        _: &ToolCall,
        _: &PageReader<'_>,
        outcome: Result<ToolOutput>,
        _: Option<Impact>,
    ) -> Result<ToolOutput> {
        self.0.lock().push(format!("after {number} {:?}", outcome.as_ref().map(drop).map_err(|error| error.code)));
        outcome
    }

    async fn approve_site(&self, _: SiteQuestion, _: &str, _: &PageReader<'_>) -> Result<Option<Extent>> {
        Ok(None)
    }

    fn store_free_sites(&self, _: &FreeSites) -> Result<()> {
        Ok(())
    }
}

struct NoOwnTools;

#[async_trait]
impl ConversationTools for NoOwnTools {
    fn conclude(&self, _: Conclude) -> Result<Conclusion> {
        unreachable!("no grant here has this tool")
    }

    fn redact(&self, _: &str) -> String {
        unreachable!("no grant here has this tool")
    }

    fn skill(&self, _: &Grant, _: SkillCall) -> Result<ToolOutput> {
        unreachable!("no grant here has this tool")
    }

    async fn schedule(&self, _: &Grant, _: ScheduleCall) -> Result<ToolOutput> {
        unreachable!("no grant here has this tool")
    }
}

struct Agent {
    daemon: Arc<Daemon>,
    grant: Arc<Grant>,
    journal: Arc<Journal>,
    stream: BufReader<DuplexStream>,
    _home: tempfile::TempDir,
}

impl Agent {
    /// Connected by a token for the session `chat`.
    async fn new(tools: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let journal = Arc::<Journal>::default();
        let daemon = Daemon::new(Home::at(home.path()).unwrap()).unwrap();
        let grant = Arc::new(Grant {
            context: Context { session: SessionSpec::named("chat"), ..Context::default() },
            tools: tools.iter().map(|tool| (*tool).to_owned()).collect(),
            limits: Default::default(),
            downloads: None,
            attached_page: None,
            attached_files: None,
            supervisor: journal.clone(),
            own_tools: Arc::new(NoOwnTools),
            token_used: Default::default(),
            model_turn: Default::default(),
            baselines: Default::default(),
            revoked: CancellationToken::new(),
        });
        let (ours, theirs) = tokio::io::duplex(1 << 16);
        tokio::spawn(connection::serve(Arc::clone(&daemon), theirs));
        let token = daemon.gate.tokens.issue(Arc::clone(&grant));
        let mut agent = Self { daemon, grant, journal, stream: BufReader::new(ours), _home: home };
        let welcome = agent.call("daemon.hello", json!(Hello::new(Role::Owner, Some(token)))).await;
        assert_eq!(welcome["result"]["tools"], json!(tools.iter().collect::<BTreeSet<_>>()));
        agent
    }

    async fn call(&mut self, method: &str, params: Value) -> Value {
        let context = Context { session: SessionSpec::named("someone else's"), ..Context::default() };
        let request = json!(Request { id: 1, method: method.to_owned(), params, context });
        self.stream.write_all(format!("{request}\n").as_bytes()).await.unwrap();
        loop {
            let mut line = String::new();
            self.stream.read_line(&mut line).await.unwrap();
            let frame: Value = serde_json::from_str(&line).unwrap();
            if frame["id"] == 1 {
                return frame;
            }
        }
    }

    async fn error(&mut self, method: &str, params: Value) -> Value {
        self.call(method, params).await["error"]["code"].take()
    }
}

fn batch(methods: &[&str]) -> Value {
    json!({"steps": methods.iter().map(|method| json!({"method": method})).collect::<Vec<_>>()})
}

#[tokio::test]
async fn a_token_allows_its_tools_and_nothing_else() {
    let mut agent = Agent::new(&["page.snapshot", "page.batch"]).await;
    for method in ["page.forward", "daemon.stop", "daemon.status", "daemon.subscribe", "browsers.list"] {
        assert_eq!(agent.error(method, json!({})).await, "forbidden", "{method}");
    }
    assert_eq!(agent.error("page.batch", batch(&["page.forward"])).await, "forbidden");
    assert_eq!(agent.error("page.snapshot", json!({})).await, "no_page");
    assert_eq!(*agent.journal.0.lock(), ["before page.snapshot", "after 7 Err(NoPage)"]);
}

#[tokio::test]
async fn the_supervisor_sees_each_step_and_can_decline_one() {
    let mut agent = Agent::new(&["page.batch", "session.close", "page.reload"]).await;
    assert_eq!(agent.error("page.batch", batch(&["session.close", "page.reload", "session.close"])).await, "declined");
    assert_eq!(*agent.journal.0.lock(), ["before session.close", "after 7 Ok(())", "before page.reload"]);
}

#[tokio::test]
async fn revoking_ends_a_call_that_waits_for_approval_and_refuses_the_next() {
    let mut agent = Agent::new(&["page.back"]).await;
    let journal = Arc::clone(&agent.journal);
    let revoked = agent.grant.revoked.clone();
    let revoke = async {
        while journal.0.lock().is_empty() {
            tokio::task::yield_now().await;
        }
        revoked.cancel();
    };
    assert_eq!(tokio::join!(agent.error("page.back", json!({})), revoke).0, "cancelled");
    assert_eq!(agent.error("page.back", json!({})).await, "forbidden");
    assert_eq!(*journal.0.lock(), ["before page.back", "after 7 Err(Cancelled)"]);
}

#[tokio::test]
async fn the_users_stop_refuses_input_in_the_tokens_own_session_until_it_is_lifted() {
    let mut agent = Agent::new(&["page.forward", "session.close"]).await;
    let daemon = Arc::clone(&agent.daemon);
    let session = daemon.sessions.enter("chat".into()).unwrap();
    session.set_stopped(true);
    assert_eq!(agent.error("page.forward", json!({})).await, "stopped_by_user");
    assert_eq!(agent.error("session.close", json!({})).await, "stopped_by_user");
    session.set_stopped(false);
    assert_eq!(agent.error("page.forward", json!({})).await, "no_page");
}
