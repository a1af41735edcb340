import pytest

from tests.support import run, write


@pytest.fixture
def convert(tmp_path):
    """Converts in.yaml to out.tf, over whatever the last call left there."""

    def convert(text, *flags):
        write(tmp_path, {"in.yaml": text})
        result = run("convert", "in.yaml", "-o", "out.tf", "--ignore=missing-field", *flags, cwd=tmp_path)
        result.output = (tmp_path / "out.tf").read_text(errors="replace") if (tmp_path / "out.tf").is_file() else None
        return result

    return convert
