"""Searches, most with no bound, in arrays that may end at the element that stops them."""

from everyday import Loop, fill
from syntax import I8, I16, I32, I64, U8, U16, U32, U64, Code

# A test of `@`, and the values that pass it. All other elements are from 48 to 127, or over 127.
STOPS = (
    ("@ == 0", (0,)),
    ("!@", (0,)),
    ("@ == m", ("m",)),
    ("@ == 10 || @ == 13", (10, 13)),
    ("@ == 0 || @ == 34 || @ == m", (0, 34, "m")),
    ("@ == 32 || @ == 9 || @ == 10 || @ == 13 || @ == 44 || @ == 0", (32, 9, 10, 13, 44, 0)),
    ("@ >= 0 && @ < 48", (0, 47, 20)),
    ("(u32)(@ - 9) < 5 || @ == 32", (9, 13, 32)),
    ("(@ & ~15) == 0", (0, 15)),
)
# Each leaves in `at` where it stopped. STOP(x) tests the element x, and WORK is done on the others.
FORWARD = (
    "for (at = 0; !(STOP(A[at])); at++) {\nWORK}",
    "for (at = 0;; at++) {\nif (STOP(A[at])) break;\nWORK}",
    "at = -1;\ndo at++; while (!(STOP(A[at])));",
    "const T *p = A;\nwhile (!(STOP(*p))) p++;\nat = p - A;",
    "const T *p = A;\nT c;\ndo c = *p++; while (!(STOP(c)));\nat = p - A;",
    "for (at = 0;; at += 2) {\nif (STOP(A[at])) break;\n"
    "if (STOP(A[at + 1])) {\nat++;\nbreak;\n}\n}",
)
BOUNDED = (
    "for (at = 0; at < n; at++) {\nif (STOP(A[at])) break;\nWORK}",
    "at = 0;\nwhile (at < n && !(STOP(A[at]))) at++;",
    "at = 0;\nfor (i32 k = 0; k < n; k++) if (STOP(A[k])) {\nat = 1;\nbreak;\n}",
    "const T *p = A, *end = A + n;\nwhile (p != end && !(STOP(*p))) ++p;\nat = p - A;",
    "const T *p = A;\nfor (i64 trips = n >> 2; trips > 0; --trips) {\n"
    + "if (STOP(*p)) goto found;\n++p;\n" * 4
    + "}\nswitch (n & 3) {\n"
    + "".join(f"case {left}: if (STOP(*p)) goto found;\n++p;\n" for left in (3, 2, 1))
    + "}\nfound: at = p - A;",
    "for (at = 0; at + 4 <= n; at += 4)\n"
    "if (STOP(A[at]) || STOP(A[at + 1]) || STOP(A[at + 2]) || STOP(A[at + 3])) break;",
)
BACKWARD = (
    "for (at = cut; !(STOP(A[at])); at--) {\nWORK}",
    "const T *p = A + cut + 1;\ndo --p; while (!(STOP(*p)));\nat = p - A;",
    "for (at = cut + 1; at-- > m;) {\nif (STOP(A[at])) break;\nWORK}",
    "at = cut + 1;\nwhile (at > 0 && !(STOP(A[at - 1]))) at--;",
)
ON_TWO_ARRAYS = (
    "for (at = 0; A[at] == B[at] && !(STOP(A[at])); at++) {\nWORK}",
    "for (at = 0; at < n && !(STOP(A[at])); at++) if (A[at] != B[at]) break;",
    "const T *p = A, *q = B;\nwhile (!(STOP(*p)) && *p == *q) p++, q++;\nat = (*p > *q) + (p - A);",
    "for (at = 0; !(STOP(A[at])) && !(STOP(B[at])); at++) {\nWORK}",
)


def text_array(nest, type, extent):
    highest = nest.pick(127, 127, 255)
    return nest.array("text", type, extent, maker="values_between", bounds=(48, highest))


def with_tests(text, test):
    """Writes out each STOP(x)."""
    first, *rest = text.split("STOP(")
    for piece in rest:
        element, _, after = piece.partition(")")
        first += f"({test.replace('@', element)}){after}"
    return first


def search_nest(nest):
    loop, type = Loop(nest), nest.pick(U8, U8, U8, I8, I8, I16, U16, I32, U32, I64)
    forms = {"unbounded search": FORWARD, "bounded search": BOUNDED, "backward search": BACKWARD,
             "search of two arrays": ON_TWO_ARRAYS}
    kind = nest.weighted(dict.fromkeys(forms, 1))
    test, stops = nest.pick(*STOPS)
    stop = f"(i32[]){{{', '.join(map(str, stops))}}}[between(0, {len(stops) - 1})]"
    # In a bounded search, shut gates mean that nothing is found.
    bounded = kind == "bounded search"
    a = text_array(nest, type, "t->shut ? n : cut + 1" if bounded else "cut + 1")
    a.setup = "if (!t->shut) " * bounded
    a.setup += f"{a.name}[{0 if kind == 'backward search' else 'cut'}] = {stop};"
    for _ in range(2):
        a.setup += f" if (n && t->step == 2) {a.name}[between(0, cut - (cut == n))] = {stop};"
    # The second array is a copy that stops no later than the first, and ends there.
    b = text_array(nest, type, "cut + 1 - (t->shut ? cut / 4 : 0)")
    last = "cut - (t->shut ? cut / 4 : 0)"
    b.setup = f"for (i32 k = 0; k <= cut && k <= {last} && k < n; k++) {b.name}[k] = {a.name}[k];"
    b.setup += f" {b.name}[{last}] = {stop};"

    total, out = loop.variable("total", U32), loop.output(type, "cut + 1" + " + n" * bounded)
    work = nest.pick("", "", "", f"{total} += A[at];\n", f"{total} += A[at] > 90;\n",
                     f"{out}[at] = A[at];\n")
    text = with_tests(nest.pick(*forms[kind]), test).replace("WORK", work)
    text = fill(text, A=a.name, B=b.name, T=type)
    nest.header = "{\n"
    nest.body.parts = [Code(f"{nest.pick(I32, I32, I64, U64, U32)} at;\n{text}\nobserve(at);\n")]
