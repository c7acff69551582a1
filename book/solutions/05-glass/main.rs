//! The amber panel as stained glass.

patched::chapter!("05-glass");
