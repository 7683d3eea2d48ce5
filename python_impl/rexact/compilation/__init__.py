"""When kernels are compiled, and where they are kept. Nothing here changes what they compute."""
