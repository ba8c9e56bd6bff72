/* Runs the tracker beside LLVM's passes. It takes TrackerSettings. */
#pragma once

#include "report/track/tracker.h"

extern const PassWatcher loop_tracker;
