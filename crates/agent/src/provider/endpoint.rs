//! A provider at one address with one key, and the HTTP that reaches it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Client, Method, NoProxy, Proxy, RequestBuilder, Response, redirect};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};
use url::{Host, Url};

use super::table::{ANTHROPIC_TOKEN, Auth, KEYS_OF_OTHER_PROGRAMS};
use super::wire::Wire;
use super::{Failure, PROVIDERS, Provider, headers, ollama};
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
    headers: HeaderMap,
    /// The window that the user set for Ollama.
    pub(super) chosen_window: Option<u64>,
    /// Set once the server has refused one of the options that nobody asked for.
    pub(super) refuses_extras: Arc<AtomicBool>,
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
        let keyed = PROVIDERS.iter().filter(|provider| provider.needs_key());
        let is_meant =
            |endpoint: &Self| endpoint.key_variable().is_some_and(|name| !KEYS_OF_OTHER_PROGRAMS.contains(&name));
        if let Some(endpoint) =
            keyed.filter_map(|provider| Self::with_key(provider, None, None, env).ok()).find(is_meant)
        {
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
            Auth::None => env.get(ollama::HOST_VARIABLE).map(ollama::base_of_host),
            _ if given.is_some() => None,
            _ => provider.base_variable.and_then(|name| env.get(name)).map(str::to_owned),
        };
        let mut base = parse_base(base_url.or(from_env.as_deref()).or(provider.base_url).ok_or_else(|| {
            Error::new(ErrorCode::Usage, format!("the provider {} needs a base URL", provider.id))
                .with_hint("Give one, such as http://127.0.0.1:8080/v1.")
                .and_remedy(Remedy::flag("--base-url URL"))
        })?)?;
        if provider.wire == Wire::Ollama {
            ollama::strip_openai_path(&mut base);
        }
        let headers = headers::custom(provider, env, given.is_none() && base_url.is_none())?;
        let key = if provider.auth == Auth::None { None } else { given.or_else(|| Key::usual(provider, env)) };
        match (&key, provider.key_variables.first()) {
            (None, Some(_)) => {
                return Err(Error::new(ErrorCode::ModelAuth, format!("there is no key for {}", provider.name))
                    .with_remedy(Remedy::StoreKey { provider: Some(provider.id.to_string()) }));
            }
            (Some(key), _) if !key.secret.bytes().all(|byte| byte.is_ascii_graphic()) => {
                let message = format!("{} holds a space, or another character that no key has", key.describe());
                return Err(Error::new(ErrorCode::ModelAuth, message));
            }
            _ => {}
        }
        // Ollama itself takes 0, or what is no number, as unset.
        let chosen_window = env.get(ollama::WINDOW_VARIABLE).and_then(|text| text.trim().parse::<u64>().ok());
        Ok(Self {
            provider,
            id: provider.id.to_owned(),
            client: client(&base, env)?,
            base,
            key,
            headers,
            chosen_window: chosen_window.filter(|tokens| *tokens > 0),
            refuses_extras: Arc::default(),
        })
    }

    pub fn provider(&self) -> &'static Provider {
        self.provider
    }

    /// For an instance that the user saved under a name of their own.
    #[must_use]
    pub fn saved_as(self, id: String) -> Self {
        Self { id, ..self }
    }

    /// For a key that serves several of Anthropic's workspaces.
    pub fn in_workspace(mut self, workspace: Option<&str>) -> Result<Self> {
        self.provider.check_workspace(workspace)?;
        if let Some(workspace) = workspace {
            let value = HeaderValue::from_str(workspace).expect("an id is checked to be visible ASCII");
            self.headers.insert(headers::WORKSPACE, value);
        }
        Ok(self)
    }

    pub(super) fn id(&self) -> &str {
        &self.id
    }

    /// `None` for a stored key, or for none.
    pub(super) fn key_variable(&self) -> Option<&'static str> {
        self.key.as_ref()?.variable
    }

    /// Without its query.
    pub(super) fn shown_base(&self) -> String {
        self.base.origin().ascii_serialization() + self.base_path()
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
        let request = self.client.request(method, url).headers(self.headers.clone());
        let Some(key) = self.key() else { return request };
        let mut secret = HeaderValue::from_str(key).expect("a key is checked to be visible ASCII");
        secret.set_sensitive(true);
        match auth {
            Auth::Anthropic => {
                let request = request.header("anthropic-version", "2023-06-01");
                let is_token = self.key_variable() == Some(ANTHROPIC_TOKEN);
                if is_token { request.bearer_auth(key) } else { request.header("x-api-key", secret) }
            }
            Auth::Google => request.header("x-goog-api-key", secret),
            Auth::Bearer | Auth::OptionalBearer | Auth::None => request.bearer_auth(key),
        }
    }

    pub(super) async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let response = request.send().await?;
        if response.status().is_success() { Ok(response) } else { Err(Failure::from_response(response).await) }
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.provider.id, self.base.origin().ascii_serialization())
    }
}

pub fn parse_base(text: &str) -> Result<Url> {
    let refuse = |why: &str| {
        Error::new(ErrorCode::InvalidUrl, format!("the base URL {why}"))
            .with_hint("Give one such as http://127.0.0.1:8080/v1, and give the key apart from it.")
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

fn client(base: &Url, env: &Environment) -> Result<Client> {
    // A redirect would carry the key to an address that the user never named.
    let mut builder = http_client()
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
    if let Some(proxy) = proxy
        && !is_local
    {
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

/// The start of any HTTP client of ours, with TLS ready.
pub fn http_client() -> reqwest::ClientBuilder {
    #[cfg(not(any(windows, target_os = "macos")))]
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the other provider adds minutes of C to a build"
    )]
    rustls::crypto::ring::default_provider().install_default().ok();
    Client::builder()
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
}
