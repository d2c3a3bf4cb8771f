import os
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
import skops.io
from sklearn.metrics import roc_auc_score

from fraudmart_models.methods import conversion
from fraudmart_models.methods.catalog import METHODS, SAMPLERS
from fraudmart_models.methods.fitting import Recipe, fit
from fraudmart_models.methods.storage import Frozen, freeze, thaw
from fraudmart_warehouse.errors import FraudmartError

NOT_ONNX = {
    "qda",
    "nb",
    "knn",
    "coda",
    "coda_gaussian",
    "rbm",
    "dbn",
    "cnn",
    "stack",
    "lof",
    "autoencoder",
    "rbm_energy",
}


@pytest.mark.parametrize("model", METHODS)
def test_every_method_learns_and_scores_the_same_once_stored(model, awkward):
    X, y, later_X, later_y = awkward
    fitted = fit(Recipe(model), X, y, np.where(y, 1.0, 3.0))
    frozen, scores = freeze(fitted, X), fitted.score(later_X)

    assert roc_auc_score(later_y, scores) > (0.65 if METHODS[model].is_anomaly else 0.88)
    assert 0 <= scores.min() <= scores.max() <= 1
    np.testing.assert_allclose(thaw(frozen)(later_X), scores, atol=1e-5)
    assert thaw(frozen)(later_X[:0]).shape == (0,)
    is_convertible = not NOT_ONNX & {choice.model for choice in fitted.choices}
    assert frozen.format == ("xgboost" if model == "xgboost" else "onnx" if is_convertible else "skops")
    if is_convertible:
        (exported,) = onnxruntime.InferenceSession(frozen.onnx).run(["score"], {"features": later_X})
        np.testing.assert_allclose(exported, scores, atol=1e-5)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_survives_storage_with_selection(sampler, awkward):
    X, y, later_X, later_y = awkward
    fitted = fit(Recipe(sampler=sampler, select="anova", count_selected=5), X, y, rounds=30)
    scores = thaw(freeze(fitted, X))(later_X)
    np.testing.assert_allclose(scores, fitted.score(later_X), atol=1e-5)
    assert roc_auc_score(later_y, scores) > 0.95


@pytest.mark.parametrize("model", ["rf", "gb", "blend", "nnhs", "mlp", "svm", "iforest", "adaboost"])
def test_an_unfaithful_conversion_is_not_stored(model, awkward, monkeypatch):
    X, y, later_X, _ = awkward
    wrong = conversion.to_onnx(fit(Recipe("lda"), X, y).scorers, X.shape[1])
    monkeypatch.setattr(conversion, "to_onnx", lambda *_: wrong)
    fitted = fit(Recipe(model), X[:200], y[:200], rounds=10)
    frozen = freeze(fitted, X)
    assert (frozen.format, frozen.onnx) == ("skops", None)
    np.testing.assert_array_equal(thaw(frozen)(later_X), fitted.score(later_X))


def test_a_payload_that_names_other_code_is_refused():
    with pytest.raises(FraudmartError, match="Untrusted types"):
        thaw(Frozen("skops", skops.io.dumps([os.getcwd]), None))


@pytest.mark.parametrize("format", ["xgboost", "onnx", "skops", "pickle"])
def test_damaged_bytes_are_explained(format):
    with pytest.raises(FraudmartError, match="train again"):
        thaw(Frozen(format, b"not a model", None))


def test_the_default_model_imports_only_what_it_uses(tmp_path):
    script = """
import sys, numpy as np
import fraudmart_cli.compare
assert "sklearn" not in sys.modules
from fraudmart_models.methods.fitting import Recipe, fit
from fraudmart_models.methods.storage import Frozen, thaw
X = np.arange(20, dtype="float32")[:, None]
booster = fit(Recipe(), X, X[:, 0] > 9, rounds=2).scorers[0].estimator.get_booster()
thaw(Frozen("xgboost", bytes(booster.save_raw("ubj")), None))(X)
print(sorted({"imblearn", "skops", "onnx", "onnxruntime", "skl2onnx", "plotly"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=tmp_path).strip() == "[]"


def test_a_long_boosting_keeps_its_onnx_form():
    X = np.random.default_rng(0).normal(size=(300, 3)).astype(np.float32)
    assert freeze(fit(Recipe(), X, (X[:, 0] > 0).astype(int), rounds=450), X).onnx
