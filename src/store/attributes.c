#include "hdf.h"

#include "coevo/format.h"

#include <math.h>

/* Opens an attribute that holds one value, or returns 0. */
static hid_t open_single(const coevo_hdf *file, hid_t object, const char *name)
{
    if (!coevo_hdf_check(file, H5Aexists(object, name)))
        return 0;
    hid_t attribute = coevo_hdf_check(file, H5Aopen(object, name, H5P_DEFAULT));
    hid_t space = H5Aget_space(attribute);
    bool single = H5Sget_simple_extent_npoints(space) == 1;
    H5Sclose(space);
    if (!single)
        H5Aclose(attribute);
    return single ? attribute : 0;
}

const char *coevo_hdf_get_text(const coevo_hdf *file, hid_t object, const char *name)
{
    hid_t attribute = open_single(file, object, name);
    if (!attribute)
        return NULL;
    hid_t type = H5Aget_type(attribute);
    const char *text = NULL;
    if (H5Tis_variable_str(type) > 0) {
        char *variable = NULL;
        coevo_hdf_check(file, H5Aread(attribute, type, &variable));
        text = coevo_format(file->task, "%s", variable ? variable : "");
        H5free_memory(variable);
    } else if (H5Tget_class(type) == H5T_STRING) {
        char *fixed = COEVO_NEW(file->task, char, H5Tget_size(type) + 1);
        coevo_hdf_check(file, H5Aread(attribute, type, fixed));
        text = fixed;
    }
    H5Tclose(type);
    H5Aclose(attribute);
    return text;
}

double coevo_hdf_get_number(const coevo_hdf *file, hid_t object, const char *name)
{
    hid_t attribute = open_single(file, object, name);
    if (!attribute)
        return NAN;
    double value;
    if (H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) < 0)
        value = NAN;
    H5Aclose(attribute);
    return value;
}

static void set_attribute(const coevo_hdf *file, hid_t object, const char *name, hid_t stored,
                          hid_t native, const void *value)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute =
        coevo_hdf_check(file, H5Acreate2(object, name, stored, space, H5P_DEFAULT, H5P_DEFAULT));
    coevo_hdf_check(file, H5Awrite(attribute, native, value));
    coevo_hdf_check(file, H5Aclose(attribute));
    H5Sclose(space);
}

void coevo_hdf_set_text(const coevo_hdf *file, hid_t object, const char *name, const char *text)
{
    hid_t type = coevo_hdf_string_type();
    set_attribute(file, object, name, type, type, &text);
    H5Tclose(type);
}

void coevo_hdf_set_number(const coevo_hdf *file, hid_t object, const char *name, hid_t type,
                          double value)
{
    set_attribute(file, object, name, type, H5T_NATIVE_DOUBLE, &value);
}
