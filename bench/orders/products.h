#ifndef PRODUCTS_H
#define PRODUCTS_H

typedef void Product(int n, const double *a, const double *b, double *c);
Product product_ijk, product_ikj, product_jik, product_jki, product_kij, product_kji;

#endif
