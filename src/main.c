#include "coevo/cli.h"
#include "coevo/platform.h"
#include "coevo/recognition.h"

int main(int argc, char **argv)
{
    const coevo_model *models[] = {&coevo_platform_model, &coevo_recognition_model, NULL};
    return coevo_main(argc, argv, models);
}
