"""Failed cases whose texts say what is wrong with them, and a model that reads that."""

import re

from tests.support.sets import write_csv

KINDS = {"late": "Arrives too late", "rude": "Is rude", "odd": "Seen once"}


def faulty(name="cases.csv", *, passed=2, more=(), **faults):
    """`late=3` gives the cases late1 to late3, whose responses end in "fault late"."""
    rows = [{"id": f"ok{n}", "utterance": "Well?", "response": f"Fine {n}."} for n in range(passed)]
    rows += [
        {"id": f"{fault}{n}", "utterance": "Well?", "response": f"{name} {n}, fault {fault}"}
        for fault, count in faults.items()
        for n in range(1, count + 1)
    ]
    return write_csv(name, [*rows, *more])


def parts(request, name):
    return re.findall(rf"<({name}(?:-\d+)?-[A-Z]+)>\n(.*?)\n</\1>", request.case, re.DOTALL)


def fault_in(text):
    return next((fault for fault in KINDS if f"fault {fault}" in text), None)


def sorter(request):
    """It judges, names and sorts."""
    asked = request.schema["properties"]
    if "kinds" in asked:
        seen = {fault_in(text) for _, text in parts(request, "reason")}
        named = [(name, fault) for fault, name in KINDS.items() if fault in seen]
        return {"kinds": [{"name": name, "description": f"fault {fault}"} for name, fault in named]}
    if "failures" in asked:
        kinds = [text for _, text in parts(request, "kind")]

        def kind_of(reason):
            fault = f"fault {fault_in(reason)}"
            return next((n for n, kind in enumerate(kinds, 1) if fault in kind), 0)

        reasons = enumerate(parts(request, "failure"), 1)
        return {"failures": [{"failure": n, "kind": kind_of(text)} for n, (_, text) in reasons]}
    grade = 2 if "fault" in request.response else 5
    reasoned = {"rationale": f"It says {request.response}", "grade": grade}
    return reasoned if "rationale" in asked else grade
