"""Both papers' learners as scikit-learn classifiers over categorical features of any type."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import OrdinalEncoder
from sklearn.utils.validation import check_is_fitted

from clausefunc.arrays import Ints
from clausefunc.learners.memory import Memory, TieRule, Weighting
from clausefunc.learners.tree import DecisionTree


class _CategoricalClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def _learn_codes(self, features: ArrayLike, labels: ArrayLike) -> tuple[Ints, Ints, int]:
        self.encoder_ = OrdinalEncoder(
            handle_unknown="use_encoded_value", unknown_value=-1, dtype=np.int64
        )
        self.classes_, classes = np.unique(labels, return_inverse=True)
        return self.encoder_.fit_transform(features), classes, len(self.classes_)

    def _codes(self, features: ArrayLike) -> Ints:
        check_is_fitted(self)
        return np.asarray(self.encoder_.transform(features))


class MemoryClassifier(_CategoricalClassifier):
    """IB1: all training instances at the `k` nearest overlap distances vote."""

    def __init__(
        self, *, k: int = 1, weighting: Weighting = "gain_ratio", ties: TieRule = "commoner"
    ) -> None:
        self.k, self.weighting, self.ties = k, weighting, ties

    def fit(self, features: ArrayLike, labels: ArrayLike) -> Self:
        self.memory_ = Memory.build(*self._learn_codes(features, labels), self.weighting)
        return self

    def predict(self, features: ArrayLike) -> NDArray[Any]:
        rows = self._codes(features)
        return np.asarray(self.classes_[self.memory_.predict(rows, self.k, self.ties)])


class TreeClassifier(_CategoricalClassifier):
    """A pruned decision tree whose nodes ask whether one feature has one value."""

    def __init__(self, *, min_leaf: int = 2, confidence: float = 0.25) -> None:
        self.min_leaf, self.confidence = min_leaf, confidence

    def fit(self, features: ArrayLike, labels: ArrayLike) -> Self:
        coded = self._learn_codes(features, labels)
        self.tree_ = DecisionTree.grow(*coded, min_leaf=self.min_leaf, confidence=self.confidence)
        return self

    def predict(self, features: ArrayLike) -> NDArray[Any]:
        rows = self._codes(features)
        return np.asarray(self.classes_[self.tree_.predict(rows)])
