// muparser: parse formulas, and tabulate each. NOLINTFILE
#include <muParser.h>

int main() {
    double x = 0;
    mu::Parser parser;
    parser.DefineVar("x", &x);
    for (int round = 0; round < 200; round++) {
        for (const char *formula : {"3*x^2 - 2*x + 1", "sin(x) / (1 + abs(x)) * exp(-x/4)",
                                    "x < 2 ? sqrt(x) : min(x, 7, ln(x + 1))"}) {
            parser.SetExpr(formula);
            for (x = 0; x < 10; x += 0.1)
                parser.Eval();
        }
    }
}
