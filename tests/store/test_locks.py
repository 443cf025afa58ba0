from evenhand.store.locks import holding, is_held


def test_a_lock_is_seen_by_others_until_its_holder_lets_go(workspace):
    with holding(workspace, "run-1") as held:
        assert held
        assert is_held(workspace, "run-1")
        assert not is_held(workspace, "run-2")
    assert not is_held(workspace, "run-1")
