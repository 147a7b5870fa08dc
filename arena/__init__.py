"""Judging agents: duplicate deals, intervals, tournaments and game records."""

from .datasets import dataset
from .duplicate import Duel, duel
from .records import Record, read_records, record_line
from .reviewing.run import review

__all__ = ["Duel", "Record", "dataset", "duel", "read_records", "record_line", "review"]
