# How Millrace's JVM is started. The launchers of the checkout and of the release archive both read this file.

fail() {
  printf 'millrace: %s\n' "$1" >&2
  exit 1
}

find_java() {
  if [ -n "${JAVA_HOME:-}" ]; then
    java=$JAVA_HOME/bin/java
    [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java; set it to a JDK, 17 or later"
  else
    java=$(command -v java) || fail "Java was not found; install a JDK, 17 or later, or set JAVA_HOME"
  fi
}

check_java() {
  version=$("$java" -version 2>&1) || fail "$java does not run; Millrace needs a JDK, 17 or later: $version"
  major=$(printf '%s\n' "$version" | sed -n 's/^[a-z]* version "\(1\.\)\{0,1\}\([0-9]*\).*/\2/p')
  [ "${major:-0}" -ge 17 ] || fail "$java is Java ${major:-of an unknown version}; Millrace needs 17 or later"
}

# Fills the cache with what makes a start quick: the classes that it loads, and RocksDB's library.
prepare() {
  check_java
  work=$cache.$$
  mkdir -p "$work" 2>/dev/null || return 0
  # shellcheck disable=SC2086 # The options are split into words on purpose.
  {
    "$java" "-XX:DumpLoadedClassList=$work/classes.txt" -jar "$jar" rehearse "$work" &&
      "$java" -XX:+UseG1GC $memory -Xshare:dump "-XX:SharedClassListFile=$work/classes.txt" \
        "-XX:SharedArchiveFile=$work/classes.jsa" -cp "$jar"
  } >"$work/log" 2>&1 </dev/null || rm -f "$work/classes.jsa" "$work"/*rocksdb*
  [ -d "$cache" ] || mv "$work" "$cache"
  rm -rf "$work"
}

# Becomes the JVM that runs $jar with these arguments.
launch() {
  # Of the machine's memory, or a container's limit. Direct memory may grow as large as the heap.
  memory='-XX:MaxRAMPercentage=35 -XX:MinRAMPercentage=30 -XX:+ExitOnOutOfMemoryError'

  # A cache suits one JVM and one jar. systemd names the folder of a service that may not write beside its jar.
  identity=$(LC_ALL=C TZ=UTC0 ls -lL "$java" "$jar" | cksum)
  cache=${CACHE_DIRECTORY:-${jar%/*}}/cache-${identity%%[!0-9]*}
  [ -d "$cache" ] || prepare

  # At its default time ratio G1 grows the heap for messages that only await their checkpoint, and
  # touching fresh memory costs more than it saves.
  g1='-XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:GCTimeRatio=4'
  collector=$g1
  # G1's short pauses need a core to spare.
  [ "$(nproc 2>/dev/null || echo 3)" -gt 2 ] || collector=-XX:+UseSerialGC
  # The JVM refuses to start with two collectors.
  set -f
  for option in ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${MILLRACE_JAVA_OPTS:-}; do
    case $option in
      -XX:+UseG1GC) collector=$g1 ;;
      -XX:+UseSerialGC | -XX:+UseParallelGC | -XX:+UseZGC | -XX:+UseShenandoahGC | -XX:+UseEpsilonGC) collector= ;;
    esac
  done

  # Less inlining halves the time that the compiler takes from a busy server, and the code is as fast.
  compiler='-XX:InlineSmallCode=1000 -XX:FreqInlineSize=120'

  # JRaft takes SIGUSR2, with which the JVM on Linux would suspend threads for a profiler.
  [ ! -d /proc/self ] || export _JAVA_SR_SIGNUM="${_JAVA_SR_SIGNUM:-50}"

  # shellcheck disable=SC2086 # The options are split into words on purpose.
  set -- $collector $memory $compiler ${MILLRACE_JAVA_OPTS:-} -jar "$jar" "$@"
  if [ -f "$cache/classes.jsa" ]; then
    # The JVM ignores an archive that does not suit its options, and need not say so.
    set -- "-XX:SharedArchiveFile=$cache/classes.jsa" -Xlog:cds*=off "-Djava.library.path=$cache" "$@"
  fi
  exec "$java" "$@"
}
