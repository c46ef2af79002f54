// Some lanes share a row's entries for one column of the dense operand, and then add up their sums.
local T sums[THREADS];
const ix result = g * (THREADS / LANES) + t / LANES;
T sum = 0;
if (result < RESULTS) {
  const ix row = result / WIDTH, column = result - row * WIDTH, end = OFFSETS[row + 1];
  // In blocks, so that a long row's small terms still count.
  for (ix block = OFFSETS[row] + t % LANES; block < end; block += 512 * LANES) {
    T part = 0;
    for (ix entry = block; entry < min(block + 512 * LANES, end); entry += LANES) {
      part = fma(VALUES[entry], DENSE[COLUMNS[entry] * WIDTH + column], part);
    }
    sum += part;
  }
}
for (int far = LANES / 2; far > 0; far /= 2) {
  if (t % LANES < 2 * far) sums[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t % LANES < far) sum += sums[t + far];
}
if (result < RESULTS && t % LANES == 0) RESULT[result] = sum;
