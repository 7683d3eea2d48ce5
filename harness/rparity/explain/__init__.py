"""Says why values may differ. Nothing here changes a verdict, and a wrong hint is worse than none."""
