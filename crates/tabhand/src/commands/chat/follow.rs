//! Shows a request as it runs, puts its questions to the user, and reports how it ended.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::thread;

use serde::Serialize;
use tabhand_protocol::chat::{
    Approval, ChatEvent, ChatState, ChatUpdate, Conversation, Ending, Evidence, JournalEntry, RemoveMessage, Sent,
    StopChat, TokenUsage, Verdict, Video, WatchChats,
};
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::replay::ReplayReport;
use tabhand_protocol::{Context, Error, ErrorCode, Event, Method, Result};

use super::screen::Screen;
use super::transcript::Transcript;
use super::{describe, question};
use crate::app::App;
use crate::client::Client;
use crate::terminal::on_interrupt;

#[derive(Serialize, schemars::JsonSchema)]
pub struct Report<'a> {
    conversation: &'a str,
    state: ChatState,
    answer: Option<&'a str>,
    verdict: Verdict,
    steps: u32,
    usage: TokenUsage,
    evidence: Option<&'a Evidence>,
    video: Option<&'a Video>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<&'a ReplayReport>,
}

enum Input {
    Update(ChatUpdate),
    /// The watch is over, and the request is not.
    Lost(Error),
    Interrupt,
    /// `None` at the end of stdin.
    Line(Option<String>),
}

/// Follows a message that this command has sent. Ctrl-C stops it.
pub fn message(app: &App, client: Client, sent: &Sent, message_id: &str) -> Result<ExitCode> {
    let mut follower = Follower::new(app, client, &sent.conversation, message_id);
    let inputs = follower.inputs.clone();
    on_interrupt(move || drop(inputs.send(Input::Interrupt)));
    if sent.seq <= 2
        && let Some(earlier) = &sent.conversation.continues
    {
        follower
            .note(&format!("the outcome of {earlier} is unknown, so this is a new conversation; nothing is resent"));
    }
    if sent.duplicate {
        crate::output::warn(
            "a message with this id was sent before, so nothing was sent; this is what came of that one",
        );
    }
    if sent.conversation.queue.iter().any(|message| message.id == message_id) {
        follower.note("queued behind the running reply");
    }
    follower.run(sent.seq)
}

/// Follows the newest request from its start. Ctrl-C only stops watching.
pub fn request(app: &App, client: Client, chat: &Conversation) -> Result<ExitCode> {
    let nothing = || Error::new(ErrorCode::Conflict, "nothing has run in this conversation yet");
    let request = chat.request.as_ref().ok_or_else(nothing)?;
    Follower::new(app, client, chat, &request.message_id).run(request.first_seq - 1)
}

struct Follower<'a> {
    app: &'a App,
    client: Client,
    id: String,
    message_id: &'a str,
    inputs: Sender<Input>,
    inbox: mpsc::Receiver<Input>,
    screen: Screen,
    transcript: Transcript,
    started: bool,
    /// Of the request, once it has started.
    number: Option<u32>,
    video: Option<Video>,
    state: ChatState,
    /// The approval that is on screen, and the newest that has been.
    question: Option<Approval>,
    asked: u32,
    reading: bool,
    interrupted: bool,
}

impl<'a> Follower<'a> {
    fn new(app: &'a App, client: Client, chat: &Conversation, message_id: &'a str) -> Self {
        let ((inputs, inbox), screen) = (mpsc::channel(), Screen::new(app.out));
        let id = chat.id.clone();
        let transcript = Transcript::new(screen.terminal);
        let state = chat.state;
        let (started, question, asked, reading, interrupted) = Default::default();
        Self {
            app,
            client,
            id,
            message_id,
            inputs,
            inbox,
            screen,
            transcript,
            started,
            number: None,
            video: None,
            state,
            question,
            asked,
            reading,
            interrupted,
        }
    }

    fn run(mut self, after: u64) -> Result<ExitCode> {
        let home = self.app.home.clone();
        let watch = WatchChats { id: Some(self.id.clone()), after };
        let inputs = self.inputs.clone();
        thread::spawn(move || inputs.send(Input::Lost(stream(&home, &watch, &inputs))));
        loop {
            let ending = match self.inbox.recv().expect("the follower holds a sender") {
                Input::Update(update) => self.update(update)?,
                Input::Lost(cause) => Some(self.lost(&cause)?),
                Input::Interrupt => self.interrupt().map(|()| None)?,
                Input::Line(line) => self.answer(line).map(|()| None)?,
            };
            if let Some(ending) = ending {
                self.await_video();
                return self.report(&ending);
            }
            let activity = match self.state {
                _ if self.question.is_some() => None,
                ChatState::Paused => Some(format!("go on with `tabhand chat resume {}`", self.id)),
                _ if !self.started => Some("waiting".to_owned()),
                _ => self.transcript.activity(),
            };
            self.screen.spin(activity);
        }
    }

    /// The answer is on show by now. Ctrl-C leaves the video to the daemon.
    fn await_video(&mut self) {
        while self.video.as_ref().is_some_and(Video::is_pending) {
            self.screen.spin(Some("making the video".to_owned()));
            match self.inbox.recv() {
                Ok(Input::Update(ChatUpdate::Entry { entry, .. })) => self.note_video(&entry.event),
                Ok(Input::Update(_) | Input::Line(_)) => {}
                Ok(Input::Lost(_) | Input::Interrupt) | Err(_) => return,
            }
        }
    }

    fn note_video(&mut self, event: &ChatEvent) {
        if let ChatEvent::Video { of, video } = event
            && Some(*of) == self.number
        {
            self.video = Some(video.clone());
            self.screen.print(&self.transcript.event(event));
        }
    }

    fn update(&mut self, update: ChatUpdate) -> Result<Option<Ending>> {
        let text = match update {
            ChatUpdate::Entry { entry, .. } => return self.entry(*entry),
            ChatUpdate::Changed { conversation } => return self.changed(&conversation).map(|()| None),
            ChatUpdate::Delta { text, .. } if self.started => self.transcript.delta(&text),
            ChatUpdate::Retracted { .. } if self.started => self.transcript.retract(),
            _ => String::new(),
        };
        self.screen.print(&text);
        Ok(None)
    }

    fn entry(&mut self, JournalEntry { event, request, .. }: JournalEntry) -> Result<Option<Ending>> {
        match &event {
            ChatEvent::RequestStarted { message, options } if message.id == self.message_id => {
                (self.started, self.number) = (true, request);
                let who = describe::answerer(message, options);
                self.note(&format!("{who} · conversation {}", self.id));
            }
            ChatEvent::Video { .. } => {
                self.note_video(&event);
                return Ok(None);
            }
            ChatEvent::MessageRemoved { id } if id == self.message_id => {
                return Err(Error::new(ErrorCode::Cancelled, "the message was taken out of the queue before it ran"));
            }
            ChatEvent::ApprovalAnswered { .. } | ChatEvent::StopRequested | ChatEvent::RequestEnded { .. } => {
                self.close_question()
            }
            _ => {}
        }
        if !self.started {
            return Ok(None);
        }
        if let ChatEvent::RequestEnded { ending } = event {
            self.show_ending(&ending);
            return Ok(Some(ending));
        }
        self.screen.print(&self.transcript.event(&event));
        Ok(None)
    }

    fn show_ending(&mut self, ending: &Ending) {
        let [rest, verdict, evidence] = self.transcript.ending(ending);
        self.screen.print(&rest);
        self.screen.print_ours(&verdict);
        self.screen.print(&evidence);
    }

    fn changed(&mut self, chat: &Conversation) -> Result<()> {
        self.state = chat.state;
        if !self.started && !chat.state.is_active() {
            let next = if chat.state == ChatState::Unknown { "review" } else { "resume" };
            return Err(Error::new(
                ErrorCode::Conflict,
                "the queue was paused, so the message has not run; it is kept",
            )
            .with_hint(format!("Go on with `tabhand chat {next} {}`.", self.id)));
        }
        let open = chat.request.iter().flat_map(|request| &request.approvals).find(|open| open.number > self.asked);
        if self.question.is_none()
            && let Some(approval) = open
        {
            self.question = Some(approval.clone());
            self.asked = approval.number;
            self.screen.print(&self.transcript.end_line());
            self.screen.prompt(&question::prompt(approval));
            if !std::mem::replace(&mut self.reading, true) {
                let inputs = self.inputs.clone();
                thread::spawn(move || inputs.send(Input::Line(io::stdin().lines().next().and_then(io::Result::ok))));
            }
        }
        Ok(())
    }

    fn answer(&mut self, line: Option<String>) -> Result<()> {
        self.reading = false;
        let (Some(approval), id) = (self.question.take(), self.id.clone()) else { return Ok(()) };
        let Some(line) = line else {
            self.screen.prompt(&format!("\n{}\n", question::commands(&id, &approval)));
            return Ok(());
        };
        if !io::stdin().is_terminal() {
            self.screen.prompt("\n");
        }
        match self.client.call(&question::answer(id, &approval, &line), Context::default()) {
            // It was answered elsewhere, or the watch is about to say what became of the daemon.
            Err(error) if error.code == ErrorCode::Storage => Err(error),
            _ => Ok(()),
        }
    }

    fn close_question(&mut self) {
        if self.question.take().is_some() {
            self.screen.prompt("\n");
        }
    }

    /// The answers are not awaited: the watch tells what came of it.
    fn interrupt(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.interrupted, true) {
            return Err(Error::new(ErrorCode::OutcomeUnknown, "the stop was requested, but is not confirmed yet")
                .with_hint(format!("See where it stands with `tabhand chat show {}`.", self.id)));
        }
        let id = self.id.clone();
        let message_id = self.message_id.to_owned();
        if self.started || self.client.call(&RemoveMessage { id: id.clone(), message_id }, Context::default()).is_err()
        {
            self.client.send(StopChat::NAME, serde_json::json!(StopChat { id }), Context::default()).ok();
        }
        Ok(())
    }

    fn lost(&mut self, cause: &Error) -> Result<Ending> {
        if cause.code == ErrorCode::NotFound {
            return Err(Error::new(ErrorCode::Cancelled, "the conversation was deleted"));
        }
        let error = Error::new(ErrorCode::OutcomeUnknown, format!("the outcome is unknown: {cause}"))
            .with_hint(format!("See what may have happened with `tabhand chat review {}`.", self.id));
        let ending = Ending::new(ChatState::Unknown, None, Some(error));
        self.video.take_if(|video| video.is_pending());
        self.close_question();
        self.show_ending(&ending);
        Ok(ending)
    }

    fn note(&mut self, text: &str) {
        self.screen.print_ours(&self.transcript.note(text));
    }

    fn report(mut self, Ending { state, answer, verdict, evidence, error, replay }: &Ending) -> Result<ExitCode> {
        self.screen.spin(None);
        self.screen.print_ours("");
        if self.transcript.files > 0 {
            self.note(&describe::about_files(&self.id));
        }
        if replay.as_ref().is_some_and(|replay| replay.repairable) {
            self.note(&format!(
                "The skill is unchanged. See the agent's repair with `tabhand skill repair {}`.",
                self.id
            ));
        }
        let Transcript { steps, usage, .. } = self.transcript;
        let report = Report {
            conversation: &self.id,
            state: *state,
            answer: answer.as_deref(),
            verdict: *verdict,
            steps,
            usage,
            evidence: evidence.as_deref(),
            video: self.video.as_ref(),
            replay: replay.as_deref(),
        };
        let go_on = Remedy::chat(&self.id, ChatRemedy::Continue);
        match state {
            ChatState::Completed if self.app.out.json => self.app.out.done(&report, ""),
            ChatState::Completed => Ok(ExitCode::SUCCESS),
            _ => {
                let stopped = || Error::new(ErrorCode::Cancelled, "the request was stopped").with_remedy(go_on);
                Ok(self.app.out.fail_with(&report, &error.clone().unwrap_or_else(stopped)))
            }
        }
    }
}

/// Passes updates on until the watch ends, and answers with the reason. It never starts a daemon.
fn stream(home: &tabhand_home::Home, watch: &WatchChats, inputs: &Sender<Input>) -> Error {
    let gone = || Error::new(ErrorCode::DaemonUnavailable, "the daemon has exited");
    let watched = Client::connect(home, Default::default()).and_then(|client| {
        client.ok_or_else(gone)?.call_streaming(watch, Context::default(), |event| {
            if let Event::Chat(update) = event {
                inputs.send(Input::Update(update)).ok();
            }
        })
    });
    watched.err().unwrap_or_else(gone)
}
