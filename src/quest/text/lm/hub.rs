//! Finds a model's files: in a folder, in the cache of Hugging Face's own tools, or by downloading them.
//!
//! The crate `hf-hub` is not used: 1.0 brings in tokio, reqwest and the Xet client, and 0.5 has no timeout, trusts
//! none of the system's certificates, and ignores `HF_HUB_CACHE` and `HF_HUB_OFFLINE`.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use ureq::config::RedirectAuthHeaders;
use ureq::http::Uri;

use super::gpt2::Config;
use super::{CONFIG, TOKENIZER, WEIGHTS, has_model_files};
use crate::error::{Error, Result};
use crate::quest::text::http;
use crate::store;

pub(super) fn folder(name: &str, notify: &dyn Fn(String)) -> Result<PathBuf> {
    if Path::new(name).is_dir() {
        return match has_model_files(Path::new(name)) {
            true => Ok(name.into()),
            false => Err(Error::in_file(name, format!("a model's folder holds {CONFIG}, {TOKENIZER} and {WEIGHTS}"))),
        };
    }
    let well_formed = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    // `runs/gone` is a mistyped folder, and its name should not be sent anywhere.
    let in_local_folder = name.split_once('/').is_some_and(|(first, _)| Path::new(first).is_dir());
    if name.split('/').count() > 2 || !name.split('/').all(well_formed) || in_local_folder {
        return Err(Error::in_file(
            name,
            "no such folder; give a model's folder, or a name such as distilbert/distilgpt2",
        ));
    }
    let home = home()?;
    let stem = format!("models--{}", name.replace('/', "--"));
    let theirs = variable("HF_HUB_CACHE").map_or_else(|| home.join("hub"), PathBuf::from).join(&stem);
    let snapshot =
        fs::read_to_string(theirs.join("refs/main")).map(|commit| theirs.join("snapshots").join(commit.trim()));
    if let Some(snapshot) = snapshot.ok().filter(|snapshot| has_model_files(snapshot)) {
        return Ok(snapshot);
    }
    // Writing to Hugging Face's cache means following its conventions, so downloads go in a folder beside it.
    let ours = home.join("bygones").join(stem);
    for file in [CONFIG, TOKENIZER, WEIGHTS] {
        if !ours.join(file).is_file() {
            if is_set("HF_HUB_OFFLINE") {
                return Err(Error::input(format!(
                    "{name} has not been downloaded, and HF_HUB_OFFLINE is set; unset it"
                )));
            }
            notify(format!("Downloading {file} of {name} to {}", ours.display()));
            download(name, file, &ours.join(file), &home)?;
        }
        // The wrong kind of model is refused before its weights are fetched.
        Config::read(&ours.join(CONFIG))?;
    }
    Ok(ours)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn is_set(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}

fn home() -> Result<PathBuf> {
    let caches = || variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let home = variable("HF_HOME").map(PathBuf::from).or_else(|| Some(caches()?.join("huggingface")));
    home.ok_or_else(|| Error::input("there is no home folder to download models to; set HF_HOME"))
}

fn download(name: &str, file: &str, path: &Path, home: &Path) -> Result<()> {
    let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
    let address: Uri = (format!("{}/{name}/resolve/main/{file}", endpoint.trim_end_matches('/')).parse())
        .map_err(|cause| Error::input(format!("HF_ENDPOINT is not a URL: {cause}")))?;
    let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok()).unwrap_or(60);
    let patience = Some(Duration::from_secs(seconds.max(1).into()));
    let client = http::client_for(&address).timeout_connect(patience).timeout_per_read(patience);
    let mut request = client.redirect_auth_headers(RedirectAuthHeaders::SameHost).build().new_agent().get(&address);
    let saved = || fs::read_to_string(variable("HF_TOKEN_PATH").map_or_else(|| home.join("token"), PathBuf::from)).ok();
    if let Some(token) = variable("HF_TOKEN").or_else(saved).filter(|_| !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
        request = request.header("Authorization", format!("Bearer {}", token.trim()));
    }
    let failed = |cause: &dyn std::fmt::Display| Error::failed(format!("cannot download {file} of {name}: {cause}"));
    let mut response = request.call().map_err(|cause| failed(&cause))?;
    match response.status().as_u16() {
        200 => store::write_with(path, |writer| io::copy(&mut response.body_mut().as_reader(), writer).map(drop))
            .map_err(|cause| failed(&cause)),
        status @ (401 | 403 | 404) => Err(Error::input(format!(
            "{name} is no folder, and Hugging Face gives no {file} for it ({status}); check the name, or set HF_TOKEN"
        ))),
        _ => Err(failed(&response.status())),
    }
}
