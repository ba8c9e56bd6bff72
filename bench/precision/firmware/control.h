#pragma once

/* Returns the duty cycle, from -30000 to 30000. */
int control_step(int wanted_rpm, int encoder_counts, int supply_counts);
