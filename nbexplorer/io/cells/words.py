"""The headings and cells that mean something to the reader."""

import re

AS_TYPED = "Count (as typed)"
WEIGHT_AS_TYPED = "Weight (as typed)"
UNKEPT = "…"  # stands for the texts of a column that has too many to keep


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})\Z", re.IGNORECASE)


COUNT = _any(r"counts?|freq\.?|count ?\((\*|1|as typed)?\)|count_star\(\)")
# Counts are known by their shape. These headings are for small ones, which look like codes or ratings.
LIKELY_COUNT = _any(r"n|f|frequency|frequencies|cnt|anzahl|häufigkeit|effectifs?|frecuencia")
POSSIBLE_COUNT = _any(
    r"(number|num|no\.?|count|sum|#)[ _.]?of.+|(n|num|count|freq|frequency)[ _.(].+|.+[ _.](count|freq|frequency)"
    r"|(count|sum)\(.*\)|number|num|total|cases|size|len|tally|observed|occurrences"
)
ANY_COUNT = _any(f"{COUNT.pattern}|{LIKELY_COUNT.pattern}|{POSSIBLE_COUNT.pattern}")
SHARE = _any(
    r"p|pr|p ?\(.*\)|"
    r"(.*[ _.(])?(prob(ability)?|prop(ortion)?|per ?cent(age)?|pct|share|fraction)([ _.)].*)?|.*%.*|rel.*freq.*"
)
PERCENTAGE = _any(r"(.*[ _.(])?(per ?cent(age)?|pct|share)([ _.)].*)?|.*%.*")
_WEIGHT = r"[ _.-]?(weights?|wgt|wght|wt)"
WEIGHT = _any(rf"(survey|svy|sampling|design|raking|post.?strat(ification)?){_WEIGHT}|weight \(as typed\).*")
POSSIBLE_WEIGHT = _any(rf"(sample|final|fnl|case|person|respondent|household|hh|per|psp|an|[dp])?{_WEIGHT}")
SURVEY_DESIGN = _any(r"(sdmv|[vx_])?(strat(um|a)?|stra|psu|cluster)[ _.]?(id)?")
# In a few rows, these numbers have just the shape of counts.
MEASUREMENT = _any(
    r"((mean|average|avg|median|body|exam|test|final)[ _.])?"
    r"(weight|mass|height|length|age|score|mark|grade|rating|price|cost|salary|income|temperature|speed|time|duration)"
    r"([ _.(].*)?"
)
DATE = _any(r"(?!(.*[ _.-])?to.date)((.*[ _.-])?(date|datetime|datum|fecha|dob)([ _.(-].*)?|(?-i:.*[a-z]Date))")
CLASS = _any(r"class|label|target|outcome")
ROW_NAMES = _any(r"|row[ _.]?names?|unnamed: 0|\.\.\.1")
IDENTIFIER = _any(
    r"index|row|obs|#|no\.?|nr\.?|(.*[ _.-]|[rt])?id|(?-i:.*[a-z]I[Dd])|(row|case|serial|s)[ _.]*(no\.?|number)"
)
PERSON = _any(rf"{IDENTIFIER.pattern}|name|person|respondent|student|patient|subject")
FORM_FIELD = _any(r"timestamp|e-?mail address")  # what a form adds to each response
NUMBERING = _any(rf"{PERSON.pattern}|n|n[°º]|№|num(ber)?|record|example|instance|sample|case|item")
# Totals are known by arithmetic. These labels are for sums that chance could give, as 5 + 7 = 12.
TOTAL = _any(
    r"((grand|sub)[ -]?)?totals?( ?[:(].*)?|.+ total|"
    r"(sum|summe|gesamt|insgesamt|gesamtergebnis|totale|totaal|totalt|total g[eé]n[eé]ral|razem|toplam|celkem|"
    r"[Σ∑]|итого|всего|общий итог|合計|合计|総計|总计|總計|합계):?"
)
MARGIN = _any(rf"{TOTAL.pattern}|totals? .+|all|\(all\)|overall")
GAP = _any(r"|na|n/a|n\.a\.|nan|null|none|[?.–—-]|#n/a|#div/0!|#value!|\(blank\)")  # among numbers only
