#include "coevo/cli.h"
#include "coevo/platform.h"

int main(int argc, char **argv)
{
    return coevo_main(argc, argv, (const coevo_model *[]){&coevo_platform_model, NULL});
}
