//! A sheet as a Markdown table.

use super::sheet::{self, Sheet};
use crate::base::words;
use crate::value::{Style, Value};

pub fn write(sheet: &Sheet, style: Style) -> String {
    let line = |row: &Vec<Value>| {
        format!("| {} |\n", words::join(row.iter().map(|cell| escape(&sheet::text(cell, style))), " | "))
    };
    let rule = format!("|{}\n", " ---: |".repeat(sheet.header.len()));
    [line(&sheet.header), rule].into_iter().chain(sheet.rows.iter().map(line)).collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if r"\`*_[]<>|&~$^".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped
}
