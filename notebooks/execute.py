"""Runs notebooks in place, and saves nothing that changes from one run or machine to the next."""

import sys

import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

# The kernel then listens on a socket file, not on a port.
CONFIG = Config({"KernelManager": {"transport": "ipc"}})

for path in sys.argv[1:]:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, config=CONFIG, record_timing=False, coalesce_streams=True, timeout=600).execute()
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
    print(f"ran {path}")
