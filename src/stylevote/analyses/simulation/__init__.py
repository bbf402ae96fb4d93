"""Arenas whose truth is known, and how often our intervals hold it."""

from stylevote.analyses.simulation.worlds import Simulation, World

__all__ = ["Simulation", "World"]
