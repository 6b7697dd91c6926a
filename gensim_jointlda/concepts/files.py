from ..common.reading import read_rows
from .entries import Block, Entries
from .tables import Columns


def read_dictionary(path, languages):
    rows = [row for row in read_rows(path, "\t,; ") if len(row) == 2]
    columns = Columns(languages, [row[0] for row in rows], [row[1] for row in rows])
    return languages, Entries.build([Block.from_columns(columns)])
