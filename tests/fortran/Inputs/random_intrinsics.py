"""Random uses of the intrinsics that reduce or filter an array, for random_loops.py.

Each is called on many lengths and kinds of data (`skewed` in random_support.f90), and prints a hash
of its results' bits.
"""

import re

TYPES = ["real(4)", "real(4)", "real(8)", "real(8)", "integer(4)", "integer(2)", "integer(1)"]
# X is an array of n elements, G a matrix, M and N are masks for them, and E is max or min.
PARTS = {
    "X": ["x"] * 5 + ["y", "x(n:1:-1)", "abs(x)", "x - y", "-x", "grid(:, 2)", "items%v"],
    "G": ["grid", "grid", "abs(grid)", "grid(2:, :)"],
    "M": ["x > 0", "x < y", "x == 0", "x /= x", "y >= 0", "chosen", "x <= 0 .and. chosen"],
    "N": ["grid > 0", "grid == 0", "grid /= 1"],
    "E": ["max", "min"],
    "B": ["", "", ", back=.true.", ", kind=8"],
}
VALUES = ["{E}val({X})"] * 4 + [
    "{E}val({X}, mask={M})", "{E}val(x(::2))", "{E}val({G})", "{E}val({G}, dim=1)",
    "{E}val({G}, dim=2)", "{E}val(grid, mask={N})", "pack({X}, {M})", "pack(x, {M}, y)",
    "pack(grid, {N})", "unpack(x, {M}, y)",
]
POSITIONS = ["{E}loc({X}{B})", "{E}loc({X}, dim=1{B})"] * 2 + [
    "{E}loc({X}, mask={M}{B})", "{E}loc({G}{B})", "{E}loc({G}, dim=1)", "{E}loc({G}, dim=2)",
    "findloc({X}, key{B})", "count({M})", "count({N}, dim=1)", "merge(1, 0, any({M}))",
    "merge(1, 0, all({M}))", "merge(1, 0, any({N}, dim=2))",
]
COPIES = ["items(2:) = items(:n - 1)", "items(:n - 1) = items(2:)", "items = items(n:1:-1)",
          "items(:n / 2) = items(n - n / 2 + 1:)", "items%v = y", "where ({M}) items%k = 0"]

FRAME = """subroutine intrinsics{number}(n, style)
  use support
  implicit none
  type item
    {type} :: v
    integer :: k
  end type
  integer :: n, style, i
  {type} :: x(n), y(max(n, 1)), grid(n, 3)
  type(item) :: items(n)
  logical :: chosen(n)
  x = {data}(n, style); y = {data}(size(y), style + 1); grid = reshape({data}(3 * n, style), [n, 3])
  chosen = skewed(n, style + 2) > 0
  items = [(item(x(i), i), i = 1, n)]
  call work(x, y(:n), y(1), grid, items, chosen)
contains
  subroutine work(x, y, key, grid, items, chosen)
    {type} :: x({extent}), y({extent}), key, grid({extents})
    type(item) :: items({extent})
    logical :: chosen({extent})
{body}
  end subroutine
end
"""
CALL = """  digest = 0
  do i = 1, size(lengths) * styles
    call intrinsics{number}(lengths(mod(i, size(lengths)) + 1), i / size(lengths))
  end do
  print *, 'intrinsics{number}', digest"""


def text(chance, number):
    def fill(template):
        return re.sub(r"{(\w)}", lambda match: chance.choice(PARTS[match[1]]), template)

    lines = [f"call fold(real([{fill(chance.choice(VALUES + POSITIONS))}], 8))" for _ in range(3)]
    if chance.random() < 0.3:
        lines += [fill(chance.choice(COPIES)), "call fold([real(items%v, 8), real(items%k, 8)])"]
    type = chance.choice(TYPES)
    extent, extents = chance.choice([("n", "n, 3"), (":", ":, :")])
    data = "skewed" if type.startswith("real") else "skewed_integers"
    return FRAME.format(number=number, type=type, data=data, extent=extent, extents=extents,
                        body="\n".join(lines))
