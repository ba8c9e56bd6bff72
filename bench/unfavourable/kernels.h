/* Ordinary loops, which main.c gives the data that suits vector code least. */
#pragma once

#include <stddef.h>

void row_sums(int n, int m, const int *wanted, const float *a, float *out);
void row_counts(int n, int m, const int *wanted, const int *a, float *out);
void column_filter(int n, int m, const int *wanted, const float *a, float *out);
void escape(int n, int most, const float *c, float *out);
void sparse_rows(int n, const int *start, const int *column, const float *x, float *out);
void relax(int n, const int *steps, const float *a, float *out);
void decay(int n, const float *rate, float *out);
void series(int n, const float *x, float *out);
void tail_sums(int n, const int *first, int end, const float *a, float *out);

int count_words(const char *text, size_t length);
int find(const int *a, int n, int key);
int mismatch(const char *a, const char *b, int n);

void column_sums(int n, int m, const float *a, float *out);
void matrix_vector(int n, int m, const float *a, const float *x, float *out);
void product(int n, const float *a, const float *b, float *out);
void soften(int n, const float *a, float *out);
int least_at(int n, const float *a);
void add_some(int n, const int *wanted, const float *a, float *out);

void add_pattern(int n, int period, const float *pattern, const float *a, float *out);
int sum_pattern(int n, int period, const int *pattern);
int keep_above(int n, float least, const float *a, float *out);
int split_at(int n, float pivot, const float *a, float *low, float *high);
void deposit(int n, int cells, const float *place, float *charge);
int last_above(int n, float least, const float *a);
float last_value_above(int n, float least, const float *a);
