package io.millrace.message.selector;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.artemis.selector.strict.SimpleCharStream;
import org.apache.activemq.artemis.selector.strict.StrictParserConstants;
import org.apache.activemq.artemis.selector.strict.StrictParserTokenManager;
import org.apache.activemq.artemis.selector.strict.Token;

/** The way between the library's lexer and its parser. */
final class Tokens {
    private Tokens() {}

    /** With the token that marks the end. */
    static List<Token> of(String text) {
        StrictParserTokenManager lexer = new StrictParserTokenManager(new SimpleCharStream(new StringReader(text)));
        List<Token> tokens = new ArrayList<>();
        do {
            tokens.add(lexer.getNextToken());
        } while (!isEnd(tokens.get(tokens.size() - 1)));
        return tokens;
    }

    /** A lexer that gives these, and then the last for ever. */
    static StrictParserTokenManager replay(List<Token> tokens) {
        return new StrictParserTokenManager(new SimpleCharStream(new StringReader(""), 1, 1, 1)) {
            private int next;

            @Override
            public Token getNextToken() {
                return next < tokens.size() ? tokens.get(next++) : new Token(StrictParserConstants.EOF, "");
            }
        };
    }

    static Token symbol(String image, Token at) {
        return standIn(List.of(StrictParserConstants.tokenImage).indexOf('"' + image + '"'), image, at);
    }

    /** One that errors show at the place of another. */
    static Token standIn(int kind, String image, Token at) {
        Token token = new Token(kind, image);
        token.beginLine = at.beginLine;
        token.beginColumn = at.beginColumn;
        return token;
    }

    static boolean isEnd(Token token) {
        return token.kind == StrictParserConstants.EOF;
    }

    /** The text of a name or a string, without its quotes. */
    static String unquote(Token token) {
        if (token.kind == StrictParserConstants.ID) {
            return token.image;
        }
        String quote = token.image.substring(0, 1);
        return token.image.substring(1, token.image.length() - 1).replace(quote + quote, quote);
    }

    static String describe(Token token) {
        return isEnd(token) ? "end" : "text at line " + token.beginLine + ", column " + token.beginColumn;
    }
}
