//! Declaring an agent's columns.

use super::column::Visitor;

/// One agent of a [`Table`](crate::Table), as a struct. Only [`columns!`](crate::columns)
/// implements it; the hidden items may change.
pub trait Row: Copy + Send + Sync + 'static {
    /// A slice for each field.
    type Columns<'a>: Copy + Send + Sync;
    /// A mutable slice for each field.
    type ColumnsMut<'a>: Send;

    #[doc(hidden)]
    type Store: Clone + Default + Send + Sync;
    #[doc(hidden)]
    fn columns(store: &Self::Store) -> Self::Columns<'_>;
    #[doc(hidden)]
    fn columns_mut(store: &mut Self::Store) -> Self::ColumnsMut<'_>;
    #[doc(hidden)]
    fn split(columns: Self::ColumnsMut<'_>, row: usize) -> (Self::ColumnsMut<'_>, Self::ColumnsMut<'_>);
    #[doc(hidden)]
    fn read(store: &Self::Store, row: usize) -> Self;
    #[doc(hidden)]
    fn push(self, store: &mut Self::Store);
    #[doc(hidden)]
    fn visit(store: &mut Self::Store, visitor: &impl Visitor);
}

/// Declares an agent once, and from it two views of a [`Table`](crate::Table): a struct of slices
/// and a struct of mutable slices, with the agent's field names.
///
/// Both views have `get(row)`, and the mutable one has `set(row, agent)`. Fields must be `Copy`, and
/// the agent must derive `Clone` and `Copy`.
///
/// ```
/// swarmbench_engine::columns! {
///     #[derive(Clone, Copy)]
///     struct Bullet { position: f32, speed: f32 }
///     struct Bullets;
///     struct BulletsMut;
/// }
///
/// let mut bullets = swarmbench_engine::Table::<Bullet>::new();
/// bullets.spawn([Bullet { position: 1.0, speed: 2.0 }]);
/// let BulletsMut { position, speed } = bullets.columns_mut();
/// position[0] += speed[0];
/// assert_eq!(bullets.columns().position, [3.0]);
/// ```
#[macro_export]
macro_rules! columns {
    (
        $(#[$row_meta:meta])*
        $row_vis:vis struct $row:ident {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),+ $(,)?
        }
        $(#[$view_meta:meta])* $view_vis:vis struct $view:ident;
        $(#[$view_mut_meta:meta])* $view_mut_vis:vis struct $view_mut:ident;
    ) => {
        $(#[$row_meta])*
        $row_vis struct $row {
            $($(#[$field_meta])* $field_vis $field: $type,)+
        }

        $(#[$view_meta])*
        #[derive(Clone, Copy)]
        $view_vis struct $view<'a> {
            $($(#[$field_meta])* $field_vis $field: &'a [$type],)+
        }

        $(#[$view_mut_meta])*
        $view_mut_vis struct $view_mut<'a> {
            $($(#[$field_meta])* $field_vis $field: &'a mut [$type],)+
        }

        #[allow(dead_code)]
        const _: () = {
            impl $view<'_> {
                /// The agent at `row`. Panics if there is none.
                #[inline(always)]
                $view_vis fn get(&self, row: usize) -> $row {
                    $row { $($field: self.$field[row],)+ }
                }
            }

            impl $view_mut<'_> {
                /// The agent at `row`. Panics if there is none.
                #[inline(always)]
                $view_mut_vis fn get(&self, row: usize) -> $row {
                    $row { $($field: self.$field[row],)+ }
                }

                /// Replaces the agent at `row`. Panics if there is none.
                #[inline(always)]
                $view_mut_vis fn set(&mut self, row: usize, agent: $row) {
                    $(self.$field[row] = agent.$field;)+
                }
            }

            #[derive(Clone, Default)]
            $row_vis struct ColumnStore {
                $($field: $crate::for_macros::Column<$type>,)+
            }

            impl $crate::Row for $row {
                type Columns<'a> = $view<'a>;
                type ColumnsMut<'a> = $view_mut<'a>;
                type Store = ColumnStore;

                #[inline(always)]
                fn columns(store: &ColumnStore) -> $view<'_> {
                    $view { $($field: &store.$field.values,)+ }
                }

                #[inline(always)]
                fn columns_mut(store: &mut ColumnStore) -> $view_mut<'_> {
                    $view_mut { $($field: &mut store.$field.values,)+ }
                }

                #[inline]
                fn split(
                    columns: Self::ColumnsMut<'_>,
                    row: usize,
                ) -> (Self::ColumnsMut<'_>, Self::ColumnsMut<'_>) {
                    $(let $field = columns.$field.split_at_mut(row);)+
                    ($view_mut { $($field: $field.0,)+ }, $view_mut { $($field: $field.1,)+ })
                }

                #[inline(always)]
                fn read(store: &ColumnStore, row: usize) -> Self {
                    Self::columns(store).get(row)
                }

                #[inline]
                fn push(self, store: &mut ColumnStore) {
                    $(store.$field.values.push(self.$field);)+
                }

                fn visit(store: &mut ColumnStore, visitor: &impl $crate::for_macros::Visitor) {
                    $(visitor.visit(&mut store.$field);)+
                }
            }
        };
    };
}
