% A model with nothing in it.
