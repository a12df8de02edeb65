"""A restored world hears the devices as they are now, not as they were."""


def test_keys_follow_the_players_hands_through_a_restore(world, windowed, events):
    for action in ("left", "right"):
        world.input.bind(action, action)
    events.key("left", True)
    windowed.frame()
    snapshot = world.snapshot()
    events.key("left", False)
    events.key("right", True)
    windowed.frame()
    world.restore(snapshot)
    assert (world.input.held("left"), world.input.held("right")) == (True, False)
    windowed.frame()
    assert (world.input.held("left"), world.input.held("right")) == (False, True)
