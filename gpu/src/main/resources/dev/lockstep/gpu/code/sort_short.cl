// An element's rank is the number of those in its row that are less, or equal and earlier.
const ix at = g * THREADS + t;
if (at < ROWS * LENGTH) {
  const ix row = at / LENGTH, place = at - row * LENGTH;
  const KEY own = key_of(VALUES[at]);
  ix rank = -FIRST;
  for (ix other = 0; other < LENGTH; other++) {
    const KEY key = key_of(VALUES[row * LENGTH + other]);
    rank += (key < own) | ((key == own) & (other < place));
  }
  if ((uix) rank < COUNT) {
#ifdef SORTED_VALUES
    SORTED_VALUES[row * COUNT + rank] = VALUES[at];
#endif
#ifdef SORTED_PLACES
    SORTED_PLACES[row * COUNT + rank] = place;
#endif
  }
}
