import pyengine as pe
from pyengine.samples import swarm
from pyengine.samples.swarm.agents import Agent


def test_the_key_switches_native_execution_and_changes_no_result(monkeypatch):
    monkeypatch.setattr(swarm, "AGENTS", 400)

    def play(switch):
        world = pe.World(seed=1)
        swarm.setup(world, autoplay=switch)
        world.step(180)
        return world, [(agent.transform.x, agent.transform.y) for agent in world.query(Agent)]

    (steady, expected), (switched, positions) = play(False), play(True)
    assert positions == expected
    assert "and 0 in Python\n  tier: blocks\n" in str(steady.explain(Agent))
    assert switched.explain(Agent).python_updates == 6 * 400
    assert "in Python" in swarm.summary(switched)
