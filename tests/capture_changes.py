"""What happens to a capture on its way to a search. Each takes and gives 8-bit pixels."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps


def _eight_bits(levels):
    return np.clip(np.rint(levels), 0, 255).astype(np.uint8)


def linear(pixels):
    return _eight_bits(255 * (pixels / 255) ** 2.2)


def gamma_encoded(pixels):
    return _eight_bits(255 * (pixels / 255) ** (1 / 2.2))


def auto_contrasted(pixels):
    return np.asarray(ImageOps.autocontrast(Image.fromarray(pixels), cutoff=1))


def sharpened(pixels):
    return np.asarray(Image.fromarray(pixels).filter(ImageFilter.UnsharpMask(2, 150, 0)))


def with_scale_bar(pixels):
    image = Image.fromarray(pixels)
    ImageDraw.Draw(image).rectangle([100, 165, 175, 171], fill=255)
    ImageDraw.Draw(image).text((120, 150), "1 mm", fill=255)
    return np.asarray(image)


def with_label(pixels):
    image = Image.fromarray(pixels)
    ImageDraw.Draw(image).rectangle([6, 6, 96, 48], fill=245)
    ImageDraw.Draw(image).text((12, 12), "No. 17a", fill=0)
    return np.asarray(image)


def with_stroke(pixels):
    image = Image.fromarray(pixels)
    ImageDraw.Draw(image).line([(0, 20), (150, 40)], fill=25, width=4)
    return np.asarray(image)


def with_dark_corners(pixels):
    down, across = 2 * np.indices(pixels.shape) / len(pixels) - 1
    return _eight_bits(pixels * (1 - 0.22 * (down**2 + across**2)))


def zoomed(pixels):
    margin = len(pixels) * (1 - 1 / 1.15) / 2
    box = (margin, margin, len(pixels) - margin, len(pixels) - margin)
    return np.asarray(Image.fromarray(pixels).resize(pixels.shape, Image.Resampling.BICUBIC, box))


def askew(pixels):
    padded = Image.fromarray(np.pad(pixels, 16, mode="reflect"))
    return np.asarray(padded.rotate(4, Image.Resampling.BICUBIC))[16:-16, 16:-16]


def compressed(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=70)
    return np.asarray(Image.open(file))


def noisy(pixels, levels=2):
    return _eight_bits(pixels + np.random.default_rng(0).normal(0, levels, pixels.shape))


OF_TONE = [linear, gamma_encoded, auto_contrasted, sharpened, with_dark_corners]
MARKS = [with_scale_bar, with_label, with_stroke]
EVERY = [*OF_TONE, *MARKS, zoomed, askew, compressed, noisy]
