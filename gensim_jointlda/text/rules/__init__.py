"""Which rules each language follows."""

from .base import Rules
from .spaced import Arabic, CapitalNouns, DotlessI, Hebrew
from .tibetan import Tibetan
from .unspaced import Chinese, Japanese, Thai

__all__ = ["Rules", "rules_for"]

_RULES: dict[str, type[Rules]] = {
    "ar": Arabic,
    "az": DotlessI,
    "bo": Tibetan,
    "de": CapitalNouns,
    "he": Hebrew,
    "ja": Japanese,
    "lb": CapitalNouns,
    "th": Thai,
    "tr": DotlessI,
    "zh": Chinese,
}
_SPACY_CODES = {"no": "nb"}
_LEMMA_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs"}
# spaCy lists these as stop words, though they carry topics and other languages' lists keep their translations.
_CONTENT_WORDS = {
    "bo": "ལོ ལམ ས",
    "de": "recht rechte rechten jahr jahre jahren tag tage tagen zeit mittel",
    "en": "amount bottom call empty front move name show side top",
    "es": "estado estados acuerdo cuenta día días verdad",
    "zh": "上升 严重 个人 串行 举行 产生 人民 任务 使用 促进 保险 允许 决定 准备 加入 反应 召开 复杂 安全 完成 "
    "实现 宣布 帮助 应用 战斗 扩大 特点 移动 练习 结果 联系 范围 行为 行动 要求 规定 问题 防止 限制 零",
}


def rules_for(language: str) -> Rules:
    """The rules for a language code. A language that has none is split at spaces and signs."""
    code = _SPACY_CODES.get(language, language)
    return _RULES.get(code, Rules)(code, _LEMMA_CODES.get(code), _CONTENT_WORDS.get(code, ""))
