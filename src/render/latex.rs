//! Text and values as LaTeX that needs no package.

pub fn math(mut text: &str) -> String {
    let run = |text: &str, is_in: fn(char) -> bool| text.find(|c| !is_in(c)).unwrap_or(text.len());
    let digits = |text: &str| run(text, |c| c.is_ascii_digit());
    let mut tex = String::new();
    while let Some(first) = text.chars().next() {
        let mut length = first.len_utf8();
        if first.is_ascii_digit() {
            length = digits(text);
            let (number, rest) = text.split_at(length);
            match rest.strip_prefix('/').map(|rest| &rest[..digits(rest)]).filter(|below| !below.is_empty()) {
                Some(below) => {
                    tex += &format!(r"\frac{{{number}}}{{{below}}}");
                    length += 1 + below.len();
                }
                None => tex += number,
            }
        } else if first.is_alphabetic() {
            length = run(text, |c| c.is_alphanumeric() || c == '_');
            tex += &format!(r"\mbox{{{}}}", prose(&text[..length]));
        } else if let Some(symbol) = symbol(first) {
            tex += symbol;
        } else if "()[],.+-=/ ".contains(first) {
            tex.push(first);
        } else {
            tex += &format!(r"\mbox{{{}}}", prose(&text[..length]));
        }
        text = &text[length..];
    }
    tex
}

pub fn prose(text: &str) -> String {
    let escape = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' => format!("\\{letter}"),
        '~' | '^' | '"' => format!(r"\texttt{{\char{}}}", u32::from(letter)),
        '-' | '`' => format!("{letter}{{}}"),
        _ if let Some(symbol) = symbol(letter) => format!("${symbol}$"),
        _ if letter.is_control() => " ".to_owned(),
        _ if letter.is_ascii() || (('À'..='ÿ').contains(&letter) && !"ÐÞðþ".contains(letter)) => {
            letter.to_string()
        }
        // LaTeX stops at a letter that its fonts lack.
        _ => format!("[U+{:04X}]", u32::from(letter)),
    };
    text.chars().map(escape).collect()
}

/// In braces, an arrow or a star is spaced as a value and not as an operator.
fn symbol(letter: char) -> Option<&'static str> {
    Some(match letter {
        '↑' => r"{\uparrow}",
        '↓' => r"{\downarrow}",
        '⇑' => r"{\Uparrow}",
        '⇓' => r"{\Downarrow}",
        '±' => r"{\pm}",
        '∞' => r"{\infty}",
        '·' => r"{\cdot}",
        '−' => "-",
        '≤' => r"{\le}",
        '≥' => r"{\ge}",
        '⊕' => r"{\oplus}",
        '⌊' => r"\lfloor ",
        '⌋' => r"\rfloor ",
        '√' => r"\surd ",
        'φ' => r"\varphi ",
        '²' => "{}^2",
        '³' => "{}^3",
        '*' => r"{\ast}",
        '{' => r"\{",
        '}' => r"\}",
        '|' => r"\mid ",
        '\\' => r"\backslash ",
        '<' => "<",
        '>' => ">",
        _ => return None,
    })
}
