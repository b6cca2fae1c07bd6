//! Requests one chat completion, with retries and workarounds for real servers. The key is only sent in a header.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::Uri;

use crate::error::{Error, Result};
use crate::quest::text::filter::{Draft, Rejection};
use crate::quest::text::tries::stop_if;
use crate::quest::text::{Sampling, http};

const MAX_RETRIES: u32 = 5;
/// Time-outs get fewer retries than other failures, since each takes the whole time limit.
const MAX_TIME_OUTS: u32 = 2;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const MAX_REPLY_BYTES: u64 = 4 << 20;
/// Request fields that are not in OpenAI's API. llama.cpp reads the first, vLLM the second, and both the third.
const UNOFFICIAL: [&str; 3] = ["repeat_penalty", "repetition_penalty", "top_k"];
/// Request fields that are in the API, but that some services and models refuse.
const OPTIONAL: [&str; 4] = ["max_tokens", "seed", "temperature", "top_p"];

pub(crate) struct Connection {
    pub url: String,
    pub model: Option<String>,
    /// The environment variable that may hold a key.
    pub key_variable: String,
    pub timeout: Duration,
    pub sampling: Sampling,
    pub interrupted: &'static AtomicBool,
    /// Is told of each wait and each setting that the server refuses.
    pub notify: Box<dyn Fn(String)>,
}

pub(super) struct Client {
    /// What to call the model.
    pub name: String,
    connection: Connection,
    address: Uri,
    key: Option<String>,
    agent: ureq::Agent,
    /// Fields that this server has turned down.
    refused: Vec<&'static str>,
    /// Whether the server has ever replied. If so, a failed connection is retried.
    has_answered: bool,
}

struct Reply {
    status: u16,
    retry_after: Option<Duration>,
    body: String,
}

impl Client {
    pub fn new(connection: Connection) -> Result<Self> {
        let address = chat_address(&connection.url)?;
        let key =
            std::env::var(&connection.key_variable).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        if key.as_ref().is_some_and(|key| !key.chars().all(|letter| letter.is_ascii_graphic())) {
            return Err(Error::input(format!(
                "the key in {} has spaces or odd characters; copy it again",
                connection.key_variable
            )));
        }
        // A redirect could carry the key or the writer's text to somewhere that they did not name.
        let agent =
            http::client_for(&address).timeout_global(Some(connection.timeout)).max_redirects(0).build().new_agent();
        let name = connection.model.clone().unwrap_or_else(|| format!("the model at {}", host(&address)));
        Ok(Self { name, connection, address, key, agent, refused: Vec::new(), has_answered: false })
    }

    pub fn exposes_key(&self) -> bool {
        self.key.is_some() && self.address.scheme_str() == Some("http") && !http::is_local(&self.address)
    }

    /// A cache key: everything that decides a reply, except the seed.
    pub fn request(&self, instructions: &str, message: &str) -> String {
        format!("{} {} {instructions} {message}", self.name, self.connection.sampling.key())
    }

    pub fn chat(&mut self, instructions: &str, message: &str, seed: u64) -> Result<Draft> {
        let (mut retries, mut time_outs) = (0, 0);
        loop {
            let body = self.body(instructions, message, seed);
            let sent = self.send(&body);
            self.has_answered |= sent.is_ok();
            let (trouble, asked_wait) = match sent {
                Ok(Reply { status: 200, body, .. }) => match read_completion(&body) {
                    Some(draft) => return Ok(draft),
                    None => (format!("sent no chat completion: {}", complaint(&body)), None),
                },
                Ok(Reply { status: status @ (400 | 413 | 422), body: answer, .. }) => {
                    if status == 413
                        || ["context length", "context size", "context_length"]
                            .iter()
                            .any(|words| answer.contains(words))
                    {
                        return Ok(Err(Rejection::PromptTooLong));
                    }
                    if self.drop_refused_fields(&body, &answer) {
                        continue;
                    }
                    return Err(self.refusal(status, &answer));
                }
                Ok(Reply { status: status @ (408 | 429 | 500..), retry_after, body }) => {
                    (format!("answered {status}: {}", complaint(&body)), retry_after)
                }
                Ok(Reply { status, body, .. }) => return Err(self.refusal(status, &body)),
                Err(ureq::Error::Timeout(_)) => {
                    time_outs += 1;
                    (format!("did not answer in {} s (--timeout)", self.connection.timeout.as_secs_f64()), None)
                }
                Err(cause) if self.has_answered || was_cut_off(&cause) => (format!("broke off: {cause}"), None),
                Err(cause) => {
                    return Err(Error::failed(
                        self.about(&format!("cannot be reached: {cause}; start it, or check --server")),
                    ));
                }
            };
            let wait = asked_wait.unwrap_or(FIRST_WAIT * (1 << retries));
            retries += 1;
            if retries > MAX_RETRIES || time_outs > MAX_TIME_OUTS || wait > LONGEST_WAIT {
                let fix = "what is finished is kept, so run the same command later to go on";
                return Err(Error::failed(self.about(&format!("{trouble}; {fix}"))));
            }
            (self.connection.notify)(self.about(&format!("{trouble}; trying again in {} s", wait.as_secs_f64())));
            let until = Instant::now() + wait;
            while let Some(left) = until.checked_duration_since(Instant::now()) {
                stop_if(self.connection.interrupted)?;
                std::thread::sleep(left.min(Duration::from_millis(100)));
            }
        }
    }

    fn body(&self, instructions: &str, message: &str, seed: u64) -> Value {
        let Sampling { temperature, top_k, top_p, repetition_penalty, max_tokens } = self.connection.sampling;
        let mut body = json!({
            "model": self.connection.model,
            "messages": [{ "role": "system", "content": instructions }, { "role": "user", "content": message }],
            "temperature": temperature, "top_p": top_p, "top_k": top_k,
            "repeat_penalty": repetition_penalty, "repetition_penalty": repetition_penalty,
            "max_tokens": max_tokens,
            "max_completion_tokens": self.refused.contains(&"max_tokens").then_some(max_tokens),
            // Some servers hold a seed in 32 bits, with a sign.
            "seed": seed >> 33,
        });
        if let Value::Object(fields) = &mut body {
            fields.retain(|name, value| !value.is_null() && !self.refused.contains(&name.as_str()));
        }
        body
    }

    fn send(&self, body: &Value) -> Result<Reply, ureq::Error> {
        let mut request = self.agent.post(&self.address).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = request.send(body.to_string())?;
        let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.trim().parse().ok());
        let mut body = response.body_mut().with_config().limit(MAX_REPLY_BYTES).lossy_utf8(true).read_to_string()?;
        // Redact the key, which servers quote when refusing it. In a good reply, leave a short dummy key such as "x".
        if let Some(key) = self.key.as_ref().filter(|key| key.len() >= 6 || response.status() != 200) {
            body = body.replace(key, "[key]").replace(&key.replace('/', "\\/"), "[key]");
        }
        let retry_after = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        Ok(Reply { status: response.status().as_u16(), retry_after, body })
    }

    /// Stops sending the fields that `answer` may be about. False if there are none left to blame.
    fn drop_refused_fields(&mut self, sent: &Value, answer: &str) -> bool {
        let was_sent = |field: &&str| sent.get(field).is_some();
        let mut blamed: Vec<_> = UNOFFICIAL.into_iter().filter(was_sent).collect();
        if blamed.is_empty() {
            blamed.extend(OPTIONAL.into_iter().filter(was_sent).find(|field| answer.contains(field)));
        }
        if !blamed.is_empty() {
            (self.connection.notify)(self.about(&format!("refused the request; trying without {}", blamed.join(", "))));
        }
        self.refused.extend(&blamed);
        !blamed.is_empty()
    }

    fn refusal(&self, status: u16, body: &str) -> Error {
        let fix = match status {
            401 | 403 => {
                format!("put a key that it accepts in the environment variable {}", self.connection.key_variable)
            }
            300..=399 => "redirects are not followed, so give the final address as --server".to_owned(),
            _ => "check --model, and that --server is the API's address, which often ends in /v1".to_owned(),
        };
        Error::failed(self.about(&format!("answered {status}: {}; {fix}", complaint(body))))
    }

    fn about(&self, what: &str) -> String {
        format!("the server at {} {what}", host(&self.address))
    }
}

fn host(address: &Uri) -> &str {
    address.authority().map_or("", |authority| authority.as_str())
}

fn chat_address(url: &str) -> Result<Uri> {
    // The URL is never quoted, since it may hold a secret.
    let wrong = || Error::input("--server must be an http or https URL, such as http://localhost:8080/v1");
    let given: Uri = url.trim().parse().map_err(|_| wrong())?;
    let scheme = given.scheme_str().filter(|scheme| ["http", "https"].contains(scheme)).ok_or_else(wrong)?;
    if host(&given).contains('@') {
        return Err(Error::input("--server holds a user name or password; put the key in the environment instead"));
    }
    let base = match given.path().trim_end_matches('/') {
        "" => "/v1",
        path => path.strip_suffix("/chat/completions").unwrap_or(path),
    };
    let query = given.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("{scheme}://{}{base}/chat/completions{query}", host(&given)).parse().map_err(|_| wrong())
}

/// Whether a connection was made and then lost.
fn was_cut_off(error: &ureq::Error) -> bool {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error, ureq::Error::Io(cause) if [UnexpectedEof, ConnectionReset, ConnectionAborted, BrokenPipe].contains(&cause.kind()))
}

/// `None` if `body` is not a chat completion at all.
fn read_completion(body: &str) -> Option<Draft> {
    let reply: Value = serde_json::from_str(body).ok()?;
    let choice = reply["choices"].as_array()?.first().unwrap_or(&Value::Null);
    let text = match &choice["message"]["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    // Reasoning models may think aloud first.
    let text = text.rsplit("</think>").next().unwrap_or_default().trim();
    if matches!(choice["finish_reason"].as_str(), Some("length" | "content_filter")) || text.starts_with("<think>") {
        return Some(Err(Rejection::CutOff));
    }
    let quoted = text.strip_prefix(['"', '“']).and_then(|text| text.strip_suffix(['"', '”']));
    let text = quoted.filter(|inner| !inner.contains(['"', '“', '”'])).unwrap_or(text);
    Some(Ok(text.replace(|letter: char| letter.is_control() && letter != '\n', "")))
}

/// What a server says is wrong, on one short line.
fn complaint(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let said = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]]
        .into_iter()
        .find_map(Value::as_str);
    let line: String =
        said.unwrap_or(body).split_whitespace().collect::<Vec<_>>().join(" ").chars().take(200).collect();
    if line.is_empty() { "no reason given".to_owned() } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_be_given_in_any_usual_way() {
        for url in ["http://localhost:1", "http://localhost:1/v1/", " http://localhost:1/v1/chat/completions"] {
            assert_eq!(chat_address(url).unwrap(), "http://localhost:1/v1/chat/completions");
        }
        assert_eq!(chat_address("https://localhost/a?v=2").unwrap(), "https://localhost/a/chat/completions?v=2");
        for url in ["localhost:1", "ftp://localhost", "", "http://me:secret@localhost"] {
            assert!(!chat_address(url).unwrap_err().to_string().contains("secret"));
        }
    }

    #[test]
    fn a_reply_is_stripped_to_its_speech() {
        let read = |content: Value| {
            read_completion(&json!({ "choices": [{ "message": { "content": content } }] }).to_string())
        };
        assert_eq!(read("<think>Hm.</think>\n\"Go.\"".into()), Some(Ok("Go.".into())));
        assert_eq!(read("\"Go,\" I said, \"now.\"".into()), Some(Ok("\"Go,\" I said, \"now.\"".into())));
        assert_eq!(read(json!([{ "type": "text", "text": "Go." }])), Some(Ok("Go.".into())));
        assert_eq!(read("<think>Hm".into()), Some(Err(Rejection::CutOff)));
        assert_eq!(read_completion("<html>"), None);
    }
}
