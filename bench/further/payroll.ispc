// ISPC twin of payroll.c. Structs move by vector loads and stores, with transposes, and selects
// replace the switch. The last gang overlaps the one before, so there must be a gang's worth of
// staff.
enum Contract { SALARIED, HOURLY, COMMISSION, ON_LEAVE };

struct Employee {
  int rate, sales;
  uint16 hours;
  uint8 contract, dependants;
};

struct Bracket {
  int from, to, percent;
};

struct Payslip {
  int gross, tax;
};

export uniform int64 kernel(uniform int n, uniform int count, uniform int allowance,
                            const uniform Bracket brackets[], const uniform Employee staff[],
                            uniform Payslip slips[]) {
  int64 withheld = 0;
  for (uniform int start = 0; start < n; start += programCount) {
    uniform int first = min(start, n - programCount);
    int rate, sales, rest;
    aos_to_soa3((uniform int *uniform)(staff + first), &rate, &sales, &rest);
    int hours = rest & 0xffff, contract = rest >> 16 & 255, dependants = (uint32)rest >> 24;
    int gross = select(contract == SALARIED, rate / 52, 0);
    gross = select(contract == HOURLY, rate * hours + rate * max(hours - 40, 0) / 2, gross);
    gross = select(contract == COMMISSION, rate + sales * 7 / 100, gross);
    int taxable = gross - allowance * dependants, tax = 0;
    for (uniform int k = 0; k < count; k++) {
      uniform Bracket b = brackets[k];
      if (all(taxable <= b.from))
        break;
      tax += (clamp(taxable, b.from, b.to) - b.from) * b.percent / 100;
    }
    uniform int *uniform to = (uniform int *uniform)(slips + first);
    int order = (programIndex >> 1) + (programIndex & 1) * programCount;
    to[programIndex] = shuffle(gross, tax, order);
    to[programCount + programIndex] = shuffle(gross, tax, order + programCount / 2);
    withheld += select(first + programIndex >= start, tax, 0);
  }
  return reduce_add(withheld);
}
