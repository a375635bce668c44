//! One property of the page or of an element.

use serde_json::{Value, json};
use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{Measure, Read, ReadTable, SelectorFor, Table, View, ViewStyle};
use tabhand_protocol::tools::page::{Get, Property, Reading, TableFormat};

use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::tab::Frame;
use crate::target::{Matches, Target, is_ref};
use crate::view::PageView;

impl Call<'_> {
    pub async fn get(&self, get: Get) -> EngineResult<Reading> {
        let may_be_saved = self.context.locates && matches!(get.what, Property::Text | Property::Table);
        let by_ref = get.target.clone().filter(|target| may_be_saved && is_ref(target));
        let mut reading = self.property(get).await?;
        if let Some(target) = by_ref {
            let element = self.element(&target).await?;
            reading.selector = element.frame.call(&SelectorFor { node: element.node }).await.ok();
        }
        Ok(reading)
    }

    async fn property(&self, Get { what, target, name, format }: Get) -> EngineResult<Reading> {
        let missing = |what: &str| Fault::new(ErrorCode::InvalidParams, format!("this property needs {what}"));
        let required = || target.as_deref().ok_or_else(|| missing("a target"));
        let value = match what {
            Property::Url => json!(self.tab.state().url),
            Property::Title => json!(Frame::main(&self.tab).await?.call(&Read { node: None, what, name }).await?),
            Property::Text => json!(self.text_of(target.as_deref()).await?),
            Property::Table => {
                let Table { headers, rows, part } = self.table(target.as_deref()).await?;
                let table = tabhand_documents::Table { headers, rows };
                let csv = format != Some(TableFormat::Json);
                let value = if csv {
                    json!(tabhand_documents::to_csv(&table))
                } else {
                    json!({"headers": table.headers, "rows": table.rows})
                };
                return Ok(Reading { value, csv, part, selector: None });
            }
            Property::Attr if name.is_none() => return Err(missing("the attribute's name")),
            Property::Html | Property::Value | Property::Attr => {
                let target = if what == Property::Html { target.as_deref() } else { Some(required()?) };
                let (frame, node) = self.scope_of(target).await?;
                json!(frame.call(&Read { node, what, name }).await?)
            }
            Property::Count => json!(self.count(&Target::parse(required()?)?).await?),
            Property::Visible => json!(self.is_visible(&Target::parse(required()?)?).await?),
            Property::Enabled => json!(self.element(required()?).await?.state().await?.enabled),
            Property::Checked => {
                let state = self.element(required()?).await?.state().await?;
                json!(state.checked.ok_or_else(|| Fault::new(
                    ErrorCode::NotActionable,
                    format!("{} cannot be checked", state.target)
                ))?)
            }
            Property::Tools => self.page_tools(name.as_deref()).await?,
            Property::Box => self.box_of(required()?).await?,
        };
        Ok(Reading::of(value))
    }

    async fn table(&self, target: Option<&str>) -> EngineResult<Table> {
        let (frame, node) = self.scope_of(target).await?;
        let mut table = frame.call(&ReadTable { node }).await;
        let is_missing = |table: &EngineResult<Table>| matches!(table, Err(Fault::Failed(error)) if error.code == ErrorCode::TargetNotFound);
        if node.is_none() && is_missing(&table) {
            for inner in PageView::take(frame, View::default()).await?.frames.iter().skip(1) {
                if is_missing(&table) {
                    table = inner.call(&ReadTable { node }).await;
                }
            }
        }
        table
    }

    async fn text_of(&self, target: Option<&str>) -> EngineResult<String> {
        let (frame, root) = self.scope_of(target).await?;
        let text = PageView::take(frame, View { root, style: ViewStyle::Markdown, full: true, ..View::default() })
            .await?
            .markdown();
        // One heading's text is wanted as it is, without the marks of its rank.
        Ok(match text.trim_start_matches('#').strip_prefix(' ') {
            Some(bare) if root.is_some() && !text.contains('\n') => bare.trim_start().to_owned(),
            _ => text,
        })
    }

    pub async fn count(&self, target: &Target) -> EngineResult<u32> {
        match target {
            Target::Ref(number) => self.by_ref(*number)?.state().await.map(|_| 1),
            Target::Query(query) => Ok(Matches::of(&self.tab, query).await?.total()),
            Target::Exact(seek) => Ok(Matches::of(&self.tab, &**seek).await?.total()),
        }
    }

    /// Whether a person could see any match. What is missing or gone is not visible.
    pub async fn is_visible(&self, target: &Target) -> EngineResult<bool> {
        let elements = match target {
            Target::Ref(number) => match self.by_ref(*number) {
                // One that is in another tab is still there.
                Err(fault) if fault.is_outdated() && !self.is_in_a_living_document(*number) => Vec::new(),
                element => vec![element?],
            },
            Target::Query(query) => Matches::of(&self.tab, query).await?.elements(),
            Target::Exact(seek) => Matches::of(&self.tab, &**seek).await?.elements(),
        };
        for element in elements {
            match element.state().await {
                Ok(state) if state.visible => return Ok(true),
                Err(fault) if !fault.is_outdated() => return Err(fault),
                _ => {}
            }
        }
        Ok(false)
    }

    fn is_in_a_living_document(&self, number: u64) -> bool {
        let element = self.tab.shared.refs.lock().element(number);
        element.is_ok_and(|element| element.frame.is_alive())
    }

    async fn box_of(&self, target: &str) -> EngineResult<Value> {
        let (frame, node) = self.scope_of(Some(target)).await?;
        let corners = frame.call(&Measure { node, reveal: false }).await?.corners;
        let area = frame.area_in_viewport(&corners).await?;
        Ok(
            json!({"x": area.x.round() as i64, "y": area.y.round() as i64, "width": area.width.round() as i64, "height": area.height.round() as i64}),
        )
    }
}
