//! Source files, places in them, and errors that point at those places.
//!
//! A [`Span`] means something only to the [`SourceMap`] that issued its file. A [`Diagnostic`]
//! keeps its own handle on the text, so it can be shown anywhere.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use codespan_reporting::diagnostic::{Diagnostic as Report, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;

/// A file in a [`SourceMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    /// The file that a map was given after `index` others.
    pub const fn new(index: u32) -> Self {
        Self(index)
    }

    pub const fn index(self) -> u32 {
        self.0
    }
}

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets past 4 GiB are clamped; the parsers refuse a file of that size.
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        let clamp = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self {
            file,
            start: clamp(bytes.start),
            end: clamp(bytes.end),
        }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
struct SourceFile {
    name: String,
    text: String,
}

impl SourceFile {
    fn line_at(&self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}

/// The texts that spans point into. Clones share the texts.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<Arc<SourceFile>>,
}

impl SourceMap {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text under the name that errors will show.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let name = name.into();
        self.files.push(Arc::new(SourceFile { name, text }));
        FileId(self.files.len() as u32 - 1)
    }

    /// Reads a UTF-8 file and adds it.
    pub fn load(&mut self, path: &Path) -> Result<FileId, Diagnostic> {
        let name = path.display().to_string();
        match std::fs::read_to_string(path) {
            Ok(text) => Ok(self.add(name, text)),
            Err(error) => Err(Diagnostic::new(format!("cannot read {name}: {error}"))),
        }
    }

    /// The files, in the order in which they were added.
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    fn file(&self, file: FileId) -> Option<&Arc<SourceFile>> {
        self.files.get(file.0 as usize)
    }

    pub fn name(&self, file: FileId) -> &str {
        self.file(file).map_or("", |file| &file.name)
    }

    pub fn text(&self, file: FileId) -> &str {
        self.file(file).map_or("", |file| &file.text)
    }

    /// The text that `span` covers.
    pub fn snippet(&self, span: Span) -> &str {
        self.text(span.file).get(span.bytes()).unwrap_or_default()
    }

    /// The line on which `span` starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        let file = self.file(span.file);
        file.map_or(1, |file| file.line_at(span.bytes().start))
    }

    /// An error that marks `span`.
    pub fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        let mut error = Diagnostic::new(message);
        error.0.place = self.file(span.file).map(|file| (Arc::clone(file), span));
        error
    }
}

/// An error for a person to read. It displays as its cause, then the file, the line and a marked
/// excerpt. The caller puts `error: ` in front.
#[derive(Clone)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone)]
struct Details {
    message: String,
    place: Option<(Arc<SourceFile>, Span)>,
    notes: Vec<String>,
}

/// How many bytes of a long line an excerpt keeps on each side of the mark's start.
const EXCERPT_REACH: usize = 120;

impl Diagnostic {
    /// An error with no place. [`SourceMap::error`] makes one that has a place.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            place: None,
            notes: Vec::new(),
        }))
    }

    /// Adds a line below the excerpt.
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<Span> {
        self.0.place.as_ref().map(|(_, span)| *span)
    }

    /// The line of the mark, counted from 1.
    pub fn line(&self) -> Option<usize> {
        let (file, span) = self.0.place.as_ref()?;
        Some(file.line_at(span.bytes().start))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            message,
            place,
            notes,
        } = &*self.0;
        let Some((file, span)) = place else {
            f.write_str(message)?;
            return notes.iter().try_for_each(|note| write!(f, "\n  = {note}"));
        };
        let excerpt = Excerpt::new(file, span.bytes());
        let report = Report::error()
            .with_message(message)
            .with_label(Label::primary((), excerpt.mark.clone()))
            .with_notes(notes.clone());
        let config = term::Config {
            chars: term::Chars::ascii(),
            ..term::Config::default()
        };
        match term::emit_into_string(&config, &excerpt, &report) {
            Ok(text) => f.write_str(text.trim_start_matches("error: ").trim_end()),
            Err(_) => write!(f, "{}:{}: {message}", file.name, excerpt.line),
        }
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// The part of a line around a mark. Data files often hold megabytes on one line.
struct Excerpt<'a> {
    window: SimpleFile<&'a str, &'a str>,
    mark: Range<usize>,
    line: usize,
    column: usize,
}

impl<'a> Excerpt<'a> {
    fn new(file: &'a SourceFile, mark: Range<usize>) -> Self {
        let text = file.text.as_str();
        let boundary = |limit: usize| {
            let mut offsets = (0..=limit.min(text.len())).rev();
            offsets
                .find(|&offset| text.is_char_boundary(offset))
                .unwrap_or(0)
        };
        let at = boundary(mark.start);
        let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[at..]
            .find('\n')
            .map_or(text.len(), |length| at + length);
        let start = boundary(at.saturating_sub(EXCERPT_REACH)).max(line_start);
        let end = boundary(at + EXCERPT_REACH).min(line_end);
        Self {
            window: SimpleFile::new(&file.name, &text[start..end]),
            mark: at - start..boundary(mark.end).clamp(at, end) - start,
            line: file.line_at(at),
            column: text[line_start..at].chars().count() + 1,
        }
    }
}

type FilesResult<T> = Result<T, codespan_reporting::files::Error>;

impl<'a> codespan_reporting::files::Files<'a> for Excerpt<'a> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&self, (): ()) -> FilesResult<&'a str> {
        Ok(self.window.name())
    }

    fn source(&self, (): ()) -> FilesResult<&'a str> {
        Ok(self.window.source())
    }

    fn line_index(&self, (): (), offset: usize) -> FilesResult<usize> {
        self.window.line_index((), offset)
    }

    fn line_range(&self, (): (), line: usize) -> FilesResult<Range<usize>> {
        self.window.line_range((), line)
    }

    fn line_number(&self, (): (), _: usize) -> FilesResult<usize> {
        Ok(self.line)
    }

    fn column_number(&self, (): (), _: usize, _: usize) -> FilesResult<usize> {
        Ok(self.column)
    }
}
