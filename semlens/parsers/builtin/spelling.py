"""One spelling of a sentence for the built-in parser, in training and in use."""

import re
import unicodedata
import zlib

_PUNCTUATION = str.maketrans("‘’`´“”«»–—", "''''\"\"\"\"--")
_LATIN = re.compile(r"LATIN \w+ (?:LETTER|LIGATURE) (?:DOTLESS |SHARP )?(\w+)")


def tidy(sentence: str) -> str:
    """Plain quotes and ordinary spacing, also for text that was already tokenised.

    >>> tidy("“ She  did n’t go , did she ? ”")
    '"She didn\\'t go, did she?"'
    """
    text = " ".join(unicodedata.normalize("NFKC", sentence.translate(_PUNCTUATION)).split())
    text = re.sub(r" (?=[.,;:!?%)]+(?:\s|$|\")|n't\b|'(?:s|re|ve|ll|d|m)\b)", "", text)
    text = re.sub(r'(?:(?<=\s)|^)" ([^"]*?) ?"', r'"\1"', text)
    return text.replace("( ", "(")


def in_plain_letters(text: str) -> str:
    """Text in letters that T5 knows. A word in another script gets a made-up name to stand in.

    >>> in_plain_letters("Łukasz met Zoë in 東京")
    'Lukasz met Zoe in Kiraka'
    """
    if text.isascii():
        return text
    letters = "".join(map(_plain_letter, unicodedata.normalize("NFKD", text)))
    return re.sub(r"[^\W\x00-\x7f]+", _stand_in, letters)


def _plain_letter(character: str) -> str:
    if unicodedata.category(character).startswith("M"):
        return ""
    if not (latin := _LATIN.match(unicodedata.name(character, ""))):
        return character
    return latin[1][:2].capitalize() if character.isupper() else latin[1][:2].lower()


def _stand_in(word: re.Match[str]) -> str:
    code = zlib.crc32(word[0].lower().encode()).to_bytes(4)
    name = "".join("bdklmnrt"[byte % 8] + "aeio"[byte // 8 % 4] for byte in code[:3])
    return name if word[0].islower() else name.capitalize()
