"""Call the importers in this process, and read what they wrote with plain h5py."""

import h5py

from coevo.importers.cli import main


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(path):
    """Every dataset of an imported file, as lists."""
    with h5py.File(path) as file:
        return {
            name: (data.asstr() if data.dtype == object else data)[()].tolist()
            for name, data in file.items()
        }


class Importer:
    """Imports text or a file. Afterwards `said` holds what the command printed."""

    def __init__(self, kind, folder, capsys):
        self.kind, self.folder, self.capsys = kind, folder, capsys
        self.output = folder / "imported.h5"

    def status(self, source, *options, name="data.csv"):
        path = save(self.folder, name, source) if isinstance(source, str | bytes) else source
        status = main([self.kind, str(path), *map(str, options), "-o", str(self.output)])
        self.said = "".join(self.capsys.readouterr())
        return status

    def __call__(self, source, *options, **more):
        assert self.status(source, *options, **more) == 0, self.said
        return load(self.output)

    def refusal(self, source, *options, **more):
        assert self.status(source, *options, **more) == 2, self.said
        return self.said
