/* The way from a refusal to the vectorizer's adviser. */
#pragma once

#include "report/report.h"

/* After a refusal: looks for a directive or flag that would get the loop vectorized. */
void report_remedy(Report *report, LLVMBasicBlockRef header);
