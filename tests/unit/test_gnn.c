/* The recognition model's gnn against PyTorch Geometric, which computes the whole graph. */
#include "gnn_problem.h"
#include "harness.h"

#include "coevo/isa.h"

static void expect_gradient(fixture *file, const coevo_gnn_weights *gradient)
{
    const float *expected = fixture_next(file), *ours = (const float *)gradient;
    ck_assert_uint_eq(file->count, sizeof *gradient / sizeof(float));
    /* Row by row, or the skip's large gradient would hide the attention vectors' small ones. */
    for (int first = 0; first < file->count; first += GNN_EXTRAS) {
        float greatest = 1e-5F;
        for (int i = first; i < first + GNN_EXTRAS; i++)
            greatest = fmaxf(greatest, fabsf(expected[i]));
        for (int i = first; i < first + GNN_EXTRAS; i++)
            ck_assert_float_eq_tol(ours[i], expected[i], 1e-3 * greatest);
    }
}

TASK_TEST(outputs_gradients_and_six_epochs_match_pytorch_geometric)
{
    coevo_isa_use(_i);
    fixture file = fixture_open(task, "gnn/small");
    coevo_gnn_trainer *trainer = gnn_problem_read(task, &file);
    for (int epoch = 0; epoch < 6; epoch++) {
        float losses[2] = {(float)coevo_gnn_validate(trainer)};
        fixture_expect(&file, "logits", trainer->validation.logits, trainer->validation.count);
        losses[1] = (float)coevo_gnn_learn(trainer);
        fixture_expect(&file, "losses", losses, 2);
        if (epoch == 0)
            expect_gradient(&file, &trainer->gradient);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, outputs_gradients_and_six_epochs_match_pytorch_geometric, 0,
                        coevo_isa_count());
}
