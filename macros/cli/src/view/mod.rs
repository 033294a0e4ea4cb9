//! `bitplan view`.

mod trace;

use crate::output::{Failure, print};
use std::io::Read;
use std::path::{Path, PathBuf};

/// A browser holds no text that is much longer.
const LARGEST_TRACE: u64 = 256 << 20;
const SCRIPTS: [&str; 10] = [
    include_str!("page/trace.js"),
    include_str!("page/totals.js"),
    include_str!("page/address.js"),
    include_str!("page/elements.js"),
    include_str!("page/roster.js"),
    include_str!("page/timeline.js"),
    include_str!("page/work.js"),
    include_str!("page/reasons.js"),
    include_str!("page/panel.js"),
    include_str!("page/main.js"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// A file with the text of a `Recorder`
    trace: PathBuf,
    /// The page to write [default: the trace's name, with .html added]
    #[arg(short, long, value_name = "PAGE.html")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { trace: path, out }: &Arguments) -> Result<(), Failure> {
    let bytes = load(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let trace = trace::read(&text).map_err(|fault| {
        Failure::usage(format!("{}:{}: {}", path.display(), fault.line, fault.cause), fault.fix)
    })?;
    let out = out.clone().unwrap_or_else(|| path.with_added_extension("html"));
    if out.canonicalize().is_ok_and(|out| path.canonicalize().is_ok_and(|path| path == out)) {
        return Err(Failure::usage("the page would replace the trace", "give `--out` another name"));
    }
    let title = path.file_name().unwrap_or_default().to_string_lossy();
    std::fs::write(&out, page(&trace.into_json(&title))).map_err(|error| {
        Failure::usage(
            format!("cannot write {}: {error}", out.display()),
            "give `--out` a file that you can write to",
        )
    })?;
    print(&out.display().to_string())
}

fn load(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(LARGEST_TRACE + 1).read_to_end(&mut bytes)) {
        Err(error) => Err(Failure::usage(
            format!("cannot read {}: {error}", path.display()),
            "name the file to which the game wrote its `Recorder`",
        )),
        Ok(size) if size as u64 > LARGEST_TRACE => Err(Failure::usage(
            format!("{} is larger than {} MiB", path.display(), LARGEST_TRACE >> 20),
            "give `Recorder::new` fewer bytes",
        )),
        Ok(_) => Ok(bytes),
    }
}

fn page(trace: &serde_json::Value) -> String {
    // Without `<`, no name can end the element that holds it.
    let data = trace.to_string().replace('<', "\\u003c");
    format!(
        "{}<style>\n{}</style>\n<script id=\"trace\" type=\"application/json\">{data}</script>\n<script type=\"module\">\n{}</script>\n",
        include_str!("page/index.html"),
        include_str!("page/style.css"),
        SCRIPTS.join("\n"),
    )
}
