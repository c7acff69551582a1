//! The suites. Each runs its programs, and returns its section of the report.

pub mod loading;
pub mod meshlets;
pub mod objects;
pub mod scenes;
pub mod solar;
