//! What becomes of the results that a folder already holds. Unless it is told to replace them, a run
//! removes or changes nothing that it does not itself write again.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::destination::refuse_same_file;
use super::folder::Folder;
use super::package::{JobRecord, Package, Resource};
use super::tables::TableSet;
use crate::error::{Error, Problem, Result, unmet};
use crate::observer::Observer;
use crate::request::{CensusJob, Format, Output, Shard};
use crate::text::quoted;

/// What a run brings to a folder.
pub(crate) struct Claim<'a> {
    pub(crate) job: &'a JobRecord,
    pub(crate) shard: Option<Shard>,
    /// The files that it reads.
    pub(crate) inputs: Vec<&'a PathBuf>,
    /// Whether the earlier results go, whichever job they are of.
    pub(crate) replace: bool,
}

fn in_the_way(cause: String) -> Error {
    unmet!(
        Problem::PlaceTaken,
        cause,
        "; choose another ",
        Output::OUT,
        ", or pass ",
        CensusJob::REPLACE,
        " to delete the earlier results"
    )
}

impl Claim<'_> {
    /// Takes a folder, unless that holds another job's results or one of the run's inputs.
    pub(crate) fn open(&self, path: &Path) -> Result<Folder> {
        let mut folder = Folder::open(path)?;
        let Some(mut old) = folder.package()? else { return Ok(folder) };
        old.resources.retain(|resource| path.join(&resource.path).exists());
        for (input, resource) in itertools::iproduct!(&self.inputs, &old.resources) {
            refuse_same_file(&path.join(&resource.path), input)?;
        }
        if !self.replace && !old.resources.is_empty() {
            self.refuse_other_job(&old, path)?;
            folder.earlier = old.resources;
        }
        Ok(folder)
    }

    fn refuse_other_job(&self, old: &Package, path: &Path) -> Result<()> {
        let of_shard = (old.shard() != self.shard).then(|| "shard".to_owned());
        let what = match old.job.essence().difference(&self.job.essence()).or(of_shard) {
            Some(_) if old.job.command != self.job.command => format!("a {}", old.job.command),
            Some(_) if old.job.command == "dataset" => {
                "another dataset, whose card has its command".to_owned()
            }
            Some(what) => format!("another {} (they differ in their {what})", old.job.command),
            None => return Ok(()),
        };
        Err(in_the_way(format!("{} holds the results of {what}", path.display())))
    }
}

impl TableSet {
    /// Refuses to write one of the same job's earlier files again with less in it.
    pub(crate) fn refuse_loss(&self, folder: &Folder) -> Result<()> {
        for file in &folder.earlier {
            if let Some(part) = file.parts().find(|part| self.lacks(&file.path, part)) {
                let (file, part) = (folder.path().join(&file.path), quoted(part));
                let cause = format!("{} has {part}, which this run leaves out", file.display());
                return Err(in_the_way(cause));
            }
        }
        Ok(())
    }
}

impl Folder {
    /// A set that leaked is no longer drawn as it was. So this refuses to change an earlier table that
    /// the run was not `asked` to write, and says if it changes one that it was.
    pub(crate) fn check_redrawn(
        &self,
        tables: &[Resource],
        asked: &[Format],
        observer: &dyn Observer,
    ) -> Result<()> {
        let differs = |new: &&Resource| {
            self.earlier.iter().any(|old| old.path == new.path && old.hash != new.hash)
        };
        let is_unasked = |new: &&Resource| {
            Format::of_extension(new.path.as_ref()).is_some_and(|format| !asked.contains(&format))
        };
        let Some(table) = tables.iter().filter(differs).find_or_first(is_unasked) else {
            return Ok(());
        };
        let file = self.path().join(&table.path);
        let cause =
            format!("an earlier make24 gave {} other rows than this one does", file.display());
        if is_unasked(&table) {
            return Err(in_the_way(cause));
        }
        observer.notice(&format!("warning: {cause}; its changelog says which sets have changed"));
        Ok(())
    }
}
