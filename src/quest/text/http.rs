//! What every HTTP client here has in common.

use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// Trusts the system's certificates, and uses the environment's proxy for anything but this machine.
pub(super) fn client_for(address: &Uri) -> ConfigBuilder<AgentScope> {
    let client = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .user_agent(concat!("bygones/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false);
    if is_local(address) { client.proxy(None) } else { client }
}

pub(super) fn is_local(address: &Uri) -> bool {
    let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
}
