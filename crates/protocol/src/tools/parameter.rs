//! The parameters that the gate and the journal must know about: text that is typed, and targets.

use super::{SequenceCall, ToolCall};

/// A parameter of a call, by what it is for. Each group of tools lists these beside its `methods!` table.
pub enum Parameter<'a> {
    /// A ref, a selector or `text=WORDS`.
    Target(&'a str),
    /// A field's label, or else a target.
    Label(&'a str),
    /// Text for the one field or site that the call names. Only here may a placeholder stand for a stored secret.
    FieldText(&'a mut String),
    /// Text for the focus, for a dialog, or for a part of a field.
    LooseText(&'a mut String),
    /// Text that a field holds already. It is not typed, but is as secret as the field.
    HeldText(&'a mut String),
}

impl ToolCall {
    pub fn parameters(&mut self) -> Vec<Parameter<'_>> {
        match self {
            Self::Page(call) => call.parameters(),
            Self::Tab(call) => call.parameters(),
            Self::Data(call) => call.parameters(),
            Self::Devtools(call) => call.parameters(),
            Self::Sequence(SequenceCall::Form(form)) => {
                let fields = form.fields.iter_mut().flat_map(|field| field.parameters());
                fields.chain(form.submit.as_deref().map(Parameter::Target)).collect()
            }
            Self::Sequence(SequenceCall::Batch(batch)) => batch.steps.iter_mut().flat_map(Self::parameters).collect(),
            // These reach no page.
            Self::Task(_) | Self::Skill(_) | Self::Schedule(_) => Vec::new(),
        }
    }

    /// Every text that may turn out to be a password.
    pub fn typed_mut(&mut self) -> Vec<&mut String> {
        let texts = self.parameters().into_iter().filter_map(|parameter| match parameter {
            Parameter::FieldText(text) | Parameter::LooseText(text) | Parameter::HeldText(text) => Some(text),
            Parameter::Target(_) | Parameter::Label(_) => None,
        });
        texts.collect()
    }

    /// The elements that it names, as it writes them.
    pub fn targets(&self) -> Vec<String> {
        let target = |parameter| match parameter {
            Parameter::Target(target) => Some(target.to_owned()),
            // Any other label says what it is already, and could be mistaken for a selector.
            Parameter::Label(label) => label.starts_with('@').then(|| label.to_owned()),
            Parameter::FieldText(_) | Parameter::LooseText(_) | Parameter::HeldText(_) => None,
        };
        self.clone().parameters().into_iter().filter_map(target).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_batch_has_the_texts_and_targets_of_its_steps() {
        let fields = json!([{"label": "PIN", "value": "1"}, {"label": "@e2", "value": "2"}]);
        let steps = json!([
            {"method": "page.form", "params": {"fields": fields}},
            {"method": "page.fill", "params": {"target": "#note", "text": "3", "replace": "4"}},
            {"method": "page.dialog", "params": {"accept": true, "text": "5"}},
            {"method": "page.drag", "params": {"from": "@e3", "to": "@e4"}},
            {"method": "page.expect", "params": {"text": "Saved"}},
        ]);
        let mut batch = ToolCall::decode("page.batch", &json!({"steps": steps})).unwrap().unwrap();
        assert_eq!(batch.targets(), ["@e2", "#note", "@e3", "@e4"]);
        assert_eq!(batch.typed_mut(), ["1", "2", "3", "4", "5"]);
    }
}
