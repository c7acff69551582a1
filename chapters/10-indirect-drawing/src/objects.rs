//! Where the cubes stand.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

const SPACING: f32 = 2.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Object {
    pub position: Vec3,
    pub mesh: u32,
}

/// A square of `count` cubes. Beyond the middle five by five, every other one has labels.
pub fn grid(count: u32) -> Vec<Object> {
    let side = f64::from(count).sqrt().ceil() as u32;
    let middle = (side as f32 - 1.0) / 2.0;
    (0..count)
        .map(|index| {
            let (column, row) = (index % side, index / side);
            let (x, z) = (column as f32 - middle, row as f32 - middle);
            let has_labels = x.abs().max(z.abs()) > 2.0 && (column + row) % 2 == 0;
            Object {
                position: Vec3::new(x * SPACING, 0.0, z * SPACING),
                mesh: has_labels.into(),
            }
        })
        .collect()
}
