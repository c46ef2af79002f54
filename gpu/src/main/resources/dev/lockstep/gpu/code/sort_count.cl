// How often each digit occurs in a tile. There are as many digits as threads.
local int counts[THREADS];
const ix row = g / TILES, tile = g - row * TILES, start = tile * (EACH * THREADS);
counts[t] = 0;
T values[EACH];
#pragma unroll
for (int k = 0; k < EACH; k++) values[k] = VALUES[row * LENGTH + min(start + k * THREADS + t, LENGTH - 1)];
barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
for (int k = 0; k < EACH; k++) {
  if (start + k * THREADS + t < LENGTH) atomic_inc(counts + DIGIT(values[k]));
}
barrier(CLK_LOCAL_MEM_FENCE);
COUNTS[(row * THREADS + t) * TILES + tile] = counts[t];
