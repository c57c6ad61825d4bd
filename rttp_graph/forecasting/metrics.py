"""Errors of forecasts. Arrays are years by topics, and a cell whose truth is unknown is left out."""

import numpy as np

MISS_RATE = 0.2


def rmse(forecast: np.ndarray, truth: np.ndarray) -> float:
    return float(np.sqrt(np.nanmean((forecast - truth) ** 2)))


def mae(forecast: np.ndarray, truth: np.ndarray) -> float:
    return float(np.nanmean(np.abs(forecast - truth)))


def relative(errors: np.ndarray, reference: float) -> np.ndarray:
    """Two perfect records are equal."""
    return np.maximum(errors, 1e-9) / max(reference, 1e-9)


def ndcg(forecast: np.ndarray, truth: np.ndarray, k: int) -> float:
    """The mean over years of NDCG@k, with true scores as gains and tied forecasts averaged."""
    from sklearn.metrics import ndcg_score

    years = [(t[~np.isnan(t)], f[~np.isnan(t)]) for f, t in zip(forecast, truth, strict=True)]
    return float(np.mean([ndcg_score([t], [f], k=k) if len(t) > 1 else 1.0 for t, f in years]))


def coverage(low: np.ndarray, high: np.ndarray, truth: np.ndarray) -> float:
    return float(((low <= truth) & (truth <= high))[~np.isnan(truth)].mean())


def interval_score(low: np.ndarray, high: np.ndarray, truth: np.ndarray) -> float:
    """Winkler's score of an 80% interval: its width, plus ten times the distance of a miss."""
    miss = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
    return float(np.nanmean(high - low + 2 / MISS_RATE * miss))
