/** Benchmarks, written on the public API alone. */
@NullMarked
package dev.lockstep.bench;

import org.jspecify.annotations.NullMarked;
