long whole_power(ulong square, ulong exponent) {
  ulong result = 1;
  for (; exponent != 0; exponent >>= 1, square *= square) {
    if (exponent & 1) result *= square;
  }
  return result;
}
