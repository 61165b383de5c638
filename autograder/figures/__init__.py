"""Plots, graphs, trees and networks for problems, drawn as SVG for both PDF and HTML."""

from autograder.figures.external import as_figure
from autograder.figures.figure import Figure
from autograder.figures.graph import Graph
from autograder.figures.network import Network
from autograder.figures.plot import Plot
from autograder.figures.tree import Split, Tree

__all__ = ["Figure", "Graph", "Network", "Plot", "Split", "Tree", "as_figure"]
