// The network of FANN's robot example, trained from a fixed seed for a fixed number of epochs.
// NOLINTFILE: its headers come with the package.
#include <stdio.h>
#include <stdlib.h>

#include "floatfann.h"

enum { HIDDEN = 96, EPOCHS = 240 };

int main(int argc, char **argv) {
    struct fann_train_data *data = argc == 2 ? fann_read_train_from_file(argv[1]) : NULL;
    if (!data)
        return 1;
    struct fann *network = fann_create_standard(3, data->num_input, HIDDEN, data->num_output);
    srand(1);
    fann_randomize_weights(network, -0.1f, 0.1f);
    fann_set_training_algorithm(network, FANN_TRAIN_INCREMENTAL);
    fann_set_learning_momentum(network, 0.4f);
    for (int epoch = 0; epoch < EPOCHS; epoch++)
        printf("%.9g\n", fann_train_epoch(network, data));
    return 0;
}
