#include "netcdf.h"

#include <hdf5_hl.h>
#include <math.h>
#include <stdio.h>

static hid_t creation_list(hid_t class)
{
    hid_t list = H5Pcreate(class);
    H5Pset_attr_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_obj_track_times(list, false);
    return list;
}

hid_t coevo_netcdf_group(const coevo_hdf *file, const char *name)
{
    hid_t list = creation_list(H5P_GROUP_CREATE);
    H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    hid_t group = coevo_hdf_check(file, H5Gcreate2(file->id, name, H5P_DEFAULT, list, H5P_DEFAULT));
    H5Pclose(list);
    return group;
}

/* A writer never allocates, so space is set aside now. Its creator fills it, not the library. */
static hid_t create_dataset(const coevo_hdf *file, const char *name, coevo_stored stored, int rank,
                            const hsize_t *lengths, H5D_alloc_time_t allocation)
{
    bool real = stored == COEVO_STORED_FLOAT32 || stored == COEVO_STORED_FLOAT64;
    hid_t type = stored == COEVO_STORED_STRING ? coevo_hdf_string_type()
                                               : H5Tcopy(coevo_stored_type(stored));
    hid_t space = H5Screate_simple(rank, lengths, NULL), list = creation_list(H5P_DATASET_CREATE);
    H5Pset_alloc_time(list, allocation);
    if (stored != COEVO_STORED_STRING)
        H5Pset_fill_time(list, H5D_FILL_TIME_NEVER);
    if (real)
        H5Pset_fill_value(list, H5T_NATIVE_DOUBLE, &(double){NAN});
    hid_t dataset = coevo_hdf_check(
        file, H5Dcreate2(file->id, name, type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    if (real)
        coevo_hdf_set_number(file, dataset, "_FillValue", type, NAN);
    if (stored == COEVO_STORED_BOOL)
        coevo_hdf_set_text(file, dataset, "dtype", "bool");
    if (stored == COEVO_STORED_CHAR)
        coevo_hdf_set_text(file, dataset, "_Encoding", "utf-8");
    H5Pclose(list);
    H5Sclose(space);
    H5Tclose(type);
    return dataset;
}

hid_t coevo_netcdf_axis(const coevo_hdf *file, const char *name, coevo_stored stored,
                        hsize_t length)
{
    hid_t axis = create_dataset(file, name, stored, 1, &length, H5D_ALLOC_TIME_EARLY);
    coevo_hdf_check(file, H5DSset_scale(axis, name));
    return axis;
}

hid_t coevo_netcdf_bare_axis(const coevo_hdf *file, const char *name, hsize_t length)
{
    char mark[80];
    snprintf(mark, sizeof mark, "This is a netCDF dimension but not a netCDF variable.%10llu",
             (unsigned long long)length);
    hid_t axis = create_dataset(file, name, COEVO_STORED_INT8, 1, &length, H5D_ALLOC_TIME_LATE);
    coevo_hdf_check(file, H5DSset_scale(axis, mark));
    return axis;
}

hid_t coevo_netcdf_variable(const coevo_hdf *file, const char *name, const char *description,
                            coevo_stored stored, const hid_t *axes)
{
    hsize_t lengths[3] = {0}, of_axis[H5S_MAX_RANK];
    int rank = 0;
    for (; axes[rank]; rank++) {
        coevo_hdf_shape(file, axes[rank], of_axis);
        lengths[rank] = of_axis[0];
    }
    hid_t dataset = create_dataset(file, name, stored, rank, lengths, H5D_ALLOC_TIME_EARLY);
    coevo_hdf_set_text(file, dataset, "long_name", description);
    for (int i = 0; i < rank; i++)
        coevo_hdf_check(file, H5DSattach_scale(dataset, axes[i], (unsigned)i));
    return dataset;
}
