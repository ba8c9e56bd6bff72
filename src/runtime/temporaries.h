#pragma once

#include "bridge/passes.h"

extern const IrPass pass_skip_temporaries;
