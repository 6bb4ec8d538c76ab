//! The forms in which fitted models are stored. They are types of their own, so that a change to a working struct
//! cannot change what a file means: it fails to compile until the old form is converted by hand.

pub mod v1;

use std::borrow::Cow;

use serde::Serializer;

/// A stored form of the working type `W`. Large arrays are borrowed on the way out and moved on the way in, so
/// that no model is copied for it.
pub trait StoredForm<'a, W> {
    /// The form of `working`.
    fn of(working: &'a W) -> Self;

    /// The working value. A file may hold any numbers, so check that it fits before using it.
    fn restore(self) -> W;
}

/// Makes a struct the [`StoredForm`] of one with the same fields, each of which has its stored form.
#[macro_export]
macro_rules! stored_as {
    ($working:ident => $stored:ty, $($field:tt),+) => {
        impl<'a> $crate::stored::StoredForm<'a, $working> for $stored {
            fn of(working: &'a $working) -> Self {
                Self { $($field: $crate::stored::StoredForm::of(&working.$field)),+ }
            }

            fn restore(self) -> $working {
                $working { $($field: $crate::stored::StoredForm::restore(self.$field)),+ }
            }
        }
    };
}

macro_rules! stored_as_itself {
    ($($plain:ty),+) => {$(
        impl StoredForm<'_, $plain> for $plain {
            fn of(working: &$plain) -> Self {
                working.to_owned()
            }

            fn restore(self) -> $plain {
                self
            }
        }
    )+};
}

stored_as_itself!(bool, u16, u32, u64, usize, f32, f64, String);

/// A vector, a boxed slice or an array of plain numbers.
impl<'a, T, W> StoredForm<'a, W> for Cow<'a, T>
where
    T: ToOwned + ?Sized,
    W: std::borrow::Borrow<T> + From<T::Owned>,
{
    fn of(working: &'a W) -> Self {
        Cow::Borrowed(working.borrow())
    }

    fn restore(self) -> W {
        self.into_owned().into()
    }
}

impl<'a, W, S: StoredForm<'a, W>> StoredForm<'a, Vec<W>> for Vec<S> {
    fn of(working: &'a Vec<W>) -> Self {
        working.iter().map(S::of).collect()
    }

    fn restore(self) -> Vec<W> {
        self.into_iter().map(S::restore).collect()
    }
}

impl<'a, W, S: StoredForm<'a, W>> StoredForm<'a, Option<W>> for Option<S> {
    fn of(working: &'a Option<W>) -> Self {
        working.as_ref().map(S::of)
    }

    fn restore(self) -> Option<W> {
        self.map(S::restore)
    }
}

impl<'a, V, W, S: StoredForm<'a, V>, T: StoredForm<'a, W>> StoredForm<'a, (V, W)> for (S, T) {
    fn of(working: &'a (V, W)) -> Self {
        (S::of(&working.0), T::of(&working.1))
    }

    fn restore(self) -> (V, W) {
        (self.0.restore(), self.1.restore())
    }
}

/// For `serialize_with`: the encoding of a sequence of bytes, in one copy and not byte by byte.
pub fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}
