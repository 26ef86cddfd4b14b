//! JSON-RPC messages, each behind a header that gives its length.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value as Json, json};

use crate::base::words;
use crate::syntax::MAX_SOURCE_BYTES;

/// The largest source fits, with its escapes.
const MAX_BODY_BYTES: usize = 4 * MAX_SOURCE_BYTES;
const MAX_HEADER_BYTES: usize = 1024;

/// The numbers are the protocol's.
#[derive(Clone, Copy)]
pub enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
}

#[derive(Clone)]
pub struct Failure(pub ErrorCode, pub String);

impl ErrorCode {
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure(self, message.into())
    }
}

pub enum Message {
    Request {
        id: Json,
        method: String,
        params: Json,
    },
    Notification {
        method: String,
        params: Json,
    },
    Response,
    /// Its id is null if it is not known.
    Invalid {
        id: Json,
        failure: Failure,
    },
}

impl Message {
    /// None at the end of the input.
    pub fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
        let mut length: Option<usize> = None;
        loop {
            let Some(line) = end_of_line(input)? else { return Ok(None) };
            if line.is_empty() {
                break;
            }
            // The body of a refused message runs into the next header, so the field may start anywhere.
            length = line.rsplit_once("content-length:").map_or(length, |(_, number)| number.trim().parse().ok());
        }
        let Some(length) = length.filter(|&length| length <= MAX_BODY_BYTES) else {
            let limit = words::bytes(MAX_BODY_BYTES);
            return Ok(Some(Message::unreadable(format!("a message needs a Content-Length of at most {limit}"))));
        };
        // The body takes memory only as it arrives.
        let mut body = vec![];
        let is_whole = input.take(length as u64).read_to_end(&mut body)? == length;
        Ok(is_whole.then(|| {
            let parsed = serde_json::from_slice(&body);
            parsed.map_or_else(|error| Message::unreadable(format!("the message is not JSON: {error}")), Message::of)
        }))
    }

    fn unreadable(reason: String) -> Message {
        Message::Invalid { id: Json::Null, failure: ErrorCode::ParseError.because(reason) }
    }

    fn of(mut body: Json) -> Message {
        let is_response = body.get("result").or(body.get("error")).is_some();
        let [id, method, params] = ["id", "method", "params"].map(|field| body.get_mut(field).map(Json::take));
        let (params, is_id) = (params.unwrap_or_default(), |id: &Json| id.is_number() || id.is_string());
        match (id, method) {
            (Some(id), Some(Json::String(method))) if is_id(&id) => Message::Request { id, method, params },
            (None, Some(Json::String(method))) => Message::Notification { method, params },
            (Some(_), None) if is_response => Message::Response,
            (id, _) => Message::Invalid {
                id: id.filter(is_id).unwrap_or_default(),
                failure: ErrorCode::InvalidRequest
                    .because("a request needs a method, and a number or string as its id"),
            },
        }
    }
}

/// The last bytes of a line of any length, trimmed and in lower case.
fn end_of_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = vec![];
    while !line.ends_with(b"\n") {
        line.drain(..line.len().saturating_sub(MAX_HEADER_BYTES));
        if input.take(MAX_HEADER_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
    }
    Ok(Some(String::from_utf8_lossy(&line).trim().to_ascii_lowercase()))
}

pub fn response(id: &Json, result: Result<Json, Failure>) -> Json {
    match result {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err(Failure(code, message)) => {
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } })
        }
    }
}

pub fn notification(method: &str, params: &Json) -> Json {
    json!({ "jsonrpc": "2.0", "method": method, "params": params })
}

pub fn write(output: &mut impl Write, message: &Json) -> io::Result<()> {
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
