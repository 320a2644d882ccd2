"""Lines as vectors of their character n-grams and their length."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

_COLUMN_BITS = 18
_LONGEST_GRAM = 4
# The start of a long text says enough about its wording.
_CHARACTERS_READ = 240
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LENGTH_STEP = 1.3
_LENGTH_WEIGHT = 0.25
_LINES_AT_ONCE = 2000


def vectors(lines: Sequence[str], length_weight: float = _LENGTH_WEIGHT) -> Any:
    """A sparse row for each line: TF-IDF of unit length, and then its class of length."""
    starts = range(0, len(lines), _LINES_AT_ONCE)
    grams = sparse.vstack([_counts(lines[n : n + _LINES_AT_ONCE]) for n in starts], format="csr")
    holders = np.bincount(grams.indices, minlength=grams.shape[1])
    rarity = (1 + np.log((1 + len(lines)) / (1 + holders))).astype(np.float32)
    grams.data = (1 + np.log(grams.data)) * rarity[grams.indices]
    norms = np.sqrt(np.add.reduceat(grams.data**2, grams.indptr[:-1]))
    grams.data /= np.repeat(norms, np.diff(grams.indptr))
    classes = (np.log([len(line) + 1 for line in lines]) / np.log(_LENGTH_STEP)).astype(int)
    weights = np.full(len(lines), length_weight, np.float32)
    lengths = sparse.csr_matrix((weights, (np.arange(len(lines)), classes)))
    return sparse.hstack([grams, lengths], format="csr")


def _counts(lines: Sequence[str]) -> Any:
    """Hashed in arrays, since scikit-learn's vectorizers make a string of every n-gram."""
    padded = [f"\n{line[:_CHARACTERS_READ]}\n" for line in lines]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), "<u4").astype(np.uint64)
    row_of = np.repeat(np.arange(len(lines), dtype=np.int32), [len(line) for line in padded])
    hashes = np.zeros(len(codes), np.uint64)
    rows, columns = [], []
    for offset in range(min(_LONGEST_GRAM, len(codes))):
        count = len(codes) - offset
        hashes = (hashes[:count] + codes[offset:]) * _MULTIPLIER
        inside = row_of[:count] == row_of[offset:]
        rows.append(row_of[:count][inside])
        columns.append((hashes[inside] >> np.uint64(64 - _COLUMN_BITS)).astype(np.int32))
    places = np.concatenate(rows), np.concatenate(columns)
    ones = np.ones(len(places[0]), np.float32)
    return sparse.csr_matrix((ones, places), shape=(len(lines), 2**_COLUMN_BITS))
