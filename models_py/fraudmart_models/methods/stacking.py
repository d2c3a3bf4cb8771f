"""The survey's stack."""

import numpy as np
from sklearn.ensemble import StackingClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier


class BayesStack(StackingClassifier):
    def predict_joint_log_proba(self, X: np.ndarray) -> np.ndarray:
        """The top naive Bayes is so sure of itself that its probabilities round to 0 and 1. Its logarithms do not."""
        return self.final_estimator_.predict_joint_log_proba(self.transform(X))


def stack() -> BayesStack:
    members = [
        ("tree", DecisionTreeClassifier(max_depth=8, min_samples_leaf=10, criterion="entropy")),
        ("nb", GaussianNB(var_smoothing=0.01)),
        ("knn", KNeighborsClassifier(25, weights="distance", algorithm="brute")),
    ]
    return BayesStack(members, final_estimator=GaussianNB(var_smoothing=0.01), cv=3)
