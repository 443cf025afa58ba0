from types import SimpleNamespace

from evenhand.web import request_limits


def test_an_allowance_refills_at_its_rate_and_never_past_its_burst(monkeypatch):
    allowances = request_limits.Allowances(per_second=2, burst=5)

    def admitted_at(second):
        monkeypatch.setattr(request_limits, "time", SimpleNamespace(monotonic=lambda: second))
        return sum(allowances.admit("Ann") for _ in range(20))

    assert [admitted_at(second) for second in (0, 0.25, 0.5, 2, 1000)] == [5, 0, 1, 3, 5]
