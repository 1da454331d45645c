//! Errors that know where in the model they arose.

use multitac_syntax::{Diagnostic, OpError, OpResult, SourceMap, Span};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a model's code stopped. It is boxed to keep the results of hot paths small.
#[derive(Debug)]
pub struct Error(Box<Cause>);

#[derive(Debug)]
enum Cause {
    /// Nothing is rendered yet, since most undefined values are caught.
    Operator(OpError, Span),
    Reported(Diagnostic),
}

impl Error {
    /// Whether a Boolean context may catch it.
    pub fn is_undefined(&self) -> bool {
        matches!(&*self.0, Cause::Operator(error, _) if error.is_undefined())
    }

    /// Gives the error a place, unless it has one.
    pub fn or_at(mut self, place: Span) -> Self {
        if let Cause::Operator(_, span) = &mut *self.0
            && *span == Span::default()
        {
            *span = place;
        }
        self
    }

    /// `sources` are those of the model.
    pub fn into_diagnostic(self, sources: &SourceMap) -> Diagnostic {
        match *self.0 {
            Cause::Operator(error, span) => sources.error(span, error.to_string()),
            Cause::Reported(diagnostic) => diagnostic,
        }
    }
}

/// An error with no place yet. Generated code marks the whole item, with [`Error::or_at`].
impl From<OpError> for Error {
    fn from(error: OpError) -> Self {
        Self(Box::new(Cause::Operator(error, Span::default())))
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(Cause::Reported(diagnostic)))
    }
}

/// Gives an operator's error its place in the model.
pub trait Locate<T> {
    fn at(self, span: Span) -> Result<T>;
}

impl<T> Locate<T> for OpResult<T> {
    #[inline]
    fn at(self, span: Span) -> Result<T> {
        self.map_err(|error| Error(Box::new(Cause::Operator(error, span))))
    }
}
