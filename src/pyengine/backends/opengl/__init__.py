"""The OpenGL back end, which needs the `gpu` extra. SDL still has the window, the input and the sound."""
