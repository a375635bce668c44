use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{Find, FindBy, View, ViewStyle};
use tabhand_protocol::tools::page::{Snapshot, TakeSnapshot};

use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::target::Matches;
use crate::view::{PageView, Printed, Scope};

/// Looking for hidden controls is a second walk, which a very long page is spared.
const MOST_LINES_FOR_HIDDEN: usize = 5000;

impl Call<'_> {
    pub async fn snapshot(
        &self,
        TakeSnapshot { all, page, find, interactive, target }: TakeSnapshot,
    ) -> EngineResult<Snapshot> {
        if find.as_ref().is_some_and(|text| text.trim().is_empty()) {
            return Err(Fault::new(ErrorCode::InvalidParams, "the text to find is empty"));
        }
        let (frame, root) = self.scope_of(target.as_deref()).await?;
        let scope = match (all, page, root) {
            (true, Some(_), _) => {
                return Err(Fault::new(ErrorCode::InvalidParams, "ask for one page or for all, not both"));
            }
            (true, ..) => Scope::All,
            (_, Some(page), _) => Scope::Page(page),
            (_, _, Some(_)) => Scope::Page(1),
            _ => Scope::Viewport,
        };
        let request = View {
            without_input: None,
            root,
            style: if interactive { ViewStyle::Controls } else { ViewStyle::Outline },
            full: all || find.is_some() || root.is_some(),
            near: scope == Scope::Viewport && find.is_none(),
            phase: None,
        };
        let view = PageView::take(frame, request).await?;
        let Printed { mut text, refs } = match find {
            Some(text) => self.search(&view, text, scope).await?,
            None => {
                let mut printed = view.print(scope, !interactive && root.is_none())?;
                if root.is_none() {
                    printed.text += &self.tab.state().tools_in_view();
                }
                printed
            }
        };
        for news in self.session.state().take_news().iter().rev() {
            text = format!("({news})\n{text}");
        }
        if let Some(cause) = &self.tab.state().load_error {
            text += &format!("\n(this is the browser's error page for {cause})");
        }
        let url = if view.frames[0].owner().is_some() { self.tab.state().url.clone() } else { view.url };
        Ok(Snapshot { snapshot: text, refs, url, title: view.title })
    }

    async fn search(&self, view: &PageView, text: String, scope: Scope) -> EngineResult<Printed> {
        let mut printed = view.print_matches(&text, scope)?.unwrap_or_else(|| {
            let mut printed = Printed::default();
            printed.note(&format!("{}\nno visible line contains {text:?}", view.header()));
            view.remarks().for_each(|remark| printed.line(view, "", remark));
            printed
        });
        if !printed.refs.is_empty() || view.lines.len() > MOST_LINES_FOR_HIDDEN {
            return Ok(printed);
        }
        let controls = Matches::of(&self.tab, &Find { by: FindBy::Text, query: text }).await?;
        if !controls.any_rendered() {
            controls.listing().iter().take(5).for_each(|hidden| printed.note(hidden));
        }
        Ok(printed)
    }
}
