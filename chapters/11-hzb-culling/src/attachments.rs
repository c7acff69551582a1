//! The images that a frame draws into.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use common::chapter::Target;
use common::formats;
use common::gpu::Gpu;
use common::image::{Image, ImageDesc};

/// Reverse-Z gains nothing from a format that is not floating-point.
pub fn choose_depth_format(gpu: &Gpu) -> Result<vk::Format> {
    let candidates = [vk::Format::D32_SFLOAT];
    formats::first_supported(
        gpu,
        &candidates,
        vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT
            | vk::FormatFeatureFlags::SAMPLED_IMAGE,
    )
}

pub fn create_depth(
    gpu: &Rc<Gpu>,
    format: vk::Format,
    extent: vk::Extent2D,
) -> Result<Image> {
    let desc = ImageDesc {
        name: "depth",
        format,
        extent,
        mip_levels: 1,
        samples: vk::SampleCountFlags::TYPE_1,
        usage: vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT
            | vk::ImageUsageFlags::SAMPLED,
        aspect: vk::ImageAspectFlags::DEPTH,
    };
    Image::new(gpu, &desc)
}

pub fn color_attachment(
    target: &Target,
    is_first: bool,
) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default()
        .image_view(target.view)
        .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
        .load_op(load_op(is_first))
        .store_op(vk::AttachmentStoreOp::STORE)
        .clear_value(vk::ClearValue { color: crate::BACKGROUND })
}

/// Depth starts each frame as far away as can be. The first pass keeps it for the pyramid,
/// and the late pass carries on from there.
pub fn depth_attachment(
    depth: &Image,
    is_first: bool,
) -> vk::RenderingAttachmentInfo<'static> {
    let far = vk::ClearDepthStencilValue { depth: 0.0, stencil: 0 };
    vk::RenderingAttachmentInfo::default()
        .image_view(depth.view())
        .image_layout(vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL)
        .load_op(load_op(is_first))
        .store_op(if is_first {
            vk::AttachmentStoreOp::STORE
        } else {
            vk::AttachmentStoreOp::DONT_CARE
        })
        .clear_value(vk::ClearValue { depth_stencil: far })
}

fn load_op(is_first: bool) -> vk::AttachmentLoadOp {
    if is_first { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD }
}
