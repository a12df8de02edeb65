"""Game code in the style of pygame, Arcade and esper tutorials, a module for each genre.

It was written without sight of the compiler, and has few annotations because such code has few. Do not tune
it: if the engine is slow on something here, that is the finding.

Each genre has `setup(world)`, which makes its scenery, and `CAST`, which maps each behaviour to a function
from a position to the components of one entity. Timers start at random, so that every tick does about the
same work.
"""
