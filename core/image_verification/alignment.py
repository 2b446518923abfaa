"""Whether two pictures show the same photo: keypoints that agree on one transform, then the pixels under it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

Pixels = NDArray[Any]
Rows = tuple[float, float]
"""From and to, as shares of a picture's height or width."""

SIDE = 640
SMALLEST_SIDE = 400
"""A thumbnail is enlarged to this, or it would have too few keypoints."""
KEYPOINTS = 1200
DISTINCT = 0.8
FEWEST_AGREEING = 8
CELLS = 8
ALIKE_FROM = 0.6
"""The correlation from which a cell counts as the same in both pictures."""
SAME_FROM = 0.5
SMALLEST_OVERLAP = 0.12
CHANGE = 42
"""Grey levels."""
FEWEST_CHANGED_ROWS = 3
"""A thin rule comes and goes with resampling."""
MARGIN = 0.08
"""Of the longer side, around a change, so that its line of text is whole."""
WHOLE_FROM = 0.95


class Features:
    def __init__(self, picture: Image.Image) -> None:
        self.picture = picture
        side = min(SIDE, max(SMALLEST_SIDE, *picture.size))
        size = [max(CELLS, round(length * side / max(picture.size))) for length in picture.size]
        self.grey: Pixels = np.asarray(picture.convert("L").resize((size[0], size[1]), Image.Resampling.LANCZOS))
        sift = cv2.SIFT.create(KEYPOINTS, contrastThreshold=0.02)
        keypoints, described = sift.detectAndCompute(self.grey, None)
        self.points = np.array([point.pt for point in keypoints], np.float32).reshape(-1, 2)
        described = np.zeros((0, 128), np.float32) if described is None else described
        # RootSIFT: unit vectors, so one product of matrices compares them all.
        self.described = np.sqrt(described / (described.sum(axis=1, keepdims=True) + 1e-6))

    @cached_property
    def mirrored(self) -> "Features":
        return Features(ImageOps.mirror(self.picture))


@dataclass(frozen=True)
class ImageAlignment:
    agreeing: int
    """Keypoints."""
    alike: float
    """The share of the overlap's detail that is the same in both."""
    shown: float
    """The share of the known picture that the sent one shows."""
    filled: float
    """The share of the sent picture that the known one fills."""
    changed: tuple[Rows, Rows] | None
    """Where something was drawn, erased or replaced: in the sent picture, and in the known one."""
    mirrored: bool
    columns: Rows
    rows: Rows
    """Where the known picture lies in the sent one, once that is turned the same way."""

    @property
    def exact(self) -> bool:
        return not self.changed and self.filled >= WHOLE_FROM

    @property
    def same_photo(self) -> bool:
        return self.alike >= SAME_FROM and max(self.shown, self.filled) >= SMALLEST_OVERLAP


def align(sent: Features, known: Features) -> ImageAlignment | None:
    """None unless they are the same photo."""
    found = [_aligned(sent, known, mirrored=False)]
    if not (found[0] and found[0].same_photo):
        found.append(_aligned(sent.mirrored, known, mirrored=True))
    return next((one for one in found if one and one.same_photo), None)


def _aligned(sent: Features, known: Features, *, mirrored: bool) -> ImageAlignment | None:
    fitted = _transform(sent, known)
    if fitted is None:
        return None
    transform, agreeing = fitted
    height, width = known.grey.shape
    area = float(np.linalg.det(transform[:, :2]))
    # Both are compared at the coarser of their two resolutions.
    shrink = min(1.0, area**-0.5, max(known.picture.size) / max(height, width))
    size = (max(CELLS, round(width * shrink)), max(CELLS, round(height * shrink)))
    theirs = cv2.resize(known.grey, size, interpolation=cv2.INTER_AREA)
    transform = transform * shrink
    source = cv2.GaussianBlur(sent.grey, (0, 0), max(0.3, 0.4 / (shrink * area**0.5)))
    ours = cv2.warpAffine(source, transform, size)
    covered = cv2.warpAffine(np.ones_like(sent.grey), transform, size, flags=cv2.INTER_NEAREST)
    overlap = cv2.erode(covered, np.ones((5, 5), np.uint8), borderValue=(0,)).astype(bool)
    if overlap.sum() < 1000:
        return None
    shown = float(covered.mean())
    filled = shown * height * width / area / sent.grey.size
    changed, back = None, cv2.invertAffineTransform(transform)
    across, down = back @ np.array([[0, size[0]], [0, size[1]], [1, 1]])
    if len(rows := _changed_rows(ours, theirs, overlap)) >= FEWEST_CHANGED_ROWS:
        ends = np.array([rows[0], rows[-1]]) + np.array([-1, 1]) * MARGIN * max(size)
        ends = ends.clip(0, size[1])
        own = back[1] @ np.array([[size[0] / 2] * 2, ends, [1, 1]])
        changed = (_shares(own, len(sent.grey)), _shares(ends, size[1]))
    lies = _shares(across, sent.grey.shape[1]), _shares(down, len(sent.grey))
    return ImageAlignment(agreeing, _alike(ours, theirs, overlap), shown, filled, changed, mirrored, *lies)


def _shares(rows: Pixels, height: int) -> Rows:
    return max(0.0, float(rows.min()) / height), min(1.0, float(rows.max()) / height)


def _transform(sent: Features, known: Features) -> tuple[Pixels, int] | None:
    """Edits move, scale and turn a picture. Another photo of the same scene needs more than that."""
    if min(len(sent.points), len(known.points)) < FEWEST_AGREEING:
        return None
    closeness = sent.described @ known.described.T
    nearest = closeness.argmax(axis=1)
    second, first = np.sqrt(np.maximum(0, 2 - 2 * np.partition(closeness, -2, axis=1)[:, -2:])).T
    mutual = closeness.argmax(axis=0)[nearest] == np.arange(len(nearest))
    kept = mutual & (first < DISTINCT * second)
    if kept.sum() < FEWEST_AGREEING:
        return None
    ours, theirs = sent.points[kept], known.points[nearest[kept]]
    transform, agree = cv2.estimateAffine2D(ours, theirs, method=cv2.RANSAC, ransacReprojThreshold=3.0)
    if transform is None or np.linalg.det(transform[:, :2]) <= 0:
        return None
    longer, shorter = np.linalg.svd(transform[:, :2], compute_uv=False)
    agreeing = len(np.unique(theirs[agree.ravel() > 0].round(), axis=0))
    plausible = longer < 2.2 * shorter and shorter > 0.1 and longer < 10
    return (transform, agreeing) if plausible and agreeing >= FEWEST_AGREEING else None


def _alike(ours: Pixels, theirs: Pixels, overlap: Pixels) -> float:
    """Cell by cell, so that a shared logo or watermark cannot speak for the rest.

    Where the known picture is blank, anything may have been written.
    """
    details = [_blurred(one, 1.2) - _blurred(one, 6) for one in (ours, theirs)]
    rows, columns = (np.flatnonzero(overlap.any(axis=axis)) for axis in (1, 0))
    votes = []
    for down in np.array_split(rows, CELLS):
        for across in np.array_split(columns, CELLS):
            cell = np.ix_(down, across)
            one, other = (detail[cell][overlap[cell]] for detail in details)
            if one.size >= 12 and other.std() > 2.5:
                votes.append(float(one @ other) > ALIKE_FROM * np.linalg.norm(one) * np.linalg.norm(other))
    return float(np.mean(votes)) if len(votes) >= CELLS else 0.0


def _changed_rows(ours: Pixels, theirs: Pixels, overlap: Pixels) -> Pixels:
    """One changed digit in large print is enough; recompression, and a shift of one pixel, are not."""
    one, other = (_blurred(picture, 0.6) for picture in (ours, theirs))
    one = (one - one[overlap].mean()) * other[overlap].std() / (one[overlap].std() + 1e-6) + other[overlap].mean()
    near = np.ones((3, 3), np.uint8)
    beyond = [np.maximum(a - cv2.dilate(b, near), cv2.erode(b, near) - a) for a, b in ((one, other), (other, one))]
    return np.flatnonzero(((np.maximum(*beyond) > CHANGE) & overlap).sum(axis=1) >= 2)


def _blurred(pixels: Pixels, radius: float) -> Pixels:
    return cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), radius)
