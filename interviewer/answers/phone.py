"""A phone number, stored in E.164."""

import re

from interviewer.answers.base import AnswerType, Context, Mention, Value
from interviewer.answers.parsing.day_parts import written_dates
from interviewer.answers.parsing.scan import Scan, Taken, scan
from interviewer.answers.words import words

_GROUP = r"(?:\d{1,20}+(?![:º]| ?<am_pm>)|(?<= )<oh>(?= \d))"
_RUN = rf"(?<![\w$€£@+])(?<!\d[.,:])(?:\(?\+ ?\(?|\(|<plus> )?{_GROUP}(?:[ ()./-]{{1,3}}{_GROUP}){{0,30}}(?![\d@])"
_E164 = re.compile(r"\+[1-9][0-9]{6,14}")


def _number(digits: str, first_group: str, region: str | None) -> tuple[str, bool] | None:
    """The E.164 form, and whether it is in doubt. Only a dialling prefix is ever dropped."""
    import phonenumbers

    def parse(text: str) -> phonenumbers.PhoneNumber | None:
        try:
            return phonenumbers.parse(text, region)
        except phonenumbers.NumberParseException:
            return None

    def e164(number: phonenumbers.PhoneNumber) -> str:
        return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)

    local = parse(digits)
    if local and phonenumbers.is_valid_number(local):
        return e164(local), not digits.endswith(str(local.national_number))
    if digits.startswith("+"):
        return digits, True
    abroad = parse("+" + digits.removeprefix("00"))
    if local and phonenumbers.is_possible_number_with_reason(local) == phonenumbers.ValidationResult.IS_POSSIBLE:
        return e164(local), True
    if abroad and digits.startswith("00"):
        return e164(abroad), not phonenumbers.is_valid_number(abroad)
    plus_left_out = abroad and len(digits) > 10 and first_group in (digits, str(abroad.country_code))
    if abroad and plus_left_out and phonenumbers.is_valid_number(abroad):
        return e164(abroad), True
    country = phonenumbers.country_code_for_region(region) if region else 0
    return (f"+{country}{digits.lstrip('0')}", True) if country and len(digits) > 7 else None


class Phone(AnswerType):
    name = "phone"
    kind = "text"

    def find(self, reply: str, context: Context) -> list[Mention]:
        text = scan(reply, context.language)
        whole_dates = (parts for parts in written_dates(text) if parts.year and parts.day and not parts.weak)
        dates = Taken(len(text.text), ((parts.start, parts.end) for parts in whole_dates))
        mentions = []
        for found in text.all(_RUN):
            start, end = found.span()
            is_date = dates.touches(start, start + 1) and dates.touches(end - 1, end)
            if end - start >= 5 and not is_date:
                mentions += self._read(text, start, end, context)
        placed = text.place(mentions, in_any_language=True)
        return [mention for mention in placed if mention.value] or placed

    def check(self, value: Value, context: Context) -> str | None:
        return None if isinstance(value, str) and _E164.fullmatch(value) else words(context.language).say("bad_phone")

    def coerce(self, given: object, context: Context) -> Value:
        compact = re.sub(r"[ ().-]", "", given.replace("(0)", "")) if isinstance(given, str) else ""
        return compact if _E164.fullmatch(compact) else self._coerce_words(given, context)

    def show(self, value: Value, language: str) -> str:
        import phonenumbers

        try:
            shown = phonenumbers.format_number(phonenumbers.parse(value), phonenumbers.PhoneNumberFormat.INTERNATIONAL)
        except phonenumbers.NumberParseException:
            return str(value)
        return shown if re.sub(r"[^\d+]", "", shown) == value else str(value)

    def hint(self, context: Context) -> str:
        return words(context.language).say("hint_phone")

    def _read(self, text: Scan, start: int, end: int, context: Context) -> list[Mention]:
        run = text.grammar.pattern("<oh>").sub("0", text.text[start:end])
        international = not run.lstrip("(")[0].isdigit()
        digits = re.sub(r"\D", "", run.replace("(0)", "") if international else run)
        if len(digits) > 15 and (divide := text.has(" / |/| - ", start + 7, end - 7)):
            return self._read(text, start, divide.start(), context) + self._read(text, divide.end(), end, context)
        first_group = re.findall(r"\d+", run)[0]
        found = (
            _number("+" * international + digits, first_group, text.words.region) if 7 <= len(digits) <= 17 else None
        )
        if not found or self.check(found[0], context):
            return (
                [Mention(start, end, problem=text.words.say("bad_phone"))] if context.asked and len(digits) > 4 else []
            )
        if found[1] and not context.asked and not international:
            return []
        # An extension has no place in E.164, and digits that were spoken are easily grouped wrongly.
        lossy = text.after(end, r",? ?<extension>\.? ?\d") or text.before(start, "<repeated> ")
        spoken = any(text.spelled(at) for at in range(start, end))
        return [Mention(start, end, found[0], found[1] or spoken or bool(lossy))]
