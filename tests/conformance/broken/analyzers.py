import re
import time

import lexiplug


class Spaces(lexiplug.Analyzer):
    def tokens(self, text):
        words = enumerate(re.finditer(r"\S+", text))
        return [lexiplug.Token(word[0].lower(), position, *word.span()) for position, word in words]


class EmptyTerms(Spaces):
    breaks = "sound-tokens"

    def tokens(self, text):
        return [token._replace(term=token.term.strip(".,?!")) for token in super().tokens(text)]


class PositionsThatFall(Spaces):
    breaks = "sound-tokens"

    def tokens(self, text):
        return sorted(super().tokens(text))


class OffsetsAfterCaseFolding(Spaces):
    breaks = "offsets"

    def tokens(self, text):
        return super().tokens(text.lower())


class QueriesKeepTheirCase(Spaces):
    breaks = "query-terms"

    def terms(self, text):
        return text.split()


class FindsPastTheFirstWord(Spaces):
    breaks = "found-terms"

    def find(self, text, terms):
        return super().find(" ".join(text.split()[1:]), terms)


class ScansInAscii(Spaces):
    breaks = "indexed-terms"

    def scan(self, texts, vocabulary):
        return super().scan([text.encode("ascii", "ignore").decode() for text in texts], vocabulary)


class SharedBuffer(Spaces):
    breaks = "repeatable"

    def tokens(self, text):
        self.buffer = super().tokens(text)
        time.sleep(0.001)
        return self.buffer
