//! An index to its one canonical text.

use super::escape::{Place, escape, escape_pipes, quote_name};
use super::{
    DirEntry, FILES_HEADING, FileEntry, Index, SUBDIRECTORIES_HEADING, with_trailing_slash,
};

const FILES_HEADER: &str = "| File | Tokens | Description |\n|------|--------|-------------|\n";
const SUBDIRECTORIES_HEADER: &str = "| Directory | Description |\n|-----------|-------------|\n";

impl Index {
    /// The text of the `.aindex` file.
    ///
    /// Rows are sorted by name without regard to case, then by bytes. A directory name that lacks
    /// its trailing slash gets one.
    pub fn render(&self) -> String {
        let title = escape(&with_trailing_slash(&self.directory_name), Place::Name);
        let mut text = format!("# {title}\n\n{}\n", escape(&self.summary, Place::Summary));

        let mut files: Vec<&FileEntry> = self.files.iter().collect();
        files.sort_by_cached_key(|file| file.sort_key());
        text.extend(["\n## ", FILES_HEADING, "\n\n"]);
        text.push_str(if files.is_empty() { "(none)\n" } else { FILES_HEADER });
        for file in files {
            push_row(&mut text, &file.name, Some(file.tokens), &file.description);
        }

        let mut directories: Vec<&DirEntry> = self.subdirectories.iter().collect();
        directories.sort_by_cached_key(|directory| directory.sort_key());
        text.extend(["\n## ", SUBDIRECTORIES_HEADING, "\n\n"]);
        text.push_str(if directories.is_empty() { "(none)\n" } else { SUBDIRECTORIES_HEADER });
        for directory in directories {
            push_row(
                &mut text,
                &with_trailing_slash(&directory.name),
                None,
                &directory.description,
            );
        }
        text
    }
}

impl FileEntry {
    pub(super) fn sort_key(&self) -> (String, String) {
        (self.name.to_lowercase(), self.name.clone())
    }
}

impl DirEntry {
    pub(super) fn sort_key(&self) -> (String, String) {
        let name = with_trailing_slash(&self.name);
        (name.to_lowercase(), name.into_owned())
    }
}

fn push_row(text: &mut String, name: &str, tokens: Option<usize>, description: &str) {
    text.extend(["| ", &escape_pipes(quote_name(name)), " | "]);
    if let Some(tokens) = tokens {
        text.extend([itoa::Buffer::new().format(tokens), " | "]);
    }
    text.extend([&escape_pipes(escape(description, Place::Description)), " |\n"]);
}
