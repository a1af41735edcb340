"""One conversion, as the command line or the settings file describes it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from manifest2hcl.settings.model import Settings
from manifest2hcl.settings.renders import Chart, Renders


class Job(NamedTuple):
    settings: Settings
    inputs: Sequence[str]
    patches: Sequence[str] = ()
    crds: Sequence[str] = ()
    # With neither, the text is for standard output.
    output: str | None = None
    out_dir: str | None = None
    # Set by `sync`: its name, and the settings file.
    name: str | None = None
    settings_file: str | None = None
    renders: Renders = Renders()
    state: str | None = None
    # Charts to read for their CRDs only.
    crd_charts: Sequence[Chart] = ()
    # What `output` held before a shell's redirection emptied it.
    old_output: bytes | None = None

    @property
    def folder(self) -> str:
        return os.path.normpath(self.out_dir or os.path.dirname(self.output or ""))
