// A group computes a tile of the product, and each thread a block of that in registers. The next
// slices of both operands are on their way while the present ones are multiplied in local memory.
#define HEIGHT (THREADS / ACROSS * TALL)
#define WIDTH (ACROSS * 4)
#define LEFT_EACH (HEIGHT * SLICE / THREADS)
#define RIGHT_EACH (WIDTH * SLICE / THREADS)
local T left[SLICE][HEIGHT + 4] __attribute__((aligned(16)));
local T right[SLICE][WIDTH + 4] __attribute__((aligned(16)));

// Neighbouring threads fetch what is nearest in memory.
#define LEFT_TERM(i) (LEFT_RUNS_ALONG_TERMS ? t % SLICE : (i * THREADS + t) / HEIGHT)
#define LEFT_ROW(i) (LEFT_RUNS_ALONG_TERMS ? i * (THREADS / SLICE) + t / SLICE : t % HEIGHT)
#define RIGHT_TERM(i) (RIGHT_RUNS_ALONG_TERMS ? t % SLICE : i * (THREADS / WIDTH) + t / WIDTH)
#define RIGHT_COLUMN(i) (RIGHT_RUNS_ALONG_TERMS ? i * (THREADS / SLICE) + t / SLICE : t % WIDTH)

const ix top = TILE_ROW * HEIGHT, side = TILE_COLUMN * WIDTH;
const ix first = PART * SPAN, end = min(first + SPAN, (ix) DEPTH);
const int row = t / ACROSS * TALL, column = t % ACROSS * 4;
T sums[TALL][4] = {{0}};
T lefts[LEFT_EACH], rights[RIGHT_EACH];
for (ix next = first; next < end + SLICE; next += SLICE) {
#pragma unroll
  for (int i = 0; i < LEFT_EACH; i++) {
    lefts[i] = next + LEFT_TERM(i) < end ? LEFT(min(top + LEFT_ROW(i), (ix) ROWS - 1), next + LEFT_TERM(i)) : 0;
  }
#pragma unroll
  for (int i = 0; i < RIGHT_EACH; i++) {
    rights[i] = next + RIGHT_TERM(i) < end ? RIGHT(next + RIGHT_TERM(i), min(side + RIGHT_COLUMN(i), (ix) COLUMNS - 1)) : 0;
  }
  if (next > first) {
#pragma unroll
    for (int term = 0; term < SLICE; term++) {
#pragma unroll
      for (int i = 0; i < TALL; i++) {
#pragma unroll
        for (int j = 0; j < 4; j++) sums[i][j] = MULTIPLY_ADD(left[term][row + i], right[term][column + j], sums[i][j]);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < LEFT_EACH; i++) left[LEFT_TERM(i)][LEFT_ROW(i)] = lefts[i];
#pragma unroll
  for (int i = 0; i < RIGHT_EACH; i++) right[RIGHT_TERM(i)][RIGHT_COLUMN(i)] = rights[i];
  barrier(CLK_LOCAL_MEM_FENCE);
}

#pragma unroll
for (int i = 0; i < TALL; i++) {
  if (top + row + i < ROWS && side + column < COLUMNS) {
    global T* out = (global T*) RESULT + ((PLANE * ROWS + top + row + i) * COLUMNS + side + column);
    if (COLUMNS % 4 == 0) {
      *(global T4*) out = (T4) (sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
    } else {
#pragma unroll
      for (int j = 0; j < 4; j++) {
        if (side + column + j < COLUMNS) out[j] = sums[i][j];
      }
    }
  }
}
