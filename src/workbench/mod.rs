//! A page to scrub, point and ask in, served to this machine alone. It measures nothing: every answer is `analysis`'s.

mod answer;
mod guard;
mod keeping;
mod question;
mod reel;
mod session;

use crate::base::{Error, Millis, Result};
use crate::job::recording::Recording;
use guard::{Guard, Refusal};
use session::Session;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use tiny_http::{Header, Method, Request, Response, Server};

/// A question is a few options. A file may be hours of video.
const MOST_QUESTION_BYTES: u64 = 64 << 10;
const MOST_FILE_BYTES: u64 = 16 << 30;
/// Nothing is fetched from anywhere else, and no other page may frame this one.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";

/// By route: the type and the text. Scripts keep their places in the source, by which they import each other.
const PAGE: [(&str, &str, &str); 9] = [
    ("", "text/html", include_str!("page/index.html")),
    (
        "style.css",
        "text/css",
        concat!(include_str!("../report/templates/style.css"), include_str!("page/workbench.css")),
    ),
    ("report/templates/transport.js", "text/javascript", include_str!("../report/templates/transport.js")),
    ("workbench/page/server.js", "text/javascript", include_str!("page/server.js")),
    ("workbench/page/screen.js", "text/javascript", include_str!("page/screen.js")),
    ("workbench/page/plots.js", "text/javascript", include_str!("page/plots.js")),
    ("workbench/page/answer.js", "text/javascript", include_str!("page/answer.js")),
    ("workbench/page/side.js", "text/javascript", include_str!("page/side.js")),
    ("workbench/page/workbench.js", "text/javascript", include_str!("page/workbench.js")),
];

pub struct Workbench {
    server: Server,
    guard: Guard,
    session: Session,
}

type Reply = (&'static str, Vec<u8>);

impl Workbench {
    /// With a `port` of 0, any that is free is taken. Reports go in `reports`.
    pub fn new(clips: Vec<Recording>, port: u16, cache: Option<PathBuf>, reports: PathBuf) -> Result<Self> {
        let session = Session::new(clips, cache, reports)?;
        let server = Server::http(("127.0.0.1", port)).map_err(|error| {
            Error::io(format!("port {port} cannot be listened on ({error})"), "choose another --port, or leave it out")
        })?;
        let guard = Guard::new(server.server_addr().to_ip().map_or(port, |address| address.port()))?;
        Ok(Self { server, guard, session })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Until the page asks it to stop. A scan takes long, so each request has a thread.
    pub fn serve(self) {
        let this = Arc::new(self);
        for request in this.server.incoming_requests() {
            let this = this.clone();
            std::thread::spawn(move || this.respond(request));
        }
        this.session.clear();
    }

    fn respond(&self, mut request: Request) {
        let route = self.guard.route(&request).map(str::to_owned);
        let is_the_last = route.as_deref() == Ok("quit") && *request.method() == Method::Post;
        let (status, (kind, body)) = match route.and_then(|route| self.reply(&route, &mut request)) {
            Ok(reply) => (200, reply),
            Err(Refusal(status, message)) => (status, ("text/plain", message.into_bytes())),
        };
        let headers = [
            ("Content-Type", &*format!("{kind}; charset=utf-8")),
            ("Content-Security-Policy", POLICY),
            ("Referrer-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
            ("Cache-Control", "no-store"),
        ]
        .map(|(name, value)| Header::from_bytes(name, value));
        let response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
        // A page that has gone away needs no answer.
        let _ = request.respond(headers.into_iter().flatten().fold(response, Response::with_header));
        if is_the_last {
            self.server.unblock();
        }
    }

    fn reply(&self, route: &str, request: &mut Request) -> std::result::Result<Reply, Refusal> {
        let (session, json) =
            (&self.session, |value: serde_json::Value| ("application/json", value.to_string().into_bytes()));
        let missing = || Refusal(404, "there is no such page".into());
        let number = |word: &str| word.parse::<usize>().map_err(|_| missing());
        Ok(match (request.method().clone(), &Vec::from_iter(route.split('/'))[..]) {
            (Method::Get, ["clips"]) => json(session.listed()),
            (Method::Get, ["progress"]) => json(session.progress()),
            (Method::Get, ["picture", clip, time]) => {
                let time = time.parse().ok().filter(|time: &f64| time.is_finite()).ok_or_else(missing)?;
                ("application/octet-stream", session.clip(number(clip)?)?.reel.picture(Millis(time))?)
            }
            (Method::Get, _) => {
                PAGE.iter().find(|file| file.0 == route).map(|file| (file.1, file.2.into())).ok_or_else(missing)?
            }
            (Method::Post, ["ask"]) => json(answer::to_question(session, &parsed(request)?)?),
            (Method::Post, ["compare"]) => json(answer::to_comparison(session, &parsed(request)?)?),
            (Method::Post, ["marks"]) => json(answer::to_marks(parsed(request)?)),
            (Method::Post, ["save"]) => json(keeping::save(session, &parsed(request)?)?.into()),
            (Method::Post, ["report"]) => json(keeping::report(session, &parsed::<Vec<_>>(request)?)?.into()),
            (Method::Post, ["file", name]) => json(session.take_file(name, &mut body(request, MOST_FILE_BYTES)?)?),
            (Method::Post, ["quit"]) => json("stopped".into()),
            _ => return Err(missing()),
        })
    }
}

fn body(request: &mut Request, most: u64) -> std::result::Result<impl Read, Refusal> {
    let length = request.body_length().map(|length| length as u64).filter(|&length| length <= most);
    let length = length
        .ok_or_else(|| Refusal(413, format!("a request must say how long it is, and be at most {most} bytes")))?;
    Ok(request.as_reader().take(length))
}

fn parsed<T: serde::de::DeserializeOwned>(request: &mut Request) -> std::result::Result<T, Refusal> {
    serde_json::from_reader(body(request, MOST_QUESTION_BYTES)?)
        .map_err(|error| Refusal(400, format!("that is no question ({error})")))
}
