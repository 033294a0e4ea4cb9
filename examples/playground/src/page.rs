//! Compiles the game to WebAssembly, and packs it into the page with the styles and scripts.

use base64::prelude::{BASE64_STANDARD, Engine};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
const SCRIPTS: [&str; 6] = [
    include_str!("../page/game.js"),
    include_str!("../page/stopwatch.js"),
    include_str!("../page/map.js"),
    include_str!("../page/taps.js"),
    include_str!("../page/panel.js"),
    include_str!("../page/main.js"),
];

/// The whole playground, which needs no other file.
pub fn build() -> Result<String, String> {
    check_target()?;
    let module = BASE64_STANDARD.encode(compile()?);
    let style = format!("<style>\n{}</style>", include_str!("../page/style.css"));
    let scripts = SCRIPTS.join("\n");
    let script = format!("<script type=\"module\">\nconst MODULE_BASE64 = \"{module}\";\n{scripts}</script>");
    Ok(include_str!("../page/index.html")
        .replace("<!-- style -->", &style)
        .replace("<!-- script -->", &script))
}

fn tool(variable: &str, default: &str) -> Command {
    let mut command = Command::new(env::var_os(variable).unwrap_or_else(|| default.into()));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

fn check_target() -> Result<(), String> {
    let output = tool("RUSTC", "rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
    let folder = output.map_err(|error| format!("cannot run rustc: {error}"))?.stdout;
    if Path::new(String::from_utf8_lossy(&folder).trim()).is_dir() {
        Ok(())
    } else {
        Err(format!("Rust's WebAssembly target is missing. Add it with:\n\n    rustup target add {TARGET}"))
    }
}

fn compile() -> Result<Vec<u8>, String> {
    let folder = target_folder().ok_or("cannot find cargo's target folder; start this with `cargo run`")?;
    let mut cargo = tool("CARGO", "cargo");
    cargo.args(["build", "--release", "--package", "bitplan-playground-game", "--target", TARGET]);
    cargo.args(["--config", "profile.release.strip=true", "--target-dir"]).arg(&folder);
    if !cargo.status().map_err(|error| format!("cannot run cargo: {error}"))?.success() {
        return Err("the game did not build; cargo says why above".into());
    }
    let path = folder.join(TARGET).join("release/bitplan_playground_game.wasm");
    fs::read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

/// A folder of its own, so that this build and the user's do not undo each other.
fn target_folder() -> Option<PathBuf> {
    Some(env::current_exe().ok()?.parent()?.parent()?.join("playground"))
}
