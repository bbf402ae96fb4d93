"""Each resample's Hessian, approximated so that no matrix of its size is ever factored again.

It is the full sample's Hessian of the ordinary battles, rescaled to the resample's own diagonal; plus the outliers,
exactly, by Woodbury's identity; and corrected by the steps already taken, as in L-BFGS.
"""

import numpy as np


class Curvature:
    def __init__(self, inverse: np.ndarray, stretch: np.ndarray, outliers: np.ndarray) -> None:
        self._inverse, self._stretch, self._outliers = inverse, stretch, outliers
        stretched = outliers * stretch[:, None]
        through = (stretched.reshape(-1, len(inverse)) @ inverse).reshape(stretched.shape)
        self._coupling = through @ stretched.swapaxes(1, 2)
        self._history: list[tuple[np.ndarray, np.ndarray]] = []

    def learn(self, steps: np.ndarray, falls: np.ndarray) -> None:
        """Note by how much the ordinary battles' gradient fell over the last steps."""
        self._history.append((steps, falls))

    def keep(self, resamples: np.ndarray) -> None:
        self._stretch, self._coupling = self._stretch[resamples], self._coupling[resamples]
        self._history = [(steps[resamples], falls[resamples]) for steps, falls in self._history]

    def solve(self, gradients: np.ndarray, curvatures: np.ndarray) -> np.ndarray:
        """The step for each gradient. `curvatures` is each outlier's curvature now."""
        remaining, undone = gradients, []
        for steps, falls in reversed(self._history):
            falls = falls + (steps @ self._outliers.T * curvatures) @ self._outliers
            seen = _dots(steps, falls)
            weight = np.divide(1, seen, out=np.zeros_like(seen), where=seen > 0)
            along = weight * _dots(steps, remaining)
            remaining = remaining - along * falls
            undone.append((steps, falls, weight, along))
        found = self._ordinary(remaining)
        if len(self._outliers):
            system = curvatures[:, :, None] * self._coupling + np.eye(len(self._outliers))
            pushes = np.linalg.solve(system, (curvatures * (found @ self._outliers.T))[:, :, None])[:, :, 0]
            found -= self._ordinary(pushes @ self._outliers)
        for steps, falls, weight, along in reversed(undone):
            found += (along - weight * _dots(falls, found)) * steps
        return found

    def _ordinary(self, gradients: np.ndarray) -> np.ndarray:
        return (gradients * self._stretch) @ self._inverse * self._stretch


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.vecdot(first, second)[:, None]
