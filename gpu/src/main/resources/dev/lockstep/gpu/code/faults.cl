// Hazard.java describes the record.

bool holds_ticket(volatile global ulong* faults, ulong ticket) {
  ulong first = faults[TICKET];
  if (first == ULONG_MAX) first = atom_cmpxchg(faults + TICKET, ULONG_MAX, ticket);
  return first == ULONG_MAX || first == ticket;
}

__attribute__((noinline))
void fail(volatile global ulong* faults, ulong ticket, long position, int hazard, ulong one, ulong another) {
  ulong key = ((ulong) (position < 0 ? 0 : position + 1) << HAZARD_BITS | hazard) << PART_BITS;
  if (!holds_ticket(faults, ticket) || key > faults[CHECKS]) return;
  for (int part = 0; part < 8; part++) {
    atom_min(faults + CHECKS + part, key | (ushort) ((part < 4 ? one : another) >> part % 4 * PART_BITS));
  }
}

// True for the one thread that is to write its arguments.
__attribute__((noinline))
bool claims_call(volatile global ulong* faults, ulong ticket, int hazard) {
  return holds_ticket(faults, ticket) && faults[CALL] == ULONG_MAX
      && atom_cmpxchg(faults + CALL, ULONG_MAX, (ulong) hazard) == ULONG_MAX;
}
