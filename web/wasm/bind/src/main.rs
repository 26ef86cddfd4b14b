//! Runs wasm-bindgen, in the version that the lock file has, so that nobody needs to install a matching one.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bind FILE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(input).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(output)?)
}
