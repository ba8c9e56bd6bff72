// ISPC twin of ballistics.c. A shell that has landed gets a step of zero from an int mask, so that
// nothing is blended.
export void kernel(uniform int n, uniform float step, const uniform float forward[],
                   const uniform float upward[], const uniform float drag[],
                   uniform float range[]) {
  foreach (i = 0 ... n) {
    float x = 0.0f, y = 0.0f, vx = forward[i], vy = upward[i], own_drag = drag[i];
    int flying = -1;
    float own_step = step;
    for (;;) {
      float slowing = own_drag * (1.0f - 1e-4f * y) * sqrt(vx * vx + vy * vy);
      vx -= own_step * vx * slowing;
      vy -= own_step * (slowing * vy + 9.81f);
      x += own_step * vx;
      y += own_step * vy;
      flying = sign_extend(y > 0.0f);
      if (!any(flying < 0))
        break;
      own_step = floatbits(intbits(step) & flying);
    }
    range[i] = x - y * vx / vy;
  }
}
