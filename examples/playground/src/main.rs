//! Builds the playground into one HTML file, and serves it on localhost.
//!
//! `cargo run -p bitplan-playground`

mod page;
mod server;

use std::process::ExitCode;

const DEFAULT_PORT: u16 = 8137;
const USAGE: &str = "usage: cargo run -p bitplan-playground [-- --port NUMBER | -- --out FILE.html]";

fn run(arguments: &[&str]) -> Result<(), String> {
    let port = match arguments {
        [] => DEFAULT_PORT,
        ["--port", port] => port.parse().map_err(|_| format!("`{port}` is not a port from 0 to 65535"))?,
        ["--out", path] => {
            return std::fs::write(path, page::build()?)
                .map_err(|error| format!("cannot write {path}: {error}"));
        }
        _ => return Err(USAGE.into()),
    };
    server::serve(port, &page::build()?)
}

fn main() -> ExitCode {
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
