//! `sprague lsp`: a language server on standard input and output.

mod capabilities;
mod documents;
mod files;
mod lines;
mod requests;
mod transport;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use capabilities::Client;
use documents::Documents;
use serde_json::Value as Json;
use transport::{ErrorCode, Failure, Message};

use crate::base::stack;

enum Phase {
    Uninitialized,
    Running(Documents),
    ShutDown,
}

/// As the protocol asks, it fails unless the client has shut it down first.
pub fn serve() -> io::Result<bool> {
    let (mut input, mut output, mut phase) = (io::stdin().lock(), io::stdout().lock(), Phase::Uninitialized);
    while let Some(message) = Message::read(&mut input)? {
        let replies = match message {
            Message::Notification { method, .. } if method == "exit" => break,
            Message::Notification { method, params } => phase.notified(&method, &params),
            Message::Request { id, method, params } => vec![transport::response(&id, phase.answer(&method, &params))],
            Message::Invalid { id, failure } => vec![transport::response(&id, Err(failure))],
            Message::Response => vec![],
        };
        replies.iter().try_for_each(|reply| transport::write(&mut output, reply))?;
    }
    Ok(matches!(phase, Phase::ShutDown))
}

impl Phase {
    fn notified(&mut self, method: &str, params: &Json) -> Vec<Json> {
        let Phase::Running(documents) = self else { return vec![] };
        guarded(|| documents.notified(method, params)).unwrap_or_default()
    }

    fn answer(&mut self, method: &str, params: &Json) -> Result<Json, Failure> {
        match (&*self, method) {
            (Phase::Uninitialized, "initialize") => {
                let client = Client::of(&params["capabilities"]);
                *self = Phase::Running(Documents::new(client));
                Ok(client.offer())
            }
            (Phase::Uninitialized, _) => Err(ErrorCode::ServerNotInitialized.because("`initialize` must come first")),
            (Phase::Running(_), "initialize") => Err(ErrorCode::InvalidRequest.because("`initialize` comes only once")),
            (Phase::Running(_), "shutdown") => {
                *self = Phase::ShutDown;
                Ok(Json::Null)
            }
            (Phase::Running(documents), _) => guarded(|| requests::answer(method, params, documents))
                .unwrap_or_else(|| Err(ErrorCode::InternalError.because("this is a bug in sprague"))),
            (Phase::ShutDown, _) => Err(ErrorCode::InvalidRequest.because("the server has been shut down")),
        }
    }
}

fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(|| stack::with_stack(work))).ok()
}
