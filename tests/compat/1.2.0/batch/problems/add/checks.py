def test_sample():
    assert add(ONE, 2) == 3
