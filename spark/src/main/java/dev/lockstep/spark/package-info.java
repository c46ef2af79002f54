/** The engine that runs on Apache Spark. Start at {@link dev.lockstep.spark.SparkArrays}. */
@NullMarked
package dev.lockstep.spark;

import org.jspecify.annotations.NullMarked;
