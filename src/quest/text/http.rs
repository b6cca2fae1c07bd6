//! What every HTTP client here has in common.

use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// Trusts the system's certificates, and uses the environment's proxy for anything but this machine.
pub(super) fn client_for(address: &Uri) -> ConfigBuilder<AgentScope> {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc would add an eighth to the build")]
    let cryptography = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let client = ureq::Agent::config_builder()
        .tls_config(tls.unversioned_rustls_crypto_provider(cryptography.into()).build())
        .user_agent(concat!("bygones/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false);
    if is_local(address) { client.proxy(None) } else { client }
}

pub(super) fn is_local(address: &Uri) -> bool {
    let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
}
