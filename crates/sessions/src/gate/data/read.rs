//! `read`: finds the file that a source means, within the caller's folders and sites.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_browser::{CallContext, Fetched, Secrets, free_path, is_ref};
use tabhand_documents::{File, Kind};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::ToolCall;
use tabhand_protocol::tools::data::{DocumentContent, ReadDocument};
use tabhand_protocol::tools::page::{Capture, ImageSize};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::timeout_at;

use crate::data::{self, held, pages};
use crate::gate::{Principal, SessionCall};
use crate::rights::secrets;

impl SessionCall<'_> {
    pub(super) async fn read_document(&mut self, mut read: ReadDocument) -> Result<DocumentContent> {
        let context = self.call_context(&ToolCall::Data(read.clone().into())).await?;
        // A saved script would keep the ref, which means something else on a later visit.
        let is_link = is_ref(read.source.trim()) && read.source.starts_with('@');
        if is_link && self.is_in_job {
            return Err(Error::new(ErrorCode::InvalidParams, "a script reads a link by its address")
                .with_hint("Get it with extract and a field such as link=a@href."));
        }
        if is_link {
            read.source = self.link()?.engine.address_of(&read.source, &context).await?;
        }
        let reading = timeout_at(context.deadline, self.show_document(&read, &context));
        let content = self.interrupt.or(reading).await?.map_err(|_| {
            Error::new(ErrorCode::Timeout, format!("{} was not read in time", clip(&read.source, 200)))
                .with_remedy(Remedy::AllowMoreTime)
        })??;
        let address = if is_link { Some(self.link()?.engine.masked(read.source)) } else { None };
        Ok(DocumentContent { address, ..content })
    }

    async fn show_document(&self, read: &ReadDocument, context: &CallContext) -> Result<DocumentContent> {
        let name = self.session.name();
        let last = self.gate.documents.get(name).filter(|last| last.source == read.source);
        let opened = match last {
            // A later page is of the same answer as the first, and some addresses work only once.
            Some(last) if read.address().is_some() && read.page > Some(1) => {
                self.link()?.engine.fence().require(read.source.trim())?;
                last
            }
            last => {
                let file = self.file_at(read, context).await?;
                match last.filter(|last| last.file.bytes == file.bytes) {
                    Some(last) => last,
                    None => {
                        let document = data::document_reader().read(file.clone()).await?;
                        Arc::new(held::ReadDocument { source: read.source.clone(), file, document })
                    }
                }
            }
        };
        self.gate.documents.set(name, Some(Arc::clone(&opened)));

        secrets::mask_stored(&self.gate.rights, &self.context.caller).await;
        let mut stored = Secrets::default();
        self.gate.rights.secret_values().iter().for_each(|value| stored.learn_typed(value));
        let link = self.session.current_link();
        let request = read.clone();
        let shown_document = Arc::clone(&opened);
        let pages::Shown { mut content, scanned } = tabhand_home::off_the_runtime(move || {
            let mask = |text: &str| {
                let mut text = text.to_owned();
                stored.scrub(&mut text);
                if let Some(link) = &link { link.engine.masked(text) } else { text }
            };
            pages::show(&shown_document.file.name, &shown_document.document, &request, &mask)
        })
        .await?;
        if let Some(page) = scanned
            && !self.is_in_job
        {
            match self.picture_of(&opened.file, page).await {
                Ok(picture) => content.picture = Some(picture),
                Err(error) => content.view += &format!("\n(its picture cannot be shown: {error})"),
            }
        }
        Ok(content)
    }

    async fn file_at(&self, read: &ReadDocument, context: &CallContext) -> Result<File> {
        if let Some(address) = read.address() {
            let fetched = self.connect(context.deadline).await?.engine.fetch(address).await?;
            return unless_another_page(address, fetched);
        }
        let source = read.source.trim();
        let local =
            url::Url::parse(source).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
        let path = context.source(local.as_deref().unwrap_or(Path::new(source)));
        let download = || self.session.current_link()?.engine.download_named(source);
        let found = if path.as_ref().is_ok_and(|path| path.exists()) { None } else { download() };
        data::load(&found.map_or(path, |download| context.source(&download))?).await
    }

    /// A terminal gets it as a file.
    async fn picture_of(&self, file: &File, page: u32) -> Result<Capture> {
        let picture = data::document_reader().page_picture(file.clone(), page).await?;
        let image =
            ImageSize { width: picture.width, height: picture.height, scale: 1.0, cut: false, partial_panes: 0 };
        let bytes = picture.bytes.len() as u64;
        let mut capture = Capture {
            mime: picture.media_type,
            bytes,
            path: None,
            data: None,
            image: Some(image),
            refs: Default::default(),
        };
        if !matches!(self.principal, Principal::Owner) {
            capture.data = Some(BASE64_STANDARD.encode(&picture.bytes));
            return Ok(capture);
        }
        let name = format!("{} page {page}.{}", file.name, capture.mime.trim_start_matches("image/"));
        let path = free_path(&self.gate.home.folder("screenshots")?, &name);
        tabhand_home::files::save_new(&path, &picture.bytes)?;
        Ok(Capture { path: Some(path), ..capture })
    }
}

/// A login page must not pass for the invoice that was asked for, in which a search would then find nothing.
fn unless_another_page(address: &str, Fetched { file, url }: Fetched) -> Result<File> {
    let asked = tabhand_browser::checked_url(address)?;
    let names_a_file = [".pdf", ".xlsx", ".xls", ".ods", ".csv", ".tsv", ".docx", ".json"]
        .iter()
        .any(|extension| asked.path().to_lowercase().ends_with(extension));
    if !matches!(file.kind(), Ok(Kind::Html)) {
        return Ok(file);
    }
    let asks_for_password = || file.bytes.windows(10).any(|part| part.eq_ignore_ascii_case(b"\"password\""));
    if names_a_file || (url.path() != asked.path() && asks_for_password()) {
        let message = format!("{} answered with the web page {}", clip(address, 200), clip(url.as_str(), 200));
        return Err(Error::new(ErrorCode::DownloadFailed, message)
            .with_hint("The site may want a login. Open that page to see."));
    }
    // A web page is named by its address, which a redirect may have changed.
    Ok(File { name: url.into(), media_type: Some("text/html".to_owned()), ..file })
}
