"""The same surface as another camera, or another program, would give it."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from PIL import Image

from laidline.domain.arrays import Grey
from laidline.methods.broad_tone import blurred

_GAMMA = 2.2
_ZOOM = 1.15
_ASKEW_DEGREES = 5


@dataclass(frozen=True)
class Disturbance:
    """A change to an image from 0 to 1, and how firmly relief learns to ignore it.

    Ignoring any of them in full would cost what tells some papers apart.
    """

    apply: Callable[[Grey, Generator], Grey]
    weight: float


def _in_eight_bits(image: Grey) -> Grey:
    return np.asarray(np.rint(255 * np.clip(image, 0, 1)) / 255, np.float32)


def _linear(image: Grey, _: Generator) -> Grey:
    return _in_eight_bits(image**_GAMMA)


def _gamma_encoded(image: Grey, _: Generator) -> Grey:
    return image ** (1 / _GAMMA)


def _auto_contrasted(image: Grey, rng: Generator) -> Grey:
    clipped_percent = rng.choice([0, 0.3, 1, 2.5])
    darkest, brightest = np.percentile(image, [clipped_percent, 100 - clipped_percent]).tolist()
    return _in_eight_bits((image - darkest) / (brightest - darkest + 1e-6))


def _sharpened(image: Grey, rng: Generator) -> Grey:
    detail = image - blurred(image, float(rng.choice([0.6, 1, 1.5, 2, 2.5, 3])))
    return np.clip(image + rng.uniform(0.5, 2) * detail, 0, 1)


def _softened(image: Grey, _: Generator) -> Grey:
    return blurred(image, 0.6)


def _noisy(image: Grey, rng: Generator) -> Grey:
    return image + 2 / 255 * rng.standard_normal(image.shape, np.float32)


def _warped(image: Grey, zoom: float, degrees: float) -> Grey:
    side = len(image)
    padded = Image.fromarray(np.pad(image, side // 8, mode="reflect"))
    near = padded.width / 2 - side / 2 / zoom
    far = padded.width - near
    turned = padded.rotate(degrees, Image.Resampling.BICUBIC)
    return np.asarray(turned.resize((side, side), Image.Resampling.BICUBIC, (near, near, far, far)))


def _zoomed(image: Grey, rng: Generator) -> Grey:
    return _warped(image, zoom=float(rng.choice([_ZOOM, 1 / _ZOOM])), degrees=0)


def _askew(image: Grey, rng: Generator) -> Grey:
    return _warped(image, zoom=1, degrees=float(rng.choice([_ASKEW_DEGREES, -_ASKEW_DEGREES])))


def _compressed(image: Grey, _: Generator) -> Grey:
    file = io.BytesIO()
    Image.fromarray(np.rint(255 * image).astype(np.uint8)).save(file, "JPEG", quality=70)
    return np.asarray(np.asarray(Image.open(file)) / 255, np.float32)


DISTURBANCES = (
    Disturbance(_linear, weight=0.8),
    Disturbance(_gamma_encoded, weight=0.25),
    Disturbance(_auto_contrasted, weight=0.5),
    Disturbance(_sharpened, weight=1.3),
    Disturbance(_softened, weight=0.25),
    Disturbance(_noisy, weight=0.1),
    Disturbance(_zoomed, weight=0.2),
    Disturbance(_askew, weight=0.8),
    Disturbance(_compressed, weight=0.2),
)
