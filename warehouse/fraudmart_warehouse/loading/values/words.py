"""Columns that hold one of a few words, and the usual spellings of each."""

from collections.abc import Mapping

from fraudmart_warehouse.engines.duck import text

Vocabulary = Mapping[str, str]
"""Each word's other spellings, in lower case and without spaces or punctuation."""

_YES, _NO = "1 true t yes y", "0 false f no n"

FLAGS: Vocabulary = {"true": _YES, "false": _NO}
DROPS: Vocabulary = {"true": f"{_YES} drop mule fraud", "false": f"{_NO} genuine"}
KINDS: Vocabulary = {
    "purchase": "pos sale cardpurchase cardpayment",
    "transfer": "wire wiretransfer banktransfer p2p",
    "cash_withdrawal": "withdrawal atmwithdrawal cashout",
    "cash_deposit": "deposit cashin",
    "balance_inquiry": "balanceenquiry balancecheck inquiry enquiry",
    "service": "",
    "refund": "",
    "other": "",
}
DECISIONS: Vocabulary = {
    "blocked": "block decline declined deny denied reject rejected",
    "warned": "warn warning alert alerted flag flagged",
    "passed": "pass allow allowed approve approved accept accepted",
}
OUTCOMES: Vocabulary = {
    # A lone F could be fraud as well as false.
    "fraud": "1 true yes y fraudulent confirmedfraud",
    "genuine": "0 false no n legit legitimate notfraud nonfraud nofraud falsepositive",
    "unreachable": "notreached noanswer",
}
ENTITY_TYPES: Vocabulary = {"transaction": "", "customer": ""}


def word_sql(value: str, vocabulary: Vocabulary) -> str:
    # Only marks between letters are dropped, or -1 would be 1.
    joined = rf"regexp_replace(rtrim(lower({value}), '.'), '(\pL)[-_\pZ]+(\pL)', '\1\2', 'g')"
    squeezed = rf"regexp_replace({joined}, '^([01])[.,]0+$', '\1')"
    words = {each: word for word, others in vocabulary.items() for each in (word.replace("_", ""), *others.split())}
    lookup = "map {" + ", ".join(f"{text(spelling)}: {text(word)}" for spelling, word in words.items()) + "}"
    exact = " ".join(f"when {text(word)} then {text(word)}" for word in vocabulary)
    digits = " ".join(f"when {text(digit)} then {text(words[digit])}" for digit in "01" if digit in words)
    return f"case {value} {exact} {digits} else {lookup}[{squeezed}] end"
