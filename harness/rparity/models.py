"""What a project's rparity_models.py needs to give the parts of its own classes. See docs/models.md."""

from rparity.values.model_table import Labelled, add_model, part

__all__ = ["Labelled", "add_model", "part"]
