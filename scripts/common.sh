# shellcheck shell=bash
# What the project's scripts share: finding a JDK, building on demand, and starting the JVM.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

is_jdk_25() {
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  local version
  version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
  ((${version:-0} >= 25))
}

# Exports JAVA_HOME: the one already set, the one on the PATH, or one from the usual places.
find_jdk() {
  local on_path home
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    {,"${HOME:-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/{.sdkman/candidates/java,.jdks}/*; do
    if is_jdk_25 "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  echo "lockstep: found no JDK 25 or newer. Install one (https://adoptium.net), and set JAVA_HOME" \
    "to it if it is not in a usual place." >&2
  return 1
}

maven() {
  if ! command -v mvn >/dev/null; then
    echo "lockstep: building needs Maven 3.10 (https://maven.apache.org); mvn is not on the PATH." >&2
    return 1
  fi
  (cd "$root" && MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@")
}

is_built() {
  local stamp=$root/$1/target/built
  [[ -e $stamp && -z $(find "$root"/{pom.xml,scripts} "$root"/{core,io,p3l,cluster,spark,gpu,"$1"}/{pom.xml,src/main} \
    -newer "$stamp" -print -quit) ]]
}

# Nothing goes to standard output.
build() {
  echo "lockstep: building $1..." >&2
  maven --quiet --projects "$1" --also-make -Dmaven.test.skip package >&2 </dev/null
  touch "$root/$1/target/built"
}

# jvm MODULE [ARGUMENT...] replaces this shell with a JVM. LOCKSTEP_OPTS adds flags.
jvm() {
  local target=$root/$1/target flags
  read -ra flags <<<"${LOCKSTEP_OPTS:-}"
  exec "$JAVA_HOME/bin/java" "@$root/scripts/jvm.options" ${more_flags[@]+"${more_flags[@]}"} \
    ${flags[@]+"${flags[@]}"} \
    -cp "$target/lockstep-$1.jar:$target/lib/*${more_classes:-}" "${@:2}"
}

# Has the next JVM able to run Spark, and on this machine listen only on the loopback.
with_spark() {
  more_flags=("@$root/scripts/spark.options" "-Dlog4j2.configurationFile=$root/scripts/spark-logging.properties")
  if [[ $1 == local* ]]; then
    export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1
    export SPARK_HOME=$root/spark/target/home SPARK_SCALA_VERSION=2.13
  fi
}

# launch MODULE CLASS [ARGUMENT...]
launch() {
  find_jdk
  is_built "$1" || build "$1"
  jvm "$@"
}
