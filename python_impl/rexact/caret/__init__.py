"""R's caret: resampling, and tuning a model by it."""
