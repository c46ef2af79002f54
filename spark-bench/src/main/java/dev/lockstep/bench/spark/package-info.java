/** The Spark engine beside plain Spark and MLlib. */
@NullMarked
package dev.lockstep.bench.spark;

import org.jspecify.annotations.NullMarked;
