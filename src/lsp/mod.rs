//! `sprague lsp`: a language server on standard input and output.

mod documents;
mod requests;

use std::io::{self, ErrorKind, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use documents::Documents;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

use crate::base::stack;

/// As the protocol asks, it fails unless the client has shut it down first.
pub fn serve() -> io::Result<bool> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (mut documents, mut is_shut_down) = (Documents::default(), false);
    loop {
        let replies = match Message::read(&mut input) {
            Ok(Some(Message::Notification(notice))) if notice.method == "exit" => return Ok(is_shut_down),
            Ok(Some(Message::Notification(notice))) => guarded(|| documents.notified(&notice)).unwrap_or_default(),
            Ok(Some(Message::Request(request))) => {
                let response = respond(&request, &documents, is_shut_down);
                is_shut_down |= request.method == "shutdown";
                vec![response.into()]
            }
            Ok(Some(Message::Response(_))) => vec![],
            Ok(None) => return Ok(is_shut_down),
            // Its id is not known, so it can have no response.
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                let message = format!("a message was skipped: {}", crate::base::words::clip(&error.to_string(), 200));
                vec![Notification::new("window/logMessage".into(), json!({ "type": 1, "message": message })).into()]
            }
            Err(error) => return Err(error),
        };
        replies.iter().try_for_each(|reply: &Message| reply.write(&mut output))?;
        output.flush()?;
    }
}

fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(|| stack::with_stack(work))).ok()
}

fn respond(Request { id, method, params }: &Request, documents: &Documents, is_shut_down: bool) -> Response {
    let result = match &**method {
        _ if is_shut_down => Err((ErrorCode::InvalidRequest, "the server has been shut down")),
        "initialize" => Ok(requests::capabilities()),
        "shutdown" => Ok(Json::Null),
        _ => guarded(|| requests::answer(method, params, documents))
            .unwrap_or(Err((ErrorCode::InternalError, "this is a bug in sprague"))),
    };
    result.map_or_else(
        |(code, message)| Response::new_err(id.clone(), code as i32, message.to_owned()),
        |result| Response::new_ok(id.clone(), result),
    )
}
