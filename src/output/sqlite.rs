//! Tables as one SQLite database, with the rules that made them.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, params_from_iter};

use super::package::FORMAT_VERSION;
use super::table::{Kind, Table};

/// No journal is needed: the file is published only once it is whole.
const FAST_WRITES: &str = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;";

/// Rows gather in a draft, whose layout depends on how they arrived. The database is a fresh copy
/// of that, so that its digest in the data package does not depend on threads or shards.
pub(super) struct Database {
    draft: Connection,
    path: PathBuf,
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_extension("draft")
}

/// Runs a statement that has one `?`, for a file's path.
fn execute_with_path(connection: &Connection, sql: &str, path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    connection.execute(sql, [path.as_os_str().as_encoded_bytes()]).map(drop).map_err(io_error)
}

fn io_error(error: rusqlite::Error) -> io::Error {
    let full = error.sqlite_error_code() == Some(ErrorCode::DiskFull);
    io::Error::new(if full { io::ErrorKind::StorageFull } else { io::ErrorKind::Other }, error)
}

impl Database {
    pub(super) fn create(
        path: &Path,
        tables: &[Table],
        rules: &[(String, String)],
    ) -> io::Result<Self> {
        let connection = Connection::open(draft_of(path)).map_err(io_error)?;
        let mut script = format!(
            "{FAST_WRITES} PRAGMA user_version = {FORMAT_VERSION};
             BEGIN; CREATE TABLE rules (key TEXT PRIMARY KEY, value TEXT);"
        );
        for table in tables {
            let columns = table.columns.iter().map(|column| {
                let kind = match column.kind {
                    Kind::Bool | Kind::Integer => "INTEGER",
                    Kind::Number => "REAL",
                    _ => "TEXT",
                };
                format!("{} {kind}", column.name)
            });
            script += &format!("CREATE TABLE {} ({});", table.name, columns.format(", "));
        }
        connection.execute_batch(&script).map_err(io_error)?;
        for (key, value) in rules {
            connection
                .execute("INSERT INTO rules VALUES (?, ?)", [key, value])
                .map_err(io_error)?;
        }
        Ok(Self { draft: connection, path: path.to_owned() })
    }

    /// Inserts rows given as CSV. A column's type turns the text of a number into a number.
    pub(super) fn write(&self, table: &Table, rows: &[u8]) -> io::Result<()> {
        let insert = format!(
            "INSERT INTO {} VALUES ({})",
            table.name,
            table.columns.iter().map(|_| '?').format(",")
        );
        let mut insert = self.draft.prepare_cached(&insert).map_err(io_error)?;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(rows);
        let mut record = csv::ByteRecord::new();
        while reader.read_byte_record(&mut record)? {
            let values = record.iter().zip(&table.columns).map(|(text, column)| {
                match column.kind {
                    // An empty list is empty text, so that `tags NOT LIKE ...` keeps its row.
                    Kind::List(_) => ValueRef::Text(text),
                    _ if text.is_empty() => ValueRef::Null,
                    Kind::Bool => ValueRef::Integer((text == b"true").into()),
                    // SQLite's own reading of a decimal is not always the nearest float.
                    Kind::Number => {
                        String::from_utf8_lossy(text).parse().map_or(ValueRef::Null, ValueRef::Real)
                    }
                    _ => ValueRef::Text(text),
                }
            });
            insert.execute(params_from_iter(values)).map_err(io_error)?;
        }
        Ok(())
    }

    /// Adds the rows of a database with the same tables.
    pub(super) fn append(&self, tables: &[Table], path: &Path) -> io::Result<()> {
        let copy = |table: &Table| {
            format!("INSERT INTO {0} SELECT * FROM shard.{0} ORDER BY rowid;", table.name)
        };
        execute_with_path(&self.draft, "ATTACH CAST(? AS TEXT) AS shard", path)?;
        let script = format!("{} COMMIT; DETACH shard; BEGIN;", tables.iter().map(copy).format(""));
        self.draft.execute_batch(&script).map_err(io_error)
    }

    pub(super) fn finish(self, tables: &[Table]) -> io::Result<()> {
        let indexes = tables.iter().flat_map(|table| {
            let index = |columns: &&str| {
                format!(
                    "CREATE INDEX {0}_by_{1} ON {0} ({columns});",
                    table.name,
                    columns.replace(", ", "_")
                )
            };
            table.indexes.iter().map(index)
        });
        self.draft.execute_batch("COMMIT;").map_err(io_error)?;
        execute_with_path(&self.draft, "VACUUM INTO CAST(? AS TEXT)", &self.path)?;
        drop(self.draft);
        std::fs::remove_file(draft_of(&self.path))?;

        let database = Connection::open(&self.path).map_err(io_error)?;
        database
            .execute_batch(&format!("{FAST_WRITES} {}", indexes.format("")))
            .map_err(io_error)?;
        database.close().map_err(|(_, error)| io_error(error))
    }
}
