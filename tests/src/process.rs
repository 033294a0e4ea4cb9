//! Running other planners.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{io, sync::mpsc, thread};

/// The folder of a Python package. `None` if it is not installed.
pub fn python_package(name: &str) -> Option<PathBuf> {
    let script =
        format!("import importlib.util as u; print(u.find_spec('{name}').submodule_search_locations[0])");
    let output = Command::new("python3").args(["-c", &script]).output().ok()?;
    let folder = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    Some(folder.trim().into())
}

/// What a command prints. `None` if it had to be stopped at the limit.
pub fn output_within(command: &mut Command, limit: Duration) -> Option<String> {
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child =
        child.unwrap_or_else(|error| panic!("cannot run {}: {error}", command.get_program().display()));
    let (output, (sender, receiver)) = (child.stdout.take().expect("a pipe"), mpsc::channel());
    thread::spawn(move || sender.send(io::read_to_string(output)));
    let text = receiver.recv_timeout(limit);
    if text.is_err() {
        _ = child.kill();
    }
    _ = child.wait();
    text.ok()?.ok()
}

/// The number after the last `label` in a log, without a unit of seconds.
pub fn number_after(label: &str, log: &str) -> Option<f64> {
    log.rsplit_once(label)?.1.split_whitespace().next()?.trim_end_matches('s').parse().ok()
}
