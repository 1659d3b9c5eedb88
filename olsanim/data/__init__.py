"""From a file, a frame or arrays to a `Dataset`."""

from olsanim.data.builtin import BUILTIN, Builtin
from olsanim.data.dataset import Dataset
from olsanim.data.observations import LeftOut
from olsanim.data.table import Table
from olsanim.data.terms import Term

__all__ = ["BUILTIN", "Builtin", "Dataset", "LeftOut", "Table", "Term"]
