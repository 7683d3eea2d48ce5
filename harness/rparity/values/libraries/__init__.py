"""The parts of each library's models. A module loads when a script first holds one of its objects."""
