//! A folder of results, which a run replaces whole or not at all.
//!
//! 1. The run takes the folder's lock, and checks that every file it will replace is make24's own:
//!    listed in the old data package, and unchanged since.
//! 2. It writes into `.make24-work`. Until step 3, the earlier results are untouched.
//! 3. If there are earlier results, it waits until the disk has the new ones. It renames the work
//!    folder to `.make24-ready`, takes the old data package away, moves the files in, and
//!    moves the new data package in last. So a folder that has a data package is always whole.
//!
//! The next run deletes a dead run's `.make24-work`, and finishes its `.make24-ready`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::disk::{flush, flush_folder, inherit_permissions};
use super::lock::Lock;
use super::package::{PACKAGE, Package, Resource};
use crate::advice::Advice;
use crate::error::{Error, Problem, Result, unmet};
use crate::request::Output;
use crate::text::{is_dash, rough_bytes};

const LOCK: &str = ".make24-lock";
const WORK: &str = ".make24-work";
const READY: &str = ".make24-ready";
/// The old data package, while it waits in the ready folder.
const PREVIOUS: &str = "previous.json";
/// A file larger than this is not hashed again if it is no newer than its data package.
const ALWAYS_HASHED: u64 = 16 << 20;

/// How many times too large an estimate of the disk needed may be.
const ESTIMATE_ERROR: f64 = 2.0;

pub(crate) struct Folder {
    path: PathBuf,
    /// Whether this run made the folder, and so should remove it if it stays empty.
    made: bool,
    lock: Option<Lock>,
    /// The same job's earlier files, which stay unless this run writes them again.
    pub(crate) earlier: Vec<Resource>,
}

/// A file being written in the work folder.
pub(crate) struct Staged {
    name: String,
    file: File,
    bytes: u64,
    digest: Sha256,
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.digest.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Staged {
    pub(super) fn finish(self) -> Resource {
        Resource::new(&self.name, self.bytes, self.digest)
    }
}

fn staged(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.partial"))
}

/// Treats a missing file as success.
fn if_present(outcome: io::Result<()>) -> io::Result<()> {
    outcome
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

impl Folder {
    /// Takes a folder, or says why not.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let failed = |cause: io::Error| Error::writing(path, &cause);
        if is_dash(path) {
            return Err(unmet!(
                Problem::BadSetting,
                "a folder of results cannot go to standard output; give a folder's name as ",
                Output::OUT
            ));
        }
        if path.exists() && !path.is_dir() {
            return Err(unmet!(
                Problem::PlaceTaken,
                format!("{} is a file, not a folder; choose another ", path.display()),
                Output::OUT
            ));
        }
        let mut folder =
            Self { path: path.to_owned(), made: !path.exists(), lock: None, earlier: Vec::new() };
        fs::create_dir_all(path).map_err(failed)?;
        folder.lock = Some(Lock::take(path.join(LOCK), path)?);
        if_present(fs::remove_dir_all(path.join(WORK))).map_err(failed)?;
        folder.move_ready_files_in()?;
        fs::create_dir(path.join(WORK)).map_err(failed)?;
        Ok(folder)
    }

    pub(super) fn package(&self) -> Result<Option<Package>> {
        Package::read(&self.path.join(PACKAGE))
    }

    /// The earlier files that stay beside those that were `written`.
    pub(crate) fn kept(&self, written: &[&str]) -> impl Iterator<Item = &Resource> {
        self.earlier.iter().filter(move |old| !written.contains(&&old.path[..]))
    }

    /// Refuses a job that plainly cannot fit. The earlier results stay until the new ones are whole.
    pub(crate) fn require_room(&self, bytes: f64, ways_out: Advice) -> Result<()> {
        // Some mounts report no size at all.
        let disk = fs4::statvfs(&self.path).ok().filter(|disk| disk.total_space() > 0);
        match disk.map(|disk| disk.available_space() as f64) {
            Some(free) if bytes > ESTIMATE_ERROR * free => Err(unmet!(
                Problem::TooLarge,
                format!(
                    "the results would take roughly {}, and the disk of {} has {} free; ",
                    rough_bytes(bytes),
                    self.path.display(),
                    rough_bytes(free)
                ),
                ways_out,
                "choose a larger disk with ",
                Output::OUT
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses to overwrite a file that is not as make24 wrote it.
    pub(crate) fn check_ownership(&self, names: &[String]) -> Result<()> {
        let manifest = self.path.join(PACKAGE);
        let old = self.package()?.map_or_else(Vec::new, |package| package.resources);
        for name in names.iter().filter(|name| self.path.join(name).symlink_metadata().is_ok()) {
            let cause = match old.iter().find(|resource| resource.path == *name) {
                Some(resource) if self.is_ours(resource, &manifest) => continue,
                Some(_) => "has been changed since make24 wrote it",
                None => "is not a file that make24 wrote",
            };
            let shown = self.path.join(name);
            return Err(unmet!(
                Problem::PlaceTaken,
                format!(
                    "{} {cause}, so it will not be overwritten; move or delete it, or choose another ",
                    shown.display()
                ),
                Output::OUT
            ));
        }
        Ok(())
    }

    fn is_ours(&self, resource: &Resource, manifest: &Path) -> bool {
        let untouched = || -> io::Result<bool> {
            let file = self.path.join(&resource.path).symlink_metadata()?;
            let trusted = file.len() == resource.bytes
                && file.len() > ALWAYS_HASHED
                && file.modified()? <= manifest.metadata()?.modified()?;
            Ok(file.is_file() && (trusted || resource.is_intact(&self.path)?))
        };
        untouched().unwrap_or(false)
    }

    pub(super) fn staged_path(&self, name: &str) -> PathBuf {
        staged(&self.path.join(WORK), name)
    }

    /// Turns a failure to write a file into an error that names it.
    pub(super) fn failed<'a>(&'a self, name: &'a str) -> impl Fn(io::Error) -> Error + 'a {
        move |cause| Error::writing(&self.path.join(name), &cause)
    }

    pub(super) fn create(&self, name: &str) -> Result<Staged> {
        let file = File::create(self.staged_path(name)).map_err(self.failed(name))?;
        Ok(Staged { name: name.to_owned(), file, bytes: 0, digest: Sha256::new() })
    }

    /// Writes a small file.
    pub(crate) fn put(&self, name: &str, bytes: &[u8]) -> Result<Resource> {
        let mut file = self.create(name)?;
        file.write_all(bytes).map_err(self.failed(name))?;
        Ok(file.finish())
    }

    /// Makes the package's files, and any that are kept, the folder's results.
    pub(crate) fn publish(self, mut package: Package) -> Result<()> {
        let written = package.resources.iter().map(|file| file.path.clone()).collect_vec();
        // A long run leaves time for someone to put a file in the way.
        self.check_ownership(&written)?;
        let names = written.iter().map(String::as_str).chain([PACKAGE]).collect_vec();
        package.add(self.kept(&names).cloned());
        let replaced = self.package()?;
        self.put(PACKAGE, &package.to_json(replaced.as_ref()))?;
        if replaced.is_some() {
            names.iter().try_for_each(|name| self.secure(name).map_err(self.failed(name)))?;
            flush_folder(&self.path.join(WORK)).map_err(self.failed(WORK))?;
        }
        fs::rename(self.path.join(WORK), self.path.join(READY)).map_err(self.failed(PACKAGE))?;
        self.move_ready_files_in()
    }

    /// Makes a finished file fit to take an earlier one's place.
    fn secure(&self, name: &str) -> io::Result<()> {
        let file = File::options().write(true).open(self.staged_path(name))?;
        inherit_permissions(&file, &self.path.join(name))?;
        flush(&file)
    }

    /// Step 3. Each action can be repeated, so this also finishes what a dead run began.
    fn move_ready_files_in(&self) -> Result<()> {
        let ready = self.path.join(READY);
        if let Some(new) = Package::read(&staged(&ready, PACKAGE))? {
            let previous = ready.join(PREVIOUS);
            if_present(fs::rename(self.path.join(PACKAGE), &previous))
                .map_err(self.failed(PACKAGE))?;
            for Resource { path: name, .. } in &new.resources {
                if_present(fs::rename(staged(&ready, name), self.path.join(name)))
                    .map_err(self.failed(name))?;
            }
            for old in Package::read(&previous)?.iter().flat_map(|package| &package.resources) {
                if new.resources.iter().all(|resource| resource.path != old.path)
                    && self.is_ours(old, &previous)
                {
                    fs::remove_file(self.path.join(&old.path)).map_err(self.failed(&old.path))?;
                }
            }
            fs::rename(staged(&ready, PACKAGE), self.path.join(PACKAGE))
                .map_err(self.failed(PACKAGE))?;
        }
        if_present(fs::remove_dir_all(&ready)).map_err(self.failed(READY))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if let Some(lock) = self.lock.take() {
            let _ = fs::remove_dir_all(self.path.join(WORK));
            drop(lock);
            if self.made {
                let _ = fs::remove_dir(&self.path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::write::package::JobRecord;
    use crate::game::Rules;

    fn stage(path: &Path, files: &[(&str, &str)]) -> (Folder, Package) {
        let folder = Folder::open(path).unwrap();
        let resources =
            files.iter().map(|(name, text)| folder.put(name, text.as_bytes()).unwrap()).collect();
        (
            folder,
            Package::new(
                JobRecord::new("census", &Rules::default(), None, ().into()),
                None,
                resources,
            ),
        )
    }

    #[test]
    fn a_run_killed_at_any_rename_is_finished_by_the_next() {
        for renames_done in 0..=4 {
            let dir = tempfile::tempdir().unwrap();
            let (path, ready) = (dir.path(), dir.path().join(READY));
            let (folder, package) = stage(path, &[("a.txt", "old"), ("stale.txt", "old")]);
            folder.publish(package).unwrap();
            let (folder, package) = stage(path, &[("a.txt", "new"), ("b.txt", "new")]);
            folder.put(PACKAGE, &package.to_json(None)).unwrap();
            let renames = [
                (path.join(WORK), ready.clone()),
                (path.join(PACKAGE), ready.join(PREVIOUS)),
                (staged(&ready, "a.txt"), path.join("a.txt")),
                (staged(&ready, "b.txt"), path.join("b.txt")),
            ];
            renames[..renames_done].iter().for_each(|(from, to)| fs::rename(from, to).unwrap());
            drop(folder);

            drop(Folder::open(path).unwrap());
            let package = Package::read(&path.join(PACKAGE)).unwrap().unwrap();
            assert!(package.resources.iter().all(|resource| resource.is_intact(path).unwrap()));
            assert_eq!(
                fs::read_to_string(path.join("a.txt")).unwrap(),
                if renames_done == 0 { "old" } else { "new" }
            );
            assert_eq!(fs::read_dir(path).unwrap().count(), 3);
        }
    }
}
