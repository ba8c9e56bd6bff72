/* The data of docs/tutorial.md. */
#pragma once

enum { MAX_MONTHS = 600 };

typedef struct {
    int count;
    float *debt;
    int *account;  /* of each loan; no two have the same */
    int *plan;     /* of each account */
    float *rate;   /* of each plan */
    float *term;   /* of each account, in months */
    int *paid_off; /* the loans that end in each year */
} Book;

void payoff(Book book);
