#include "harness.h"

#include <stdlib.h>

void in_task(void (*body)(coevo_task *task, void *argument), void *argument)
{
    coevo_error error = {0};
    coevo_status status = coevo_task_run(body, argument, NULL, &error);
    ck_assert_msg(status == COEVO_OK, "the task failed: %s", error.message);
}

int main(int argc, char **argv)
{
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, 300);
    add_tests(tests);
    Suite *suite = suite_create(argc > 0 ? argv[0] : "coevo");
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
