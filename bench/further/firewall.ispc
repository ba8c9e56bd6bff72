// ISPC twin of firewall.c. A rule whose target fits no searching lane is skipped. The other tests
// are merged into one word, so that they need a single comparison.
struct Rule {
  uint32 source, source_mask, target, target_mask;
  uint16 first_port, last_port;
  uint8 protocol;
  uint8 action;
};

export void kernel(uniform int n, uniform int count, uniform int fallback,
                   const uniform Rule rules[], const uniform uint32 source[],
                   const uniform uint32 target[], const uniform uint16 port[],
                   const uniform uint8 protocol[], uniform uint8 verdict[]) {
  foreach (i = 0 ... n) {
    uint32 from = source[i], to = target[i];
    int own_port = port[i], own_protocol = protocol[i];
    int action = fallback, searching = -1;
    for (const uniform Rule *uniform r = rules; r < rules + count; r++) {
      int hit = sign_extend((to & r->target_mask) == r->target) & searching;
      if (!any(hit < 0))
        continue;
      uint32 differs = (from & r->source_mask) ^ r->source;
      differs |= (own_protocol ^ (uniform int)r->protocol) & (r->protocol != 0 ? -1 : 0);
      uniform int first = r->first_port, last = r->last_port;
      differs |= ((own_port - first) | (last - own_port)) >> 31;
      hit &= sign_extend(differs == 0);
      action ^= hit & (fallback ^ (uniform int)r->action);
      searching ^= hit;
      if (!any(searching < 0))
        break;
    }
    verdict[i] = (uint8)action;
  }
}
