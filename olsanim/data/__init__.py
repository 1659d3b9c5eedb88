"""From a file, a frame or arrays to a `Dataset`."""

from olsanim.data.builtin import BUILTIN, Builtin
from olsanim.data.dataset import Dataset
from olsanim.data.table import Table

__all__ = ["BUILTIN", "Builtin", "Dataset", "Table"]
