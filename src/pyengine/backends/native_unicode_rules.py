"""Unicode's rules for text on a desktop, from two native libraries. Each is imported when first needed."""

import re
from itertools import accumulate


def graphemes(text: str) -> list[str]:
    """Its user-perceived characters."""
    import unicode_segmentation_rs

    return unicode_segmentation_rs.graphemes(text, True)


def line_break_units(text: str) -> list[str]:
    """The pieces between which a line may break."""
    import unicode_segmentation_rs

    return unicode_segmentation_rs.line_break_units(text)


def embedding_levels(paragraph: str) -> tuple[int, list[int]]:
    """The paragraph's own level, and that of each character."""
    from bidi import get_base_level, get_display

    # The library gives its levels only in this report: one for each byte of UTF-8, then the paragraph's.
    report = str(get_display(paragraph, debug=True)).rpartition("\n    levels: [")[2]
    by_byte = re.findall(r"\d+", report)
    starts = accumulate((len(character.encode()) for character in paragraph[:-1]), initial=0)
    return get_base_level(paragraph), [int(by_byte[at]) for at in starts]
