"""Reads NumPy, MATLAB, NetCDF, HDF5 and ENVI files."""
