//! Writes a module's source and tables, leaving alone each file that is already right.

use super::Error;
use bitplan_compiler::Limits;
use bitplan_compiler::driver::Input;
use bitplan_compiler::emit::{self, StaticLevel, TableSource};
use std::path::{Path, PathBuf};
use std::{env, format, fs, vec::Vec};

/// Where the include macros look for the module `name`.
pub(super) fn folder(out_dir: Option<&Path>, name: &str) -> Result<PathBuf, Error> {
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        return Err(Error(format!(
            "error: `{name}` is not a module's name; pass one such as \"maps\" to `write`"
        )));
    }
    let out_dir = out_dir.map(PathBuf::from).or_else(|| env::var_os("OUT_DIR").map(PathBuf::from));
    let outside = || Error("error: OUT_DIR is not set; call `write` from build.rs, or set `out_dir`".into());
    Ok(out_dir.ok_or_else(outside)?.join("bitplan"))
}

pub(super) fn write(
    folder: &Path,
    name: &str,
    Input { domain, levels }: &Input,
    limits: &Limits,
) -> Result<(), Error> {
    let mut statics = Vec::new();
    for (index, compiled) in levels.iter().enumerate() {
        let file = format!("{name}.{index}.tables");
        write_if_changed(folder, &file, &compiled.tables)?;
        statics.push(StaticLevel { level: &compiled.level, tables: TableSource::File(file) });
    }
    write_if_changed(folder, &format!("{name}.rs"), emit::included(domain, &statics, limits).as_bytes())
}

fn write_if_changed(folder: &Path, file: &str, bytes: &[u8]) -> Result<(), Error> {
    let path = folder.join(file);
    if fs::read(&path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes));
    written.map_err(|cause| Error(format!("error: cannot write `{}`: {cause}", path.display())))
}
