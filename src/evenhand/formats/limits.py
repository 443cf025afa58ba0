"""The largest input that is read. Anything larger is refused before it costs time or memory."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 500 * MEGABYTE
YAML_BYTES = 50 * MEGABYTE
"""Its parser holds a value several times over. TOML has the same limit."""
YAML_VALUES = 2_000_000
UNPACKED_WORKBOOK_BYTES = 1000 * MEGABYTE
"""A text that several cells share counts for each."""
CELL_CHARACTERS = 10_000_000
"""Well above the longest reply of an agent, so that an export can be read back."""
LINE_CHARACTERS = 50_000_000
"""In CSV, TSV and JSON Lines."""
COLUMNS = 2_000
GRID_CELLS = 20_000_000
"""Rows times columns of a sheet or a list of records, where an empty cell takes memory too."""
NESTING = 64
ALIASED_VALUES = 1_000_000
"""How many values a YAML file's aliases may stand for, all told."""
ALIASED_CHARACTERS = FILE_BYTES

LONG_CELL = f"a cell is longer than the limit of {CELL_CHARACTERS:,} characters; shorten it"
LONG_LINE = f"a line is longer than the limit of {LINE_CHARACTERS:,} characters; shorten its cells"
TOO_DEEP = f"values are nested more than {NESTING} deep, which is the limit; flatten them"
TOO_WIDE = f"there are more than {COLUMNS:,} columns, which is the limit; remove unused ones"
