package dev.lockstep.io;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a caller wants of a file.
 *
 * @param names none for everything
 * @param asStored whether a picture's tags and palette are to be ignored
 */
record Request(List<String> names, boolean asStored) {
  private static final int MOST_LISTED = 12;

  /** Where the wanted names are among those of the file, in the order wanted. */
  int[] among(Path file, List<String> known) throws ArrayFileException {
    if (names.isEmpty()) {
      return IntStream.range(0, known.size()).toArray();
    }
    int[] places = new int[names.size()];
    for (int i = 0; i < places.length; i++) {
      places[i] = find(file, known, names.get(i));
    }
    return IntStream.of(places).distinct().toArray();
  }

  /** Letter case and spaces around a name count only if they tell two apart. */
  static int find(Path file, List<String> known, String name) throws ArrayFileException {
    if (known.contains(name)) {
      return known.indexOf(name);
    }
    int[] alike =
        IntStream.range(0, known.size())
            .filter(i -> known.get(i).equalsIgnoreCase(name.strip()))
            .toArray();
    if (alike.length != 1) {
      throw new ArrayFileException(
          file,
          "has nothing named %s; it has %s"
              .formatted(ArrayFileException.quoted(name), listed(known)));
    }
    return alike[0];
  }

  static String listed(List<String> names) {
    String first =
        names.stream()
            .limit(MOST_LISTED)
            .map(ArrayFileException::quoted)
            .collect(Collectors.joining(", "));
    return names.isEmpty()
        ? "no names"
        : names.size() > MOST_LISTED
            ? first + " and " + (names.size() - MOST_LISTED) + " more"
            : first;
  }
}
