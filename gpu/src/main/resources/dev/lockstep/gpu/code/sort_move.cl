// Sorts a tile by one digit in local memory, and then writes each digit's elements as one run.
// Every 32 threads are a crew with a share of the tile. In each round a thread sets its bit in its
// crew's mask for its digit, and the bits below its own are the equal elements before it.
#define CREWS (THREADS / 32)
local union {
  uint masks[2][CREWS][THREADS];
  T values[EACH * THREADS];
  int places[EACH * THREADS];
} pool;
local ushort seen[CREWS][THREADS];
local int sums[THREADS];

const ix row = g / TILES, tile = g - row * TILES, start = tile * (EACH * THREADS);
const int size = min(LENGTH - start, (ix) (EACH * THREADS));
const int crew = t / 32, own = crew * 32 * EACH + t % 32;
const uint bit = 1u << t % 32;
T values[EACH];
int slots[EACH];
#pragma unroll
for (int k = 0; k < EACH; k++) values[k] = VALUES[row * LENGTH + start + min(own + 32 * k, size - 1)];
for (int c = 0; c < CREWS; c++) pool.masks[0][c][t] = pool.masks[1][c][t] = seen[c][t] = 0;
barrier(CLK_LOCAL_MEM_FENCE);

// What lies past the end of the row has the last digit, and so stays at the end.
#define OWN_DIGIT(k) (own + 32 * k < size ? DIGIT(values[k]) : THREADS - 1)
#pragma unroll
for (int k = 0; k < EACH; k++) {
  const int digit = OWN_DIGIT(k);
  atomic_or(&pool.masks[k % 2][crew][digit], bit);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint equals = pool.masks[k % 2][crew][digit];
  slots[k] = seen[crew][digit] + popcount(equals & (bit - 1));
  barrier(CLK_LOCAL_MEM_FENCE);
  if ((equals & (bit - 1)) == 0) {
    seen[crew][digit] = slots[k] + popcount(equals);
    pool.masks[k % 2][crew][digit] = 0;
  }
}
barrier(CLK_LOCAL_MEM_FENCE);

// Each thread finds where one digit starts, in the tile and in the row.
int total = 0;
for (int c = 0; c < CREWS; c++) total += seen[c][t];
int end = sums[t] = total;
for (int far = 1; far < THREADS; far *= 2) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t >= far) end += sums[t - far];
  barrier(CLK_LOCAL_MEM_FENCE);
  sums[t] = end;
}
int next = end - total;
sums[t] = OFFSETS[(row * THREADS + t) * TILES + tile] - row * LENGTH - FIRST - next;
for (int c = 0; c < CREWS; c++) {
  const int count = seen[c][t];
  seen[c][t] = next;
  next += count;
}
barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
for (int k = 0; k < EACH; k++) {
  slots[k] += seen[crew][OWN_DIGIT(k)];
  pool.values[slots[k]] = values[k];
}
barrier(CLK_LOCAL_MEM_FENCE);
int ranks[EACH];
#pragma unroll
for (int k = 0; k < EACH; k++) {
  const int slot = k * THREADS + t;
  const T value = pool.values[slot];
  ranks[k] = slot < size ? sums[DIGIT(value)] + slot : -1;
#ifdef SORTED_VALUES
  if ((uint) ranks[k] < COUNT) SORTED_VALUES[row * COUNT + ranks[k]] = value;
#endif
}

#ifdef SORTED_PLACES
barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
for (int k = 0; k < EACH; k++) {
  const ix place = start + min(own + 32 * k, size - 1);
#ifdef PLACES
  pool.places[slots[k]] = PLACES[row * LENGTH + place];
#else
  pool.places[slots[k]] = place;
#endif
}
barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
for (int k = 0; k < EACH; k++) {
  if ((uint) ranks[k] < COUNT) SORTED_PLACES[row * COUNT + ranks[k]] = pool.places[k * THREADS + t];
}
#endif
