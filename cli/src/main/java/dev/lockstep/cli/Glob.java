package dev.lockstep.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that match a pattern, in order of name, less the hidden ones.
 *
 * @param base the folder before the pattern's first wildcard
 */
record Glob(Path base, List<Path> files) {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /** A file's own name may have such signs too. */
  static boolean isPattern(String text) {
    return WILDCARD.matcher(text).find() && !new File(text).exists();
  }

  static Glob of(String pattern) throws IOException {
    int start = 0;
    for (int slash = pattern.indexOf('/');
        slash >= 0 && !isPattern(pattern.substring(0, slash));
        slash = pattern.indexOf('/', start)) {
      start = slash + 1;
    }
    Path base = Path.of(pattern.substring(0, start));
    String rest = pattern.substring(start);
    // As in a shell, **/ matches no folder too.
    PathMatcher matcher =
        base.getFileSystem()
            .getPathMatcher("glob:" + (rest.contains("{") ? rest : rest.replace("**/", "{,**/}")));
    int depth = rest.contains("**") ? Integer.MAX_VALUE : rest.split("/", -1).length;
    try (Stream<Path> all = Files.walk(base, depth, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files =
          all.filter(file ->
                  matcher.matches(base.relativize(file))
                      && !isHidden(base.relativize(file))
                      && Files.isRegularFile(file))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new IllegalArgumentException("no file matches " + pattern);
      }
      return new Glob(base, files);
    }
  }

  private static boolean isHidden(Path relative) {
    return ("/" + relative).contains("/.");
  }

  /** A name for each file, without its extension unless two would then be the same. */
  List<String> stems() {
    List<String> names = files.stream().map(file -> base.relativize(file).toString()).toList();
    List<String> stems = names.stream().map(name -> name.replaceFirst("\\.[^./]*$", "")).toList();
    boolean areDistinct =
        stems.stream().map(stem -> stem.toLowerCase(Locale.ROOT)).distinct().count()
            == stems.size();
    return areDistinct ? stems : names;
  }
}
