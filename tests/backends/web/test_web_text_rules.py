"""The browser's own rules for text agree with the desktop's libraries."""

# ruff: noqa: RUF001

import random
import unicodedata

import pytest

from pyengine.backends import native_unicode_rules as native
from pyengine.backends.web.bidi import embedding_levels
from pyengine.backends.web.line_breaking import line_break_units

SENTENCES = [
    "« Où est la clé ? » demanda-t-elle ; puis : rien… Déjà 12,5 % (ou plus) !",
    "Größe: 3–4 m, z. B. für Straßen-/Wegebau — „sehr groß“, sagte er.",
    "¿Qué pasó? ¡Corre! Cuesta $1.200,50 o 15€/día, -3 °C.",
    "Кто-то сказал: «Иди на север», — и исчез (навсегда).",
    "彼は「ちょっと待って！」と言った。コーヒーを100円で買う、ゲーム（RPG）です。",
    "你好，世界！这是一把《魔法》剑；攻击力+15%，价格：300金币。",
    "안녕하세요, 용사님! 검을 3개 찾았습니다.",
    "مرحبا، كيف حالك؟ لديك 25 قطعة (ذهب).",
    "שלום, עולם! בית-ספר 12.",
    "नमस्ते दुनिया। आप कैसे हैं?",
    "สวัสดีครับ ยินดีต้อนรับ",
    "no\u00a0break, zero\u200bwidth, soft\u00adhyphen, wait—what 🙂🙂 é",
    "  leading spacés and trailing  ",
]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_lines_break_where_they_do_on_a_desktop(sentence):
    assert line_break_units(sentence) == native.line_break_units(sentence)


@pytest.mark.parametrize(
    "alphabet",
    [
        "abאבعل12٣ ,.+-$%!\u0301",
        "aאع1 ()[]!",
        "aאع1٣ !\u2066\u2067\u2068\u2069",
        "aאع1 !\u202a\u202b\u202c\u202d\u202e\u2067\u2069\u200b",
    ],
    ids=["numbers", "brackets", "isolates", "embeddings"],
)
def test_random_text_has_the_desktops_embedding_levels(alphabet):
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices(alphabet, k=chance.randint(1, 14))) + "א"
        (base, levels), (expected_base, expected) = embedding_levels(text), native.embedding_levels(text)
        drawn = [at for at, character in enumerate(text) if unicodedata.category(character) != "Cf"]
        assert base == expected_base, ascii(text)
        assert [levels[at] for at in drawn] == [expected[at] for at in drawn], ascii(text)
