//! Makes a skill's steps from a recording, a conversation or a trace that the user brings.

use tabhand_chat::Chats;
use tabhand_chat::replay::confirmed_steps;
use tabhand_home::Database;
use tabhand_protocol::replay::{SaveSteps, Shape, StepsDraft, StepsSource};
use tabhand_protocol::{Caller, Result};
use tabhand_sessions::rights::secrets;
use tabhand_skills::Library;
use tabhand_skills::traces::{self, RecordedSteps};

use crate::recording::{self, Recordings};

/// Where steps come from, and the database, which knows whether their secrets are stored.
pub struct Drafts<'a> {
    pub recordings: &'a Recordings,
    pub chats: &'a Chats,
    pub database: &'a Database,
}

impl Drafts<'_> {
    pub async fn draft(&self, source: StepsSource, shape: &Shape) -> Result<StepsDraft> {
        let (performed, parameters) = match source {
            StepsSource::Recording => (recording::kept(self.recordings).await?, Vec::new()),
            StepsSource::Chat(id) => (confirmed_steps(&*self.chats.get(&id)?, &shape.requests)?, Vec::new()),
            StepsSource::Trace(trace) => {
                trace.check()?;
                let steps = trace.steps.into_iter().map(Into::into).collect();
                let sites = trace.other_sites.into_iter().collect();
                (RecordedSteps { steps, sites, ..RecordedSteps::default() }, trace.parameters)
            }
        };
        let mut draft = traces::shape(performed, parameters, shape)?;
        let stored = secrets::list(&*self.database.store()?)?;
        for secret in &mut draft.secrets {
            secret.stored = stored.iter().any(|known| known.name == secret.name);
        }
        Ok(draft)
    }

    pub async fn save(&self, library: &Library, caller: &Caller, params: SaveSteps) -> Result<StepsDraft> {
        let is_recording = params.source == StepsSource::Recording;
        let draft = self.draft(params.source, &params.shape).await?;
        let name = traces::create(library, caller, &draft.trace, params.name, params.description, params.replace)?;
        if is_recording {
            recording::forget(self.recordings)?;
        }
        Ok(StepsDraft { name: Some(name), ..draft })
    }
}
