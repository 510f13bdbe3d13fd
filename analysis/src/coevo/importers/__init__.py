"""Turn the files that users have into the HDF5 inputs that the models read."""
