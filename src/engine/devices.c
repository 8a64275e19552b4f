/* What the registry tells of its engines' names and devices. */
#include "base/sized.h"
#include "engine/registry.h"

const char *engine_name(cw_engine id) {
    static const char *const names[] = {"auto",   "dense",    "reference",
                                        "sparse", "hashlife", "streamlife"};
    return names[id];
}

const device *device_find(cw_device id) {
    const engine *row = engine_registry;
    while (row->device && row->device->id != id)
        row++;
    return row->device;
}

const char *cw_device_name(cw_device id) {
    const device *found = device_find(id);
    return found ? found->name : id == CW_DEVICE_AUTO ? "auto" : NULL;
}

static cw_status fail_unknown(cw_error *error) {
    return FAIL(error, CW_ERROR_ARGUMENT, "name one kind of device, such as CW_DEVICE_CPU");
}

cw_status cw_device_count(cw_device id, int *count, cw_error *error) {
    const device *found = device_find(id);
    *count = 0;
    return found ? found->count(count, error) : fail_unknown(error);
}

void cw_device_info_init(cw_device_info *info, size_t struct_size) {
    sized_init(info, struct_size, &(cw_device_info){0}, sizeof *info);
}

cw_status cw_device_describe(cw_device id, int index, cw_device_info *info, cw_error *error) {
    const device *found = device_find(id);
    cw_device_info ours = {.struct_size = sizeof ours};
    TRY(found ? found->describe(index, &ours, error) : fail_unknown(error));
    sized_copy(info, &ours);
    return CW_OK;
}
