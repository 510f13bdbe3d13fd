#include "coevo/structure.h"

#include <math.h>

/* One minus twice the area under the Lorenz curve. */
double coevo_gini(const int32_t *frequency, int32_t largest)
{
    double count = 0, total = 0, twice_area = 0;
    for (int32_t value = 0; value <= largest; value++) {
        double mass = (double)value * frequency[value];
        twice_area += frequency[value] * (2 * total + mass);
        total += mass;
        count += frequency[value];
    }
    return total > 0 ? 1 - twice_area / (count * total) : NAN;
}
