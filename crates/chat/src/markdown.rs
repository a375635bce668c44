//! Puts text into a Markdown document so that it stays text.

pub fn fenced(text: &str) -> String {
    fenced_as("text", text)
}

/// A fence longer than any in the text, so that a viewer loads no image and runs no HTML that a page dictated.
pub fn fenced_as(language: &str, text: &str) -> String {
    let text: String = text.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect();
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

pub fn inline(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '|' | '~' => format!("\\{c}"),
        c if c.is_control() => " ".to_owned(),
        c => c.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_markup() {
        assert_eq!(fenced("```\n<img src=x>\x1b"), "````text\n```\n<img src=x>\n````");
        assert_eq!(inline("![a](b)\n# <c>"), r"!\[a\](b) \# \<c\>");
    }
}
