"""The two papers' tables, and what it takes to measure them again."""

from tnviz.experiments.papers.eth80 import ETH80
from tnviz.experiments.papers.orl import ORL

PAPERS = {paper.name: paper for paper in (ORL, ETH80)}
