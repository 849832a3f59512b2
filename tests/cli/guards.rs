//! What the workbench refuses. Each request goes to a server that the test has started.

use crate::sandbox::Sandbox;
use crate::served::Served;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

struct Client {
    served: Served,
    host: String,
    token: String,
    sandbox: Sandbox,
}

impl Client {
    fn new() -> Self {
        let sandbox = Sandbox::with_recordings();
        let served = Served::new(&sandbox, "recordings/ff8-slow/idle.mp4");
        let [host, token] = [2, 3].map(|nth| served.address.split('/').nth(nth).unwrap().to_owned());
        Self { served, host, token, sandbox }
    }

    /// The status, and the whole reply.
    fn raw(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        write!(stream, "{line} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n{body}").unwrap();
        // The server may have answered and hung up already.
        let _ = stream.shutdown(Shutdown::Write);
        stream.read_to_end(&mut reply).unwrap();
        let reply = String::from_utf8_lossy(&reply).into_owned();
        (reply[9..12].parse().unwrap(), reply)
    }

    fn get(&self, route: &str) -> (u16, String) {
        self.raw(&format!("GET /{}/{route}", self.token), &format!("Host: {}\r\n", self.host), "")
    }

    fn post(&self, route: &str, body: &str) -> (u16, String) {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}\r\nContent-Length: {1}\r\n", self.host, body.len());
        self.raw(&format!("POST /{}/{route}", self.token), &headers, body)
    }
}

#[test]
fn only_its_own_address_with_its_own_token_is_let_in() {
    let [client, other] = [Client::new(), Client::new()];
    let Client { host, token, .. } = &client;
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32 && *token != other.token);
    let own = format!("Host: {host}\r\n");
    for path in ["/".to_owned(), "/clips".into(), format!("/{}/clips", other.token), format!("/{}/clips", &token[1..])]
    {
        assert_eq!(client.raw(&format!("GET {path}"), &own, "").0, 403, "{path}");
    }
    let origins = ["null", "http://site.invalid", &format!("http://{}", other.host)]
        .map(|origin| format!("{own}Origin: {origin}\r\n"));
    for headers in [String::new(), "Host: site.invalid\r\n".into()].iter().chain(&origins) {
        assert_eq!(client.raw(&format!("GET /{token}/clips"), headers, "").0, 403, "{headers}");
        assert_eq!(client.raw(&format!("POST /{token}/quit"), headers, "").0, 403, "{headers}");
    }
    let (status, page) = client.get("");
    assert!(status == 200 && page.contains("default-src 'none'") && !page.contains("://"), "{page}");
}

#[test]
fn no_request_reaches_a_file_that_was_not_opened_or_chosen() {
    let client = Client::new();
    client.sandbox.write("private.act", "kept");
    for route in ["private.act", "../private.act", "picture/private.act/0", "picture/0/NaN"] {
        assert_eq!(client.get(route).0, 404, "{route}");
    }
    assert_eq!(client.get("picture/1/0").0, 422);
    for name in ["art:..%2F..%2Fprivate.act", "art:..", "art:", "clip:..%5Cprivate.act"] {
        assert!(client.post(&format!("file/{name}"), "lost").1.contains("no file's name"), "{name}");
    }
    let asking = |rest: &str| client.post("ask", &format!(r#"{{"clip": 0, "ignore": [], "claims": [], {rest}}}"#)).1;
    assert!(asking(r#""options": {"act": "private.act"}"#).contains("is no option here"));
    assert!(asking(r#""options": {}, "art": 0"#).contains("no such file was chosen"));
    assert_eq!(client.sandbox.read("private.act"), "kept");
}

#[test]
fn a_bad_or_overlong_request_gets_a_message_and_the_server_goes_on_until_it_is_told_to_quit() {
    let mut client = Client::new();
    assert_eq!(client.post("ask", "{").0, 400);
    assert_eq!(client.post("ask", &" ".repeat(70_000)).0, 413);
    let (upload, own) = (format!("POST /{}/file/clip:a.mp4", client.token), format!("Host: {}\r\n", client.host));
    assert_eq!(client.raw(&upload, &format!("{own}Transfer-Encoding: chunked\r\n"), "0\r\n\r\n").0, 413);
    assert_eq!(client.raw(&upload, &format!("{own}Content-Length: 99999999999999\r\n"), "").0, 413);
    assert_eq!(client.raw("GET /", &format!("{own}Content-Length: 99999999999999\r\n"), "").0, 403);
    let (status, reply) = client.post("file/clip:a.mp4", "no video");
    assert!(status == 422 && reply.contains("a.mp4") && !reply.contains("tickfit-"), "{reply}");
    assert_eq!(client.get("picture/0/1e300").0, 200);

    assert_eq!(client.post("quit", "").0, 200);
    assert!(client.served.child.wait().unwrap().success());
    client.sandbox.run("! ls -d tickfit-*").exits(0);
}
