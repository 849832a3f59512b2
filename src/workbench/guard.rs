//! Lets nobody in but the page that was opened at the address printed.

use crate::base::{Error, Result};
use tiny_http::Request;

/// A status, and the message for whoever asked.
#[derive(Debug, PartialEq)]
pub struct Refusal(pub u16, pub String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(422, error.to_string())
    }
}

pub struct Guard {
    host: String,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(Error::internal)?;
        Ok(Self { host: format!("127.0.0.1:{port}"), token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// What follows the token.
    pub fn route<'a>(&self, request: &'a Request) -> std::result::Result<&'a str, Refusal> {
        let values = |name: &'static str| {
            request.headers().iter().filter(move |header| header.field.equiv(name)).map(|header| header.value.as_str())
        };
        // Another site can point a name of its own at this machine, or post to it from a page. A browser then says so.
        let is_direct = Vec::from_iter(values("Host")) == [&self.host]
            && values("Origin").all(|origin| origin.strip_prefix("http://") == Some(&self.host));
        let parts = request.url().strip_prefix('/').and_then(|path| path.split_once('/'));
        // Hashes are compared in constant time.
        let parts = parts
            .filter(|(token, _)| is_direct && blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes()));
        parts.map(|parts| parts.1).ok_or_else(|| Refusal(403, "open the address that tickfit printed".into()))
    }
}
