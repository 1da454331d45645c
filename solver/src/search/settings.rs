//! Declares a schema's tunables once, for the strategy file, the evaluator and the emitter.

/// One tunable's name and current value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: &'static str,
    /// The name of its Rust type, which the schema's module exports unless it is a primitive.
    pub type_name: &'static str,
    /// Its `Debug` form: a number, a Boolean or the name of a variant.
    pub value: String,
}

/// Writes a schema's `Settings` from lines of the form `name: Type = default, try [values];`.
///
/// A strategy file may hold any value of the type, so a schema must be right for all of them.
#[cfg(any(feature = "backtracking", feature = "clause-learning"))]
macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ident = $default:expr, try [$($choice:expr),*];)*) => {
        /// The tunables of this schema.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
        pub struct Settings {
            $($(#[$doc])* pub $name: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Settings {
            /// The settings worth trying that differ from these in one tunable.
            pub fn variations(&self) -> Vec<Self> {
                let mut found = Vec::new();
                $(for choice in [$default, $($choice),*] {
                    let mut varied = *self;
                    varied.$name = choice;
                    if varied != *self && !found.contains(&varied) {
                        found.push(varied);
                    }
                })*
                found
            }

            pub fn entries(&self) -> Vec<$crate::Setting> {
                vec![$($crate::Setting {
                    name: stringify!($name),
                    type_name: stringify!($type),
                    value: format!("{:?}", self.$name),
                },)*]
            }
        }
    };
}
#[cfg(any(feature = "backtracking", feature = "clause-learning"))]
pub(crate) use settings;
