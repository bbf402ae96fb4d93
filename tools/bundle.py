"""Put the book's sources and the data inside a wheel. An editable install reads them from the checkout."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = ("_config.yml", "_toc.yml", "book/**/*", "data/**/*", "notebooks/**/*")


class Bundle(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return
        root = Path(self.root)
        for file in (file for pattern in BUNDLED for file in root.glob(pattern) if file.is_file()):
            relative = file.relative_to(root)
            if not any(part.startswith((".", "__pycache__")) for part in relative.parts):
                build_data["force_include"][str(file)] = f"stylevote/bundled/{relative.as_posix()}"
