"""Every method and sampler by name. Entries name their code in text, so nothing heavy is imported until it is used."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

# raw: as given, with NaN. filled: NaN becomes a value below all others. scaled: see `preparation`.
Inputs = Literal["raw", "filled", "scaled"]
# Which of the estimator's answers is the score. A margin is used where the probability rounds to 0 or 1.
Output = Literal["probability", "margin", "log_odds", "normality"]


@dataclass(frozen=True)
class Method:
    description: str
    estimator: str = ""
    """A class or function as `module:name`. A leading dot means a module of this package."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    inputs: Inputs = "scaled"
    output: Output = "probability"
    max_rows: int | None = None
    """With more rows than this it trains on a sample, drawn before any resampling."""
    space: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The values that a search tries, each list in order."""
    tune: str | None = None
    """A search that is part of the method."""
    members: tuple[str, ...] = ()
    """In place of an estimator: the methods whose scores are averaged."""
    count_kept: int | None = None
    """Keep only this many members, the best by validation."""
    tries_onnx: bool = True

    @property
    def is_anomaly(self) -> bool:
        return self.output == "normality"


@dataclass(frozen=True)
class Sampler:
    description: str
    sampler: str = ""
    neighbours: str | None = None
    """The name of its neighbour count. Such a sampler measures distances, so it is given scaled rows."""
    max_rows: int | None = None


_FOREST_SPACE: dict[str, list[Any]] = {"min_samples_leaf": [1, 3, 10], "max_features": ["log2", "sqrt", 0.3]}
_ALPHAS = [0.001, 0.01, 0.1, 1.0]
_RATES = [0.001, 0.003, 0.01, 0.03]

METHODS: dict[str, Method] = {
    "xgboost": Method(
        "XGBoost, the default",
        ".boosting:classifier",
        inputs="raw",
        space={"max_depth": [3, 4, 6, 8], "min_child_weight": [1, 5], "colsample_bytree": [0.3, 0.6, 1.0]},
    ),
    "lr": Method(
        "logistic regression",
        "sklearn.linear_model:LogisticRegression",
        {"C": 0.1, "max_iter": 300},
        space={"C": [0.001, 0.01, 0.1, 1.0, 10.0]},
    ),
    "lda": Method(
        "linear discriminant analysis",
        "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
        {"solver": "lsqr", "shrinkage": 0.05},
        output="margin",
        space={"shrinkage": [0.001, 0.05, 0.2, 0.5]},
    ),
    "qda": Method(
        "quadratic discriminant analysis",
        "sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis",
        {"solver": "eigen", "shrinkage": 0.2, "tol": 1e-12},
        output="margin",
        space={"shrinkage": [0.01, 0.2, 0.5, 0.8]},
    ),
    "nb": Method(
        "Gaussian naive Bayes",
        "sklearn.naive_bayes:GaussianNB",
        {"var_smoothing": 0.01},
        output="log_odds",
        space={"var_smoothing": [1e-6, 1e-4, 0.01, 0.1, 1.0]},
    ),
    "knn": Method(
        "k nearest neighbours",
        "sklearn.neighbors:KNeighborsClassifier",
        {"n_neighbors": 25, "weights": "distance", "algorithm": "brute"},
        max_rows=20_000,
        space={"n_neighbors": [5, 11, 25, 51]},
        tries_onnx=False,
    ),
    "svm": Method(
        "support vector machine with an RBF kernel",
        "sklearn.svm:SVC",
        output="margin",
        max_rows=10_000,
        space={"C": [0.1, 1.0, 10.0], "gamma": [0.001, 0.01, 0.1]},
    ),
    "tree": Method(
        "decision tree",
        "sklearn.tree:DecisionTreeClassifier",
        {"max_depth": 8, "min_samples_leaf": 10, "criterion": "entropy"},
        inputs="filled",
        max_rows=100_000,
        space={"max_depth": [3, 5, 8, 12], "min_samples_leaf": [3, 10, 30]},
    ),
    "rf": Method(
        "random forest",
        "sklearn.ensemble:RandomForestClassifier",
        {"n_estimators": 300, "max_features": "log2", "criterion": "entropy", "n_jobs": -1},
        inputs="filled",
        max_rows=50_000,
        space=_FOREST_SPACE,
    ),
    "extra": Method(
        "extremely randomised trees",
        "sklearn.ensemble:ExtraTreesClassifier",
        {"n_estimators": 300, "min_samples_leaf": 2, "criterion": "entropy", "n_jobs": -1},
        max_rows=100_000,
        space=_FOREST_SPACE,
    ),
    "gb": Method(
        "gradient boosting",
        "sklearn.ensemble:HistGradientBoostingClassifier",
        {"max_iter": 300, "max_depth": 7, "learning_rate": 0.03, "l2_regularization": 5.0, "early_stopping": False},
        inputs="filled",
        space={"max_depth": [3, 5, 7], "learning_rate": [0.01, 0.03, 0.1]},
    ),
    "adaboost": Method(
        "AdaBoost on decision stumps",
        "sklearn.ensemble:AdaBoostClassifier",
        {"n_estimators": 100, "learning_rate": 0.5},
        inputs="filled",
        max_rows=20_000,
        space={"n_estimators": [50, 100, 200], "learning_rate": [0.1, 0.5, 1.0]},
    ),
    "mlp": Method(
        "the drop paper's network: 5 features by ANOVA, power transform, layers of 4 and 4",
        ".networks:small_network",
        max_rows=50_000,
        space={"network__alpha": _ALPHAS},
    ),
    "dnn": Method(
        "the mobile-money paper's network: two hidden layers sized by random search",
        "sklearn.neural_network:MLPClassifier",
        {"max_iter": 100, "alpha": 0.1, "tol": 1e-3},
        max_rows=20_000,
        space={"hidden_layer_sizes": [(first, second) for first in (16, 32, 64) for second in (8, 16, 32)]},
        tune="random",
    ),
    "nnhs": Method(
        "a network whose shape and training are set by harmony search",
        ".networks:harmony_network",
        max_rows=5_000,
    ),
    "coda": Method(
        "copula discriminant analysis with nested pair copulas, on 6 features by ANOVA",
        ".coda:on_best_features",
        {"copula": "nested", "count_features": 6},
        output="margin",
        max_rows=50_000,
        space={"select__k": [4, 6, 8, 12]},
    ),
    "coda_gaussian": Method(
        "copula discriminant analysis with one Gaussian copula, on 20 features by ANOVA",
        ".coda:on_best_features",
        {"copula": "gaussian", "count_features": 20},
        output="margin",
        max_rows=50_000,
        space={"select__k": [6, 12, 20, 40]},
    ),
    "rbm": Method(
        "restricted Boltzmann machine under a logistic regression",
        ".boltzmann:classifier",
        max_rows=20_000,
        space={"rbm__n_components": [32, 64, 128], "rbm__learning_rate": [0.01, 0.05]},
    ),
    "dbn": Method(
        "deep belief network: stacked RBMs, fine-tuned by back-propagation",
        ".boltzmann:belief_network",
        output="margin",
        max_rows=20_000,
        space={"network__layers": [(32, 16), (64, 32), (128, 64)], "network__learning_rate": _RATES[:3]},
    ),
    "cnn": Method(
        "one-dimensional convolutional network over the feature vector",
        ".convolution:ConvolutionalClassifier",
        output="margin",
        max_rows=20_000,
        space={"count_filters": [4, 8, 16], "learning_rate": _RATES[:3]},
    ),
    "stack": Method(
        "decision tree, naive Bayes and k-NN, stacked under naive Bayes",
        ".stacking:stack",
        output="log_odds",
        max_rows=20_000,
        space={"tree__max_depth": [3, 5, 8], "knn__n_neighbors": [5, 25]},
    ),
    "vote": Method(
        "soft vote of the three best of the survey's classifiers, by validation",
        members=("lr", "rf", "svm", "knn", "nb", "tree", "adaboost"),
        count_kept=3,
    ),
    "blend": Method("the mean of xgboost, rf, extra and lr", members=("xgboost", "rf", "extra", "lr")),
    "best": Method(
        "blend, or one of its members if validation shows it to be clearly better",
        members=("blend", "xgboost", "rf", "extra", "lr"),
        count_kept=1,
    ),
    "iforest": Method("isolation forest", "sklearn.ensemble:IsolationForest", output="normality", max_rows=100_000),
    "lof": Method(
        "local outlier factor",
        "sklearn.neighbors:LocalOutlierFactor",
        {"novelty": True, "algorithm": "brute"},
        output="normality",
        max_rows=10_000,
        space={"n_neighbors": [10, 20, 50]},
        tries_onnx=False,
    ),
    "ocsvm": Method(
        "one-class SVM",
        "sklearn.svm:OneClassSVM",
        {"nu": 0.05},
        output="normality",
        max_rows=10_000,
        space={"nu": [0.01, 0.05, 0.2], "gamma": [0.001, 0.01, 0.1]},
    ),
    "autoencoder": Method(
        "reconstruction error of an autoencoder",
        ".networks:Autoencoder",
        output="normality",
        max_rows=20_000,
        space={"count_code_units": [2, 4, 8, 16]},
    ),
    "rbm_energy": Method(
        "free energy of a restricted Boltzmann machine",
        ".boltzmann:detector",
        output="normality",
        max_rows=20_000,
        space={"rbm__n_components": [16, 32, 64]},
    ),
}

SAMPLERS: dict[str, Sampler] = {
    "none": Sampler("the rows as they are"),
    "weights": Sampler("class weights that balance the classes"),
    "over": Sampler("random copies of minority rows", "imblearn.over_sampling:RandomOverSampler"),
    "under": Sampler("a random part of the majority rows", "imblearn.under_sampling:RandomUnderSampler"),
    "smote": Sampler("SMOTE", "imblearn.over_sampling:SMOTE", "k_neighbors"),
    "adasyn": Sampler("ADASYN", "imblearn.over_sampling:ADASYN", "n_neighbors", 100_000),
    "borderline": Sampler("Borderline-SMOTE", "imblearn.over_sampling:BorderlineSMOTE", "k_neighbors", 100_000),
    "safelevel": Sampler("Safe-Level-SMOTE", ".oversampling:SafeLevelSMOTE", "k_neighbors", 100_000),
    "tomek": Sampler("SMOTE, then removal of Tomek links", ".oversampling:smote_tomek", "k_neighbors", 20_000),
    "frost": Sampler("FROST: copies of minority rows with one feature amplified", ".oversampling:FROST"),
}

SELECTORS = ("anova", "spearman")
SEARCHES = ("grid", "random", "harmony")


def build(path: str, **settings: Any) -> Any:
    """Import and call what an entry names."""
    from importlib import import_module

    module, name = path.split(":")
    return getattr(import_module(module, __package__), name)(**settings)
