//! The panel shows a picture that changes in every frame.

mod live;

patched::chapter!("04-ripples");
