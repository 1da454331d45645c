//! The syntax tree of a MiniZinc model.
//!
//! It records what was written and resolves nothing. Parentheses leave no node, and quoted
//! operators such as `'+'(a, b)` become the operators that they name.
//!
//! No tree is deeper than [`MAX_DEPTH`], so a recursive walk cannot run out of stack. To keep it
//! so, a long run of `+` and `-`, or of one associative operator, is grouped as a balanced tree.

use crate::Span;

/// The deepest expression tree that the parser accepts.
pub const MAX_DEPTH: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub kind: ItemKind,
    /// The item without its semicolon.
    pub span: Span,
    /// The lines of the comments between the previous item and this one, without their markers.
    pub comments: Vec<String>,
    /// The comment that follows the item on its last line.
    pub trailing_comment: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    Include(String),
    Declaration(Declaration),
    /// `enum E;` or `enum E = ...;`. The definition is an ordinary expression: a set of
    /// identifiers, a call such as `anon_enum(n)`, `_(1..n)` or `C(1..n)`, or `++` of those.
    Enum {
        name: Ident,
        annotations: Vec<Expr>,
        definition: Option<Expr>,
    },
    /// `type T = ...;`
    TypeAlias {
        name: Ident,
        annotations: Vec<Expr>,
        ty: TypeInst,
    },
    Assignment {
        name: Ident,
        value: Expr,
    },
    /// `annotations` holds the name in `constraint :: "name" ...`.
    Constraint {
        annotations: Vec<Expr>,
        condition: Expr,
    },
    Solve {
        annotations: Vec<Expr>,
        goal: Goal,
    },
    /// `annotations` holds the section in `output :: "section" ...`.
    Output {
        annotations: Vec<Expr>,
        value: Expr,
    },
    Function(Function),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Satisfy,
    Minimize(Expr),
    Maximize(Expr),
}

/// A name, without the quotes of a quoted identifier. It is `_` for an anonymous generator
/// variable or parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Ident {
    pub name: String,
    pub span: Span,
}

/// `type: name :: annotations = value`, as an item, in a `let`, as a parameter or as a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub ty: TypeInst,
    pub name: Ident,
    pub annotations: Vec<Expr>,
    pub value: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub kind: FunctionKind,
    pub name: Ident,
    pub parameters: Vec<Declaration>,
    pub annotations: Vec<Expr>,
    pub body: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FunctionKind {
    Predicate,
    Test,
    Annotation,
    /// A `function`, with its result type.
    Function(TypeInst),
}

/// A type, flattened: `array[indices] of inst opt set of base`.
#[derive(Clone, Debug, PartialEq)]
pub struct TypeInst {
    /// One for each dimension, and none for a scalar. `list of` has the one index `int`.
    pub indices: Vec<ArrayIndex>,
    pub inst: Inst,
    pub is_optional: bool,
    pub is_set: bool,
    /// The `n` of `set(n) of`.
    pub cardinality: Option<Box<Expr>>,
    pub base: BaseType,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArrayIndex {
    /// The `i` of `array[i in 1..n]`.
    pub binder: Option<Ident>,
    /// `int`, `_` (as [`BaseType::Inferred`]), a type variable or a set.
    pub ty: TypeInst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inst {
    /// `par`, written or not.
    Par,
    Var,
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BaseType {
    Bool,
    Int,
    Float,
    String,
    Annotation,
    /// A set expression, or the name of an enum or a type alias.
    Domain(Box<Expr>),
    /// `$T` or `$$E`, with its dollar signs.
    Variable(String),
    /// No type is written: `any: x`, or the index `_`.
    Inferred,
    Tuple(Vec<TypeInst>),
    Record(Vec<Declaration>),
    /// The element type of an array of arrays.
    Array(Box<TypeInst>),
    /// `++` of tuple or record types.
    Concat(Vec<TypeInst>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Bool(bool),
    /// `-1` is a negation, so this is negative only for `i64::MIN` and the exponent of `x⁻¹`.
    Int(i64),
    Float(f64),
    Infinity,
    String(String),
    /// `"a\(x)b"`.
    Interpolation(Vec<StringPart>),
    /// `_`
    Anonymous,
    /// `<>`
    Absent,
    Ident(String),
    Set(Vec<Expr>),
    Array(Vec<Expr>),
    /// `[| a, b | c, d |]`. All rows have one length. The index lists are empty unless written.
    Array2d {
        rows: Vec<Vec<Expr>>,
        row_indices: Vec<Expr>,
        column_indices: Vec<Expr>,
    },
    /// `[| |a, b | c, d|, |e, f | g, h| |]`, with its elements in row-major order.
    Array3d {
        lengths: [usize; 3],
        elements: Vec<Expr>,
    },
    /// `[i: a, j: b]`, with an index for each element, or `[i: a, b]`, with only the first.
    /// An index of several dimensions is a tuple.
    IndexedArray {
        indices: Vec<Expr>,
        elements: Vec<Expr>,
    },
    Tuple(Vec<Expr>),
    Record(Vec<(Ident, Expr)>),
    Comprehension(Box<Comprehension>),
    /// `array[indices]`. A slice has sets or open ranges among its indices.
    Index {
        array: Box<Expr>,
        indices: Vec<Expr>,
    },
    /// `record.name`, or `tuple.1` with the number as the name.
    Field {
        base: Box<Expr>,
        field: Ident,
    },
    /// `if c then a elseif d then b else otherwise endif`.
    If {
        branches: Vec<(Expr, Expr)>,
        otherwise: Option<Box<Expr>>,
    },
    Let {
        items: Vec<LetItem>,
        body: Box<Expr>,
    },
    /// A call. `f(i in S)(e)` has the one argument `[e | i in S]`, ``a `f` b`` is `f(a, b)`, and
    /// the inverse `C^-1(x)` of an enum constructor is a call of `C⁻¹`.
    Call {
        name: Ident,
        arguments: Vec<Expr>,
    },
    /// `name: value`, only as an argument of a call.
    NamedArgument {
        name: Ident,
        value: Box<Expr>,
    },
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// A range that lacks an end or both: `..`, `2..`, `..<n`. `op` is one of the range operators.
    OpenRange {
        op: BinaryOp,
        low: Option<Box<Expr>>,
        high: Option<Box<Expr>>,
    },
    /// `value :: a :: b`.
    Annotated {
        value: Box<Expr>,
        annotations: Vec<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum StringPart {
    Text(String),
    /// `\(e)`, which stands for `show(e)`, or for `e` itself if that is a string.
    Shown(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    pub is_set: bool,
    /// The `i` of `[i: e | ...]`.
    pub index: Option<Expr>,
    pub body: Expr,
    pub generators: Vec<Generator>,
}

/// `i, j in source where condition`, or `i = source where condition`.
#[derive(Clone, Debug, PartialEq)]
pub struct Generator {
    pub names: Vec<Ident>,
    /// Whether the one name is bound to `source` itself, with `=`, rather than to its members.
    pub is_assignment: bool,
    pub source: Expr,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LetItem {
    Declaration(Declaration),
    Constraint(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Not,
    Plus,
    Minus,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Not => "not",
            Self::Plus => "+",
            Self::Minus => "-",
        }
    }
}

/// Declares each binary operator once, with its spelling and its precedence.
macro_rules! binary_operators {
    ($($precedence:literal: $($name:ident $symbol:literal),+;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BinaryOp {
            $($(#[doc = concat!("`", $symbol, "`")] $name,)+)+
        }

        impl BinaryOp {
            pub fn symbol(self) -> &'static str {
                match self {
                    $($(Self::$name => $symbol,)+)+
                }
            }

            pub fn from_symbol(symbol: &str) -> Option<Self> {
                match symbol {
                    $($($symbol => Some(Self::$name),)+)+
                    _ => None,
                }
            }

            /// An operator with a higher precedence binds more tightly.
            pub fn precedence(self) -> u8 {
                match self {
                    $($(Self::$name)|+ => $precedence,)+
                }
            }
        }
    };
}

binary_operators! {
    1: Equivalent "<->";
    2: Implies "->", ImpliedBy "<-";
    3: Or "\\/", Xor "xor";
    4: And "/\\";
    5: Eq "=", Ne "!=", Lt "<", Le "<=", Gt ">", Ge ">=", WeakEq "~=", WeakNe "~!=";
    6: In "in", Subset "subset", Superset "superset";
    7: Union "union", Diff "diff", SymDiff "symdiff";
    8: Intersect "intersect";
    9: Range "..", RangeOpenLow "<..", RangeOpenHigh "..<", RangeOpenBoth "<..<";
    10: Add "+", Sub "-", WeakAdd "~+", WeakSub "~-";
    11: Mul "*", FloatDiv "/", Div "div", Mod "mod", WeakMul "~*", WeakFloatDiv "~/", WeakDiv "~div";
    12: Pow "^";
    14: Concat "++";
    15: Default "default";
}
