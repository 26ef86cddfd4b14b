//! The language server, through a scripted client.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    folder: TempDir,
    requests: u32,
}

impl Client {
    fn start() -> Client {
        let plain = json!(["plaintext"]);
        let signature = json!({ "parameterInformation": { "labelOffsetSupport": true } });
        Client::with(json!({ "textDocument": {
            "completion": { "completionItem": { "documentationFormat": plain } },
            "signatureHelp": { "signatureInformation": signature },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        } }))
    }

    fn with(capabilities: Value) -> Client {
        let mut client = Client::uninitialized();
        client.initialize(capabilities);
        client
    }

    fn uninitialized() -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
        let folder = tempfile::Builder::new().prefix("a é").tempdir().unwrap();
        let mut server =
            command.arg("lsp").current_dir(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Client { server, output, folder, requests: 0 }
    }

    /// Gives the server's capabilities.
    fn initialize(&mut self, capabilities: Value) -> Value {
        let offer =
            self.request("initialize", json!({ "capabilities": capabilities }))["result"]["capabilities"].take();
        assert_eq!(offer["hoverProvider"], true);
        self.notify("initialized", json!({}));
        offer
    }

    fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }

    /// Gives the diagnostics, which must come under the same spelling of the URI.
    fn open_uri(&mut self, uri: &str, text: &str) -> Value {
        self.notify("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "text": text, "version": 7 } }));
        self.read(|message| message["params"]["uri"] == uri)["params"].take()
    }

    fn ask_at(&mut self, method: &str, uri: &str, line: usize, character: usize) -> Value {
        let params = json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": character } });
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path().canonicalize().unwrap().join(name);
        format!("file://{}", path.display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    fn write(&mut self, body: &str) {
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn read(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut header = String::new();
            (0..2).for_each(|_| assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended"));
            let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            let message = serde_json::from_slice(&body).unwrap();
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        let id = self.requests;
        self.write(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string());
        self.read(|message| message["id"] == id)
    }

    /// Each as its range and its message.
    fn diagnostics(&mut self, name: &str) -> Vec<(String, String)> {
        let uri = self.uri(name);
        let published = self.read(|message| message["params"]["uri"] == uri);
        let all = published["params"]["diagnostics"].as_array().unwrap();
        all.iter().map(|one| (spelled(&one["range"]), one["message"].as_str().unwrap().to_owned())).collect()
    }

    fn open(&mut self, name: &str, text: &str) -> Vec<(String, String)> {
        self.notify("textDocument/didOpen", json!({ "textDocument": { "uri": self.uri(name), "text": text } }));
        self.diagnostics(name)
    }

    /// Opens the text without its `‸`, and asks about that place.
    fn ask(&mut self, method: &str, marked: &str) -> Value {
        let before = marked.split('‸').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.open("main.game", &marked.replace('‸', ""));
        self.ask_at(method, &self.uri("main.game"), before.matches('\n').count(), column)
    }

    fn hover(&mut self, marked: &str) -> String {
        self.ask("hover", marked)["contents"]["value"].as_str().unwrap_or("").to_owned()
    }

    fn definition(&mut self, marked: &str) -> String {
        spelled(&self.ask("definition", marked)["range"])
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = (self.server.kill(), self.server.wait());
    }
}

/// `line:start-end`.
fn spelled(range: &Value) -> String {
    format!("{}:{}-{}", range["start"]["line"], range["start"]["character"], range["end"]["character"])
}

#[test]
fn every_error_is_reported_with_its_hint() {
    let text = "def f(x) = x +* 2)\ngame G(n: lst) { reduce n }\nprint grundi(G(1)), f(2), oops, oops\nprint a && b\nprint late\nlet late = 1\ndef g(y) = later\nlet later = 2";
    let found = Client::start().open("a.game", text);
    let wanted = [
        ("0:", ")"),
        ("1:10-13", "`list`"),
        ("2:6-12", "did you mean `grundy`"),
        ("2:26-30", "oops"),
        ("2:32-36", "oops"),
        ("3:", "write `and`"),
        ("4:6-10", "further down"),
    ];
    assert_eq!(found.len(), wanted.len(), "{found:?}");
    for ((range, message), (place, part)) in found.iter().zip(wanted) {
        assert!(range.starts_with(place) && message.contains(part), "{found:?}");
    }
}

#[test]
fn the_examples_have_no_errors() {
    let mut client = Client::start();
    for file in crate::runner::files(&crate::runner::root().join("examples"), "game") {
        assert_eq!(client.open("a.game", &fs::read_to_string(&file).unwrap()), [], "{}", file.display());
    }
}

#[test]
fn places_count_utf_16_in_the_text_as_it_is_typed() {
    let mut client = Client::start();
    // A mark, CRLF, a letter outside the basic plane, a decomposed accent and a zero-width space.
    let found = client.open("a.game", "\u{feff}print 1\r\nprint \"𝒢e\u{301}\u{200b}\", 1 ≤ oops\r\n");
    assert_eq!(found[0].0, "1:19-23");
    assert_eq!(client.definition("let (𝒢, b) = (1 ≤ 2, 3)\r\nprint 𝒢, ‸b"), "0:9-10");
}

#[test]
fn a_change_is_checked_and_nothing_runs() {
    let mut client = Client::start();
    assert_eq!(client.open("a.game", "let x = first(n for n in naturals if n < 0)\nsave(\"a.csv\", [x, 1 // 0])"), []);
    let range = json!({ "start": { "line": 0, "character": 4 }, "end": { "line": 0, "character": 5 } });
    let change =
        json!({ "textDocument": { "uri": client.uri("a.game") }, "contentChanges": [{ "range": range, "text": "y" }] });
    client.notify("textDocument/didChange", change);
    assert_eq!(client.diagnostics("a.game")[0].0, "1:15-16");
    assert_eq!(client.folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn names_are_explained() {
    let mut client = Client::start();
    assert_eq!(
        client.hover("# Twice a number.\ndef double(n) = 2 * n\nprint dou‸ble(1)"),
        "def double(n)\n  Twice a number."
    );
    assert!(client.hover("print grundy‸(Nim(1))").starts_with("grundy(g)\n"));
    assert!(client.hover("print ‸Wythoff(1, 2").starts_with("game Wythoff(x, y)"));
    assert!(client.hover("game G[k](n) { sub‸tract k }").contains("lowers one coordinate"));
    assert!(client.hover("game G[len](n) { subtract l‸en }").contains("parameter of G"));
    assert_eq!(client.hover("print period(Nim).per‸iod # grundy") + &client.hover("# gru‸ndy"), "");
}

#[test]
fn completion_works_in_a_broken_text() {
    let mut client = Client::start();
    let items = client.ask("completion", "# Mine.\ngame Take(n) { subtract 1 }\ndef f(heaps) = sum(he‸");
    let item = |name: &str| items.as_array().unwrap().iter().find(|item| item["label"] == name).cloned();
    assert_eq!(item("Take").unwrap()["documentation"]["value"], "Mine.");
    assert!(["f", "heaps", "grundy", "Nim", "clamp"].iter().all(|name| item(name).is_some()) && item("he").is_none());
    assert_eq!(client.ask("completion", "print \"gru‸\""), json!([]));
}

#[test]
fn a_signature_marks_the_argument() {
    let mut client = Client::start();
    for (text, wanted) in [
        ("def f(a, bb) = 1\nprint f([1, 2], (3, ‸", "bb"),
        ("print outcome(Nim(1, 2), limit: ‸", "limit: positions"),
        ("print TriangleChocolate[‸", "k"),
        ("print TriangleChocolate[3](1, \",\", ‸)", "z"),
    ] {
        let help = client.ask("signatureHelp", text);
        let signature = &help["signatures"][0];
        let [start, end] = [0, 1].map(|end| {
            signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"][end].as_u64().unwrap()
                as usize
        });
        assert_eq!(&signature["label"].as_str().unwrap()[start..end], wanted);
    }
    assert_eq!(client.ask("signatureHelp", "print grundy(Nim(1))‸"), Value::Null);
}

#[test]
fn definitions_are_found_by_scope_and_across_imports() {
    let mut client = Client::start();
    assert_eq!(client.definition("let x = 1\nlet x = 2\nprint ‸x\nlet x = 3"), "1:4-5");
    assert_eq!(client.definition("let x = 1\nprint [‸x for x in [x]]"), "1:13-14");
    assert_eq!(client.definition("let x = 1\nprint [x for x in [‸x]]"), "0:4-5");
    assert_eq!(client.definition("game G(a, b) { move ‸b -= 1 }"), "0:10-11");
    assert_eq!(client.definition("def f(n) = ‸g(n)\ndef g(n) = n"), "1:4-5");
    fs::create_dir(client.folder.path().join("lib")).unwrap();
    fs::write(client.folder.path().join("lib/one.game"), "import \"two.game\"").unwrap();
    fs::write(client.folder.path().join("lib/two.game"), "\r\n# Deep.\r\nlet (𝒢, deep) = (1, 2)").unwrap();
    let found = client.ask("definition", "import \"lib/one.game\"\nprint d‸eep");
    assert_eq!((found["uri"].as_str().unwrap(), &*spelled(&found["range"])), (&*client.uri("lib/two.game"), "2:9-13"));
    // An open text counts, not what is on the disk.
    client.open("lib/two.game", "import \"one.game\"");
    let messages = client.diagnostics("main.game");
    assert!(messages[0].1.contains("cycle") && messages[1].1.contains("`deep` is not defined"), "{messages:?}");
    assert!(client.open("b.game", "import \"absent.game\"")[0].1.contains("no file"));
}

#[test]
fn the_outline_lists_the_definitions() {
    let symbols =
        Client::start().ask("documentSymbol", "game G(n) {\n  subtract 1\n}\ndef broken( = \nlet (a, b) = (1, 2)‸");
    let listed = Vec::from_iter(symbols.as_array().unwrap().iter().map(|symbol| symbol["name"].as_str().unwrap()));
    assert_eq!(listed, ["G", "broken", "a", "b"]);
    assert_eq!(
        (spelled(&symbols[0]["selectionRange"]), &symbols[0]["range"]["end"]["line"]),
        ("0:5-6".to_owned(), &json!(2))
    );
}

#[test]
fn bad_messages_and_broken_texts_do_not_end_it() {
    let mut client = Client::start();
    ["{", "[]", "{\"id\": {}}", ""].iter().for_each(|body| client.write(body));
    client.notify("textDocument/didChange", json!({ "textDocument": { "uri": 3 } }));
    assert_eq!(client.request("textDocument/hover", json!(7))["error"]["code"], -32602);
    assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
    assert!(!client.open("deep.game", &"(".repeat(100_000)).is_empty());
    let (text, mut random) =
        (Vec::from_iter(include_str!("../../examples/wythoff.game").chars()), fastrand::Rng::with_seed(1));
    for _ in 0..60 {
        let mut text = text[random.usize(..text.len())..].to_vec();
        (0..4).for_each(|_| {
            text.insert(
                random.usize(..=text.len()),
                random.choice(['(', '"', '}', '\r', '𝒢', '\u{301}', '\u{feff}', '=']).unwrap(),
            )
        });
        client.open("a.game", &String::from_iter(text));
        for method in ["hover", "completion", "signatureHelp", "definition", "documentSymbol"] {
            let position = json!({ "line": random.u8(..12), "character": random.u8(..90) });
            let reply = client.request(
                &format!("textDocument/{method}"),
                json!({ "textDocument": { "uri": client.uri("a.game") }, "position": position }),
            );
            assert!(reply.get("error").is_none(), "{reply}");
        }
    }
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn each_spelling_of_a_file_uri_names_the_file() {
    let mut client = Client::start();
    fs::write(client.folder.path().join("lib.game"), "let k = 1").unwrap();
    let usual = client.uri("main.game");
    for start in ["file:", "file://localhost", "FILE://"] {
        let uri = usual.replace("file://", start);
        assert_eq!(client.open_uri(&uri, "import \"lib.game\"\nprint k")["diagnostics"], json!([]), "{uri}");
        assert_eq!(client.ask_at("definition", &usual, 1, 6)["uri"], client.uri("lib.game"));
    }
    // A file need not be open.
    assert_eq!(client.ask_at("hover", &client.uri("lib.game"), 0, 4)["contents"]["value"], "let k = 1");
}

#[test]
fn other_schemes_name_no_file() {
    let mut client = Client::start();
    fs::write(client.folder.path().join("lib.game"), "let k = 1").unwrap();
    let revision = client.uri("lib.game").replace("file://", "git:");
    for uri in [&revision, "untitled:Untitled-1", "lib.game"] {
        assert_eq!(client.open_uri(uri, "let old = 1\nprint old")["diagnostics"], json!([]));
        assert_eq!(client.ask_at("definition", uri, 1, 6)["uri"], uri);
        assert_eq!(client.open("main.game", "import \"lib.game\"\nprint k"), []);
    }
    // The server runs in the folder of this file.
    let found = client.open_uri("untitled:Untitled-2", "import \"lib.game\"");
    assert!(found["diagnostics"][0]["message"].as_str().unwrap().contains("no folder"), "{found}");
}

#[test]
fn a_client_without_capabilities_gets_the_plain_forms() {
    let mut client = Client::with(json!({}));
    let text = "# Mine.\ndef f(a, bb) = 1\nprint f(1, ‸2)";
    let signature = &client.ask("signatureHelp", text)["signatures"][0];
    assert_eq!(signature["parameters"], json!([{ "label": "a" }, { "label": "bb" }]));
    assert_eq!(signature["documentation"], "Mine.");
    assert_eq!(client.ask("completion", text)[0]["documentation"], "Mine.");
    let range = json!({ "start": { "line": 1, "character": 0 }, "end": { "line": 1, "character": 16 } });
    let location = json!({ "uri": client.uri("main.game"), "range": range });
    assert_eq!(client.ask("documentSymbol", text), json!([{ "name": "f", "kind": 12, "location": location }]));
    assert_eq!(client.open_uri("untitled:1", "").get("version"), None);
}

#[test]
fn markdown_links_and_versions_go_to_a_client_that_asks() {
    let formats = json!({ "documentationFormat": ["markdown"] });
    let mut client = Client::with(json!({ "textDocument": {
        "hover": { "contentFormat": ["markdown", "plaintext"] },
        "completion": { "completionItem": formats },
        "signatureHelp": { "signatureInformation": formats },
        "definition": { "linkSupport": true },
        "publishDiagnostics": { "versionSupport": true },
    } }));
    let text = "# ``` *a*\ndef f(a) = 1\nprint f(f‸(1))";
    let fenced = |text: &str| json!({ "kind": "markdown", "value": format!("````text\n{text}\n````") });
    assert_eq!(client.ask("hover", text)["contents"], fenced("def f(a)\n  ``` *a*"));
    assert_eq!(client.ask("completion", text)[0]["documentation"], fenced("``` *a*"));
    assert_eq!(client.ask("signatureHelp", text)["signatures"][0]["documentation"], fenced("``` *a*"));
    let link = &client.ask("definition", text)[0];
    assert_eq!([&link["targetRange"], &link["targetSelectionRange"]].map(spelled), ["1:0-12", "1:4-5"]);
    assert_eq!(client.open_uri("untitled:1", "")["version"], 7);
}

#[test]
fn places_count_in_the_encoding_that_the_client_prefers() {
    for (offered, chosen, start) in [
        (json!(["utf-8", "utf-16"]), "utf-8", 16),
        (json!(["other", "utf-32"]), "utf-32", 12),
        (json!(["other"]), "utf-16", 13),
    ] {
        let mut client = Client::uninitialized();
        assert_eq!(
            client.initialize(json!({ "general": { "positionEncodings": offered } }))["positionEncoding"],
            chosen
        );
        assert_eq!(client.open("a.game", "print \"𝒢é\", oops")[0].0, format!("0:{start}-{}", start + 4));
        let [from, to] = [start, start + 4].map(|column| json!({ "line": 0, "character": column }));
        let changes = json!([{ "range": { "start": from, "end": to }, "text": "len" }]);
        let uri = client.uri("a.game");
        client.notify("textDocument/didChange", json!({ "textDocument": { "uri": uri }, "contentChanges": changes }));
        assert_eq!(client.diagnostics("a.game"), []);
        assert_eq!(spelled(&client.ask_at("hover", &uri, 0, start)["range"]), format!("0:{start}-{}", start + 3));
    }
}

#[test]
fn places_hold_after_any_text_that_is_normalised() {
    let mut client = Client::start();
    for odd in ["\u{1112}\u{1161}\u{11ab}", "하\u{11ab}", "e\u{200b}\u{301}", "\u{b47}\u{b3e}", "\u{958}", "\u{212b}"]
    {
        let length = odd.encode_utf16().count();
        let found = client.open("a.game", &format!("print \"{odd}\", oops\u{200b}"));
        assert_eq!(found[0].0, format!("0:{}-{}", length + 10, length + 14), "{odd:?}");
        let (definition, place) = (format!("let (x{odd}, b) = (1, 2)\n"), format!("0:{}-{}", length + 8, length + 9));
        assert_eq!(client.definition(&format!("{definition}print x{odd}, ‸b")), place);
        // A file that is not open counts as it is on the disk, without its byte-order mark.
        fs::write(client.folder.path().join("lib.game"), format!("\u{feff}{definition}")).unwrap();
        assert_eq!(client.definition("import \"lib.game\"\nprint ‸b"), place);
    }
}

#[test]
fn nothing_is_served_before_initialize_or_after_shutdown() {
    let mut client = Client::uninitialized();
    let document = json!({ "textDocument": { "uri": "untitled:1", "text": "oops" } });
    // The next message must be the response, and no diagnostics.
    let refusal = |client: &mut Client, method: &str| {
        client.notify("textDocument/didOpen", document.clone());
        client.write(&json!({ "jsonrpc": "2.0", "id": "x", "method": method }).to_string());
        client.read(|_| true)["error"]["code"].take()
    };
    assert_eq!(["textDocument/hover", "shutdown"].map(|method| refusal(&mut client, method)), [-32002; 2]);
    client.initialize(json!({}));
    assert_eq!(client.request("textDocument/documentSymbol", document.clone())["error"]["code"], -32602);
    assert_eq!(client.request("initialize", json!({ "capabilities": {} }))["error"]["code"], -32600);
    client.request("shutdown", Value::Null);
    assert_eq!(["initialize", "shutdown"].map(|method| refusal(&mut client, method)), [-32600; 2]);
    assert_eq!([client, Client::uninitialized(), Client::start()].map(Client::exit), [Some(0), Some(1), Some(1)]);
}

#[test]
fn a_bad_length_or_body_gets_an_error_and_the_next_message_an_answer() {
    let mut client = Client::start();
    for length in ["99999999999999", "18446744073709551615", "99999999999999999999999", "-1"] {
        write!(client.server.stdin.as_ref().unwrap(), "Content-Length: {length}\r\n\r\n{}", "x".repeat(5000)).unwrap();
        assert_eq!(client.read(|_| true)["error"]["code"], -32700);
        assert_eq!(client.request("no/such", Value::Null)["error"]["code"], -32601);
    }
    for (body, id, code) in [("{", Value::Null, -32700), ("[]", Value::Null, -32600), ("{\"id\": 9}", json!(9), -32600)]
    {
        client.write(body);
        let reply = client.read(|_| true);
        assert_eq!((reply.get("id"), &reply["error"]["code"]), (Some(&id), &json!(code)));
    }
    crate::runner::run_in(client.folder.path(), &["lsp"], "Content-Length: 100000000\r\n\r\n{}").ends_with(1);
}
