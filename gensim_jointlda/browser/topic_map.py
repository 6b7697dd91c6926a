"""A map on which similar topics lie close and no two overlap."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import shortest_path

from .packing import Data

NEIGHBOURS = 4
ASPECT = 1.5
MIN_WIDTH = 640
CELL_AREA = 9000  # Room for one topic and its label, in the map's units, which are about a pixel.
LABEL_HALF_WIDTH, LABEL_HEIGHT = 40, 20


def topic_map(topics: Sequence[np.ndarray], shares: np.ndarray, sizes: np.ndarray) -> Data:
    """Circles (x, y, radius) and each topic's neighbours, from each language's (K, V) topics and (K, L) shares."""
    count = len(sizes)
    roots = (np.sqrt(words * share[:, None], dtype=np.float32) for words, share in zip(topics, shares.T, strict=True))
    distances = np.sqrt(np.clip(1 - sum(root @ root.T for root in roots), 1e-6, 1), dtype=np.float64).round(4)
    np.fill_diagonal(distances, 0)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, 1 : NEIGHBOURS + 1]
    width = max(MIN_WIDTH, round((count * CELL_AREA * ASPECT) ** 0.5))
    frame = np.array([width, round(width / ASPECT)])
    radii = np.clip((0.2 * frame.prod() / max(count, 12) * count * sizes / np.pi) ** 0.5, 12, 70)
    centres = _separate(_embed(distances, nearest), radii, frame)
    circles = np.column_stack([centres, radii]).round(1)
    return {"width": width, "height": int(frame[1]), "circles": circles.tolist(), "nearest": nearest.tolist()}


def _embed(distances: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    """Points in the unit square. Most Hellinger distances are near 1, so distance is measured along neighbours."""
    count = len(distances)
    if count < 3:
        return np.column_stack([(np.arange(count) + 0.5) / count, np.full(count, 0.5)])
    steps = 4 * distances**4 + 1e-3
    steps[np.arange(count)[:, None], nearest] /= 4
    paths = shortest_path(steps, directed=False)
    centred = -(paths**2)
    centred -= centred.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    axes = eigh(centred, subset_by_index=(count - 2, count - 1))[1][:, ::-1]
    points = np.array([1, 1j]) @ (axes * np.where(axes[0] < 0, -1, 1)).T
    # Stress majorisation, with near pairs counting most. The nudge parts topics that start at one point.
    points = points * paths.max() + 1e-3 * np.exp(1j * np.arange(count))
    weights = np.divide(1, paths**2, out=np.zeros_like(paths), where=paths > 0)
    for _ in range(60):
        gaps = points[:, None] - points
        wanted = points + paths * gaps / (np.abs(gaps) + 1e-12)
        points = (points + (weights * wanted).sum(axis=1) / weights.sum(axis=1)) / 2
    plane = np.column_stack([points.real, points.imag])
    evenly = (plane.argsort(axis=0).argsort(axis=0) + 0.5) / count
    return (evenly + (plane - plane.min(axis=0)) / (np.ptp(plane, axis=0) + 1e-12)) / 2


def _separate(points: np.ndarray, radii: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """Spread points over the frame, and push apart the boxes that hold each circle and the label under it."""
    halves = np.column_stack([np.maximum(radii + 5, LABEL_HALF_WIDTH), radii + LABEL_HEIGHT / 2 + 3])
    centres = halves + points * (frame - 2 * halves)
    first, second = np.triu_indices(len(radii), 1)
    for step in range(400):
        if step % 20 == 0:  # Only pairs that are already near can collide soon.
            near = (np.abs(centres[first] - centres[second]) < 2.5 * (halves[first] + halves[second])).all(axis=1)
            a, b = first[near], second[near]
        gaps = centres[a] - centres[b]
        overlaps = np.maximum(halves[a] + halves[b] - np.abs(gaps), 0).min(axis=1, keepdims=True)
        if overlaps.max(initial=0) < 0.5:
            break
        gaps += np.cos(step + np.arange(2))  # Without a jolt, a row of boxes can jam against the frame.
        pushes = 0.6 * overlaps * gaps / np.linalg.norm(gaps, axis=1, keepdims=True)
        np.add.at(centres, a, pushes)
        np.add.at(centres, b, -pushes)
        centres = np.clip(centres, halves, frame - halves)
    return centres - [0, LABEL_HEIGHT / 2]
