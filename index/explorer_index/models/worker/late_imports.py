"""Spares the worker seconds of its start.

transformers and sentence-transformers import a few functions from SciPy and scikit-learn, for
training and evaluation. That loads a thousand modules, pandas among them, which embedding never
uses. So those two packages alone are handed functions that do the import when they are called.
"""

import builtins
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

_IMPORTERS = ("transformers.", "sentence_transformers.")
_POSTPONED = {"scipy.optimize", "scipy.sparse", "scipy.stats", "sklearn.metrics"}


def postpone_training_imports() -> None:
    at_once = builtins.__import__

    def importing(*arguments: Any, **options: Any) -> Any:
        match arguments:
            case module, {"__name__": importer}, _, tuple(names), 0 if module in _POSTPONED:
                if importer.startswith(_IMPORTERS):
                    return SimpleNamespace(**{name: partial(_call, module, name) for name in names})
        return at_once(*arguments, **options)

    builtins.__import__ = importing


def _call(module: str, function: str, /, *arguments: Any, **options: Any) -> Any:
    return getattr(import_module(module), function)(*arguments, **options)
