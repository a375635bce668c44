//! A provider at one address with one key, and the HTTP that reaches it.

use std::fmt;
use std::time::Duration;

use reqwest::header::HeaderValue;
use reqwest::{Client, Method, NoProxy, Proxy, RequestBuilder, Response, redirect};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Error, ErrorCode, Result};
use url::{Host, Url};

use super::table::Auth;
use super::{Failure, FailureKind, PROVIDERS, Provider};
use crate::Environment;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Reasoning models, and local ones reading a long prompt, can be silent for minutes.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(600);
const OLLAMA_PROBE_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Endpoint {
    provider: &'static Provider,
    /// What `provider add` calls it.
    id: String,
    base: Url,
    key: Option<Key>,
    client: Client,
}

#[derive(Clone)]
struct Key {
    secret: String,
    /// The variable that held it. `None` is a stored key.
    variable: Option<&'static str>,
}

impl Key {
    fn from_variable(env: &Environment, name: &'static str) -> Option<Self> {
        Some(Self { secret: env.get(name)?.trim().to_owned(), variable: Some(name) })
    }

    fn usual(provider: &Provider, env: &Environment) -> Option<Self> {
        provider.key_variables.iter().find_map(|name| Self::from_variable(env, name))
    }

    fn describe(&self) -> String {
        self.variable.map_or_else(|| "the stored key".into(), |name| format!("the key in {name}"))
    }
}

impl Endpoint {
    /// The key is `TABHAND_API_KEY`, else the stored one, else the provider's usual variable.
    pub fn new(
        provider: &'static Provider,
        base_url: Option<&str>,
        stored_key: Option<&str>,
        env: &Environment,
    ) -> Result<Self> {
        let stored = stored_key.map(str::trim).filter(|key| !key.is_empty());
        let given = Key::from_variable(env, "TABHAND_API_KEY")
            .or_else(|| stored.map(|key| Key { secret: key.to_owned(), variable: None }));
        Self::with_key(provider, base_url, given, env)
    }

    /// What works with no configuration: a provider whose usual key variable is set, else an Ollama that has a model.
    pub async fn find(env: &Environment) -> Option<Self> {
        let mut keyed = PROVIDERS.iter().filter(|provider| provider.needs_key());
        if let Some(endpoint) = keyed.find_map(|provider| Self::with_key(provider, None, None, env).ok()) {
            return Some(endpoint);
        }
        let ollama = Self::with_key(Provider::named("ollama").ok()?, None, None, env).ok()?;
        tokio::time::timeout(OLLAMA_PROBE_TIMEOUT, ollama.default_model()).await.ok()?.ok()?;
        Some(ollama)
    }

    fn with_key(
        provider: &'static Provider,
        base_url: Option<&str>,
        given: Option<Key>,
        env: &Environment,
    ) -> Result<Self> {
        let from_env = match provider.auth {
            Auth::None => env.get("OLLAMA_HOST").map(ollama_base),
            _ => provider.base_variable.filter(|_| given.is_none()).and_then(|name| env.get(name)).map(str::to_owned),
        };
        let base = parse_base(base_url.or(from_env.as_deref()).or(provider.base_url).ok_or_else(|| {
            Error::new(ErrorCode::Usage, format!("the provider {} needs a base URL", provider.id))
                .with_hint("Give one, such as http://127.0.0.1:8080/v1.")
                .and_remedy(Remedy::flag("--base-url URL"))
        })?)?;
        let key = given.or_else(|| Key::usual(provider, env)).filter(|_| provider.auth != Auth::None);
        match (&key, provider.key_variables.first()) {
            (None, Some(variable)) => {
                return Err(Error::new(ErrorCode::ModelAuth, format!("there is no key for {}", provider.name))
                    .with_hint(format!("It needs a stored key, or one in {variable}."))
                    .and_remedy(Remedy::StoreKey { provider: Some(provider.id.to_string()) }));
            }
            (Some(key), _) if !key.secret.bytes().all(|byte| byte.is_ascii_graphic()) => {
                let message = format!("{} holds a space, or another character that no key has", key.describe());
                return Err(Error::new(ErrorCode::ModelAuth, message));
            }
            _ => {}
        }
        Ok(Self { provider, id: provider.id.to_owned(), client: client(&base, env)?, base, key })
    }

    pub fn provider(&self) -> &'static Provider {
        self.provider
    }

    /// For an instance that the user saved under a name of their own.
    #[must_use]
    pub fn saved_as(self, id: String) -> Self {
        Self { id, ..self }
    }

    /// For masking it in what is stored.
    pub fn key(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.secret.as_str())
    }

    /// People paste bases with the version, or even the whole path, already on them.
    pub(super) fn url(&self, base_path: &str, path: &str) -> Url {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let base_path = base_path.trim_end_matches('/');
        let mut overlaps = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        let overlap = overlaps.rfind(|&end| base_path.ends_with(&path[..end])).unwrap_or(0);
        let mut url = self.base.clone();
        url.set_path(&format!("{base_path}{}", &path[overlap..]));
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(url::form_urlencoded::parse(query.as_bytes()));
        }
        url
    }

    pub(super) fn base_path(&self) -> &str {
        self.base.path().trim_end_matches('/')
    }

    pub(super) fn request(&self, method: Method, url: Url, auth: Auth) -> RequestBuilder {
        let request = self.client.request(method, url);
        let Some(key) = self.key() else { return request };
        let mut secret = HeaderValue::from_str(key).expect("a key is checked to be visible ASCII");
        secret.set_sensitive(true);
        match auth {
            Auth::Anthropic => request.header("x-api-key", secret).header("anthropic-version", "2023-06-01"),
            Auth::Google => request.header("x-goog-api-key", secret),
            Auth::Bearer | Auth::OptionalBearer | Auth::None => request.bearer_auth(key),
        }
    }

    pub(super) async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let response = request.send().await?;
        if response.status().is_success() { Ok(response) } else { Err(Failure::from_response(response).await) }
    }

    /// Puts a failure in words. Servers quote keys back, so the key is taken out.
    pub(crate) fn explain(&self, failure: &Failure) -> Error {
        let (id, name) = (&self.id, self.provider.name);
        let masked = self.key().map_or_else(|| failure.detail.clone(), |key| mask(&failure.detail, key));
        let detail = clip_line(&masked, 400);
        let error = |code, what: &str| Error::new(code, format!("{name} {what}: {detail}"));
        let base = self.base.origin().ascii_serialization() + self.base_path();
        match failure.kind {
            FailureKind::Auth => match &self.key {
                Some(key @ Key { variable: Some(variable), .. }) => {
                    error(ErrorCode::ModelAuth, &format!("refused {}", key.describe()))
                        .with_hint(format!("Check the key in {variable}."))
                }
                key => {
                    error(ErrorCode::ModelAuth, if key.is_some() { "refused the stored key" } else { "wants a key" })
                        .with_hint("It needs a stored key, or one in TABHAND_API_KEY.")
                        .and_remedy(Remedy::StoreKey { provider: Some(id.to_string()) })
                }
            },
            FailureKind::Unreachable => error(ErrorCode::ModelUnreachable, &format!("cannot be reached at {base}")),
            FailureKind::WrongAddress => error(ErrorCode::ModelFailed, &format!("did not answer as a model at {base}"))
                .with_hint("Check the base URL and the model's name."),
            FailureKind::Overflow => {
                error(ErrorCode::LimitExceeded, "cannot fit the conversation in the model's window")
                    .with_hint("Send a shorter message, or pick a model with a larger window.")
            }
            FailureKind::NoImages => error(ErrorCode::Unsupported, "refused the images")
                .with_hint("Send the message without images, or pick a model that takes them."),
            FailureKind::Passing { .. } => error(ErrorCode::ModelFailed, "failed"),
            FailureKind::Refused => error(ErrorCode::ModelFailed, "refused the request")
                .with_hint("Check the model's name and options, or pick another model."),
        }
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.provider.id, self.base.origin().ascii_serialization())
    }
}

/// Local servers are often given a dummy key such as `x`, which must not be masked inside words.
fn mask(text: &str, key: &str) -> String {
    if key.len() < 6 { text.to_owned() } else { text.replace(key, "[key]") }
}

pub fn parse_base(text: &str) -> Result<Url> {
    let refuse = |why: &str| {
        Error::new(ErrorCode::InvalidUrl, format!("the base URL {why}"))
            .with_hint("Give one such as http://127.0.0.1:8080/v1, and pass the key in TABHAND_API_KEY.")
    };
    match Url::parse(text.trim()) {
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            Err(refuse("holds a user name or password"))
        }
        // It is stored and shown with the conversation.
        Ok(url)
            if url
                .query_pairs()
                .any(|(name, _)| ["key", "token"].iter().any(|end| name.to_lowercase().ends_with(end))) =>
        {
            Err(refuse("holds a key"))
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err(refuse("is not an http or https address")),
    }
}

/// `OLLAMA_HOST` is a host with an optional scheme and port, and may be the address that the server binds.
fn ollama_base(host: &str) -> String {
    let host = host.trim().trim_end_matches('/').replace("0.0.0.0", "127.0.0.1");
    if host.contains("://") {
        return format!("{}/v1", host.trim_end_matches("/v1"));
    }
    match host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()) {
        Some(("", port)) => format!("http://127.0.0.1:{port}/v1"),
        Some(_) => format!("http://{host}/v1"),
        None => format!("http://{host}:11434/v1"),
    }
}

fn client(base: &Url, env: &Environment) -> Result<Client> {
    #[cfg(not(any(windows, target_os = "macos")))]
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the other provider adds minutes of C to a build"
    )]
    rustls::crypto::ring::default_provider().install_default().ok();

    // A redirect would carry the key to an address that the user never named.
    let mut builder = Client::builder()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(SILENCE_TIMEOUT)
        .user_agent(concat!("tabhand/", env!("CARGO_PKG_VERSION")));
    let is_local = match base.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    let variable = |name: &str| env.get(name).or_else(|| env.get(&name.to_uppercase()));
    let proxy = variable(&format!("{}_proxy", base.scheme())).or_else(|| variable("all_proxy"));
    if let Some(proxy) = proxy.filter(|_| !is_local) {
        let proxy =
            Proxy::all(proxy).map_err(|_| Error::new(ErrorCode::InvalidUrl, "the proxy variable is not an address"))?;
        builder = builder.proxy(proxy.no_proxy(variable("no_proxy").and_then(NoProxy::from_string)));
    } else if is_local || cfg!(not(any(windows, target_os = "macos"))) {
        // Only Windows and macOS have a system proxy. Elsewhere it would come from the daemon's own environment.
        builder = builder.no_proxy();
    }
    if base.scheme() == "http" {
        // Plain HTTP must work on a machine that has no root certificates.
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| Error::new(ErrorCode::ModelUnreachable, Failure::from(error).detail))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(provider: &str, base: Option<&str>, env: &[(&str, &str)]) -> String {
        let endpoint =
            Endpoint::new(Provider::named(provider).unwrap(), base, None, &env.iter().copied().collect()).unwrap();
        endpoint.url(endpoint.base_path(), &endpoint.provider.wire.path("m")).into()
    }

    #[test]
    fn a_base_works_however_much_of_the_path_it_has() {
        for base in ["http://h", "http://h/", " http://h/v1/", "http://h/v1/messages"] {
            assert_eq!(address("anthropic", Some(base), &[("ANTHROPIC_API_KEY", "k")]), "http://h/v1/messages");
        }
        assert_eq!(address("openai-compatible", Some("http://h/v1?v=2"), &[]), "http://h/v1/chat/completions?v=2");
    }

    #[test]
    fn a_key_from_the_environment_goes_to_the_base_in_the_environment() {
        let env = [("OPENAI_API_KEY", "k"), ("OPENAI_BASE_URL", "http://gateway/v1")];
        assert_eq!(address("openai", None, &env), "http://gateway/v1/responses");
        let stored = Endpoint::new(Provider::named("openai").unwrap(), None, Some("mine"), &env.into_iter().collect());
        assert_eq!(stored.unwrap().base.as_str(), "https://api.openai.com/");
    }

    #[test]
    fn ollama_host_is_read_in_each_of_its_forms() {
        for (host, base) in [
            ("box", "http://box:11434/v1"),
            ("0.0.0.0:9", "http://127.0.0.1:9/v1"),
            (":9", "http://127.0.0.1:9/v1"),
            ("[::1]", "http://[::1]:11434/v1"),
            ("https://box/", "https://box/v1"),
        ] {
            assert_eq!(ollama_base(host), base);
        }
    }
}
