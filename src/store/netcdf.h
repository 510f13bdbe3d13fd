/* Creates HDF5 objects in the way that netCDF-4 expects. They stay open until the file closes. */
#ifndef COEVO_STORE_NETCDF_H
#define COEVO_STORE_NETCDF_H

#include "layout.h"

hid_t coevo_netcdf_group(const coevo_hdf *file, const char *name);

/* An axis whose labels the caller writes, and one that has none. */
hid_t coevo_netcdf_axis(const coevo_hdf *file, const char *name, coevo_stored stored,
                        hsize_t length);
hid_t coevo_netcdf_bare_axis(const coevo_hdf *file, const char *name, hsize_t length);

/* `axes` holds up to three, and ends with 0. The caller writes every value. */
hid_t coevo_netcdf_variable(const coevo_hdf *file, const char *name, const char *description,
                            coevo_stored stored, const hid_t *axes);

#endif
