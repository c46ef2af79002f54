package dev.lockstep.p3l;

import dev.lockstep.p3l.grammar.P3lLexer;
import dev.lockstep.p3l.grammar.P3lParser;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Runs ANTLR's parser within the limits, and puts its first error in the user's terms. */
final class Parsing {
  static final int MAX_CHARACTERS = 1 << 20;

  /** Between square brackets, which bounds how deeply a size nests. */
  private static final int MAX_SIZE_TOKENS = 100;

  private static final int MAX_PARENTHESES = 32;

  private static final Map<String, String> TOKENS =
      Map.of(
          "NAME", "a name",
          "TYPE", "a type",
          "JAVA", "Java between ${ and }$",
          "INTEGER", "a number",
          "DECIMAL", "a number",
          "DOTS", "'..'",
          "'border'", "a name",
          "'times'", "a name",
          "EOF", "the end of the file");

  private final Place start;

  /** ANTLR counts code points, and a string counts chars. */
  private final int[] offsets;

  Parsing(String file, String text) {
    this.start = new Place(file, text.replace("\r\n", "\n").replace('\r', '\n'), 0);
    if (text.length() > MAX_CHARACTERS) {
      throw start.error("a program has at most %d characters", MAX_CHARACTERS);
    }
    String own = start.text();
    this.offsets =
        IntStream.rangeClosed(0, own.length())
            .filter(i -> i == own.length() || !Character.isLowSurrogate(own.charAt(i)))
            .toArray();
  }

  Place place(Token token) {
    return start.at(offsets[Math.min(token.getStartIndex(), offsets.length - 1)]);
  }

  P3lParser.ProgramContext parse() {
    P3lLexer lexer = new P3lLexer(CharStreams.fromString(start.text()));
    CommonTokenStream tokens = new CommonTokenStream(lexer);
    check(tokens);
    P3lParser parser = new P3lParser(tokens);
    parser.removeErrorListeners();
    parser.addErrorListener(
        new BaseErrorListener() {
          @Override
          public void syntaxError(
              Recognizer<?, ?> recognizer,
              Object symbol,
              int line,
              int column,
              String message,
              @Nullable RecognitionException cause) {
            throw unexpected((Parser) recognizer, (Token) symbol);
          }
        });
    return parser.program();
  }

  private void check(CommonTokenStream tokens) {
    int depth = 0;
    int inSize = -1;
    for (Token token = tokens.LT(1); token.getType() != Token.EOF; token = tokens.LT(1)) {
      String text = token.getText();
      depth += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
      inSize = text.equals("]") ? -1 : text.equals("[") || inSize >= 0 ? inSize + 1 : -1;
      if (token.getType() == P3lLexer.UNCLOSED) {
        throw place(token).error("this is never closed by %s", text.equals("${") ? "}$" : "*/");
      }
      if (depth > MAX_PARENTHESES || inSize > MAX_SIZE_TOKENS) {
        throw place(token)
            .error(
                "parentheses nest at most %d deep, and a ']' must come within %d words and signs",
                MAX_PARENTHESES, MAX_SIZE_TOKENS);
      }
      tokens.consume();
    }
    tokens.seek(0);
  }

  private P3lException unexpected(Parser parser, Token found) {
    String what =
        found.getType() == Token.EOF
            ? "the end of the file"
            : found.getType() == P3lLexer.JAVA ? "Java" : "'" + found.getText() + "'";
    // After looking further ahead, the parser knows only what could have begun the phrase.
    if (!found.equals(parser.getCurrentToken())) {
      return place(found).error("%s does not belong here", what);
    }
    String expected =
        parser.getExpectedTokens().toList().stream()
            .map(parser.getVocabulary()::getDisplayName)
            .map(name -> TOKENS.getOrDefault(name, name))
            .distinct()
            .collect(Collectors.joining(" or "));
    return place(found).error("expected %s, and found %s", expected, what);
  }
}
