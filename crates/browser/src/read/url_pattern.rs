//! The addresses that `wait` and `expect` look for.

/// `/login?next=/orders` is not the orders page, so the query counts only for a pattern that speaks of one.
pub(crate) fn lands_on(pattern: &str, url: &str) -> bool {
    if pattern.contains(['?', '=', '&']) {
        return matches(pattern, url);
    }
    let (before, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let without_query = |part: &str| part.split('?').next().unwrap_or_default().to_owned();
    matches(pattern, &(without_query(before) + &without_query(fragment)))
}

/// The pattern's parts occur in the URL, in order.
fn matches(pattern: &str, url: &str) -> bool {
    pattern.split('*').try_fold(url, |rest, part| rest.split_once(part).map(|(_, after)| after)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_pattern_is_a_part_with_wildcards() {
        assert!(matches("/orders/", "https://shop.test/orders/7"));
        assert!(matches("**/orders/*/done", "https://shop.test/orders/7/done"));
        assert!(!matches("done*orders", "https://shop.test/orders/7/done"));
    }

    #[test]
    fn a_query_is_not_where_the_page_landed() {
        assert!(!lands_on("/orders", "https://a.test/login?next=/orders"));
        assert!(!lands_on("/orders", "https://a.test/#/login?next=/orders"));
        assert!(lands_on("next=/orders", "https://a.test/login?next=/orders"));
        assert!(lands_on("#/orders/*/done", "https://a.test/?v=2#/orders/7/done"));
    }
}
