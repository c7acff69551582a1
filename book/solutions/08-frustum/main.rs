//! Many objects, of which only those in view are drawn.

mod frustum;

patched::chapter!("08-frustum");
