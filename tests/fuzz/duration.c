/* For libFuzzer: any text gives a time that survives being written and read, or a message. */
#include "coevo/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t size);
int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    char *text = strndup(bytes, size);
    coevo_error error = {""};
    double seconds, again = -1;
    if (coevo_duration_parse(text, &seconds, &error) != COEVO_OK) {
        assert(*error.message);
    } else if (seconds < 1e12) {
        coevo_duration_parse(coevo_duration_format(seconds).text, &again, &error);
        assert(again == seconds);
    }
    free(text);
    return 0;
}
