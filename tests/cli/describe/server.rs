//! A chat completions server on loopback, which answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone)]
pub struct Request {
    /// The request line and headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub enum Reply {
    /// A status with any further header lines, and a body.
    Http(&'static str, String),
    /// Says nothing until the client hangs up.
    Silence,
}

impl Server {
    /// `respond` gets each request with the number of those before it.
    pub fn start(respond: impl Fn(usize, &Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let server = Self { url, requests: Arc::default() };
        let (requests, respond) = (server.requests.clone(), Arc::new(respond));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, respond) = (requests.clone(), respond.clone());
                thread::spawn(move || {
                    let request = Request::read(&stream)?;
                    let mut requests = requests.lock().unwrap();
                    let number = requests.len();
                    requests.push(request.clone());
                    drop(requests);
                    respond(number, &request).send(&mut stream).ok()
                });
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Request {
    pub fn prompt(&self) -> &str {
        self.body["messages"][1]["content"].as_str().unwrap()
    }

    /// The paths that it asks about.
    pub fn paths(&self) -> Vec<&str> {
        let is_title =
            |line: &&str| line.starts_with("File \"") || line.starts_with("Directory \"");
        self.prompt().lines().filter(is_title).filter_map(|line| line.split('"').nth(1)).collect()
    }

    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let lines = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n").to_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "))?;
        let body = serde_json::from_reader(reader.take(length.parse().ok()?)).ok()?;
        Some(Self { head, body })
    }
}

impl Reply {
    /// Describes each path as `About PATH.`
    pub fn to(request: &Request) -> Self {
        let about = |path: &str| format!("About {path}.");
        let content = match request.paths()[..] {
            [only] => about(only),
            ref paths => Value::from_iter(paths.iter().map(|&it| (it, about(it)))).to_string(),
        };
        Self::completion(content.into(), "stop")
    }

    pub fn completion(content: Value, finish_reason: &str) -> Self {
        let message = json!({"role": "assistant", "content": content});
        let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason});
        Self::Http("200 OK", json!({"object": "chat.completion", "choices": [choice]}).to_string())
    }

    pub fn error(status: &'static str, code: &str, message: &str) -> Self {
        Self::Http(status, json!({"error": {"message": message, "code": code}}).to_string())
    }

    fn send(self, stream: &mut TcpStream) -> std::io::Result<()> {
        let Self::Http(status, body) = self else { return stream.read(&mut [0]).map(drop) };
        let length = body.len();
        write!(
            stream,
            "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{body}"
        )
    }
}
